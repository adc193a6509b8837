import { addMultiple, type Sparse } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import { Noise } from "../estimate/noise.ts";
import type { Fitted } from "../inference/fitted.ts";
import type { Projection } from "../inference/row-math.ts";
import { entry, sparseRow } from "../wasm/matrix.ts";

/** An aliased term, and the combination of features that is zero on every fitted row because of it. */
export interface Constraint {
  readonly term: string;
  /** Scaled so that a row which breaks it gives more than 1. */
  readonly vector: Projection;
}

/** On a row that breaks one of these, a prediction would depend on which term happened to be dropped. */
export function constraintsOf(
  { design, moments, solution, state }: Fitted,
  atoms: ReadonlySet<number>,
): Constraint[] {
  const { columns, decomposition, basis } = solution;
  if (state.penalty || solution.kept.length === columns.predictors.length) return [];
  const noise = new Noise(design, moments);
  return range(columns.predictors.length).flatMap((column) => {
    const { name, atoms: own } = columns.predictors[column];
    if (decomposition.pivots[column] > 0 || !own.every((atom) => atoms.has(atom))) return [];
    const combination: Sparse = new Map();
    for (const [other, share] of sparseRow(decomposition.lower, column))
      addMultiple(combination, basis.vectors[other], share);
    if (combination.size === 0) return [];
    const leftover = Math.sqrt(Math.max(0, entry(decomposition.upper, column, column)));
    const slack = (1e-6 * noise.gross(combination)) / noise.lengths[0] + 10 * leftover + 1e-100;
    const vector = new Float64Array(moments.gram.width);
    for (const [feature, value] of combination) vector[feature] = value[0] / slack;
    return [{ term: name, vector }];
  });
}
