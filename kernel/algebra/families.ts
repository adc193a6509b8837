// The products of the families' features, at a cost for each row that does not grow with the number of levels.
//
// Rows with the same level of every factor are summed in a bin, which has a line for each monomial m that has a family:
// Σ m × each dense feature. The bin is then added, in extended precision, to every feature that those rows have. All of
// them get the same rounded sums, so indicators that add up to another feature still do so exactly.
import {
  BLOCK_ROWS,
  denseCount,
  familyAt,
  familyCount,
  familyFeature,
  highs,
  plane,
  STRIDE,
  stratumOf,
} from "./block";
import { accumulate } from "./extended";
import { addMultiple, copyEntry, entry, gapOf } from "./matrix";

/** A bin is emptied after this many rows, so that its sums are rounded no more than the dense features' are. */
const BIN_ROWS = 64;
/** A bin starts with two integers: its number of rows, and the first of them. Its lines are extended rows. */
const HEADER: usize = 16;

let gram: usize = 0;
let gramGap: usize = 0;
let bins: usize = 0;
let binCount = 0;
/** One row's dense features, as an extended row. */
let rowValues: usize = 0;
/** For each row of the block, the address of its bin. */
const CHOSEN = memory.data(BLOCK_ROWS * 4, 16);

function lineBytes(): usize {
  return 2 * gapOf(denseCount);
}

/** Whether no earlier family has this one's monomial. Lines are numbered in the order of the families. */
function startsLine(family: i32, linesBefore: i32): bool {
  return familyAt(family).line === linesBefore;
}

function bytesOfBin(): usize {
  let lines = 0;
  for (let family = 0; family < familyCount; family++) if (startsLine(family, lines)) lines++;
  return HEADER + usize(lines) * lineBytes();
}

/** The room that `openBins` needs. */
export function binBytes(count: i32): usize {
  return usize(count) * bytesOfBin() + lineBytes();
}

/** Starts on the families' rows of a packed matrix. `room` holds zeros, and `count` is a power of two. */
export function openBins(matrix: usize, gap: usize, room: usize, count: i32): void {
  gram = matrix;
  gramGap = gap;
  rowValues = room;
  bins = room + lineBytes();
  binCount = count;
  // Features are read in pairs, so an odd one out is paired with zeros.
  if (denseCount & 1) memory.fill(highs + usize(denseCount) * STRIDE, 0, STRIDE);
}

export function addFamilyProducts(start: i32, rows: i32, extended: bool): void {
  if (familyCount === 0) return;
  const size = bytesOfBin();
  const mayClash = chooseBins(start, rows, size);
  for (let row = 0; row < rows; row++) {
    const bin = load<usize>(CHOSEN + (usize(row) << 2));
    let held = load<i32>(bin);
    if (held === BIN_ROWS || (mayClash && held > 0 && !haveSameLevels(load<i32>(bin, 4), start + row))) {
      emptyBin(bin, size);
      held = 0;
    }
    store<i32>(bin, held + 1);
    store<i32>(bin, start + row, 4);
    if (extended) addExtended(bin + HEADER, highs + (usize(row) << 3));
    else addRounded(bin + HEADER, highs + (usize(row) << 3));
  }
}

/** Numbers each row's combination of levels, modulo the number of bins. Returns whether two can share a bin. */
function chooseBins(start: i32, rows: i32, size: usize): bool {
  const end = usize(rows) << 2;
  let combinations: f64 = 1;
  memory.fill(CHOSEN, 0, end);
  for (let index = 0; index < familyCount; index++) {
    const family = familyAt(index);
    if (family.radix === 1) continue;
    combinations *= family.radix;
    const strata = family.strata + (usize(start) << 2);
    const radix = i32x4.splat(family.radix);
    for (let at: usize = 0; at < end; at += 16) {
      v128.store(CHOSEN + at, i32x4.add(i32x4.mul(v128.load(CHOSEN + at), radix), v128.load(strata + at)));
    }
  }
  for (let at: usize = 0; at < end; at += 16) {
    const number = v128.and(v128.load(CHOSEN + at), i32x4.splat(binCount - 1));
    v128.store(CHOSEN + at, i32x4.add(i32x4.mul(number, i32x4.splat(i32(size))), i32x4.splat(i32(bins))));
  }
  return combinations > binCount;
}

function haveSameLevels(row: i32, other: i32): bool {
  for (let family = 0; family < familyCount; family++) {
    if (stratumOf(family, row) !== stratumOf(family, other)) return false;
  }
  return true;
}

/** Two neighbouring features of a row, which lie a column apart in the block. */
function pairAt(value: usize): v128 {
  return v128.load_lane<f64>(value + STRIDE, v128.load64_zero(value), 1);
}

/** `values` is the address of the row's first feature in the block. */
function addRounded(line: usize, values: usize): void {
  const gap = gapOf(denseCount);
  for (let family = 0, lines = 0; family < familyCount; family++) {
    if (!startsLine(family, lines)) continue;
    const multiplier = v128.load64_splat(values + usize(familyAt(family).monomial) * STRIDE);
    for (let to = line, from = values; to < line + gap; to += 16, from += 2 * STRIDE) {
      v128.store(to, f64x2.add(v128.load(to), f64x2.mul(multiplier, pairAt(from))));
    }
    line += 2 * gap;
    lines++;
  }
}

function addExtended(line: usize, values: usize): void {
  const gap = gapOf(denseCount);
  for (let at: usize = 0, from = values; at < gap; at += 16, from += 2 * STRIDE) {
    v128.store(rowValues + at, pairAt(from));
    v128.store(rowValues + at + gap, pairAt(from + plane));
  }
  if (denseCount & 1) store<f64>(rowValues + 2 * gap - 8, 0);
  for (let family = 0, lines = 0; family < familyCount; family++) {
    if (!startsLine(family, lines)) continue;
    const multiplier = rowValues + (usize(familyAt(family).monomial) << 3);
    addMultiple(line, rowValues, gap, gap, load<f64>(multiplier), load<f64>(multiplier + gap));
    line += 2 * gap;
    lines++;
  }
}

function emptyBin(bin: usize, size: usize): void {
  const row = load<i32>(bin, 4);
  const gap = gapOf(denseCount);
  for (let index = 0; index < familyCount; index++) {
    const family = familyAt(index);
    const line = bin + HEADER + usize(family.line) * 2 * gap;
    const target = entry(gram, gramGap, familyFeature(index, row), 0);
    for (let at: usize = 0; at < gap; at += 16) {
      accumulate(target + at, gramGap, v128.load(line + at), v128.load(line + at + gap));
    }
    for (let otherIndex = 0; otherIndex < familyCount; otherIndex++) {
      const other = familyAt(otherIndex);
      if (other.rank > family.rank) continue;
      const column = other.column + (other.isPacked ? 0 : stratumOf(otherIndex, row));
      addOne(target, column, line + (usize(other.monomial) << 3), gap);
    }
  }
  for (let at = bin; at < bin + size; at += 16) v128.store(at, f64x2.splat(0));
}

/** Adds one extended number to a row of the matrix. Working on its aligned pair never strays past the row's end. */
function addOne(row: usize, column: i32, value: usize, gap: usize): void {
  const lane = column & 1 ? i64x2(0, -1) : i64x2(-1, 0);
  const high = v128.and(v128.load64_splat(value), lane);
  accumulate(row + (usize(column & ~1) << 3), gramGap, high, v128.and(v128.load64_splat(value + gap), lane));
}

/** Empties the bins, then replaces the products of each monomial that has a family by the sum of that family's. */
export function closeBins(): void {
  const size = bytesOfBin();
  for (let bin = bins; bin < bins + usize(binCount) * size; bin += size) {
    if (load<i32>(bin) > 0) emptyBin(bin, size);
  }
  const gap = gapOf(denseCount);
  for (let index = 0, lines = 0; index < familyCount; index++) {
    if (!startsLine(index, lines)) continue;
    lines++;
    const family = familyAt(index);
    memory.fill(rowValues, 0, 2 * gap);
    for (let feature = family.start; feature < family.start + family.count; feature++) {
      const source = entry(gram, gramGap, feature, 0);
      for (let at: usize = 0; at < gap; at += 16) {
        accumulate(rowValues + at, gap, v128.load(source + at), v128.load(source + at + gramGap));
      }
    }
    for (let feature = 0; feature < denseCount; feature++) {
      const total = rowValues + (usize(feature) << 3);
      copyEntry(entry(gram, gramGap, family.monomial, feature), gramGap, total, gap);
      copyEntry(entry(gram, gramGap, feature, family.monomial), gramGap, total, gap);
    }
  }
}
