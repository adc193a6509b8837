// Decides which records are rows of the table, and checks their width.
import { isNumber } from "./long-numbers";
import { recordEnds, separators } from "./split";
import {
  COMMA,
  CR,
  countLines,
  HASH,
  LF,
  MINUS,
  PLUS,
  POINT,
  QUOTE,
  SPACE,
  skipPadding,
  TAB,
  Text,
} from "./state";

export enum Fault {
  None,
  Ragged,
  LongLine,
  RunawayQuote,
}

// biome-ignore lint/complexity/noStaticOnlyClass: AssemblyScript compiles static fields to globals that any file can set
export class Rows {
  /** Cells in a row. More may follow if they are blank. */
  static width: u32;
  static longestLine: u32;
  /** Whether "# …" is a comment even when it is as wide as a row: so when the first column is no text. */
  static hashIsComment: bool;
  /** For each row of the block, the address within `separators` of the one before its first cell. */
  static firsts: usize;
  /** Line breaks that ended the records of the block. */
  static breaks: i32;
  /** Lines such as "#1,2" that were dropped as comments only because they are not as wide as a row. */
  static doubtfulComments: i32;
  static fault: Fault;
  static faultAt: usize;
}

/** Whether the cells between two addresses within `separators` are all blank. */
function areBlank(first: usize, last: usize): bool {
  for (let cell = first; cell < last; cell += 4) {
    if (skipPadding(load<u32>(cell) + 1, load<u32>(cell, 4)) !== load<u32>(cell, 4)) return false;
  }
  return true;
}

function isRow(first: usize, last: usize, start: usize, end: usize): bool {
  if (end - start > Rows.longestLine) return fail(Fault.LongLine, start);
  if (areBlank(first, last)) return false;
  const extra = first + (Rows.width << 2);
  const fits = extra <= last && areBlank(extra, last);
  const lead = skipPadding(start, end);
  if (load<u8>(lead) === HASH && countLines(start, end) === 0) {
    // Cells such as #N/A and #ff0000 start with a hash too.
    const next = load<u8>(lead + 1);
    const isPlain = next <= SPACE || next === HASH;
    if (!fits || (isPlain && Rows.hashIsComment)) {
      if (!isPlain) Rows.doubtfulComments++;
      return false;
    }
  }
  return fits || fail(Fault.Ragged, start);
}

function fail(fault: Fault, at: usize): bool {
  if (!Rows.fault) {
    Rows.fault = fault;
    Rows.faultAt = at;
  }
  return false;
}

/** Lists the rows among the records just split, writes where each starts to `starts`, and counts them. */
export function collectRows(records: u32, starts: usize): u32 {
  const firsts = Rows.firsts;
  const span = Rows.width << 2;
  let count: u32 = 0;
  let breaks = records;
  let first = separators;
  for (let record: u32 = 0; record < records; record++) {
    const last = load<u32>(recordEnds + (record << 2));
    const start = load<u32>(first) + 1;
    const end = load<u32>(last);
    const lead = <u32>load<u8>(start);
    if (start === end) {
      breaks -= <u32>(lead === LF && load<u8>(start - 1) === CR);
    } else if (
      (last - first === span &&
        (lead > HASH || lead === QUOTE) &&
        lead !== Text.delimiter &&
        end - start <= Rows.longestLine) ||
      isRow(first, last, start, end)
    ) {
      store<u32>(firsts + (count << 2), first);
      store<u32>(starts + (count++ << 2), start);
    }
    first = last;
  }
  // Numbers are read in pairs, so an odd count needs one more row that is safe to read.
  if (count) store<u32>(firsts + (count << 2), load<u32>(firsts));
  Rows.breaks = breaks;
  return count;
}

function mayBeFormula(start: usize, end: usize): bool {
  let at = start + <usize>(load<u8>(start) === QUOTE);
  while (at < end && load<u8>(at) === SPACE) at++;
  const lead = <u32>load<u8>(at);
  if (lead === MINUS || lead === PLUS) {
    return !isNumber(start, end, POINT) && !isNumber(start, end, COMMA);
  }
  const equals = 61;
  const atSign = 64;
  return at < end && (lead === equals || lead === atSign || lead === TAB || lead === CR);
}

/** One bit for each of 16 bytes that is a digit, a point or a comma. */
function numericBytes(at: usize): i32 {
  const offsets = i8x16.sub(v128.load(at), i8x16.splat(<i8>COMMA));
  // From the comma on, ASCII runs , - . / 0 1 … 9, and a lookup past the table gives zero.
  return i8x16.bitmask(
    i8x16.swizzle(i8x16(-1, 0, -1, 0, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0, 0), offsets),
  );
}

/** Writes where each row's last cell ends, or −1 if a spreadsheet might run one of its cells. */
export function findEchoEnds(count: u32, ends: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const first = load<u32>(Rows.firsts + (row << 2));
    const last = first + (Rows.width << 2);
    let end = load<i32>(last);
    for (let cell = first; cell < last; cell += 4) {
      const start = load<u32>(cell) + 1;
      // Digits and marks after at most one sign are safe. They are most cells, and need no branch on the sign.
      const numeric = inline.always(numericBytes(start) | (numericBytes(start + 16) << 16));
      const safe = <u32>ctz(~(numeric | <i32>(load<u8>(start) === MINUS)));
      const length = load<u32>(cell, 4) - start;
      if ((safe < length || length === 1) && mayBeFormula(start, start + length)) end = -1;
    }
    store<i32>(ends + (row << 2), end);
  }
}
