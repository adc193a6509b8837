// Three effects can depend on one another although no two do, as age = year − cohort. Effects z that add up to 0 on
// every row can then be added to the estimates without changing the fit. Two rows in one level of the largest effect
// give a condition on the other effects alone, and the rank of those conditions counts what the others can tell apart.

import type { Combinations } from "../../accumulate/levels/combinations.ts";
import { range, sum } from "../../core/numbers.ts";
import { choleskyWithin } from "../../wasm/cholesky.ts";
import { buildMatrix, entry } from "../../wasm/matrix.ts";
import type { Singletons } from "./singletons.ts";

/** Of the effects other than the largest. The work grows with their cube. */
const MOST_LEVELS = 500;

export interface JointDependence {
  /** Of the indicators of all the levels. */
  readonly rank: number;
  /** For each effect, a z for each level, of size 1 at most. A new row is identified only if its z add up to 0. */
  readonly slack: readonly Float64Array[];
}

/** Nothing if the rank is `usualRank`, which the pairs of effects suggest, or if there are too many levels to tell. */
export function jointDependence(
  { codes, count }: Combinations,
  { dropped, rows, levels }: Singletons,
  usualRank: number,
): JointDependence | undefined {
  const largest = levels.indexOf(Math.max(...levels));
  const others = range(levels.length).filter((effect) => effect !== largest);
  const starts = range(others.length + 1).map((end) =>
    sum(others.slice(0, end).map((at) => rows[at].length)),
  );
  const size = starts[others.length];
  if (others.length < 2 || size > MOST_LEVELS) return undefined;

  // A condition has 1 at a row's levels, and −1 at those of the first row in its level of the largest effect.
  const firsts = new Int32Array(rows[largest].length).fill(-1);
  const products = new Float64Array(size * size);
  const places = new Int32Array(2 * others.length);
  for (let row = 0; row < count; row++) {
    if (dropped[row]) continue;
    const level = codes[largest][row];
    if (firsts[level] < 0) firsts[level] = row;
    for (let at = 0; at < others.length; at++) {
      places[2 * at] = starts[at] + codes[others[at]][row];
      places[2 * at + 1] = starts[at] + codes[others[at]][firsts[level]];
    }
    for (let a = 0; a < places.length; a++)
      for (let b = 0; b < places.length; b++) products[places[a] * size + places[b]] += 1 - 2 * ((a ^ b) & 1);
  }
  const gram = buildMatrix(size, size, (row, column) => [products[row * size + column], 0]);
  const { lower, pivots } = choleskyWithin(gram, 1e-9);
  const free = range(size).filter((place) => pivots[place] === 0);
  const rank = levels[largest] + size - free.length;
  if (rank >= usualRank) return undefined;

  // No whole multiples of the sines of whole numbers cancel, so one mixture stands for all the free directions.
  const mixture = range(size).map((place) =>
    sum(free.map((direction) => Math.sin(direction + 1) * entry(lower, direction, place))),
  );
  const scale = others.length * Math.max(...mixture.map(Math.abs));
  const slack = others.map((_, at) =>
    Float64Array.from(mixture.slice(starts[at], starts[at + 1]), (value) => value / scale),
  );
  const own = Float64Array.from(firsts, (row) =>
    row < 0 ? 0 : -sum(others.map((effect, at) => slack[at][codes[effect][row]])),
  );
  return { rank, slack: slack.toSpliced(largest, 0, own) };
}
