// Small whole numbers often add up by chance, and long ones hardly ever do. This file puts a figure on that.
import type { Block } from "./outline.ts";

/** How well a row agrees with the sums of a block. */
export interface Agreement {
  /** The share of the row's numbers that are their column's sum. */
  readonly share: number;
  /** The odds against so close an agreement in rows that have nothing to do with each other. */
  readonly odds: number;
  /** The same, without the columns whose pattern explains it: they repeat a value, or grow as doses do. */
  readonly unexplained: number;
}

/** The most that rounding the cells may move a total, relative to it. */
const MOST_ROUNDING = 0.02;
/** Many programs write six significant digits. */
const SIX_DIGITS = 1e-5;
const MOST_DECIMALS = 9;
/** How many of the rows above show the steps in which a column moves. */
const ROWS_COMPARED = 8;
/** The odds are cut by this, for each number in the row, if some of them are not sums. */
const PARTIAL = 30;

/** Whether a number is the sum of `count` others, but for rounding. `digit` is what their last decimal place is worth. */
export function isSum(value: number, sum: number, count: number, digit?: number): boolean {
  const size = Math.abs(value);
  const error = Math.abs(value - sum);
  if (!(error < MOST_ROUNDING * size)) return false;
  return error <= SIX_DIGITS * size || error <= (digit ?? lastDigit([size])) * Math.sqrt(count);
}

/** Whether every number that a row has is its column's sum. */
export function sumsUp(row: readonly number[], { sums, count }: Block): boolean {
  return row.every(
    (value, column) =>
      Number.isNaN(value) || Math.abs(value - sums[column]) < 1e-9 || isSum(value, sums[column], count),
  );
}

/**
 * A number v that misses its column's sum by e, in a column that moves in steps of s, does so by chance about once
 * in |v| / (s + 2e) times. If it is also L times any number in the block, that is L times rarer still.
 * `recent` ends with the rows just above. Where a label says "Total", a column's pattern is no excuse.
 */
export function agreementOf(
  row: readonly number[],
  { count, sums, peaks }: Block,
  recent: readonly (readonly number[])[],
  isLabelled: boolean,
): Agreement {
  const above = recent.slice(-ROWS_COMPARED);
  const seen = new Set<number>();
  let numbers = 0;
  let matches = 0;
  let odds = 1;
  let unexplained = 1;
  for (const [column, value] of row.entries()) {
    if (Number.isNaN(value) || (value === 0 && sums[column] === 0)) continue;
    numbers++;
    if (!isSum(value, sums[column], count)) continue;
    const size = Math.abs(value);
    const others = above
      .map((cells) => Math.abs(cells[column]))
      .filter((other) => other > 0 && other < Infinity);
    const digit = lastDigit([size, ...others]);
    const error = Math.abs(value - sums[column]);
    if (!isSum(value, sums[column], count, digit)) continue;
    matches++;
    const step = isLabelled ? digit : commonStep([size, ...others], digit);
    // A column that is a multiple of another is no new evidence.
    const steps = Math.round(size / step);
    if (seen.has(steps)) continue;
    seen.add(steps);
    const rarity = (size / (step + 2 * error)) * Math.max(1, size / (peaks[column] || size));
    odds *= rarity;
    // One number may dwarf the rest of a block, and then any number like it is close to the sum.
    const series = above.slice(-Math.min(Math.max(count, 2), 4)).map((cells) => cells[column]);
    const isRepeat = Math.abs(size - peaks[column]) <= SIX_DIGITS * size;
    if (isLabelled || !(isRepeat || others.includes(size) || continuesGrowth(value, series)))
      unexplained *= rarity;
  }
  const cut = matches === numbers ? 1 : PARTIAL * numbers;
  return {
    share: matches / Math.max(1, numbers),
    odds: odds / cut,
    unexplained: unexplained > 1 ? unexplained / cut : 0,
  };
}

/** What a 1 in the last decimal place of these numbers is worth. */
function lastDigit(sizes: readonly number[]): number {
  // Past whole numbers' range, as in 7e+21, only the digits written count.
  if (sizes[0] > Number.MAX_SAFE_INTEGER)
    return sizes[0] / 10 ** sizes[0].toExponential().replace(/\.|e.*/g, "").length;
  for (let scale = 1; scale <= 10 ** MOST_DECIMALS; scale *= 10) {
    const isWhole = (size: number) =>
      Math.abs(size * scale - Math.round(size * scale)) <= 1e-13 * size * scale;
    if (sizes.every(isWhole)) return 1 / scale;
  }
  return sizes[0] / 10 ** MOST_DECIMALS;
}

/** The largest step of which all are multiples: 250 for 500, 750 and 1250, and a third for 0.333, 0.667 and 1. */
function commonStep(sizes: readonly number[], digit: number): number {
  const least = Math.min(...sizes);
  const isMultiple = (size: number) => Math.abs(size / least - Math.round(size / least)) < 0.01;
  if (sizes.every(isMultiple)) return Math.max(least, digit);
  const divisor = (a: number, b: number): number => (b > 0 ? divisor(b, a % b) : a);
  return digit * sizes.map((size) => Math.round(size / digit)).reduce(divisor);
}

/** Whether a number continues a series that grows to at most about double each time. Zeros may come first. */
function continuesGrowth(value: number, above: readonly number[]): boolean {
  const series = [...above.filter((other) => other !== 0), value];
  const ratios = series.slice(1).map((next, at) => next / series[at]);
  return ratios.length > 1 && ratios.every((ratio) => ratio >= 1 && ratio <= 2.25);
}
