import { LeastsqError } from "../core/error.ts";
import { type Extended, negate, ONE, type Sparse } from "../core/extended.ts";
import { quote, suggest } from "../core/text.ts";
import type { FieldType } from "../data/source.ts";
import { byCodePoint } from "../formula/labels.ts";
import { ascending, checkIdentified, type Design, type Part } from "./design.ts";
import { checkWidth, indexStrata, type Strata } from "./features.ts";
import type { Frame } from "./frame.ts";

/** A column of R's model matrix. */
export interface DesignColumn {
  readonly name: string;
  /** Index into the design's terms; −1 for the intercept and the response. */
  readonly term: number;
  readonly atoms: readonly number[];
  /** The levels whose indicators it multiplies. */
  readonly levels: readonly { readonly factor: number; readonly label: string }[];
  readonly hasIndicator: boolean;
  /** The column is `unit` times this combination of features. Keeping them apart avoids overflow. */
  readonly vector: Sparse;
  readonly unit: number;
}

export interface DesignColumns {
  readonly predictors: readonly DesignColumn[];
  /** The excluded instruments. Their `term` is an index into the design's instruments. */
  readonly instruments: readonly DesignColumn[];
  readonly response: DesignColumn;
  /** Of each factor, the reference first. */
  readonly levels: readonly (readonly string[])[];
}

export const INTERCEPT: DesignColumn = {
  name: "(Intercept)",
  term: -1,
  atoms: [],
  levels: [],
  hasIndicator: false,
  vector: new Map([[0, ONE]]),
  unit: 1,
};

/** What the rows decide about the features: their shifts and scales, and the levels that occur. */
interface Observed {
  readonly frame: Frame;
  readonly strata: Strata;
}

interface Choice {
  readonly name: string;
  readonly atoms: readonly number[];
  readonly levels: readonly { readonly factor: number; readonly label: string }[];
}

/** Chooses contrasts as R does, now that the levels are known, and writes each column in terms of features. */
export function designColumns(design: Design, observed: Observed): DesignColumns {
  const levels = design.factors.map((_, factor) => levelsOf(design, observed, factor));
  const toColumn = columnWriter(design, observed, levels);
  const exogenous = design.terms.slice(design.endogenous.length);
  // Endogenous terms and instruments each take their contrasts as if they were written after the exogenous terms.
  const after = (terms: Design["terms"]) => {
    const all = codeTerms(design, [...exogenous, ...terms], levels);
    return [...all.slice(exogenous.length), ...all.slice(0, exogenous.length)];
  };
  const write = (terms: readonly Choice[][]) =>
    terms.flatMap((choices, term) => choices.map((choice) => toColumn(choice, term)));
  const regressors = write(after(design.terms.slice(0, design.endogenous.length)));
  const instruments =
    design.instruments.length > 0 ? write(after(design.instruments).slice(0, design.instruments.length)) : [];
  checkIdentified(
    regressors.filter(({ term }) => term < design.endogenous.length).length,
    instruments.length,
  );
  const { label, atom } = design.response;
  return {
    predictors: design.intercept ? [INTERCEPT, ...regressors] : regressors,
    instruments,
    response: toColumn({ name: label, atoms: [atom], levels: [] }, -1),
    levels,
  };
}

/** The columns of each term. */
function codeTerms(design: Design, terms: Design["terms"], levels: readonly string[][]): Choice[][] {
  let constantSpanned = design.intercept || design.absorbed.length > 0;
  let width = Number(design.intercept);
  return terms.map((term, index) => {
    let choices: Choice[] = [];
    for (const part of term) {
      let options: Choice[];
      if ("powers" in part) {
        options = part.powers.map(({ suffix, atoms }) => ({ name: part.label + suffix, atoms, levels: [] }));
      } else {
        const { factor, slope } = part;
        const { indicators } = design.factors[factor];
        // A condition that is never true still has its TRUE column, of zeros, which leaves the other terms identified.
        const isNeverTrue = typeOfLevels(design, factor) === "boolean" && String(levels[factor]) === "FALSE";
        const labels = isNeverTrue ? ["FALSE", "TRUE"] : levels[factor];
        // A single level keeps its column, so that it is named as aliased instead of vanishing.
        const contrasts = constantSpanned && labels.length > 1 && hasMargin(terms, index, part);
        const chosen = indicators && (slope || indicators.omitted.length > 0);
        const omitted = chosen ? indicators.omitted : labels.slice(0, Number(contrasts));
        constantSpanned ||= !chosen;
        options = labels
          .filter((label) => !omitted.includes(label))
          .map((label) => ({
            name: (indicators?.prefix ?? part.label) + label + (slope ? `:${slope.label}` : ""),
            atoms: slope?.atoms ?? [],
            levels: [{ factor, label }],
          }));
      }
      checkWidth(width + (choices.length || 1) * options.length);
      choices =
        part === term[0]
          ? options
          : options.flatMap((option) => choices.map((choice) => interact(choice, option)));
    }
    width += choices.length;
    return choices;
  });
}

function interact(a: Choice, b: Choice): Choice {
  return { name: `${a.name}:${b.name}`, atoms: [...a.atoms, ...b.atoms], levels: [...a.levels, ...b.levels] };
}

/** R drops a factor's reference level from a term if an earlier term holds the rest of that term. */
function hasMargin(terms: Design["terms"], index: number, factor: Part): boolean {
  const rest = terms[index].filter((part) => part !== factor);
  return rest.length === 0 || terms.slice(0, index).some((term) => rest.every((part) => term.includes(part)));
}

function levelsOf(design: Design, observed: Observed, factor: number): string[] {
  const { name, reference, indicators } = design.factors[factor];
  const levels = observed.strata[design.features.set([factor])].flat().sort(levelOrder(design, factor));
  if (reference === undefined) return levels;
  const absent = (indicators?.omitted ?? [reference]).find((level) => !levels.includes(level));
  if (absent !== undefined) {
    throw new LeastsqError(
      "UNKNOWN_LEVEL",
      `The reference level ${quote(absent)} is in none of the rows used.`,
      {
        place: { column: name },
        value: absent,
        remedy: suggest(absent, levels),
      },
    );
  }
  return [reference, ...levels.filter((level) => level !== reference)];
}

/** Numbers and intervals are in order of size, and anything else in order of code points. */
export function levelOrder(design: Design, factor: number): (a: string, b: string) => number {
  const { expression } = design.factors[factor];
  if (expression?.kind === "cut")
    return (a, b) => expression.labels.indexOf(a) - expression.labels.indexOf(b);
  return typeOfLevels(design, factor) === "number"
    ? (a, b) => Number(a) - Number(b) || byCodePoint(a, b)
    : byCodePoint;
}

function typeOfLevels({ factors, inputs }: Design, factor: number): FieldType {
  const { input, expression } = factors[factor];
  if (!expression) return inputs[input].type;
  return expression.kind === "spell" ? expression.type : "text";
}

function columnWriter(design: Design, { frame, strata }: Observed, levels: readonly string[][]) {
  const { features } = design;
  const offsets = frame.shift.map((shift, atom): Extended => [shift / frame.scale[atom], 0]);
  const starts = features.offsets(strata);
  const finders = strata.map(indexStrata);

  return (choice: Choice, term: number): DesignColumn => {
    const atoms = choice.atoms.length > 1 ? choice.atoms.toSorted(ascending) : choice.atoms;
    const numeric = features.expand(features.monomial(atoms), offsets);
    const unit = atoms.reduce((product, atom) => product * frame.scale[atom], 1);
    const { name } = choice;
    if (choice.levels.length === 0)
      return { name, term, atoms, levels: [], hasIndicator: false, vector: numeric, unit };

    // A reference level is written as 1 minus the other levels. The features that remain are independent, so a
    // column that the others add up to is seen to be so exactly.
    let products = [{ factors: [] as number[], labels: [] as string[], sign: ONE }];
    for (const { factor, label } of choice.levels.toSorted((a, b) => a.factor - b.factor)) {
      const reference = levels[factor][0];
      products = products.flatMap((product) => {
        const times = (level: string, sign: Extended) => ({
          factors: [...product.factors, factor],
          labels: [...product.labels, level],
          sign,
        });
        if (label !== reference) return [times(label, product.sign)];
        return [product, ...levels[factor].slice(1).map((level) => times(level, negate(product.sign)))];
      });
    }
    const vector: Sparse = new Map();
    for (const { factors, labels, sign } of products) {
      const set = features.set(factors);
      const stratum = set < 0 ? 0 : finders[set](labels);
      if (stratum === undefined) continue;
      for (const [monomial, value] of numeric) {
        const feature = set < 0 ? monomial : starts[features.family(set, monomial)] + stratum;
        vector.set(feature, sign[0] > 0 ? value : negate(value));
      }
    }
    return { name, term, atoms, levels: choice.levels, hasIndicator: true, vector, unit };
  };
}

/** Costs and squared errors are in the data's own units, so their squares must fit in a double. */
export function checkSquarable({ name, unit }: DesignColumn): void {
  if (unit > 1e-100 && unit < 1e100) return;
  throw new LeastsqError(
    "BAD_VALUE",
    `The values are too ${unit > 1 ? "large" : "small"} for their squares to be reported.`,
    {
      place: { column: name },
      remedy: "Change its units, or use the exact fit without cross-validation.",
    },
  );
}
