// Finds the delimiters and line breaks that lie outside quotes, 64 bytes at a time.
// CR and LF each end a record, so CRLF leaves an empty record that the next stage drops.
import { Lanes, lanes } from "./lanes";
import { isBreak, isPadding, LF, QUOTE, SPACE, skipPadding, TAB, Text } from "./state";

/** Positions of separators, after that of the byte before the block. A cell lies between two neighbours. */
export let separators: usize = 0;
/** For each record, the address within `separators` of its line break. */
export let recordEnds: usize = 0;
/** Where the unfinished cell at the end of the block starts. */
export let lastCell: usize = 0;
/** The opening quote of the first cell that spans lines and goes on after its closing quote, or 0. */
export let runawayQuote: usize = 0;
export let sawQuotedBreak: bool = false;
/** Some quote of the block breaks RFC 4180. */
export let sawLooseQuote: bool = false;

let lastClosingQuote: usize = 0;

export function reserveSeparators(textBytes: usize): void {
  separators = heap.alloc((textBytes + 128) << 2);
  recordEnds = heap.alloc((textBytes + 128) << 2);
}

function matches(a: v128, b: v128, c: v128, d: v128, byte: v128): u64 {
  return inline.always(join(i8x16.eq(a, byte), i8x16.eq(b, byte), i8x16.eq(c, byte), i8x16.eq(d, byte)));
}

function join(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = <u32>(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16));
  const high = <u32>(i8x16.bitmask(c) | (i8x16.bitmask(d) << 16));
  return <u64>low | ((<u64>high) << 32);
}

function either(bytes: v128, one: v128, other: v128): v128 {
  return v128.or(i8x16.eq(bytes, one), i8x16.eq(bytes, other));
}

/** Each bit becomes the parity of the bits up to it: 1 from an opening quote to just before its closing one. */
function runningParity(bits: u64): u64 {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

function isSeparator(byte: u32): bool {
  return byte === Text.delimiter || isBreak(byte) || (Text.delimiter === SPACE && byte === TAB);
}

/** The usual separators, tested without a branch. */
function isPlainEdge(byte: u32): u32 {
  return <u32>(byte === Text.delimiter) | <u32>(byte === LF);
}

function opensCell(quote: usize): bool {
  let before = quote - 1;
  while (!isSeparator(load<u8>(before))) {
    if (!isPadding(load<u8>(before))) return false;
    before--;
  }
  if (before !== quote - 1) sawLooseQuote = true;
  return true;
}

/** Text after a closing quote is harmless within a line. Across lines, a lone quote has swallowed rows. */
function checkClosing(quote: usize): void {
  const next = <u32>load<u8>(quote + 1);
  if (next === QUOTE || isSeparator(next)) return;
  sawLooseQuote = true;
  if (runawayQuote || isSeparator(load<u8>(skipPadding(quote + 1, Text.end)))) return;
  let spansLines = false;
  let at = quote - 1;
  while (load<u8>(at) !== QUOTE || load<u8>(at - 1) === QUOTE) {
    if (isBreak(load<u8>(at))) spansLines = true;
    at -= load<u8>(at) === QUOTE ? 2 : 1;
  }
  if (spansLines) runawayQuote = at;
}

/** Drops the quotes that are mere text, as in 5'11". */
function realQuotes(base: usize, quotes: u64, inside: bool): u64 {
  for (let rest = quotes; rest; rest &= rest - 1) {
    const at = base + <usize>ctz(rest);
    if (inside) {
      lastClosingQuote = at;
      checkClosing(at);
      inside = false;
    } else if (at - 1 === lastClosingQuote || opensCell(at)) {
      inside = true;
    } else {
      quotes ^= rest & -rest;
      sawLooseQuote = true;
    }
  }
  return quotes;
}

/** Splits from the start of a record to `to` or a little further. Counts the records that ended. */
export function split(from: usize, to: usize): i32 {
  const delimiter = i8x16.splat(<i8>Text.delimiter);
  const spaced = Text.delimiter === SPACE;
  const lf = lanes(Lanes.LineFeed);
  const cr = lanes(Lanes.Return);
  const quote = lanes(Lanes.Quote);
  let out = separators;
  let ends = recordEnds;
  let quotedBefore: u64 = 0;
  store<u32>(out, from - 1);
  runawayQuote = lastClosingQuote = 0;
  sawQuotedBreak = sawLooseQuote = false;

  for (let at = from; at < to; at += 64) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    let breaks = inline.always(
      join(either(a, lf, cr), either(b, lf, cr), either(c, lf, cr), either(d, lf, cr)),
    );
    let edges = breaks | inline.always(matches(a, b, c, d, delimiter));
    let found = edges;
    if (spaced) {
      edges |= inline.always(matches(a, b, c, d, i8x16.splat(<i8>TAB)));
      found = breaks | (edges & ~((edges << 1) | <u64>inline.always(isSeparator(load<u8>(at - 1)))));
    }

    const quoteA = i8x16.eq(a, quote);
    const quoteB = i8x16.eq(b, quote);
    const quoteC = i8x16.eq(c, quote);
    const quoteD = i8x16.eq(d, quote);
    if (<u64>i8x16.bitmask(v128.or(v128.or(quoteA, quoteB), v128.or(quoteC, quoteD))) | quotedBefore) {
      const quotes = inline.always(join(quoteA, quoteB, quoteC, quoteD));
      let quoted = inline.always(runningParity(quotes)) ^ quotedBefore;
      // A regular quote has a separator or its twin on the outer side.
      edges |= quotes;
      const before = (edges << 1) | <u64>isPlainEdge(load<u8>(at - 1));
      const after = (edges >> 1) | ((<u64>isPlainEdge(load<u8>(at, 64))) << 63);
      if (quotes & ~((quoted & before) | (~quoted & after))) {
        quoted = runningParity(realQuotes(at, quotes, quotedBefore !== 0)) ^ quotedBefore;
      }
      if (breaks & quoted) sawQuotedBreak = true;
      breaks &= ~quoted;
      found &= ~quoted;
      quotedBefore = <u64>(<i64>quoted >> 63);
    }

    for (; breaks; breaks &= breaks - 1) {
      store<u32>(ends, out + ((<u32>popcnt(found & (breaks ^ (breaks - 1)))) << 2));
      ends += 4;
    }
    for (; found; found &= found - 1) {
      out += 4;
      store<u32>(out, at + <u32>ctz(found));
    }
  }
  lastCell = load<u32>(out) + 1;
  return <i32>((ends - recordEnds) >> 2);
}
