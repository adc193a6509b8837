import {
  BLOCK_ROWS,
  buildBlock,
  denseCount,
  familyCount,
  familyFeature,
  familyValues,
  highs,
  STRIDE,
} from "./block";

/**
 * Adds each row's dense features times its score to the row of `sums` that `bins` names. A row has one non-zero
 * indicator feature in each family: its index goes to `features` and its value times the score to `values`, both a
 * family at a time.
 */
export function scatterScores(
  sums: usize,
  features: usize,
  values: usize,
  bins: usize,
  scores: usize,
  rows: i32,
): void {
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rows - start);
    const blockScores = scores + (usize(start) << 3);
    buildBlock(start, count, 0, false);
    scatterDense(sums, bins + (usize(start) << 2), blockScores, count);
    for (let family = 0; family < familyCount; family++) {
      const first = usize(family * rows + start);
      listFamily(family, features + (first << 2), values + (first << 3), blockScores, start, count);
    }
  }
}

function scatterDense(sums: usize, bins: usize, scores: usize, rows: i32): void {
  const bytes = usize(denseCount) << 3;
  for (let row: usize = 0; row < usize(rows); row++) {
    const bin = sums + load<usize>(bins + (row << 2)) * bytes;
    const score = load<f64>(scores + (row << 3));
    for (let to = bin, from = highs + (row << 3); to < bin + bytes; to += 8, from += STRIDE) {
      store<f64>(to, load<f64>(to) + score * load<f64>(from));
    }
  }
}

function listFamily(family: i32, features: usize, values: usize, scores: usize, start: i32, rows: i32): void {
  const column = familyValues(family);
  for (let row = 0; row < rows; row++) {
    const offset = usize(row) << 3;
    store<i32>(features + (usize(row) << 2), familyFeature(family, start + row));
    store<f64>(values + offset, load<f64>(scores + offset) * load<f64>(column + offset));
  }
}
