import * as Plot from "@observablehq/plot";
import type { Analysis } from "../../api/plan.ts";
import { LeastsqError } from "../../core/error.ts";
import { checkOptions, isText, type Rules } from "../../core/options.ts";
import { countOf, formatCount, quote, suggest } from "../../core/text.ts";
import {
  type LevelProfile,
  type Line,
  type NumberProfile,
  type Profile,
  profilesOf,
} from "../../inference/profiles.ts";
import type { RowSample } from "../../inference/row-figures.ts";
import { Model } from "../../model/model.ts";
import { dateAxis, extent, figureText, linearAxis, spaced } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import { ladderChart, type Rung, roomForRungs } from "./ladder.ts";
import { PICTURE_RULES, type PictureOptions, type Range } from "./options.ts";
import { seriesStyle } from "./palette.ts";
import { Panel } from "./panel.ts";
import { pair } from "./points.ts";
import { type Key, makeSheet, paletteOf } from "./sheet.ts";
import { hasErrors, modelOf, sampleOf } from "./subject.ts";

export interface EffectOptions extends PictureOptions {
  /** The predictor to draw; the first unless given. */
  readonly column?: string;
}

export const EFFECT_RULES: Rules<EffectOptions> = { ...PICTURE_RULES, column: isText };

const POINTS = 49;
const BAND_OPACITY = 0.18;

/** How the average prediction follows one predictor: a line with its band, or each level against the reference. */
export function effectChart(subject: Model | Analysis, options: EffectOptions = {}): Chart {
  checkOptions(options, EFFECT_RULES);
  const profiles = profilesOf(Model.fitted(modelOf(subject))).filter(({ isKnown }) => isKnown);
  if (profiles.length === 0) {
    throw new LeastsqError("UNSUPPORTED", "The model has no predictor whose effect can be told by itself.", {
      remedy: "Draw the coefficients picture instead.",
    });
  }
  const names = profiles.map(columnOf);
  const { column = names[0] } = options;
  const profile = profiles.find(({ name }, index) => column === name || column === names[index]);
  if (profile) return profileChart(subject, profile, options);
  throw new LeastsqError("UNKNOWN_COLUMN", `The model has no effect of ${quote(column)} to draw.`, {
    remedy: suggest(column, names),
    value: column,
  });
}

function columnOf(profile: Profile): string {
  return "axis" in profile ? profile.axis.name : profile.name;
}

/** The picture of a profile that is known. */
export function profileChart(subject: Model | Analysis, profile: Profile, options: PictureOptions): Chart {
  const model = modelOf(subject);
  return "levels" in profile
    ? levelsChart(model, profile, options)
    : linesChart(model, sampleOf(subject), profile, options);
}

function levelsChart(model: Model, { name, levels, effects }: LevelProfile, options: PictureOptions): Chart {
  const [reference, ...others] = levels;
  const known = others
    .map((level, index) => ({ name: level, figures: effects[index] }))
    .filter(({ figures }) => figures.estimate !== null);
  const size = ({ figures }: Rung) => Math.abs(figures?.estimate ?? 0);
  const largest = new Set(known.toSorted((a, b) => size(b) - size(a)).slice(0, roomForRungs(options) - 1));
  const notes = [
    largest.size < known.length && `The ${largest.size} largest of ${formatCount(known.length)} differences`,
    known.length < others.length && `${countOf(others.length - known.length, "level")} not identified`,
  ];
  const wording = {
    title: `Effect of ${name}`,
    subtitle: model.formula,
    footnote: notes.filter(Boolean).join(" · "),
    label: `Difference in ${model.response}`,
    level: model.level,
  };
  const rungs = [{ name: reference, isReference: true }, ...known.filter((rung) => largest.has(rung))];
  return ladderChart(rungs, wording, options);
}

function linesChart(
  model: Model,
  sample: RowSample | undefined,
  { axis, lines }: NumberProfile,
  options: PictureOptions,
): Chart {
  const palette = paletteOf(options);
  const isBanded = hasErrors(model);
  // Absorbed effects have no errors, so only a change has a band. So too where the level is not identified.
  const middle = (axis.min + axis.max) / 2;
  const isChange =
    Boolean(model.absorbed) || lines.every(({ trace }) => trace([axis.min])[0].estimate === null);
  const traced = lines.map((line, index) => {
    const x = spaced(rangeWithin(line, axis, sample), POINTS);
    const figures = line.trace(x, isChange ? middle : undefined);
    const [fit, lower, upper] = (["estimate", "confLow", "confHigh"] as const).map((name) =>
      figures.map((found) => (isBanded || name === "estimate" ? found[name] : null) ?? NaN),
    );
    const colour = lines.length > 1 ? seriesStyle(palette, index) : { stroke: palette.accent };
    return {
      x,
      fit,
      lower,
      upper,
      level: Object.entries(line.at)[0],
      style: { ...colour, strokeWidth: 2.2 },
    };
  });
  const keys: Key[] = traced.flatMap(({ level, style }, index) =>
    level ? [{ text: index === 0 ? `${level[0]}: ${level[1]}` : level[1], style }] : [],
  );
  if (isBanded) {
    const stroke = lines.length > 1 ? palette.muted : palette.accent;
    const style = { stroke, strokeWidth: 10, strokeOpacity: BAND_OPACITY };
    keys.push({ text: `${figureText(model.level * 100, 6)}% confidence`, style });
  }
  const sheet = makeSheet(options, {
    title: `Effect of ${axis.name}`,
    subtitle: model.formula,
    keys,
    footnote: isChange ? "Measured from the middle of the range" : undefined,
  });
  const x = (axis.isDate ? dateAxis : linearAxis)(axis.name, extent([axis.min, axis.max]));
  const y = linearAxis(
    `${isChange ? "Change in" : "Predicted"} ${model.response}`,
    extent(traced.flatMap(({ fit, lower, upper }) => [...fit, ...lower, ...upper])),
  );
  const panel = new Panel(sheet, x, y, options);
  const bands = traced.map(({ x, lower, upper, style }) =>
    Plot.areaY(x, { x, y1: lower, y2: upper, fill: style.stroke, fillOpacity: BAND_OPACITY }),
  );
  const curves = traced.map(({ x, fit, style }) => panel.lines([pair(x, fit)], style));
  return makeChart(sheet, [panel.axes, panel.layer(isBanded ? bands : null, curves)]);
}

/** A level's line keeps to the values that its rows have, where the sample tells them. */
function rangeWithin({ at }: Line, axis: NumberProfile["axis"], sample: RowSample | undefined): Range {
  const [[factor, level] = []] = Object.entries(at);
  const [values, labels] = [axis.name, factor].map(
    (wanted) => sample?.columns.find(({ name }) => name === wanted)?.values,
  );
  const own =
    values instanceof Float64Array && labels ? values.filter((_, row) => labels[row] === level) : [];
  const [min, max] = [Math.min(...own), Math.max(...own)];
  return min < max ? [min, max] : [axis.min, axis.max];
}
