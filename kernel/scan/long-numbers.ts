// Numbers of up to 20 digits, with an exponent, quotes or padding.
import { groupsOfEight, LEFT, STRIP_ROWS } from "./digits";
import { Lanes, lanes } from "./lanes";
import { powerOfTen, scalePair } from "./powers";
import { isPadding, MINUS, PLUS, QUOTE, skipPadding } from "./state";

/** 32 bytes of zeros, then 32 of ones: the 32 bytes at offset n keep the last n. */
const LAST_BYTES = memory.data<i64>([0, 0, 0, 0, -1, -1, -1, -1], 64);

/** For each cell of a strip: where its digits stop, how many there are and more, then their four groups of eight. */
const PARTS = memory.data(STRIP_ROWS << 5, 64);
const NEGATIVE = PARTS;
const COUNT = PARTS + 1;
const FRACTION = PARTS + 2;
const HAS_POINT = PARTS + 3;
const STOP = PARTS + 4;
const POWER = PARTS + 8;
const GROUPS = PARTS + 16;
const NO_NUMBER = 1 << 30;

function bitsOf(byte: v128, at: usize): u32 {
  return i8x16.bitmask(i8x16.eq(v128.load(at), byte));
}

/** The value of "e-12" and the like, or NO_NUMBER. */
function readExponent(at: usize, end: usize): i32 {
  const sign = <u32>load<u8>(at, 1);
  const length = <u32>(end - at) - 1 - (<u32>(sign === MINUS) | <u32>(sign === PLUS));
  if ((length - 1) & ~3) return NO_NUMBER;
  const digits = (load<u32>(end - 4) ^ 0x30303030) & ((<u32>-1) << (32 - 8 * length));
  if ((digits | (digits + 0x76767676)) & 0x80808080) return NO_NUMBER;
  const pairs = ((digits * 0x0a01) >> 8) & 0x00ff00ff;
  const exponent = <i32>((pairs * 0x00640001) >> 16);
  return select(-exponent, exponent, sign === MINUS);
}

/** Takes any padding, quotes and exponent off a cell. */
function takeApart(start: usize, end: usize, point: v128, parts: usize): void {
  if (min(<u32>load<u8>(start), <u32>load<u8>(end - 1)) <= QUOTE) {
    start = inline.always(skipPadding(start, end));
    while (end > start && isPadding(load<u8>(end - 1))) end--;
    if (end - start > 2 && load<u8>(start) === QUOTE && load<u8>(end - 1) === QUOTE) {
      start++;
      end--;
    }
  }
  let power = 0;
  const letters = i8x16.bitmask(
    i8x16.eq(v128.or(v128.load(end - 16), lanes(Lanes.Space)), lanes(Lanes.LetterE)),
  );
  if (letters) {
    const letter = end + 15 - clz(letters);
    if (letter > start) {
      power = inline.always(readExponent(letter, end));
      end = letter;
    }
  }
  inline.always(findPoint(start, end, point, power, parts));
}

/** Finds the sign and the point. Whether all else is digits shows when they are grouped. */
function findPoint(start: usize, end: usize, point: v128, power: i32, parts: usize): void {
  const first = <u32>load<u8>(start);
  const length = <u32>(end - start);
  const place = ctz(inline.always(bitsOf(point, start) | (bitsOf(point, start + 16) << 16)));
  const hasPoint = <u32>(place < length);
  const fraction = (length - 1 - place) & -hasPoint;
  let count = length - hasPoint - <u32>(((first - PLUS) & ~(MINUS - PLUS)) === 0);
  if (count - 1 > 29) {
    count = 0;
    power = NO_NUMBER;
  }
  power -= fraction;
  store<u32>(parts, end, STOP);
  store<u8>(parts, count, COUNT);
  store<u8>(parts, fraction, FRACTION);
  store<u8>(parts, hasPoint, HAS_POINT);
  store<u8>(parts, <u32>(first === MINUS), NEGATIVE);
  store<i32>(parts, power, POWER);
}

function groupDigits(parts: usize): void {
  const from = load<u32>(parts, STOP) - 32;
  // The whole part moves up over the point.
  const whole = from - load<u8>(parts, HAS_POINT);
  const fraction = load<u8>(parts, FRACTION);
  const count = load<u8>(parts, COUNT);
  const high = v128.bitselect(v128.load(from), v128.load(whole), v128.load(fraction, LAST_BYTES));
  const low = v128.bitselect(v128.load(from, 16), v128.load(whole, 16), v128.load(fraction, LAST_BYTES + 16));
  const highDigits = v128.and(i8x16.sub(high, lanes(Lanes.Zero)), v128.load(count, LAST_BYTES));
  const lowDigits = v128.and(i8x16.sub(low, lanes(Lanes.Zero)), v128.load(count, LAST_BYTES + 16));
  v128.store(parts, inline.always(groupsOfEight(highDigits, lowDigits)), GROUPS);
  if (i8x16.bitmask(i8x16.add_sat_u(i8x16.max_u(highDigits, lowDigits), lanes(Lanes.PastNine)))) {
    store<i32>(parts, NO_NUMBER, POWER);
  }
}

/** The values of two neighbouring cells. NaN where one is no number, or cannot be rounded with certainty. */
function assemble(parts: usize): v128 {
  const sizes = inline.always(
    scalePair(
      v128.load(parts, GROUPS),
      v128.load(parts, GROUPS + 32),
      inline.always(powerOfTen(load<i32>(parts, POWER))),
      inline.always(powerOfTen(load<i32>(parts, POWER + 32))),
    ),
  );
  const signs = i64x2.shuffle(v128.load(parts, NEGATIVE), v128.load(parts, NEGATIVE + 32), 0, 2);
  return v128.or(sizes, i64x2.shl(signs, 63));
}

/** Whether a cell holds a number. */
export function isNumber(start: usize, end: usize, point: u32): bool {
  takeApart(start, end, i8x16.splat(<i8>point), 0);
  groupDigits(0);
  return load<i32>(POWER) < NO_NUMBER / 2;
}

/**
 * Reads one field of the `count` rows listed in LEFT into `out`. Leaves those that hold anything else in the list,
 * and counts them. With `isBare`, it also leaves those with padding, quotes or an exponent.
 * Each step has a loop of its own: in one loop, the processor would wait on a long chain.
 */
export function readLongNumbers(
  rows: usize,
  count: u32,
  fieldOffset: usize,
  point: u32,
  out: usize,
  isBare: bool,
): u32 {
  // Values are made in pairs, so an odd last row is read twice.
  store<u8>(count, load<u8>(count - 1, LEFT), LEFT);
  const points = i8x16.splat(<i8>point);
  const even = (count + 1) & ~1;
  for (let index: u32 = 0; index < even; index++) {
    const cell = load<u32>(rows + ((<u32>load<u8>(index, LEFT)) << 2)) + fieldOffset;
    if (isBare) inline.always(findPoint(load<u32>(cell) + 1, load<u32>(cell, 4), points, 0, index << 5));
    else inline.always(takeApart(load<u32>(cell) + 1, load<u32>(cell, 4), points, index << 5));
  }
  for (let parts: usize = 0; parts < even << 5; parts += 32) inline.always(groupDigits(parts));
  let left: u32 = 0;
  for (let index: u32 = 0; index < count; index += 2) {
    const first = <u32>load<u8>(index, LEFT);
    const second = <u32>load<u8>(index, LEFT + 1);
    const values = inline.always(assemble(index << 5));
    v128.store64_lane(out + (first << 3), values, 0);
    v128.store64_lane(out + (second << 3), values, 1);
    const unread = i64x2.bitmask(f64x2.ne(values, values));
    if (!unread) continue;
    if (unread & 1) store<u8>(left++, first, LEFT);
    if (unread & 2 && second !== first) store<u8>(left++, second, LEFT);
  }
  return left;
}
