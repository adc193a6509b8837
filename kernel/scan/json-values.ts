// JSON's grammar. Each function gives the position after a value, or 0 if there is none. A zero byte ends the text.
import { Lanes, lanes } from "./lanes";
import { COMMA, MINUS, PLUS, POINT, QUOTE, SPACE, ZERO } from "./state";

export const OPEN_BRACE: u32 = 123;
export const CLOSE_BRACE: u32 = 125;
const OPEN_BRACKET: u32 = 91;
const BACKSLASH: u32 = 92;
const COLON: u32 = 58;
// Four letters as one little-endian word.
export const NULL: u32 = 0x6c6c756e;
const TRUE: u32 = 0x65757274;
const ALSE: u32 = 0x65736c61;
/** Anything deeper is left to JSON.parse. */
const DEEPEST = 64;

// biome-ignore lint/complexity/noStaticOnlyClass: AssemblyScript compiles static fields to globals that any file can set
export class Strings {
  /** One had a byte past ASCII, so the text has yet to prove UTF-8. */
  static sawWideByte: bool;
}

/** Programs write one space between tokens, or none. */
export function afterSpace(at: usize): usize {
  return load<u8>(at) === SPACE ? at + 1 : at;
}

export function endOfValue(at: usize, depth: i32): usize {
  const first = <u32>load<u8>(at);
  if (first === QUOTE) return endOfString(at, true);
  if (first <= ZERO + 9) return endOfNumber(at);
  if (first === OPEN_BRACE || first === OPEN_BRACKET) return depth < DEEPEST ? endOfNested(at, depth + 1) : 0;
  return load<u32>(at) === NULL ? at + 4 : endOfBoolean(at);
}

function endOfNested(at: usize, depth: i32): usize {
  const open = <u32>load<u8>(at);
  // In ASCII, each closing bracket is two after its opening one.
  if (load<u8>(at + 1) === open + 2) return at + 2;
  do {
    at = afterSpace(at + 1);
    if (open === OPEN_BRACE) {
      at = load<u8>(at) === QUOTE ? endOfString(at, true) : 0;
      if (!at || load<u8>(at) !== COLON) return 0;
      at = afterSpace(at + 1);
    }
    at = endOfValue(at, depth);
    if (!at) return 0;
  } while (load<u8>(at) === COMMA);
  return load<u8>(at) === open + 2 ? at + 1 : 0;
}

export function endOfBoolean(at: usize): usize {
  if (load<u32>(at) === TRUE) return at + 4;
  return load<u8>(at) === 102 && load<u32>(at, 1) === ALSE ? at + 5 : 0;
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

export function endOfNumber(at: usize): usize {
  at += <usize>(load<u8>(at) === MINUS);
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

export function endOfString(at: usize, mayHoldQuotes: bool): usize {
  at++;
  while (true) {
    const bytes = v128.load(at);
    const marks = v128.or(i8x16.eq(bytes, lanes(Lanes.Quote)), i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)));
    const stops = i8x16.bitmask(v128.or(marks, i8x16.lt_u(bytes, lanes(Lanes.Space))));
    if (i8x16.bitmask(bytes)) Strings.sawWideByte = true;
    at += stops ? ctz(stops) : 16;
    if (!stops) continue;
    if (load<u8>(at) === QUOTE) return at + 1;
    if (load<u8>(at) !== BACKSLASH || !isEscape(at + 1) || (!mayHoldQuotes && load<u8>(at, 1) === QUOTE))
      return 0;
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
