// Adds rows to their groups. Products are extended throughout: how well a group is conditioned is not known until its
// last row, and its rows are not read again.
import { accumulate, productLow, sumError } from "../algebra/extended";
import {
  ATOM_BYTES,
  atomCount,
  atomOf,
  GAIN,
  gainFor,
  headerBytes,
  LOW,
  monomialCount,
  PAIR_BYTES,
  pairCount,
  parentOf,
  RANGE,
  tallyCount,
  triangleBytes,
} from "./layout";

/** Few enough rows for their groups to stay in the first-level cache from one step to the next. */
const BLOCK_ROWS = 32;
const COLUMN_BYTES: usize = BLOCK_ROWS * 8;
/** A pair of one row's monomials: their high parts, their low parts, and the high parts cut into halves of 26 bits. */
const SPLIT_BYTES: usize = 64;
const UPPER: usize = 32;
const LOWER: usize = 48;
const CACHE_LINE: usize = 64;

/** Keeps the compiler from dropping loads that only serve to fill the cache. */
const SINK = memory.data(8);

export function scratchBytes(): usize {
  return usize(atomCount + monomialCount) * 2 * COLUMN_BYTES + 2 * BLOCK_ROWS * rowBytes();
}

function rowBytes(): usize {
  return usize(pairCount()) * SPLIT_BYTES;
}

/**
 * `headers` and `triangles` have an address for each row. `columns` has the address of each atom's column, then of each
 * tally's but the first. `weights` may be 0. `scratch` starts as zeros.
 */
export function addRows(
  headers: usize,
  triangles: usize,
  columns: usize,
  weights: usize,
  rows: i32,
  scratch: usize,
): void {
  const monomials = scratch + usize(atomCount) * 2 * COLUMN_BYTES;
  const plain = monomials + usize(monomialCount) * 2 * COLUMN_BYTES;
  const weighted = weights === 0 ? plain : plain + BLOCK_ROWS * rowBytes();
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const count = usize(min(BLOCK_ROWS, rows - start));
    const offset = usize(start) << 3;
    const blockHeaders = headers + (usize(start) << 2);
    const blockTriangles = triangles + (usize(start) << 2);
    const blockWeights = weights === 0 ? usize(0) : weights + offset;
    fetch(blockHeaders, headerBytes(), count);
    fetch(blockTriangles, triangleBytes(), count);
    tally(blockHeaders, columns, offset, count);
    for (let atom = 0; atom < atomCount; atom++) {
      shiftAtom(blockHeaders, atom, columnAt(columns, atom) + offset, columnsOf(scratch, atom), count);
    }
    for (let monomial = 1; monomial < monomialCount; monomial++) {
      const values = columnsOf(monomials, monomial);
      const parent = parentOf(monomial) === 0 ? usize(0) : columnsOf(monomials, parentOf(monomial));
      const atom = atomOf(monomial);
      buildMonomial(values, parent, columnAt(columns, atom) + offset, columnsOf(scratch, atom), count);
      const place = usize((monomial - 1) >> 1) * SPLIT_BYTES + (usize((monomial - 1) & 1) << 3);
      splitIntoRows(plain + place, values, 0, count);
      if (weights !== 0) splitIntoRows(weighted + place, values, blockWeights, count);
    }
    addProducts(blockTriangles, weighted, plain, blockWeights, count);
  }
}

function columnAt(columns: usize, index: i32): usize {
  return load<usize>(columns + (usize(index) << 2));
}

/** Two columns of the block: an atom's shifts and gains, or a monomial's high and low parts. */
function columnsOf(base: usize, index: i32): usize {
  return base + usize(index) * 2 * COLUMN_BYTES;
}

/** Shuffled rows miss the cache. In a loop that does nothing else, the misses overlap. */
function fetch(addresses: usize, bytes: usize, rows: usize): void {
  const reach = min(bytes, 8 * CACHE_LINE);
  let bits = 0;
  for (let row: usize = 0; row < rows; row++) {
    const start = load<usize>(addresses + (row << 2));
    for (let at = start; at < start + reach; at += CACHE_LINE) bits ^= load<i32>(at);
    bits ^= load<i32>(start + reach - 4);
  }
  store<i32>(SINK, bits);
}

/** Also starts the header of a group that has had no row. */
function tally(headers: usize, columns: usize, offset: usize, rows: usize): void {
  const first = usize(atomCount) * ATOM_BYTES;
  for (let row: usize = 0; row < rows; row++) {
    const header = load<usize>(headers + (row << 2));
    const at = offset + (row << 3);
    const count = load<f64>(header + first);
    for (let atom = 0; count === 0 && atom < atomCount; atom++) {
      store<f64>(header + usize(atom) * ATOM_BYTES, load<f64>(columnAt(columns, atom) + at));
      v128.store(header + usize(atom) * ATOM_BYTES, f64x2.splat(Infinity), RANGE);
    }
    store<f64>(header + first, count + 1);
    for (let index = 1; index < tallyCount; index++) {
      const to = header + first + (usize(index) << 3);
      store<f64>(to, load<f64>(to) + load<f64>(columnAt(columns, atomCount + index - 1) + at));
    }
  }
}

/** Widens each group's range of an atom, and copies its shift and gain to the block. */
function shiftAtom(headers: usize, atom: i32, column: usize, frames: usize, rows: usize): void {
  for (let row: usize = 0; row < rows; row++) {
    const own = load<usize>(headers + (row << 2)) + usize(atom) * ATOM_BYTES;
    const value = v128.load64_splat(column + (row << 3));
    v128.store(own, f64x2.pmin(v128.load(own, RANGE), v128.xor(value, f64x2(0, -0))), RANGE);
    const shift = load<f64>(own);
    let gain = load<f64>(own, GAIN);
    if (gain === 0 && f64x2.extract_lane(value, 0) !== shift) {
      gain = gainFor(f64x2.extract_lane(value, 0) - shift);
      store<f64>(own, gain, GAIN);
    }
    store<f64>(frames + (row << 3), -shift);
    store<f64>(frames + (row << 3), gain, COLUMN_BYTES);
  }
}

/** parent × (atom − shift) × gain. The constant parent is given as 0. */
function buildMonomial(target: usize, parent: usize, column: usize, frames: usize, rows: usize): void {
  for (let at: usize = 0; at < rows << 3; at += 16) {
    const value = v128.load(column + at);
    const offset = v128.load(frames + at);
    const gain = v128.load(frames + at, COLUMN_BYTES);
    const shifted = f64x2.add(value, offset);
    let high = f64x2.mul(shifted, gain);
    let low = f64x2.mul(sumError(value, offset, shifted), gain);
    if (parent !== 0) {
      const parentHigh = v128.load(parent + at);
      const product = f64x2.mul(high, parentHigh);
      low = productLow(high, low, parentHigh, v128.load(parent + at, COLUMN_BYTES), product);
      high = product;
    }
    v128.store(target + at, high);
    v128.store(target + at, low, COLUMN_BYTES);
  }
}

/** Writes a monomial, times the weights if there are any, to its place in each row. */
function splitIntoRows(target: usize, values: usize, weights: usize, rows: usize): void {
  const stride = rowBytes();
  for (let at: usize = 0, to = target; at < rows << 3; at += 16, to += 2 * stride) {
    let high = v128.load(values + at);
    let low = v128.load(values + at, COLUMN_BYTES);
    if (weights !== 0) {
      const weight = v128.load(weights + at);
      const product = f64x2.mul(high, weight);
      low = productLow(high, low, weight, f64x2.splat(0), product);
      high = product;
    }
    const spread = f64x2.mul(high, f64x2.splat(134217729));
    const upper = f64x2.sub(spread, f64x2.sub(spread, high));
    inline.always(storeLanes(to, stride, high));
    inline.always(storeLanes(to + LOW, stride, low));
    inline.always(storeLanes(to + UPPER, stride, upper));
    inline.always(storeLanes(to + LOWER, stride, f64x2.sub(high, upper)));
  }
}

function storeLanes(at: usize, stride: usize, pair: v128): void {
  v128.store64_lane(at, pair, 0);
  v128.store64_lane(at + stride, pair, 1);
}

/** Dekker's product, with the halves that `splitIntoRows` cut once for all of a row's products. */
function addProducts(triangles: usize, weighted: usize, plain: usize, weights: usize, rows: usize): void {
  const stride = rowBytes();
  const count = usize(monomialCount - 1);
  for (let row: usize = 0; row < rows; row++) {
    const left = weighted + row * stride;
    const right = plain + row * stride;
    let to = load<usize>(triangles + (row << 2));
    const weight = weights === 0 ? f64x2(1, 0) : v128.load64_zero(weights + (row << 3));
    inline.always(accumulate(to, LOW, weight, f64x2.splat(0)));
    to += PAIR_BYTES;
    for (let from = left; from < left + stride; from += SPLIT_BYTES, to += PAIR_BYTES) {
      inline.always(accumulate(to, LOW, v128.load(from), v128.load(from, LOW)));
    }
    for (let index: usize = 0; index < count; index++) {
      const own = left + (index >> 1) * SPLIT_BYTES + ((index & 1) << 3);
      const high = v128.load64_splat(own);
      const low = v128.load64_splat(own, LOW);
      const upper = v128.load64_splat(own, UPPER);
      const lower = v128.load64_splat(own, LOWER);
      const last = right + (index >> 1) * SPLIT_BYTES;
      for (let from = right; from <= last; from += SPLIT_BYTES, to += PAIR_BYTES) {
        const otherHigh = v128.load(from);
        const otherUpper = v128.load(from, UPPER);
        const otherLower = v128.load(from, LOWER);
        const product = f64x2.mul(high, otherHigh);
        const most = f64x2.add(
          f64x2.sub(f64x2.mul(upper, otherUpper), product),
          f64x2.mul(upper, otherLower),
        );
        const error = f64x2.add(f64x2.add(most, f64x2.mul(lower, otherUpper)), f64x2.mul(lower, otherLower));
        const cross = f64x2.add(f64x2.mul(high, v128.load(from, LOW)), f64x2.mul(low, otherHigh));
        inline.always(accumulate(to, LOW, product, f64x2.add(error, cross)));
      }
    }
  }
}
