// Identifiers have too many values for JavaScript to look at each. The usual ones are settled here.
import { ENTRY_BYTES } from "./dictionary";
import { groupsOfEight, LEFT } from "./digits";
import { Lanes, lanes } from "./lanes";
import { POINT, QUOTE, SPACE, ZERO } from "./state";

/** 16 bytes of zeros, then 16 of ones: the 16 bytes at offset n keep the last n. */
const LAST_BYTES = memory.data<i64>([0, 0, -1, -1], 16);
/** Every whole number of this many digits is a double. */
const MOST_DIGITS: u32 = 15;
const BACKSLASH: u32 = 92;

/** One bit for each of the first `count` of 16 bytes. */
function firstBits(count: u32): i32 {
  return (1 << min(count, 16)) - 1;
}

/** Whether a cell has a quote at each end and none between. */
export function isWrapped(start: usize, length: u32): bool {
  if (load<u8>(start) !== QUOTE || length < 2 || load<u8>(start + length - 1) !== QUOTE) return false;
  for (let at: u32 = 1; at < length - 1; at += 16) {
    const quotes = i8x16.bitmask(i8x16.eq(v128.load(start + at), lanes(Lanes.Quote)));
    if (quotes & firstBits(length - 1 - at)) return false;
  }
  return true;
}

/** A whole number without a sign or leading zeros, or NaN. pandas adds ".0" to those in a column with gaps. */
function readInteger(start: usize, end: usize): f64 {
  if (load<u8>(start) === QUOTE && end - start > 2 && load<u8>(end - 1) === QUOTE) {
    start++;
    end--;
  }
  if (load<u16>(end - 2) === (POINT | (ZERO << 8))) end -= 2;
  const length = <u32>(end - start);
  if (length - 1 >= MOST_DIGITS || (load<u8>(start) === ZERO && length > 1)) return NaN;
  const digits = v128.and(i8x16.sub(v128.load(end - 16), lanes(Lanes.Zero)), v128.load(length, LAST_BYTES));
  if (i8x16.bitmask(i8x16.add_sat_u(digits, lanes(Lanes.PastNine)))) return NaN;
  const groups = inline.always(groupsOfEight(digits, digits));
  return <f64>i32x4.extract_lane(groups, 0) * 1e8 + <f64>i32x4.extract_lane(groups, 1);
}

/** Reads one field of a strip of rows into `out`. Lists the rows that hold anything else in LEFT, and counts them. */
export function readIntegerKeys(rows: usize, count: u32, fieldOffset: usize, out: usize): u32 {
  let left: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const cell = load<u32>(rows + (row << 2)) + fieldOffset;
    const value = inline.always(readInteger(load<u32>(cell) + 1, load<u32>(cell, 4)));
    store<f64>(out + (row << 3), value);
    if (Number.isNaN(value)) store<u8>(left++, row, LEFT);
  }
  return left;
}

/** Whether a text is all digits, or else printable ASCII without quotes and backslashes. */
function isPlain(start: usize, length: u32, digitsOnly: bool): bool {
  const lowest = i8x16.splat(<i8>(digitsOnly ? ZERO : SPACE));
  const span = i8x16.splat(digitsOnly ? 9 : 94);
  for (let at: u32 = 0; at < length; at += 16) {
    const bytes = v128.load(start + at);
    const escapes = v128.or(i8x16.eq(bytes, lanes(Lanes.Quote)), i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)));
    const odd = v128.or(i8x16.gt_u(i8x16.sub(bytes, lowest), span), escapes);
    if (i8x16.bitmask(odd) & firstBits(length - at)) return false;
  }
  return load<u8>(start) !== SPACE && load<u8>(start + length - 1) !== SPACE;
}

/** The usual spellings of a missing value have at most four bytes, and begin with an N or with punctuation. */
function mayBeMissing(start: usize, length: u32): bool {
  if (length > 4) return false;
  const first = <u32>load<u8>(start);
  const smallN = 110;
  const capitalA: u32 = 65;
  return length === 0 || (first | SPACE) === smallN || (first < capitalA && first - ZERO > 9);
}

/** Lists the entries of a dictionary whose text JavaScript must look at, and counts them. */
export function listDoubtful(entries: usize, count: u32, digitsOnly: bool, out: usize): u32 {
  let listed: u32 = 0;
  for (let code: u32 = 0; code < count; code++) {
    const start = load<u32>(entries + code * ENTRY_BYTES);
    const length = load<u32>(entries + code * ENTRY_BYTES, 4);
    if (inline.always(mayBeMissing(start, length)) || !inline.always(isPlain(start, length, digitsOnly))) {
      store<u32>(out + (listed++ << 2), code);
    }
  }
  return listed;
}
