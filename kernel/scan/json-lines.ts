// JSON Lines whose keys come in a known order, and whose values are not nested.
import { Lanes, lanes } from "./lanes";
import { CR, LF, MINUS, PLUS, QUOTE, SPACE, ZERO } from "./state";

const COMMA: u32 = 44;
const POINT: u32 = 46;
const BACKSLASH: u32 = 92;
const OPEN: u32 = 123;
const CLOSE: u32 = 125;
// Four letters as one little-endian word.
const NULL: u32 = 0x6c6c756e;
const TRUE: u32 = 0x65757274;
const ALSE: u32 = 0x65736c61;

/** As in src/wasm/line-form.ts, which also lays out the keys. */
enum Flag {
  Number = 1,
  Boolean = 2,
  PlainString = 4,
  EscapedString = 8,
  Wanted = 16,
}

/** Some string had a byte past ASCII, so the text has yet to prove UTF-8. */
export let sawWideByte: bool = false;

/** Writes the position after each line feed to `out`, and counts them. */
export function listLineEnds(out: usize, from: usize, to: usize): i32 {
  const lf = lanes(Lanes.LineFeed);
  let count = 0;
  v128.store(to, i8x16.splat(0));
  for (let at = from; at < to; at += 16) {
    for (let bits = i8x16.bitmask(i8x16.eq(v128.load(at), lf)); bits; bits &= bits - 1) {
      store<u32>(out + (count++ << 2), at - from + ctz(bits) + 1);
    }
  }
  return count;
}

/**
 * Writes the wanted values as CSV, and returns the position after them. Returns 0 unless every line is valid JSON,
 * with only keys of the form, in its order, and only the values that it accepts.
 */
export function copyJsonValues(
  out: usize,
  outEnd: usize,
  at: usize,
  end: usize,
  form: usize,
  keyCount: usize,
): usize {
  // The zero ends a string, and the brace any other value.
  store<u16>(end, CLOSE << 8);
  sawWideByte = false;
  for (; at < end; at++) {
    if (load<u8>(at) !== OPEN || out + (end - at) + keyCount > outEnd) return 0;
    // A first cell keeps a row of nulls from looking like an empty line.
    store<u8>(out++, ZERO);
    let lead = OPEN;
    for (let key = form; key < form + (keyCount << 4); key += 16) {
      const name = form + load<u32>(key);
      const nameLength = load<u32>(key, 4);
      const flags = load<u32>(key, 8);
      if (flags & Flag.Wanted) store<u8>(out++, COMMA);
      let start = at + 1;
      if (load<u8>(start) === SPACE) start++;
      if (load<u8>(at) !== lead || !inline.always(startsWith(start, name, nameLength))) continue;
      start += nameLength;
      if (load<u8>(start) === SPACE) start++;
      lead = COMMA;
      if (load<u32>(start) === NULL) {
        at = start + 4;
        continue;
      }
      at = inline.always(endOfValue(start, flags));
      if (!at) {
        const length = load<u32>(key, 12);
        if (!length || !startsWith(start, name + nameLength, length)) return 0;
        at = start + length;
      }
      if (!(flags & Flag.Wanted)) continue;
      for (let done: usize = 0; done < at - start; done += 16)
        v128.store(out + done, v128.load(start + done));
      out += at - start;
    }
    if (lead === OPEN) at++;
    if (at >= end || load<u8>(at++) !== CLOSE) return 0;
    if (load<u8>(at) === CR) at++;
    if (at < end && load<u8>(at) !== LF) return 0;
    store<u8>(out++, LF);
  }
  return out;
}

/** It stops at the first difference, so never runs far past the text: no name holds a zero. */
function startsWith(at: usize, name: usize, length: u32): bool {
  for (let done: u32 = 0; done < length; done += 16) {
    const same = <u32>ctz(~i8x16.bitmask(i8x16.eq(v128.load(at + done), v128.load(name + done))));
    if (same < 16) return done + same >= length;
  }
  return true;
}

/** The position after a value, or 0 if it is not of a kind that `flags` accept. */
function endOfValue(at: usize, flags: u32): usize {
  const first = <u32>load<u8>(at);
  if (first === QUOTE)
    return flags & Flag.PlainString ? endOfString(at + 1, (flags & Flag.EscapedString) !== 0) : 0;
  if (first > ZERO + 9) {
    if (!(flags & Flag.Boolean)) return 0;
    return load<u32>(at) === TRUE ? at + 4 : first === 102 && load<u32>(at, 1) === ALSE ? at + 5 : 0;
  }
  // The end is found apart from the digits, so that the next key need not wait for their check.
  const stop = inline.always(endOfWord(at));
  return flags & Flag.Number && inline.always(endOfNumber(at + <usize>(first === MINUS))) === stop ? stop : 0;
}

function endOfWord(at: usize): usize {
  while (true) {
    const bytes = v128.load(at);
    const ends = i8x16.bitmask(
      v128.or(i8x16.eq(bytes, lanes(Lanes.Comma)), i8x16.eq(bytes, lanes(Lanes.Brace))),
    );
    if (ends) return at + ctz(ends);
    at += 16;
  }
}

function endOfDigits(at: usize): usize {
  while (true) {
    const others = i8x16.bitmask(
      i8x16.add_sat_u(i8x16.sub(v128.load(at), lanes(Lanes.Zero)), lanes(Lanes.PastNine)),
    );
    if (others) return at + ctz(others);
    at += 16;
  }
}

/** JSON's grammar of a number, after any sign. */
function endOfNumber(at: usize): usize {
  let stop = inline.always(endOfDigits(at));
  if (<u32>(stop === at) | (<u32>(load<u8>(at) === ZERO) & <u32>(stop > at + 1))) return 0;
  if (load<u8>(stop) === POINT) {
    at = stop + 1;
    stop = inline.always(endOfDigits(at));
    if (stop === at) return 0;
  }
  if ((load<u8>(stop) | SPACE) !== 101) return stop;
  const sign = <u32>load<u8>(stop, 1);
  at = stop + 1 + <usize>(sign === MINUS || sign === PLUS);
  stop = endOfDigits(at);
  return stop === at ? 0 : stop;
}

function endOfString(at: usize, mayEscape: bool): usize {
  while (true) {
    const bytes = v128.load(at);
    const marks = v128.or(i8x16.eq(bytes, lanes(Lanes.Quote)), i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)));
    const stops = i8x16.bitmask(v128.or(marks, i8x16.lt_u(bytes, lanes(Lanes.Space))));
    if (i8x16.bitmask(bytes)) sawWideByte = true;
    at += stops ? ctz(stops) : 16;
    if (!stops) continue;
    if (load<u8>(at) === QUOTE) return at + 1;
    if (!mayEscape || load<u8>(at) !== BACKSLASH || !isEscape(at + 1)) return 0;
    at += 2;
  }
}

function isEscape(at: usize): bool {
  const letter = <u32>load<u8>(at);
  if (letter === 117) return isHex(at + 1) && isHex(at + 2) && isHex(at + 3) && isHex(at + 4);
  // " \ / b f n r t
  return v128.any_true(i16x8.eq(i16x8(34, 92, 47, 98, 102, 110, 114, 116), i16x8.splat(<i16>letter)));
}

function isHex(at: usize): bool {
  const byte = <u32>load<u8>(at);
  return byte - ZERO < 10 || (byte | SPACE) - 97 < 6;
}
