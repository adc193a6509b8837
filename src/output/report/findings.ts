// What a fit says of each predictor. Every sentence is about association: a regression cannot tell cause.
import { formatCount, formatNumber } from "../../core/text.ts";
import { DAY } from "../../data/cells/dates.ts";
import type { Figures } from "../../inference/effects.ts";
import type { EventStudy } from "../../inference/event-study.ts";
import type { LevelProfile, NumberProfile, Profile } from "../../inference/profiles.ts";
import type { Effect } from "../../inference/result.ts";
import { Model } from "../../model/model.ts";
import { spaced } from "../plot/axis.ts";
import { deviations } from "../plot/coefficients.ts";
import { type ChangeWriter, changeWriter, includesZero, logarithmOf } from "./change.ts";
import { readStudy } from "./study.ts";
import { listed, present, spoken } from "./wording.ts";

/** What is said of one predictor, with what its picture draws. */
export interface Finding {
  readonly name: string;
  readonly text: string;
  /** The largest |t| among its figures, or under a penalty its largest standardised coefficient. */
  readonly strength: number;
  /** The data leaves its sign open. */
  readonly isUnclear?: boolean;
  /** A factor with many levels is seldom what a model is for. */
  readonly isBackground?: boolean;
  readonly profile?: Profile;
  readonly study?: EventStudy;
}

/** Up to this many predictors are taken to be written in order of interest. */
const FEW_PREDICTORS = 4;
const FEW_LEVELS = 5;

/** The most telling first. */
export function findingsOf(
  model: Model,
  profiles: readonly Profile[],
  studies: readonly EventStudy[],
): Finding[] {
  const writer = changeWriter(model);
  const known = profiles.filter(({ isKnown }) => isKnown);
  const sizeOf = model.hasInference ? undefined : standardisedSizes(model);
  const own = known.map((found): Finding => {
    const profile = { ...found, effects: preferAsked(found, model.effects ?? []) };
    const reading =
      "levels" in profile
        ? readLevels(profile, writer)
        : (profile.isCurved ? readCurve : readSlope)(profile, writer);
    return { ...reading, strength: sizeOf?.(profile.terms) ?? reading.strength, name: profile.name, profile };
  });
  const covered = new Set([...known.flatMap(({ terms }) => terms), ...studies.map(({ term }) => term)]);
  const rest: Finding[] = [...own, ...readCoefficients(model, covered)];
  const isLong = rest.filter(({ isBackground }) => !isBackground).length > FEW_PREDICTORS;
  const rank = ({ isBackground, isUnclear }: Finding) => (isBackground ? 2 : isLong && isUnclear ? 1 : 0);
  return [
    ...studies.map((study) => ({
      name: study.label,
      text: readStudy(study, writer),
      strength: Infinity,
      study,
    })),
    ...rest.sort((a, b) => rank(a) - rank(b) || (isLong ? b.strength - a.strength : 0)),
  ];
}

type Reading = Omit<Finding, "name">;

/** Effects that the fit was asked for are averaged over the rows themselves, and are what its table shows. */
function preferAsked({ name, effects }: Profile, asked: readonly Effect[]): Effect[] {
  const keyOf = ({ term, at }: Effect) => JSON.stringify([term, at]);
  if (effects.length === 0)
    return asked.filter(({ term, at }) => term === name && Object.keys(at).length === 0);
  const byKey = new Map(asked.map((effect) => [keyOf(effect), effect]));
  return effects.map((effect) => byKey.get(keyOf(effect)) ?? effect);
}

/** The largest change that one standard deviation of a column of some terms makes. */
function standardisedSizes(model: Model): (terms: readonly number[]) => number {
  const { predictors } = Model.fitted(model).columns;
  const sizes = deviations(model).map((deviation, column) =>
    Math.abs(deviation * (model.coefficients[column].estimate ?? 0)),
  );
  return (terms) => Math.max(0, ...sizes.filter((_, column) => terms.includes(predictors[column].term)));
}

function isKnown({ estimate }: Figures): boolean {
  return estimate !== null;
}

function judge(figures: readonly Figures[]): Pick<Finding, "strength" | "isUnclear"> {
  const known = figures.filter(isKnown);
  return {
    strength: Math.max(0, ...known.map(({ statistic }) => Math.abs(statistic ?? 0))),
    isUnclear: known.every((found) => found.estimate === 0 || includesZero(found)),
  };
}

/** "By species, it is 3 higher for Adelie (…) and 5 higher for Gentoo (…)", for each factor that it varies with. */
function byLevel(effects: readonly Effect[], write: (figures: Figures) => string): string[] {
  const factors = new Set(effects.flatMap(({ at }) => Object.keys(at)));
  return [...factors].flatMap((factor) => {
    const own = effects.filter((effect) => Object.hasOwn(effect.at, factor) && isKnown(effect));
    const clauses = own.map((effect) => `for ${effect.at[factor]}, ${write(effect)}`);
    return clauses.length > 0 ? [`By ${factor}: ${clauses.join("; ")}.`] : [];
  });
}

function slopeSentences({ name, form, axis, effects }: NumberProfile, writer: ChangeWriter): string[] {
  const log = logarithmOf(form);
  const step = log ? Math.log(1.01) / Math.log(log.base) : 1;
  const isDate = axis.isDate && name === axis.name;
  const cause = log
    ? `For each 1% increase in ${log.name}`
    : `For each ${isDate ? "day later" : "increase of 1"} in ${name}`;
  const [overall] = effects;
  return [
    isKnown(overall)
      ? `${cause}, ${writer.subject} is on average ${writer.full(overall, step)}.`
      : `${cause}, the change in ${writer.subject} is known only for some levels.`,
    ...byLevel(effects, (figures) => writer.full(figures, step)),
  ];
}

function readSlope(profile: NumberProfile, writer: ChangeWriter): Reading {
  const judged = judge(profile.effects);
  const doubt = judged.isUnclear && profile.effects.some(includesZero) && "The data cannot tell its sign.";
  return { ...judged, text: present([...slopeSentences(profile, writer), doubt]).join(" ") };
}

function readCurve(profile: NumberProfile, writer: ChangeWriter): Reading {
  const { axis, overall, effects } = profile;
  const places = spaced([axis.min, axis.max], 41);
  const changes = overall.trace(places, axis.min);
  const digits = 3 + Math.max(0, Math.floor(Math.log10(Math.abs(axis.max) / (axis.max - axis.min))));
  const place = (value: number) =>
    axis.isDate
      ? new Date(value * DAY).toISOString().split("T")[0]
      : formatNumber(value, Math.min(digits, 15));
  const heights = changes.map(({ estimate }) => estimate ?? NaN);
  const turns = Object.entries({ highest: Math.max(...heights), lowest: Math.min(...heights) }).flatMap(
    ([word, height]) => {
      const at = heights.indexOf(height);
      return at > 0 && at < places.length - 1 ? [`${word} near ${place(places[at])}`] : [];
    },
  );
  const whole = changes[changes.length - 1];
  const rise = heights[heights.length - 1];
  const isStraight = heights.every(
    (height, at) => Math.abs(height - (rise * at) / (heights.length - 1)) <= 1e-6 * Math.abs(rise),
  );
  const sentences = [
    !isStraight &&
      `The slope of ${axis.name} changes along its range${turns.length > 0 ? `: ${writer.subject} is ${listed(turns)}` : ""}.`,
    isKnown(whole) &&
      `Where ${axis.name} is ${place(axis.max)} rather than ${place(axis.min)}, ${writer.subject} is ${writer.full(whole)}.`,
    ...(effects.some(isKnown) ? slopeSentences(profile, writer) : []),
  ];
  return { ...judge([...changes, ...effects]), text: present(sentences).join(" ") };
}

function readLevels({ name, levels, effects }: LevelProfile, writer: ChangeWriter): Reading {
  const [reference, ...others] = levels;
  const known = others
    .map((level, index) => ({ level, effect: effects[index] }))
    .filter(({ effect }) => isKnown(effect));
  if (levels.length > FEW_LEVELS) {
    const sorted = known.toSorted((a, b) => (a.effect.estimate ?? 0) - (b.effect.estimate ?? 0));
    const ends = [sorted[0], sorted.at(-1)].map((end) => end && `${writer.short(end.effect)} (${end.level})`);
    const text =
      known.length > 0
        ? `Across the ${formatCount(levels.length)} levels of ${name}, ${writer.subject} runs from ${ends.join(" to ")}, compared with ${reference}.`
        : `The differences between the levels of ${name} are known only in part.`;
    return { ...judge(effects), text, isBackground: true };
  }
  const sentences = others.flatMap((level, index) => {
    const { term } = effects[index];
    const contrast = `${name} is ${level} rather than ${reference}`;
    const parts = byLevel(
      effects.filter((effect) => effect.term === term),
      writer.full,
    );
    if (isKnown(effects[index]))
      return [`Where ${contrast}, ${writer.subject} is on average ${writer.full(effects[index])}.`, ...parts];
    return parts.length > 0
      ? [`The change in ${writer.subject} where ${contrast} is known only in part.`, ...parts]
      : [];
  });
  return { ...judge(effects), text: sentences.join(" ") };
}

/** The terms of one column that no profile tells: the product of two predictors, or a step in a line. */
function readCoefficients(model: Model, covered: ReadonlySet<number>): Finding[] {
  const { design, columns } = Model.fitted(model);
  return design.terms.flatMap((parts, term) => {
    const isProduct = parts.length > 1 && parts.every((part) => "powers" in part);
    if (covered.has(term) && !isProduct) return [];
    const own = model.coefficients.filter((_, column) => columns.predictors[column].term === term);
    const [coefficient] = own;
    if (own.length !== 1 || !coefficient.estimate || coefficient.identified === false) return [];
    const { estimate, confLow, confHigh, term: name } = coefficient;
    const interval =
      confLow === null || confHigh === null
        ? ""
        : ` (${spoken(100 * model.level, 6)}% interval ${spoken(confLow)} to ${spoken(confHigh)})`;
    const text =
      isProduct && parts.length === 2
        ? `For each increase of 1 in ${parts[1].label}, the slope of ${model.response} on ${parts[0].label} changes by ${spoken(estimate)}${interval}.`
        : `The coefficient of ${name} is ${spoken(estimate)}${interval}.`;
    return [{ name, text, ...judge(own) }];
  });
}
