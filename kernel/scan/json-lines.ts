// JSON Lines whose keys come in a known order.
import {
  afterSpace,
  CLOSE_BRACE,
  endOfBoolean,
  endOfNumber,
  endOfString,
  endOfValue,
  NULL,
  OPEN_BRACE,
  Strings,
} from "./json-values";
import { Lanes, lanes } from "./lanes";
import { COMMA, CR, LF, QUOTE, ZERO } from "./state";

/** As in src/wasm/line-form.ts, which also lays out the keys. */
enum Flag {
  Number = 1,
  Boolean = 2,
  String = 4,
  Anything = 8,
  Wanted = 16,
}

export function sawWideByte(): bool {
  return Strings.sawWideByte;
}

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
  store<u16>(end, CLOSE_BRACE << 8);
  Strings.sawWideByte = false;
  for (; at < end; at++) {
    if (load<u8>(at) !== OPEN_BRACE || out + (end - at) + keyCount > outEnd) return 0;
    // A first cell keeps a row of nulls from looking like an empty line.
    store<u8>(out++, ZERO);
    let lead = OPEN_BRACE;
    for (let key = form; key < form + (keyCount << 4); key += 16) {
      const name = form + load<u32>(key);
      const nameLength = load<u32>(key, 4);
      const flags = load<u32>(key, 8);
      if (flags & Flag.Wanted) store<u8>(out++, COMMA);
      let start = inline.always(afterSpace(at + 1));
      if (load<u8>(at) !== lead || !inline.always(startsWith(start, name, nameLength))) continue;
      start = inline.always(afterSpace(start + nameLength));
      lead = COMMA;
      if (load<u32>(start) === NULL) {
        at = start + 4;
        continue;
      }
      at = inline.always(endOfAccepted(start, flags));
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
    if (lead === OPEN_BRACE) at++;
    if (at >= end || load<u8>(at++) !== CLOSE_BRACE) return 0;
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
function endOfAccepted(at: usize, flags: u32): usize {
  const first = <u32>load<u8>(at);
  if (first <= ZERO + 9 && first !== QUOTE) {
    // The end is found apart from the digits, so that the next key need not wait for their check.
    const stop = inline.always(endOfWord(at));
    return flags & Flag.Number && inline.always(endOfNumber(at)) === stop ? stop : 0;
  }
  if (flags & Flag.Anything) return endOfValue(at, 0);
  // An escaped quote would end a cell of CSV.
  if (first === QUOTE) return flags & Flag.String ? endOfString(at, false) : 0;
  return flags & Flag.Boolean ? endOfBoolean(at) : 0;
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
