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

/** Adds each row's features times its multiplier to the `size` doubles of its bin. */
export function scatter(out: usize, size: i32, bins: usize, multipliers: usize, rows: i32): void {
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rows - start);
    buildBlock(start, count, 0, false);
    scatterBlock(out, size, bins, multipliers, start, count);
  }
}

function scatterBlock(out: usize, size: i32, bins: usize, multipliers: usize, start: i32, rows: i32): void {
  const dense = usize(denseCount) << 3;
  for (let row = 0; row < rows; row++) {
    const bin = out + (usize(load<i32>(bins + (usize(start + row) << 2)) * size) << 3);
    const multiplier = load<f64>(multipliers + (usize(start + row) << 3));
    const offset = usize(row) << 3;
    for (let to = bin, from = highs + offset; to < bin + dense; to += 8, from += STRIDE) {
      store<f64>(to, load<f64>(to) + multiplier * load<f64>(from));
    }
    for (let family = 0; family < familyCount; family++) {
      const to = bin + (usize(familyFeature(family, start + row)) << 3);
      store<f64>(to, load<f64>(to) + multiplier * load<f64>(familyValues(family) + offset));
    }
  }
}
