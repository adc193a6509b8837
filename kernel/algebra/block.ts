// The features of a batch, built one cache-sized block of rows at a time.
import { productError, productLow, sumError } from "./extended";

export const BLOCK_ROWS = 256;
/** Bytes between a block's columns. The extra cache line keeps them out of one another's cache sets. */
export const STRIDE: usize = BLOCK_ROWS * 8 + 64;
/** High and low parts, and three more for the slices of precise products. */
const PLANES = 5;

/** src/design/packing.ts explains the fields that it shares with `PackedFamily`. */
@unmanaged
export class Family {
  /** The address of each row's stratum. */
  strata: usize;
  monomial: i32;
  start: i32;
  count: i32;
  column: i32;
  isPacked: i32;
  rank: i32;
  /** Its monomial's place among those that have a family, in the order in which they first occur. */
  line: i32;
  /** The number of levels, for one family of each factor; otherwise 1. */
  radix: i32;
}

/** Four doubles for each dense feature after the constant: parent feature, column, shift, 1 / scale. */
let recipes: usize = 0;
let families: usize = 0;
export let denseCount = 0;
export let familyCount = 0;
export let highs: usize = 0;
/** Bytes from one plane of the block to the next. */
export let plane: usize = 0;

function planeBytes(dense: i32): usize {
  return usize((dense + 3) & ~3) * STRIDE;
}

export function blockBytes(dense: i32): usize {
  return planeBytes(dense) * PLANES;
}

/** Sets the features that the next calls work on. */
export function describe(
  recipeList: usize,
  dense: i32,
  familyList: usize,
  familyTotal: i32,
  block: usize,
): void {
  recipes = recipeList;
  denseCount = dense;
  families = familyList;
  familyCount = familyTotal;
  highs = block;
  plane = planeBytes(dense);
}

export function familyAt(family: i32): Family {
  return changetype<Family>(families + usize(family) * offsetof<Family>());
}

export function stratumOf(family: i32, row: i32): i32 {
  return load<i32>(familyAt(family).strata + (usize(row) << 2));
}

/** The feature, among a family's, that is not zero on this row. */
export function familyFeature(family: i32, row: i32): i32 {
  return familyAt(family).start + stratumOf(family, row);
}

/** The block's column that holds that feature's value. */
export function familyValues(family: i32): usize {
  return highs + usize(familyAt(family).monomial) * STRIDE;
}

/** Loops run over whole sets of eight rows; the rows past the end hold zeros. */
export function paddedBytes(rows: i32): usize {
  return usize((rows + 7) & ~7) << 3;
}

/**
 * Each feature is its parent times a shifted, scaled column. The constant is √weight, so that every inner
 * product is weighted. Low parts are kept only when `extended`; `weights` may be 0.
 */
export function buildBlock(start: i32, rows: i32, weights: usize, extended: bool): void {
  const bytes = paddedBytes(rows);
  const offset = usize(start) << 3;
  // Without weights the constant is the same in every full block.
  if (start === 0 || weights !== 0 || extended)
    buildConstant(weights === 0 ? usize(0) : weights + offset, bytes, extended);
  for (let feature = 1; feature < denseCount; feature++) {
    const recipe = recipes + (usize(feature - 1) << 5);
    const parentIndex = usize(load<f64>(recipe));
    const parent = parentIndex === 0 && weights === 0 ? usize(0) : highs + parentIndex * STRIDE;
    const column = usize(load<f64>(recipe, 8)) + offset;
    const target = highs + usize(feature) * STRIDE;
    if (extended) buildExtended(target, parent, column, bytes, load<f64>(recipe, 16), load<f64>(recipe, 24));
    else buildRounded(target, parent, column, bytes, load<f64>(recipe, 16), load<f64>(recipe, 24));
  }
  for (let at = usize(rows) << 3; at < bytes; at += 8) {
    for (let feature = 0; feature < denseCount; feature++) {
      store<f64>(highs + usize(feature) * STRIDE + at, 0);
      store<f64>(highs + usize(feature) * STRIDE + at + plane, 0);
    }
  }
}

function buildConstant(weights: usize, bytes: usize, extended: bool): void {
  const target = highs;
  const gap = plane;
  for (let at: usize = 0; at < bytes; at += 16) {
    let root = f64x2.splat(1);
    let low = f64x2.splat(0);
    if (weights !== 0) {
      const weight = v128.load(weights + at);
      root = f64x2.sqrt(weight);
      if (extended) {
        const square = f64x2.mul(root, root);
        const remainder = f64x2.sub(f64x2.sub(weight, square), productError(root, root, square));
        low = v128.and(f64x2.div(remainder, f64x2.add(root, root)), f64x2.gt(root, low));
      }
    }
    v128.store(target + at, root);
    v128.store(target + at + gap, low);
  }
}

function buildRounded(
  target: usize,
  parent: usize,
  column: usize,
  bytes: usize,
  shift: f64,
  gain: f64,
): void {
  const shifts = f64x2.splat(shift);
  for (let at: usize = 0; at < bytes; at += 64) {
    const from = column + at;
    const to = target + at;
    v128.store(to, f64x2.sub(v128.load(from), shifts));
    v128.store(to, f64x2.sub(v128.load(from, 16), shifts), 16);
    v128.store(to, f64x2.sub(v128.load(from, 32), shifts), 32);
    v128.store(to, f64x2.sub(v128.load(from, 48), shifts), 48);
  }
  if (parent === 0 && gain === 1) return;
  const gains = f64x2.splat(gain);
  for (let at = target; at < target + bytes; at += 32) {
    let first = f64x2.mul(v128.load(at), gains);
    let second = f64x2.mul(v128.load(at, 16), gains);
    if (parent !== 0) {
      first = f64x2.mul(first, v128.load(parent + at - target));
      second = f64x2.mul(second, v128.load(parent + at - target, 16));
    }
    v128.store(at, first);
    v128.store(at, second, 16);
  }
}

function buildExtended(
  target: usize,
  parent: usize,
  column: usize,
  bytes: usize,
  shift: f64,
  gain: f64,
): void {
  const shifts = f64x2.splat(-shift);
  const gains = f64x2.splat(gain);
  const gap = plane;
  for (let at: usize = 0; at < bytes; at += 16) {
    const value = v128.load(column + at);
    const shifted = f64x2.add(value, shifts);
    let high = f64x2.mul(shifted, gains);
    let low = f64x2.mul(sumError(value, shifts, shifted), gains);
    if (parent !== 0) {
      const parentHigh = v128.load(parent + at);
      const product = f64x2.mul(high, parentHigh);
      low = productLow(high, low, parentHigh, v128.load(parent + at + gap), product);
      high = product;
    }
    v128.store(target + at, high);
    v128.store(target + at + gap, low);
  }
}
