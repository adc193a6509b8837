// Average effects: how much the prediction changes with each column, averaged over the rows.
//
// A prediction is a combination of features, so an average effect is the same combination of the average change in
// each feature. The change in a feature is a multiple of a smaller feature: for x·z it is z, and for x·[g = a], when
// g is set to a, it is x. So all that is needed of the rows is sums of features.

import { dot } from "../core/numbers.ts";
import type { Design } from "../design/design.ts";
import { indexStrata } from "../design/features.ts";
import { productsOf } from "../design/parts.ts";
import { hypothesis } from "../estimate/hypothesis.ts";
import { featureLengths } from "../estimate/noise.ts";
import { onRows } from "../estimate/problem.ts";
import { derivative } from "../formula/derivative.ts";
import { columnsOf, constant, type Expression } from "../formula/expression.ts";
import { testedFigures } from "./coefficients.ts";
import { testDf } from "./covariance.ts";
import { tCritical } from "./distributions.ts";
import { errorVector, isOnlyRounding, lengthOf } from "./errors.ts";
import { type Fitted, hasInference } from "./fitted.ts";
import type { Effect } from "./result.ts";
import { featureLoadings } from "./row-math.ts";

/** The sums Σ slope × feature: over all rows, or over the rows of each level of a factor. */
export interface WantedSums {
  readonly slope: Expression;
  readonly by?: number;
}

/** For each level of `by` in the order of the strata, or for all rows, the sum of each feature. */
export type FeatureSums = readonly ArrayLike<number>[];

/** Asks for some sums. The function that it returns gives them, once the rows have been read. */
export type SumSource = (wanted: WantedSums) => () => FeatureSums;

/** The total change in each feature over some rows. It is missing where the data lacks a combination of levels. */
export type Change = Map<number, number> | undefined;

/** A column whose effect can be told: it enters only through numbers, or only as a factor. */
export interface Variable {
  readonly name: string;
  readonly atoms: readonly number[];
  readonly factors: readonly number[];
}

/** The function that it returns gives the effects, on the errors of the fit that it is given. */
export function planEffects(fitted: Fitted, askSums: SumSource): (final: Fitted) => Effect[] {
  const { design } = fitted;
  const questions = variablesOf(design).flatMap((variable) =>
    [undefined, ...partnersOf(design, variable)].map((by) => planEffect(fitted, variable, by, askSums)),
  );
  return (final) => {
    const describe = effectDescriber(final);
    return questions.flatMap((answer) => answer(describe));
  };
}

/**
 * The effects of one variable, over all rows or within each level of `by`. `slopeOf` gives an atom's derivative, by
 * default with respect to the variable's column.
 */
export function planEffect(
  fitted: Fitted,
  variable: Variable,
  by: number | undefined,
  askSums: SumSource,
  slopeOf = (atom: number) => derivative(fitted.design.atoms[atom].expression, variable.name),
): (describe: Describer) => Effect[] {
  const plain = askSums({ slope: constant(1), by });
  const slopeSums = () => variable.atoms.map((atom) => askSums({ slope: slopeOf(atom), by }));
  const changes =
    variable.factors.length > 0 ? contrasts(fitted, variable, plain) : [slope(fitted, variable, slopeSums())];
  return (describe) =>
    changes.flatMap(({ term, changeIn }) =>
      placesOf(fitted, by).map(({ at, stratum }) => ({
        term,
        at,
        ...describe(changeIn(stratum), plain()[stratum][0]),
      })),
    );
}

/** Each level of `by` with its place among the sums, or one place for all the rows. */
export function placesOf({ design, moments, columns }: Fitted, by: number | undefined) {
  if (by === undefined) return [{ at: {} as Effect["at"], stratum: 0 }];
  const strata = moments.strata[design.features.set([by])].flat();
  return columns.levels[by].map((level) => ({
    at: { [design.factors[by].name]: level },
    stratum: strata.indexOf(level),
  }));
}

export function variablesOf(design: Design): Variable[] {
  const parts = [...new Set(design.terms.flat())];
  const atoms = [...new Set(parts.flatMap((part) => productsOf(part).flat()))];
  const factors = parts.flatMap((part) => ("factor" in part ? [part.factor] : []));
  const namesOf = (inputs: readonly number[]) => inputs.map((input) => design.inputs[input].name);
  const readers = (column: string) => ({
    atoms: atoms.filter((atom) => columnsOf(design.atoms[atom].expression).includes(column)),
    factors: factors.filter((factor) => namesOf(design.factors[factor].inputs).includes(column)),
  });
  const keys = design.absorbed.flatMap(({ inputs }) => namesOf(inputs));
  const columns = [...new Set(parts.flatMap((part) => design.columnsOf(part)))];
  const found = new Map<string, Variable>();
  for (const column of columns.filter((name) => !keys.includes(name))) {
    const own = readers(column);
    const names = new Set(own.factors.map((factor) => design.factors[factor].name));
    const [name = column] = names;
    const isAlone = (factor: number) =>
      namesOf(design.factors[factor].inputs).every((other) => readers(other).atoms.length === 0);
    // Otherwise the column cannot change while the rest is held fixed.
    if (names.size === 0 || (names.size === 1 && own.factors.every(isAlone)))
      found.set(name, { name, ...own });
  }
  return [...found.values()];
}

/** The factors that a variable interacts with. */
export function partnersOf({ terms, factors }: Design, variable: Variable): number[] {
  const partners = terms.flatMap((term) => {
    const own = term.flatMap((part) => ("factor" in part ? [part.factor] : []));
    const hasVariable =
      own.some((factor) => variable.factors.includes(factor)) ||
      term.some((part) =>
        productsOf(part)
          .flat()
          .some((atom) => variable.atoms.includes(atom)),
      );
    return hasVariable ? own.filter((factor) => !variable.factors.includes(factor)) : [];
  });
  return [...new Map(partners.map((factor) => [factors[factor].name, factor])).values()];
}

interface Question {
  readonly term: string;
  /** Over the rows of one level of the factor that the effects are broken down by. */
  changeIn(stratum: number): Change;
}

/** By the product rule, ∂(a·rest)/∂x = (∂a/∂x)·rest for each atom a of a feature. */
function slope(
  { design, moments }: Fitted,
  { name, atoms }: Variable,
  sums: readonly (() => FeatureSums)[],
): Question {
  const { features } = design;
  const starts = features.offsets(moments.strata);
  const changeIn = (stratum: number) => {
    const change = new Map<number, number>();
    features.monomials.forEach(({ atoms: own }, monomial) => {
      own.forEach((atom, place) => {
        const totals = sums[atoms.indexOf(atom)]?.()[stratum];
        if (!totals) return;
        const rest = features.monomial(own.toSpliced(place, 1));
        const add = (feature: number, smaller: number) =>
          change.set(feature, (change.get(feature) ?? 0) + totals[smaller] / moments.frame.scale[atom]);
        add(monomial, rest);
        features.families.forEach(({ set, monomial: times }, family) => {
          if (times !== monomial) return;
          for (const at of moments.strata[set].keys())
            add(starts[family] + at, starts[features.family(set, rest)] + at);
        });
      });
    });
    return change;
  };
  return { term: name, changeIn };
}

/** Each level less the reference: every row is set first to the one and then to the other. */
function contrasts(
  { design, moments, columns }: Fitted,
  { factors }: Variable,
  sums: () => FeatureSums,
): Question[] {
  const { features } = design;
  const { strata } = moments;
  const starts = features.offsets(strata);
  const finders = strata.map(indexStrata);
  const [reference, ...levels] = columns.levels[factors[0]];
  const { label, indicators } = design.factors[factors[0]];
  const changeTo = (level: string, totals: ArrayLike<number>): Change => {
    const change = new Map<number, number>();
    for (const [family, { set, monomial }] of features.families.entries()) {
      const own = features.sets[set].factors;
      const others = own.filter((factor) => !factors.includes(factor));
      if (others.length === own.length) continue;
      const rest = features.set(others);
      const smaller = (times: number, at: number) =>
        totals[rest < 0 ? times : starts[features.family(rest, times)] + at];
      for (const [at, labels] of (strata[rest] ?? [[]]).entries()) {
        if (smaller(0, at) === 0) continue;
        for (const [setTo, sign] of [
          [level, 1],
          [reference, -1],
        ] as const) {
          const stratum = finders[set](own.map((factor) => labels[others.indexOf(factor)] ?? setTo));
          if (stratum === undefined) return undefined;
          change.set(starts[family] + stratum, sign * smaller(monomial, at));
        }
      }
    }
    return change;
  };
  return levels.map((level) => ({
    term: (indicators?.prefix ?? label) + level,
    changeIn: (stratum) => changeTo(level, sums()[stratum]),
  }));
}

export type Figures = Omit<Effect, "term" | "at">;

/** Turns a change in the features over `count` rows into figures. They are `null` where the data cannot tell them. */
export type Describer = (change: Change, count: number) => Figures;

/** A fit with no inference gives estimates alone. */
export function effectDescriber(fitted: Fitted): Describer {
  const { solution, columns, moments, dependencies } = fitted;
  const { unit } = columns.response;
  const size = moments.gram.width;
  const isTested = hasInference(fitted) && fitted.dfResidual > 0;
  const { residual } = hasInference(fitted) ? solution : fitted.estimate;
  const coefficients = hypothesis(columns.response, onRows(fitted, residual));
  const projection = isTested && featureLoadings(fitted, solution);
  const errorOf = (along: (share: (feature: number) => number) => number) => {
    if (!projection) return Number.NaN;
    const loadings = solution.kept.map((_, row) => along((feature) => projection[row * size + feature]));
    const error = lengthOf(errorVector(fitted, loadings));
    return fitted.covariance.kind !== "classical" && isOnlyRounding(fitted, loadings, error)
      ? Number.NaN
      : error;
  };
  const lengths = featureLengths(moments.gram);
  const gross = dependencies.map(({ vector }) => dot(vector.map(Math.abs), lengths));
  const df = testDf(fitted);
  const critical = isTested ? tCritical(fitted.level, df) : Number.NaN;
  return (change, count) => {
    const [moved, means] = [
      [...(change?.keys() ?? [])],
      [...(change?.values() ?? [])].map((total) => total / count),
    ];
    const along = (share: (feature: number) => number) =>
      moved.reduce((total, feature, at) => total + means[at] * share(feature), 0);
    // A change that breaks a dependency leaves the effect to the choice of which aliased column was left out.
    const reach = Math.max(
      0,
      ...moved.map((feature, at) => Math.abs(means[at]) / (lengths[feature] || Infinity)),
    );
    const isKnown = dependencies.every(
      ({ vector }, index) => Math.abs(along((feature) => vector[feature])) <= 1e-6 * reach * gross[index],
    );
    const estimate =
      change && isKnown ? along((feature) => coefficients.get(feature)?.[0] ?? 0) * unit : Number.NaN;
    const stdError = Number.isNaN(estimate) ? Number.NaN : errorOf(along) * unit;
    return testedFigures(estimate, stdError, estimate / stdError, df, critical);
  };
}
