// Solves two windows at once, one in each lane, by Goodnight's sweep operator. Sweeping the predictors of
// [XᵀX Xᵀy; yᵀX yᵀy] leaves [−(XᵀX)⁻¹ β; βᵀ RSS]. With an intercept there is one more row, c = (1, −shifts), which
// ends as the intercept of the unshifted columns and its variance.

import { productLow, sumError } from "../algebra/extended";
import { Layout, PAIR, packed } from "./layout";

/** Plain sums of N rows lose about √N roundings. Magnified by this over √N, they still leave 10 digits. */
const PLAIN_INFLATION: f64 = 262144;
/** Past this a column may be aliased, which is left to a fresh fit to judge. */
const EXTENDED_INFLATION: f64 = 1e15;
/** A column is certainly aliased when the others leave less than this share of its square. */
const SPANNED: f64 = 1e-24;
/** A residual sum of squares below this share of its terms is our own rounding. */
const ROUNDING: f64 = 1e-29;
/** Differences within this share of a column's size may be no more than the rounding of the data. */
const DATA_NOISE: f64 = 1e-14;

function cell(row: i32, column: i32): usize {
  return Layout.matrix + packed(max(row, column), min(row, column)) * PAIR;
}

function storePair(at: usize, high: v128, low: v128): void {
  v128.store(at, high);
  v128.store(at, low, 16);
}

/** Stores a + b + low, where `low` is small. */
function storeSum(at: usize, a: v128, b: v128, low: v128): void {
  const sum = f64x2.add(a, b);
  const error = f64x2.add(sumError(a, b, sum), low);
  const high = f64x2.add(sum, error);
  storePair(at, high, sumError(sum, error, high));
}

function lanes(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/** The window that ends at row t of the later block has t + 1 of its rows, and N − 1 − t of the earlier block's. */
function gather(first: i32, second: i32, extended: bool): void {
  const size = Layout.size;
  const window = Layout.window;
  const starts = usize(first + 1) * PAIR;
  const otherStarts = usize(second + 1) * PAIR;
  const ends = usize(window - 1 - first) * PAIR + 8;
  const otherEnds = usize(window - 1 - second) * PAIR + 8;
  const last = cell(size, 0);
  let sums = Layout.sums;
  for (let at = Layout.matrix; at < last; at += PAIR, sums += usize(window + 1) * PAIR) {
    const start = lanes(sums + starts, sums + otherStarts);
    const end = lanes(sums + ends, sums + otherEnds);
    if (extended) {
      const lows = sums + 16;
      storeSum(
        at,
        start,
        end,
        f64x2.add(lanes(lows + starts, lows + otherStarts), lanes(lows + ends, lows + otherEnds)),
      );
    } else v128.store(at, f64x2.add(start, end));
  }
  for (let column = 0; column < size; column++) {
    const offset = usize(column) * PAIR;
    v128.store(Layout.squares + offset, v128.load(cell(column, column)));
    const shift = Layout.shifts + offset;
    storePair(last + offset, f64x2.neg(v128.load(shift)), f64x2.neg(v128.load(shift, 16)));
  }
  v128.store(last, f64x2.splat(1));
  storePair(cell(size, size), f64x2.splat(0), f64x2.splat(0));
}

/** Sweeps one column in plain doubles. Lanes outside `kept` have that column left out. */
function sweepPlain(pivot: i32, rows: i32, kept: v128): void {
  const line = Layout.line;
  const inverse = v128.and(f64x2.div(f64x2.splat(1), v128.load(cell(pivot, pivot))), kept);
  for (let row = 0; row < rows; row++) v128.store(line + usize(row) * 16, v128.load(cell(row, pivot)));
  let at = Layout.matrix;
  for (let row = 0; row < rows; row++) {
    const ratio = f64x2.mul(v128.load(line + usize(row) * 16), inverse);
    for (let from = line; from <= line + usize(row) * 16; from += 16, at += PAIR) {
      v128.store(at, f64x2.sub(v128.load(at), f64x2.mul(ratio, v128.load(from))));
    }
  }
  for (let row = 0; row < rows; row++) {
    v128.store(cell(row, pivot), f64x2.mul(v128.load(line + usize(row) * 16), inverse));
  }
  v128.store(cell(pivot, pivot), f64x2.neg(inverse));
}

/** The same in extended precision. `line` holds each entry of the column, then its ratio to the pivot. */
function sweepExtended(pivot: i32, rows: i32, kept: v128): void {
  const line = Layout.line;
  const zero = f64x2.splat(0);
  const divisor = v128.load(cell(pivot, pivot));
  const divisorLow = v128.load(cell(pivot, pivot), 16);
  const inverse = v128.and(f64x2.div(f64x2.splat(1), divisor), kept);
  const one = f64x2.mul(inverse, divisor);
  const short = f64x2.sub(
    f64x2.sub(f64x2.splat(1), one),
    productLow(inverse, zero, divisor, divisorLow, one),
  );
  const inverseLow = f64x2.mul(short, inverse);
  for (let row = 0, to = line; row < rows; row++, to += 2 * PAIR) {
    const high = v128.load(cell(row, pivot));
    const low = v128.load(cell(row, pivot), 16);
    const ratio = f64x2.mul(high, inverse);
    storePair(to, high, low);
    storePair(to + PAIR, ratio, productLow(high, low, inverse, inverseLow, ratio));
  }
  let at = Layout.matrix;
  for (let row = 0, own = line; row < rows; row++, own += 2 * PAIR) {
    const ratio = f64x2.neg(v128.load(own + PAIR));
    const ratioLow = f64x2.neg(v128.load(own + PAIR, 16));
    for (let from = line; from <= own; from += 2 * PAIR, at += PAIR) {
      const product = f64x2.mul(ratio, v128.load(from));
      const low = productLow(ratio, ratioLow, v128.load(from), v128.load(from, 16), product);
      storeSum(at, v128.load(at), product, f64x2.add(low, v128.load(at, 16)));
    }
  }
  for (let row = 0, own = line + PAIR; row < rows; row++, own += 2 * PAIR) {
    storePair(cell(row, pivot), v128.load(own), v128.load(own, 16));
  }
  storePair(cell(pivot, pivot), f64x2.neg(inverse), f64x2.neg(inverseLow));
}

function write(column: i32, first: i32, second: i32, values: v128): void {
  const at = Layout.results + (usize(column * Layout.window) << 3);
  v128.store64_lane(at + (usize(first) << 3), values, 0);
  v128.store64_lane(at + (usize(second) << 3), values, 1);
}

/** Writes the results of the windows that end at these two rows, and returns whether both can be trusted. */
export function solvePair(first: i32, second: i32, extended: bool, mayAlias: bool, inRange: bool): bool {
  const terms = Layout.size - 1;
  const rows = Layout.size + i32(Layout.intercept);
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  const most = f64x2.splat(extended ? EXTENDED_INFLATION : PLAIN_INFLATION / Math.sqrt(Layout.window));
  const spanned = f64x2.splat(extended && mayAlias ? SPANNED : 0);
  const count = lanes(Layout.counts + (usize(first) << 3), Layout.counts + (usize(second) << 3));
  let freedom = count;
  let trusted = i64x2.splat(inRange ? -1 : 0);
  let noise = zero;
  gather(first, second, extended);

  for (let term = 0; term < terms; term++) {
    const square = v128.load(Layout.squares + usize(term) * PAIR);
    const pivot = v128.load(cell(term, term));
    const kept = f64x2.gt(pivot, f64x2.mul(square, spanned));
    const rounding = f64x2.mul(v128.load(Layout.shifts + usize(term) * PAIR), f64x2.splat(DATA_NOISE));
    const share = f64x2.div(f64x2.mul(f64x2.mul(rounding, rounding), v128.load(Layout.squares)), square);
    noise = f64x2.pmax(noise, v128.and(share, kept));
    const aliased = extended && mayAlias ? v128.not(kept) : f64x2.eq(square, zero);
    trusted = v128.and(trusted, v128.or(aliased, f64x2.gt(pivot, f64x2.mul(square, noise))));
    freedom = f64x2.sub(freedom, v128.and(one, kept));
    if (extended) sweepExtended(term, rows, kept);
    else sweepPlain(term, rows, kept);
  }

  // The RSS is what is left of terms whose squares add up to `gross`.
  let gross = v128.load(Layout.squares + usize(terms) * PAIR);
  for (let term = 0; term < terms; term++) {
    const square = v128.load(Layout.squares + usize(term) * PAIR);
    const estimate = v128.load(cell(terms, term));
    gross = f64x2.add(gross, f64x2.mul(f64x2.mul(estimate, estimate), square));
    trusted = v128.and(trusted, f64x2.le(f64x2.mul(f64x2.abs(v128.load(cell(term, term))), square), most));
  }
  let rss = v128.load(cell(terms, terms));
  if (extended) rss = v128.and(rss, f64x2.gt(rss, f64x2.mul(gross, f64x2.splat(ROUNDING))));
  else trusted = v128.and(trusted, f64x2.le(gross, f64x2.mul(rss, most)));

  // All ones is a NaN, so a mask can be laid over a figure to blank it.
  const tooFew = f64x2.lt(count, f64x2.splat(terms));
  const variance = v128.or(f64x2.div(rss, freedom), f64x2.le(freedom, zero));
  for (let term = 0; term < terms; term++) {
    const isIntercept = Layout.intercept && term === 0;
    const row = isIntercept ? terms + 1 : term;
    const blank = v128.or(tooFew, f64x2.eq(v128.load(cell(term, term)), zero));
    const estimate = v128.load(cell(terms, row));
    const error = f64x2.sqrt(f64x2.mul(variance, f64x2.abs(v128.load(cell(row, row)))));
    const blanks = f64x2.splat(f64.NaN);
    write(
      term,
      first,
      second,
      v128.bitselect(blanks, isIntercept ? f64x2.sub(zero, estimate) : estimate, blank),
    );
    write(terms + term, first, second, v128.bitselect(blanks, error, v128.or(blank, f64x2.ne(error, error))));
  }
  trusted = v128.or(trusted, tooFew);
  write(2 * terms, first, second, v128.and(one, trusted));
  return i64x2.all_true(trusted);
}
