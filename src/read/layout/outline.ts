// A thread that reads a batch does not know the sums of the batches above it. So it sends an outline, from which
// the thread that does know them can tell that the batch holds no total.
import { addStrip, STRIP_LENGTH } from "../../wasm/sums.ts";

/** A row leaps if one of its numbers is this many times any above it. */
export const LEAP = 1.5;
/** How many rows are kept at each end of a batch, and above each row that leaps. */
export const REACH = 256;

/** Consecutive rows, added up. Missing values count as 0. */
export interface Block {
  count: number;
  readonly sums: number[];
  /** Each column's largest absolute value. */
  readonly peaks: number[];
}

/** A batch in order: the rows that could be totals or lie just above one, as columns, and blocks of the rest. */
export type Outline = readonly (Float64Array[] | Block)[];

export function outlineOf(columns: readonly Float64Array[]): Outline {
  const length = columns[0]?.length ?? 0;
  const rows = (from: number, to: number) => columns.map((column) => column.slice(from, to));
  if (length <= 2 * REACH) return [rows(0, length)];

  const leaps: number[] = [];
  const strips: Block[] = [];
  let { peaks } = addUp(columns, 0, REACH);
  for (let from = REACH; from < length - REACH; from += STRIP_LENGTH) {
    const strip = addUp(columns, from, Math.min(from + STRIP_LENGTH, length - REACH), peaks, leaps);
    peaks = strip.peaks;
    strips.push(strip);
  }
  /** Only the ends of a range, where it cuts a strip, are added up again. */
  const blockOf = (from: number, to: number) => {
    const parts: Block[] = [];
    for (let at = from; at < to; ) {
      const index = Math.floor((at - REACH) / STRIP_LENGTH);
      const end = Math.min(to, REACH + (index + 1) * STRIP_LENGTH);
      parts.push(end - at === strips[index].count ? strips[index] : addUp(columns, at, end));
      at = end;
    }
    return parts.reduce(join);
  };

  const outline: (Float64Array[] | Block)[] = [rows(0, REACH)];
  let done = REACH;
  for (const row of [...leaps.sort((a, b) => a - b), length - 1]) {
    const from = Math.max(done, row - REACH);
    if (from > done) outline.push(blockOf(done, from));
    if (row >= from) outline.push(rows(from, row + 1));
    done = row + 1;
  }
  return outline;
}

function join(a: Block, b: Block): Block {
  return {
    count: a.count + b.count,
    sums: a.sums.map((sum, at) => sum + b.sums[at]),
    peaks: a.peaks.map((peak, at) => Math.max(peak, b.peaks[at])),
  };
}

/** Adds up a range of rows. Given the `peaks` of the rows above, it lists in `leaps` those that leap. */
export function addUp(
  columns: readonly Float64Array[],
  from: number,
  to: number,
  peaks?: readonly number[],
  leaps?: number[],
): Block {
  const block: Block = { count: to - from, sums: [], peaks: [] };
  for (let at = 0; at < columns.length; at++) {
    let sum = 0;
    let peak = peaks?.[at] ?? 0;
    for (let first = from; first < to; first += STRIP_LENGTH) {
      const values = columns[at].subarray(first, Math.min(first + STRIP_LENGTH, to));
      const strip = addStrip(values);
      if (leaps && strip.peak > LEAP * peak) leaps.push(...leapsOf(values, peak).map((row) => first + row));
      sum += strip.sum;
      peak = Math.max(peak, strip.peak);
    }
    block.sums.push(sum);
    block.peaks.push(peak);
  }
  return block;
}

function leapsOf(values: Float64Array, peakAbove: number): number[] {
  const leaps: number[] = [];
  let peak = peakAbove;
  for (let row = 0; row < values.length; row++) {
    const size = Math.abs(values[row]);
    if (size > LEAP * peak) leaps.push(row);
    if (size > peak) peak = size;
  }
  return leaps;
}
