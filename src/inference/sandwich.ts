// The sandwich: Var(θ) = (XᵀWX)⁻¹ M (XᵀWX)⁻¹, where the meat M is Σ s sᵀ over the scores s = w·e·x of rows or of
// clusters. A pass gives M over the features. This file turns it into the covariance of Qᵀy, which is Qᵀ M Q.
import { addMultiple, ONE, type Sparse } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import { indexStrata } from "../design/features.ts";
import type { Solution } from "../estimate/normal-equation.ts";
import { onRows, type Problem } from "../estimate/problem.ts";
import { choleskyWithin, triangle } from "../wasm/cholesky.ts";
import { congruence, type ExtendedMatrix, entry, sparseRow } from "../wasm/matrix.ts";
import type { Root } from "./covariance.ts";

/** Past this ratio between the strata's mean squared scores, the noisiest one's rounding could show in the quietest. */
const UNEVEN = 1e4;

/** The meat of the kept orthogonal columns, at their own lengths. */
export function orthogonalMeat(problem: Problem, solution: Solution, meat: ExtendedMatrix): ExtendedMatrix {
  const { basis, decomposition, kept } = solution;
  const orthogonal = kept.map((column) => sparseRow(decomposition.lower, column));
  const set = problem.within ? undefined : mostUnevenSet(problem, meat);
  const vectors = basis.vectors.map((vector) => onRows(problem, vector));
  if (set === undefined) return congruence(congruence(meat, vectors), orthogonal);
  // A quiet level's x is all of x less a noisy level's. Subtracting their meats would lose the quiet one, so each
  // column is first written stratum by stratum, where only its coefficients cancel.
  const parts = splitByStratum(problem, set);
  const local = vectors.map((vector) => combine(vector, parts));
  return congruence(
    meat,
    orthogonal.map((row) => combine(row, local)),
  );
}

/** The triangular root of `multiplier` times a meat of orthogonal columns. */
export function rootOf({ keptLengths }: Solution, meat: ExtendedMatrix, multiplier: number): Root {
  // It is decomposed before rounding, or a quiet level's variance would be lost beside a noisy one's.
  const rows = triangle(choleskyWithin(meat, 1e-13));
  const scale = Math.sqrt(multiplier);
  return rows.map((row) => keptLengths.map((length, column) => (scale * row[column]) / length));
}

function combine(weights: Sparse, vectors: readonly Sparse[]): Sparse {
  const total: Sparse = new Map();
  for (const [index, weight] of weights) addMultiple(total, vectors[index], weight);
  return total;
}

/** The set of factors whose strata differ most in the size of their scores, if any differ much. */
function mostUnevenSet({ design: { features }, moments }: Problem, meat: ExtendedMatrix): number | undefined {
  const starts = features.offsets(moments.strata);
  let found: number | undefined;
  let most = UNEVEN;
  moments.strata.forEach((strata, set) => {
    const sizes = range(strata.length)
      .map((stratum) => starts[features.family(set, 0)] + stratum)
      .map(
        (indicator) =>
          Math.abs(entry(meat, indicator, indicator)) / entry(moments.gram, indicator, indicator),
      )
      .filter((size) => size > 0);
    const ratio = Math.max(...sizes) / Math.min(...sizes);
    if (ratio > most) [found, most] = [set, ratio];
  });
  return found;
}

/** Each feature as the sum of its parts in the strata of a set, where those are features too, and else as itself. */
function splitByStratum({ design: { features }, moments: { strata, gram } }: Problem, set: number): Sparse[] {
  const starts = features.offsets(strata);
  const { factors } = features.sets[set];
  const parts = range(gram.width).map((): Sparse => new Map());
  features.families.forEach(({ set: own, monomial }, family) => {
    if (own !== set) return;
    for (const stratum of strata[set].keys()) parts[monomial].set(starts[family] + stratum, ONE);
    features.families.forEach((coarser, other) => {
      const places = features.sets[coarser.set].factors.map((factor) => factors.indexOf(factor));
      if (coarser.monomial !== monomial || places.includes(-1)) return;
      const find = indexStrata(strata[coarser.set]);
      strata[set].forEach((labels, stratum) => {
        const whole = starts[other] + (find(places.map((place) => labels[place])) as number);
        parts[whole].set(starts[family] + stratum, ONE);
      });
    });
  });
  return parts.map((vector, feature) => (vector.size > 0 ? vector : vector.set(feature, ONE)));
}
