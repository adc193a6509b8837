// An aliased column is a combination of others on every fitted row. Leaving it out is an arbitrary choice, on which
// the coefficients of those others depend, and so do predictions for rows where the combination does not hold.

import { range } from "../core/numbers.ts";
import type { Absorbed } from "../estimate/absorb/absorb.ts";
import { type FixedEffects, fixedEffects } from "../estimate/absorb/fixed-effects.ts";
import { Noise } from "../estimate/noise.ts";
import { orthogonalColumn, type Solution } from "../estimate/normal-equation.ts";
import { onRows, type Problem } from "../estimate/problem.ts";
import type { TwoStage } from "../estimate/two-stage.ts";
import { entry } from "../wasm/matrix.ts";
import { lengthOf, loadingsOf } from "./errors.ts";

/** An aliased term, and the combination of features that is zero on every fitted row because of it. */
export interface Dependency {
  readonly column: number;
  /** Scaled so that a row which breaks it gives more than 1. */
  readonly vector: readonly number[];
  /** What the absorbed effects account for of that combination. */
  readonly effects?: FixedEffects;
}

function aliasedIn(given: Solution | TwoStage): { solution: Solution; aliased: number[] } {
  const solution = "ordinary" in given ? given.ordinary : given;
  const { pivots } = solution.decomposition;
  return { solution, aliased: range(solution.coefficients.length).filter((column) => pivots[column] === 0) };
}

export function dependenciesOf(problem: Problem, given: Solution, absorbed?: Absorbed): Dependency[] {
  const { solution, aliased } = aliasedIn(given);
  if (aliased.length === 0) return [];
  const { decomposition, basis } = solution;
  const noise = new Noise(problem);
  return aliased.flatMap((column) => {
    const combination = orthogonalColumn(decomposition, basis.vectors, column);
    if (combination.size === 0) return [];
    const leftover = Math.sqrt(Math.max(0, entry(decomposition.upper, column, column)));
    const slack = (1e-6 * noise.gross(combination)) / noise.lengths[0] + 10 * leftover + 1e-100;
    const shares = onRows(problem, combination);
    const vector = noise.lengths.map((_, feature) => (shares.get(feature)?.[0] ?? 0) / slack);
    return [{ column, vector, effects: absorbed && fixedEffects(absorbed, combination, 1 / slack) }];
  });
}

/** For each aliased column, the share of each column, itself included, in the combination that is zero. */
export function dependencyShares(problem: Problem, given: Solution): Map<number, Map<number, number>> {
  const { solution, aliased } = aliasedIn(given);
  if (aliased.length === 0) return new Map();
  const { kept, keptLengths, inverse, decomposition, basis, columns } = solution;
  const noise = new Noise(problem);
  const negligible = aliased.map((column) => {
    const parts = kept.map((other, at) =>
      other < column ? entry(decomposition.upper, other, column) / keptLengths[at] : 0,
    );
    const rounding = noise.of(orthogonalColumn(decomposition, basis.vectors, column));
    return 1e-7 * lengthOf(parts) + 10 * rounding + 1e-24 * noise.gross(columns.predictors[column].vector);
  });
  // The length of the part of each column that no other kept one spans.
  const own = kept.map((column) => 1 / lengthOf(loadingsOf(solution, inverse, column)));
  return new Map(
    aliased.map((column, index) => {
      const involved = kept.filter(
        (other, at) => Math.abs(entry(inverse, other, column)) * own[at] > negligible[index],
      );
      return [column, new Map([...involved, column].map((other) => [other, entry(inverse, other, column)]))];
    }),
  );
}

/** The kept predictors that are not identified by themselves: without one, some aliased column would have a coefficient. */
export function entangledColumns(problem: Problem, solution: Solution): Set<number> {
  const shares = dependencyShares(problem, solution);
  return new Set(
    [...shares.values()].flatMap((own) => [...own.keys()].filter((column) => !shares.has(column))),
  );
}
