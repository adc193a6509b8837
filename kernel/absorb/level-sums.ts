// Each level has a record of extended sums. They are stored in pairs: two high parts, then their two low parts.
// Slot 0 counts the level's rows, slot 1 is their weight, and each further slot is the weighted sum of a feature.
import { accumulate, productLow, sumError } from "../algebra/extended";

const BLOCK_ROWS = 128;

/** The byte at which a slot's high part lies in a record. Its low part is 16 bytes on. */
function offsetOf(slot: i32): usize {
  return (usize(slot >> 1) << 5) + (usize(slot & 1) << 3);
}

/** A small whole number as an integer. Adding 2⁵² leaves it in the last bits, which is quicker than a conversion. */
function whole(value: f64): i32 {
  return i32(reinterpret<i64>(value + 4503599627370496.0));
}

/** Adds an extended number, given in the first lanes, to one slot. */
function addOne(at: usize, high: v128, low: v128): void {
  const old = v128.load64_zero(at);
  const sum = f64x2.add(old, high);
  const error = f64x2.add(sumError(old, high, sum), f64x2.add(v128.load64_zero(at, 16), low));
  const total = f64x2.add(sum, error);
  v128.store64_lane(at, total, 0);
  v128.store64_lane(at, f64x2.sub(error, f64x2.sub(total, sum)), 0, 16);
}

/**
 * Adds each row to one record for each of the `effects`; `places` holds the address of each effect's list of them.
 * `recipes` has four doubles for each of the `dense` features after the constant: parent feature, column, shift and
 * 1 / scale. `families` has two integers for each family of indicators: a list of each row's slot, and the dense feature
 * that goes there. `stage` is zeros, with room for 128 records of the dense features. `weights` and `frequency` may be 0.
 */
export function addRows(
  records: usize,
  recordBytes: usize,
  places: usize,
  effects: i32,
  rows: i32,
  weights: usize,
  frequency: usize,
  recipes: usize,
  dense: i32,
  families: usize,
  familyCount: i32,
  stage: usize,
): void {
  const stageBytes = usize((dense + 2) >> 1) << 5;
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rows - start);
    const offset = usize(start) << 3;
    if (start === 0 || frequency !== 0) stageColumn(stage, stageBytes, frequency, start, count);
    if (start === 0 || weights !== 0) stageColumn(stage + 8, stageBytes, weights, start, count);
    for (let feature = 1; feature < dense; feature++) {
      const recipe = recipes + (usize(feature - 1) << 5);
      const parent = i32(load<f64>(recipe));
      stageFeature(
        stage + offsetOf(feature + 1),
        parent === 0 && weights === 0 ? usize(0) : stage + offsetOf(parent + 1),
        stageBytes,
        usize(load<f64>(recipe, 8)) + offset,
        count,
        recipe,
      );
    }
    for (let effect = 0; effect < effects; effect++) {
      const codes = load<usize>(places + (usize(effect) << 2)) + (usize(start) << 2);
      fetch(records, recordBytes, codes, stageBytes, count);
      addStaged(
        records,
        recordBytes,
        codes,
        stage,
        stageBytes,
        count,
        weights !== 0,
        frequency === 0 ? 15 : 0,
      );
      for (let family = 0; family < familyCount; family++) {
        const slots = load<usize>(families + (usize(family) << 3)) + (usize(start) << 2);
        const values = stage + offsetOf(load<i32>(families + (usize(family) << 3), 4) + 1);
        addFamily(records, recordBytes, codes, slots, values, stageBytes, count);
      }
    }
  }
}

/** A column of 0 stands for ones. */
function stageColumn(target: usize, stageBytes: usize, column: usize, start: i32, rows: i32): void {
  for (let row = 0; row < rows; row++) {
    store<f64>(
      target + usize(row) * stageBytes,
      column === 0 ? 1 : load<f64>(column + (usize(start + row) << 3)),
    );
  }
}

/** target = parent × (column − shift) / scale, for two rows at a time. A parent of 0 stands for ones. */
function stageFeature(
  target: usize,
  parent: usize,
  stageBytes: usize,
  column: usize,
  rows: i32,
  recipe: usize,
): void {
  const shift = f64x2.neg(v128.load64_splat(recipe, 16));
  const gain = v128.load64_splat(recipe, 24);
  let at: usize = 0;
  for (let from = column; from < column + (usize(rows) << 3); from += 16, at += 2 * stageBytes) {
    const value = v128.load(from);
    const shifted = f64x2.add(value, shift);
    let high = f64x2.mul(shifted, gain);
    let low = f64x2.mul(sumError(value, shift, shifted), gain);
    if (parent !== 0) {
      const parentHigh = f64x2(load<f64>(parent + at), load<f64>(parent + at + stageBytes));
      const parentLow = f64x2(load<f64>(parent + at, 16), load<f64>(parent + at + stageBytes, 16));
      const product = f64x2.mul(high, parentHigh);
      low = inline.always(productLow(high, low, parentHigh, parentLow, product));
      high = product;
    }
    v128.store64_lane(target + at, high, 0);
    v128.store64_lane(target + at, low, 0, 16);
    v128.store64_lane(target + at + stageBytes, high, 1);
    v128.store64_lane(target + at + stageBytes, low, 1, 16);
  }
}

const FETCHED = memory.data(4, 4);

/** Reads the records of rows that lie far apart before they are needed, so that their misses in the cache overlap. */
function fetch(records: usize, recordBytes: usize, codes: usize, bytes: usize, rows: i32): void {
  const last = codes + (usize(rows - 1) << 2);
  if (usize(abs(load<i32>(codes) - load<i32>(last))) * recordBytes < 1 << 18) return;
  let bits = 0;
  for (let code = codes; code <= last; code += 4) {
    const record = records + load<usize>(code) * recordBytes;
    bits |= load<i32>(record) | load<i32>(record + bytes - 4);
  }
  // The compiler would drop loads whose values are never used.
  store<i32>(FETCHED, bits);
}

/** Low parts that grew unchecked would lose digits, so they are carried whenever a level's count has no bit of `mask`. */
function addStaged(
  records: usize,
  recordBytes: usize,
  codes: usize,
  stage: usize,
  stageBytes: usize,
  rows: i32,
  weighted: bool,
  mask: i32,
): void {
  let from = stage;
  for (let code = codes; code < codes + (usize(rows) << 2); code += 4, from += stageBytes) {
    const record = records + load<usize>(code) * recordBytes;
    const count = load<f64>(record) + load<f64>(from);
    // Counts add up without rounding.
    if (weighted) inline.always(addPair(record, from));
    else v128.store(record, f64x2.splat(count));
    let at: usize = 32;
    for (; at + 32 < stageBytes; at += 64) {
      inline.always(addPair(record + at, from + at));
      inline.always(addPair(record + at + 32, from + at + 32));
    }
    if (at < stageBytes) inline.always(addPair(record + at, from + at));
    if ((whole(count) & mask) !== 0) continue;
    for (let pair = record; pair < record + stageBytes; pair += 32)
      inline.always(accumulate(pair, 16, f64x2.splat(0), f64x2.splat(0)));
  }
}

function addPair(at: usize, from: usize): void {
  const old = v128.load(at);
  const high = v128.load(from);
  const sum = f64x2.add(old, high);
  const error = f64x2.add(inline.always(sumError(old, high, sum)), v128.load(from, 16));
  v128.store(at, sum);
  v128.store(at, f64x2.add(v128.load(at, 16), error), 16);
}

function addFamily(
  records: usize,
  recordBytes: usize,
  codes: usize,
  slots: usize,
  values: usize,
  stageBytes: usize,
  rows: i32,
): void {
  let from = values;
  for (let row: usize = 0; row < usize(rows) << 2; row += 4, from += stageBytes) {
    const at = records + load<usize>(codes + row) * recordBytes + offsetOf(load<i32>(slots + row));
    inline.always(addOne(at, v128.load64_zero(from), v128.load64_zero(from, 16)));
  }
}

/**
 * For each of `count` pairs of a target and a source record, adds combinations of the source's slots to the target's.
 * An operation is four doubles: target slot, source slot, and an extended multiplier. Without `sourceCodes`, the
 * sources are taken in order.
 */
export function addCombined(
  targets: usize,
  targetBytes: usize,
  targetCodes: usize,
  sources: usize,
  sourceBytes: usize,
  sourceCodes: usize,
  count: i32,
  operations: usize,
  operationCount: i32,
): void {
  const end = operations + (usize(operationCount) << 5);
  for (let pair: usize = 0; pair < usize(count); pair++) {
    const source = sourceCodes === 0 ? pair : load<usize>(sourceCodes + (pair << 2));
    const target = load<usize>(targetCodes + (pair << 2));
    combineOne(targets + target * targetBytes, sources + source * sourceBytes, operations, end);
  }
}

function combineOne(target: usize, source: usize, operations: usize, end: usize): void {
  for (let operation = operations; operation < end; operation += 32) {
    const from = source + offsetOf(whole(load<f64>(operation, 8)));
    let high = v128.load64_zero(from);
    let low = v128.load64_zero(from, 16);
    if (load<f64>(operation, 16) !== 1 || load<f64>(operation, 24) !== 0) {
      const multiplier = v128.load64_zero(operation, 16);
      const product = f64x2.mul(high, multiplier);
      low = inline.always(productLow(high, low, multiplier, v128.load64_zero(operation, 24), product));
      high = product;
    }
    inline.always(addOne(target + offsetOf(whole(load<f64>(operation))), high, low));
  }
}
