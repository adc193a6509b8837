// How the average prediction follows each predictor, for the report and its pictures.
//
// A profile needs no rows, so a summary, a database and a saved model have them too. For that, a column that enters in
// one form only, such as log(x), is measured in that form, and a weighted fit averages with its weights.

import type { Design } from "../design/design.ts";
import { evaluatorOf } from "../design/inputs.ts";
import { productsOf } from "../design/parts.ts";
import { constant, type Expression } from "../formula/expression.ts";
import {
  type Describer,
  effectDescriber,
  type FeatureSums,
  type Figures,
  partnersOf,
  placesOf,
  planEffect,
  type SumSource,
  type Variable,
  variablesOf,
} from "./effects.ts";
import type { Fitted } from "./fitted.ts";
import type { Effect } from "./result.ts";
import { fromSummary } from "./second-pass/feature-sums.ts";

/** An effect is given level by level only for a factor with this few. */
const MOST_LEVELS = 6;

interface Common {
  /** The column, or the one form in which it enters. */
  readonly name: string;
  /** The terms that it is part of. */
  readonly terms: readonly number[];
  /** Over all rows, then within each level of the factors that it interacts with. A spline has none. */
  readonly effects: readonly Effect[];
  /** The data can tell at least some of it. */
  readonly isKnown: boolean;
}

export interface LevelProfile extends Common {
  /** The reference first. `effects` has an entry over all rows for each of the others, in this order. */
  readonly levels: readonly string[];
}

export interface NumberProfile extends Common {
  /** What `effects` are the slopes of, where it enters in one form. */
  readonly form?: Expression;
  /** It enters in several forms, or raised to a power. */
  readonly isCurved: boolean;
  /** What `trace` takes values of: the column where possible, else its form. */
  readonly axis: {
    readonly name: string;
    readonly isDate: boolean;
    readonly min: number;
    readonly max: number;
  };
  /** All the rows, or each level of the first factor that it interacts with. */
  readonly lines: readonly Line[];
  readonly overall: Line;
}

export interface Line {
  readonly at: Effect["at"];
  /** The average prediction with the predictor set to each value, less that at `from` if it is given. */
  trace(values: readonly number[], from?: number): Figures[];
}

export type Profile = LevelProfile | NumberProfile;

/** In the order of the formula. A column that cannot change while the rest is held fixed has none. */
export function profilesOf(fitted: Fitted): Profile[] {
  const { design, columns } = fitted;
  const variables = variablesOf(design);
  const describe = effectDescriber(fitted);
  const known = new Map<number | undefined, FeatureSums>();
  const sumsBy = (by?: number) => {
    const sums = known.get(by) ?? fromSummary(fitted, { slope: constant(1), by });
    known.set(by, sums);
    return sums;
  };
  const askSums: SumSource = (wanted) => () => sumsBy(wanted.by);

  const profiles = variables.flatMap((variable): Profile[] => {
    const { atoms, factors } = variable;
    const terms = termsOf(design, variable);
    const partners = partnersOf(design, variable);
    const shown = partners.filter((by) => columns.levels[by].length <= MOST_LEVELS);
    const effectsOf = (name: string) =>
      [undefined, ...shown].flatMap((by) =>
        planEffect(fitted, { ...variable, name }, by, askSums, () => constant(1))(describe),
      );
    // Alone in a:b, the slope of a is only that coefficient times the mean of b. In i(), it is told period by period.
    const isOwn = (term: number) => {
      const parts = design.terms[term];
      const isEvent = parts.some((part) => "factor" in part && design.factors[part.factor].indicators);
      return (
        !isEvent && parts.flatMap((part) => productsOf(part).flat()).every((atom) => atoms.includes(atom))
      );
    };
    if (!terms.some(isOwn)) return [];
    if (factors.length > 0) {
      const effects = effectsOf(variable.name);
      const levels = columns.levels[factors[0]];
      return [{ name: variable.name, terms, effects, isKnown: effects.some(hasEstimate), levels }];
    }

    const isShared = (other: Variable) => other.atoms.length > 1 && other.atoms.includes(atoms[0]);
    const axis = axisOf(fitted, atoms);
    if (!axis || (atoms.length === 1 && variables.some(isShared))) return [];
    const form = atoms.length === 1 ? design.atoms[atoms[0]].expression : undefined;
    const name = form ? formName(design, atoms[0]) : variable.name;
    const linesBy = (by?: number) =>
      placesOf(fitted, by).map(({ at, stratum }) => ({
        at,
        trace: tracer(fitted, atoms, axis.input, sumsBy(by)[stratum], describe),
      }));
    const [overall] = linesBy();
    const lines = shown.length > 0 ? linesBy(shown[0]) : [overall];
    const isPower = (own: readonly number[]) => own.filter((atom) => atom === atoms[0]).length > 1;
    const isCurved =
      !form ||
      terms.some((term) => isPower(design.terms[term].flatMap((part) => productsOf(part).at(-1) ?? [])));
    const effects = form ? effectsOf(name) : [];
    const isKnown =
      axis.min < axis.max &&
      (isCurved ? lines.flatMap(({ trace }) => trace([axis.max], axis.min)) : effects).some(hasEstimate);
    return [{ name, terms, effects, isKnown, form, isCurved, axis, lines, overall }];
  });
  // The columns of I(a / b) have one profile between them.
  return [...new Map(profiles.map((profile) => [profile.name, profile])).values()];
}

function hasEstimate({ estimate }: Figures): boolean {
  return estimate !== null;
}

function termsOf({ terms }: Design, { atoms, factors }: Variable): number[] {
  return [...terms.keys()].filter((term) =>
    terms[term].some(
      (part) =>
        ("factor" in part && factors.includes(part.factor)) ||
        productsOf(part).some((product) => product.some((atom) => atoms.includes(atom))),
    ),
  );
}

function formName({ atoms, terms, inputs }: Design, atom: number): string {
  const { input, name } = atoms[atom];
  if (input !== undefined) return inputs[input].name;
  const isItself = (products: (readonly number[])[]) => String(products) === String(atom);
  return terms.flat().find((part) => "powers" in part && isItself(productsOf(part)))?.label ?? name;
}

/** The one column that the atoms are computed from, or failing that the only atom. */
function axisOf({ design, moments }: Fitted, atoms: readonly number[]) {
  const [input, ...others] = new Set(atoms.flatMap((atom) => design.atoms[atom].inputs));
  const { name, type, as } = design.inputs[input];
  const column = others.length === 0 && as === "number" ? design.atomOf(name) : -1;
  const rangeOf = (atom: number) => ({ min: moments.extents.min[atom], max: moments.extents.max[atom] });
  if (column >= 0) return { name, isDate: type === "date", input, ...rangeOf(column) };
  if (atoms.length > 1) return undefined;
  return { name: formName(design, atoms[0]), isDate: false, input: undefined, ...rangeOf(atoms[0]) };
}

/** With the atoms set to given values, a feature's sum is their product times the sum of what is left of it. */
function tracer(
  { design, moments: { frame, strata } }: Fitted,
  atoms: readonly number[],
  input: number | undefined,
  totals: ArrayLike<number>,
  describe: Describer,
): Line["trace"] {
  const { features } = design;
  return (values, from) => {
    const places = Float64Array.from(from === undefined ? values : [...values, from]);
    const evaluator = evaluatorOf(design.inputs, places.length, () => places);
    const settings = atoms.map((atom) =>
      (input === undefined ? places : evaluator.numbers(design.atoms[atom].expression)).map(
        (value) => (value - frame.shift[atom]) / frame.scale[atom],
      ),
    );
    const starts = features.offsets(strata);
    const splits = features.monomials.map(({ atoms: own }) => ({
      fixed: own.filter((atom) => atoms.includes(atom)).map((atom) => settings[atoms.indexOf(atom)]),
      rest: features.monomial(own.filter((atom) => !atoms.includes(atom))),
    }));
    return values.map((_, index) => {
      const multipliers = splits.map(({ fixed }) => {
        const productAt = (place: number) => fixed.reduce((product, setting) => product * setting[place], 1);
        return productAt(index) - (from === undefined ? 0 : productAt(values.length));
      });
      const change = new Map<number, number>();
      for (const [monomial, { rest }] of splits.entries())
        if (multipliers[monomial] !== 0) change.set(monomial, multipliers[monomial] * totals[rest]);
      for (const [family, { set, monomial }] of features.families.entries()) {
        if (multipliers[monomial] === 0) continue;
        const smaller = starts[features.family(set, splits[monomial].rest)];
        for (const at of strata[set].keys())
          change.set(starts[family] + at, multipliers[monomial] * totals[smaller + at]);
      }
      return describe(change, totals[0]);
    });
  };
}
