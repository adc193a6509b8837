// Least squares on every window of N consecutive rows. Rows come in blocks of N, so a window is the end of one block
// and the start of the next. Both parts are running sums, and no row is ever subtracted.

import { configure, Layout } from "./layout";
import { solvePair } from "./solve";
import { shiftColumn, sumProducts } from "./sums";

export { configure };

/** The first byte that the host may use. */
export function heapStart(): usize {
  return __heap_base;
}

/**
 * Fits the windows that end at rows `from` to `to` − 1 of the later block, and returns whether all can be trusted.
 * Columns are shifted by their values on the row `pivot`, counted from the start of the earlier block. With `mayAlias`,
 * a column that the others span is left out; without it, such a window is not trusted.
 */
export function fitBlock(from: i32, to: i32, pivot: i32, extended: bool, mayAlias: bool): bool {
  let inRange = true;
  for (let column = 0; column < Layout.size; column++) inRange = shiftColumn(column, pivot) && inRange;
  for (let row = 0; row < Layout.size; row++) {
    for (let column = 0; column <= row; column++) sumProducts(row, column, extended);
  }
  let trusted = inRange;
  for (let end = from; end < to && (trusted || extended); end += 2) {
    trusted = solvePair(end, min(end + 1, to - 1), extended, mayAlias, inRange) && trusted;
  }
  return trusted;
}
