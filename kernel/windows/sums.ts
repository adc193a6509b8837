import { productError, productLow, sumError } from "../algebra/extended";
import { Layout, PAIR, packed } from "./layout";

/** Two rows of an atom. */
function rowsOf(atom: usize, first: i32, second: i32): v128 {
  return v128.load64_lane(atom + (usize(second) << 3), v128.load64_zero(atom + (usize(first) << 3)), 1);
}

/** Stores the product of a recipe's atoms on two rows, in extended precision. */
function multiplyAtoms(target: usize, recipe: usize, first: i32, second: i32): void {
  let high = f64x2.splat(1);
  let low = f64x2.splat(0);
  for (let at = recipe; load<usize>(at) !== 0; at += 4) {
    const value = rowsOf(load<usize>(at), first, second);
    const product = f64x2.mul(high, value);
    if (at > recipe) low = f64x2.add(productError(high, value, product), f64x2.mul(low, value));
    high = product;
  }
  v128.store(target, high);
  v128.store(target, low, 16);
}

/**
 * Writes a column less its value on the pivot's row. That row is in every window of the block, so an offset, or a huge
 * value that has left, costs no digits. Returns whether the squares of the values are well within the range of doubles.
 */
export function shiftColumn(column: i32, pivot: i32): bool {
  const window = Layout.window;
  const recipe = Layout.recipes + usize(column) * Layout.recipeBytes;
  const shift = Layout.shifts + usize(column) * PAIR;
  const zero = f64x2.splat(0);
  if (Layout.intercept && column > 0) multiplyAtoms(shift, recipe, pivot, pivot);
  const shiftHigh = f64x2.neg(v128.load(shift));
  const shiftLow = v128.load(shift, 16);
  let extreme = zero;
  let target = Layout.columns + usize(column * window) * PAIR;
  for (let row = 0; row < window; row++, target += PAIR) {
    multiplyAtoms(target, recipe, window + row, window - 1 - row);
    const used = f64x2.gt(rowsOf(Layout.weights, window + row, window - 1 - row), zero);
    const value = v128.load(target);
    const sum = f64x2.add(value, shiftHigh);
    const error = f64x2.add(sumError(value, shiftHigh, sum), f64x2.sub(v128.load(target, 16), shiftLow));
    const high = v128.and(f64x2.add(sum, error), used);
    v128.store(target, high);
    v128.store(target, v128.and(sumError(sum, error, high), used), 16);
    const size = f64x2.abs(high);
    const moderate = v128.and(f64x2.gt(size, f64x2.splat(1e-50)), f64x2.lt(size, f64x2.splat(1e50)));
    extreme = v128.or(extreme, v128.andnot(f64x2.ne(high, zero), moderate));
  }
  return !v128.any_true(extreme);
}

/** Running sums of the weighted products of two columns: forwards in the later block, and backwards in the earlier. */
export function sumProducts(first: i32, second: i32, extended: bool): void {
  const window = Layout.window;
  const weights = Layout.weights;
  let a = Layout.columns + usize(first * window) * PAIR;
  let b = Layout.columns + usize(second * window) * PAIR;
  let target = Layout.sums + packed(first, second) * usize(window + 1) * PAIR;
  let high = f64x2.splat(0);
  let low = high;
  for (let row = 0; row < window; row++, a += PAIR, b += PAIR) {
    const weight = rowsOf(weights, window + row, window - 1 - row);
    const product = f64x2.mul(v128.load(a), v128.load(b));
    const term = f64x2.mul(product, weight);
    const sum = f64x2.add(high, term);
    target += PAIR;
    if (extended) {
      const lost = productLow(v128.load(a), v128.load(a, 16), v128.load(b), v128.load(b, 16), product);
      const termLow = f64x2.add(productError(product, weight, term), f64x2.mul(lost, weight));
      const error = f64x2.add(low, f64x2.add(sumError(high, term, sum), termLow));
      high = f64x2.add(sum, error);
      low = f64x2.sub(error, f64x2.sub(high, sum));
      v128.store(target, low, 16);
    } else high = sum;
    v128.store(target, high);
  }
}
