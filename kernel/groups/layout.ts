// What is kept for each group.
//
// A header has four doubles for each atom, then the tallies. The features are made of (atom − shift) × gain. The shift
// is the group's first value, and the gain is a power of two that is chosen, and stops being 0, when a second turns up.
//
// A triangle has the weighted inner products of the monomials, in pairs of two high parts and two low parts: the total
// weight, then the monomials' sums, then the lower triangle of their products, with each row padded to whole pairs.

export const ATOM_BYTES: usize = 32;
export const GAIN: usize = 8;
/** The least value, then minus the greatest. */
export const RANGE: usize = 16;
export const PAIR_BYTES: usize = 32;
/** Bytes from a high part to its low part. */
export const LOW: usize = 16;

export let atomCount = 0;
/** The first tally counts the rows. */
export let tallyCount = 0;
/** With the constant, which comes first. */
export let monomialCount = 0;
/** Two integers for each monomial: its parent, and the atom that multiplies the parent. */
let recipes: usize = 0;

export function describe(atoms: i32, tallies: i32, monomials: i32, recipeList: usize): void {
  atomCount = atoms;
  tallyCount = tallies;
  monomialCount = monomials;
  recipes = recipeList;
}

export function parentOf(monomial: i32): i32 {
  return load<i32>(recipes + (usize(monomial) << 3));
}

export function atomOf(monomial: i32): i32 {
  return load<i32>(recipes + (usize(monomial) << 3), 4);
}

/** Pairs that the monomials after the constant fill. */
export function pairCount(): i32 {
  return monomialCount >> 1;
}

export function headerBytes(): usize {
  return usize(atomCount) * ATOM_BYTES + usize((tallyCount + 1) & ~1) * 8;
}

export function triangleBytes(): usize {
  return usize(1 + pairCount() + ((monomialCount * monomialCount) >> 2)) * PAIR_BYTES;
}

/** Bytes into a triangle of the high part of the product of two monomials. */
export function productAt(a: i32, b: i32): usize {
  const row = max(a, b);
  const column = min(a, b);
  if (row === 0) return 0;
  const place = column === 0 ? row - 1 : column - 1;
  const before = column === 0 ? 1 : 1 + pairCount() + ((row * row) >> 2);
  return usize(before + (place >> 1)) * PAIR_BYTES + (usize(place & 1) << 3);
}

/** The power of two that brings a value to between 1 and 2, as far as 2^±990 does. */
export function gainFor(value: f64): f64 {
  const exponent = i32((reinterpret<u64>(value) >> 52) & 0x7ff) - 1023;
  return reinterpret<f64>(u64(1023 - max(-990, min(990, exponent))) << 52);
}
