import type { Place } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import type { Scanner } from "../../wasm/scanner.ts";
import { headOf } from "../bytes.ts";
import type { Input } from "../input.ts";
import { usedWidth } from "../layout/cell-grid.ts";
import { findLayout, type Layout } from "../layout/layout.ts";
import { cellsOf, decodeLoosely, excerpt } from "./cells.ts";
import { checkDelimiter, sniffDelimiter } from "./delimiter.ts";
import { longComments, longLine, notText, tooWide, unclosedQuote } from "./faults.ts";
import { endOfLine, finishLine } from "./pieces.ts";

const FIRST_BYTES = 1 << 16;
const MOST_RECORDS = 2000;
/** Cells are examined one string at a time, which on a large file delays the real work. */
const USUAL_CELLS = 2000;
const USUAL_RECORDS = 100;
/** Fewer lines than this below the comments, and more of the input is read. */
const LEAST_RECORDS = 24;
/** Lines that fill this much are so long that a few must do. */
const BULKY_BYTES = 1 << 22;
const MOST_COMMENTS = 100;
const HASH = 35;
const PERCENT = 37;
const SLASH = 47;
const QUOTE = 34;
const APOSTROPHE = 39;

/** What the top of the input shows. */
export interface Head extends Omit<Layout, "firstRow"> {
  readonly delimiter: string;
  /** The first rows of data. */
  readonly rows: readonly string[][];
  readonly bytesPerRow: number;
  /** Where the data starts: in bytes, and as a line number. */
  readonly offset: number;
  readonly line: number;
  /** Known if the input ended within what was read. */
  readonly inputBytes?: number;
}

/** Finds the delimiter, the header and the columns' formats. */
export async function readHead(scanner: Scanner, input: Input, options: ReadOptions): Promise<Head> {
  const given = options.delimiter === undefined ? undefined : checkDelimiter(options.delimiter);
  for (let length = FIRST_BYTES; ; length *= 4) {
    const top = await headOf(input, length);
    if (top.subarray(0, FIRST_BYTES).includes(0)) throw notText({ file: input.name });
    const isAll = top.length < length;
    const base = scanner.reserve(top.length);
    const { bytes } = scanner;
    bytes.set(top, base);
    const { skipped, skippedLines, declared } = readPreamble(top, options.skip);
    const first = base + skipped;
    const end = isAll ? finishLine(bytes, first, base + top.length) : base + top.length;
    const { start, comments } = passComments(bytes.subarray(0, end), first);
    if (start - base > LIMITS.lineBytes) throw longComments(input.name);
    const placeAt = (at: number): Place => ({
      file: input.name,
      line: 1 + skippedLines + scanner.countLines(first, at),
    });

    const split = (delimiter: string, most: number) => {
      scanner.select(start, end, delimiter);
      return scanner.records(start, end, comments + most);
    };
    const delimiter =
      given ?? declared ?? sniffDelimiter(top.subarray(skipped), bytes, split, options, input.name);
    const records = split(delimiter, MOST_RECORDS);
    if (!isAll) records.splice(comments + sampleLength(records.slice(comments)));
    let cells = 0;
    for (const edges of records) {
      const from = edges[0] + 1;
      if (edges[edges.length - 1] - from > LIMITS.lineBytes) throw longLine(placeAt(from));
      if (edges.length - 1 > LIMITS.lineCells) throw tooWide(placeAt(from), edges.length - 1);
      cells += edges.length;
    }
    const recordsEnd = records.length > 0 ? (records.at(-1)?.at(-1) as number) + 1 : start;
    const isBulky =
      cells > 3 * LIMITS.lineCells || (recordsEnd - start > BULKY_BYTES && records.length > comments + 3);
    const isEnough = isAll || isBulky || records.length >= comments + LEAST_RECORDS;
    if (!isEnough && length <= LIMITS.lineBytes) continue;

    const unread = bytes.subarray(recordsEnd, end).findIndex((byte) => byte > 32);
    if (unread >= 0 && records.length <= comments + 1) {
      const from = recordsEnd + unread;
      const quote = bytes.subarray(0, end).indexOf(QUOTE, from);
      if (quote < 0 || !(isAll || scanner.countLines(from, end) > 0)) throw longLine(placeAt(from));
      throw unclosedQuote(placeAt(quote), excerpt(bytes, quote, end), isAll);
    }

    const grid = records.map((edges) => cellsOf(bytes, edges, delimiter));
    const startOf = (row: number) => (row < records.length ? records[row][0] + 1 : recordsEnd);
    const preamble = decodeLoosely(bytes.subarray(base, Math.min(start, base + FIRST_BYTES)));
    const locate = (row: number) => placeAt(startOf(row));
    const { firstRow, ...layout } = findLayout(grid, { ...options, delimiter }, locate, preamble);
    const rows = grid.slice(firstRow).filter((row) => usedWidth(row) > 0);
    const lastBreak = records[firstRow - 1]?.at(-1);
    const dataStart =
      lastBreak === undefined ? startOf(0) : endOfLine(bytes.subarray(0, end), lastBreak, true);
    return {
      ...layout,
      delimiter,
      rows,
      bytesPerRow: Math.max(1, (recordsEnd - dataStart) / Math.max(1, rows.length)),
      offset: Math.min(dataStart - base, top.length),
      line: placeAt(dataStart).line as number,
      inputBytes: isAll ? top.length : undefined,
    };
  }
}

/** How many records to examine. Titles are narrower than the table, and do not count. */
function sampleLength(records: readonly Uint32Array[]): number {
  const width = records.at(-1)?.length ?? 1;
  const titles = records.findIndex((edges) => edges.length === width);
  return titles + Math.max(USUAL_RECORDS, Math.ceil(USUAL_CELLS / width));
}

/** Passes a byte order mark, Excel's line that names the delimiter, and the lines that the user asked to skip. */
function readPreamble(top: Uint8Array, skip = 0) {
  const mark = top[0] === 0xef && top[1] === 0xbb && top[2] === 0xbf ? 3 : 0;
  const declared = /^"?sep=([\t,;|:^~ ])"?[,;\t]*[\r\n]/i.exec(decodeLoosely(top.subarray(mark, 1024)))?.[1];
  const skippedLines = Math.max(skip, declared ? 1 : 0);
  let skipped = mark;
  for (let line = 0; line < skippedLines && skipped < top.length; line++)
    skipped = endOfLine(top, skipped, true);
  return { skipped, skippedLines, declared };
}

/**
 * Finds where the last few comment lines at the top start, and counts those: only they could hold names.
 * A lone quote in one is prose, and is changed so that it opens no cell.
 */
function passComments(bytes: Uint8Array, first: number): { start: number; comments: number } {
  const starts: number[] = [];
  let count = 0;
  for (let at = first; startsComment(bytes, at); at = endOfLine(bytes, at, true))
    starts[count++ % MOST_COMMENTS] = at;
  for (const start of starts) {
    const line = bytes.subarray(start, endOfLine(bytes, start, true));
    if (line.includes(QUOTE) && line.filter((byte) => byte === QUOTE).length % 2 === 1) {
      line.set(line.map((byte) => (byte === QUOTE ? APOSTROPHE : byte)));
    }
  }
  return { start: count > 0 ? Math.min(...starts) : first, comments: starts.length };
}

/** Not every line that starts with a mark is one: colours and ranks start with "#" too. */
function startsComment(bytes: Uint8Array, at: number): boolean {
  const mark = bytes[at];
  if (mark === SLASH) return bytes[at + 1] === SLASH && bytes[at + 2] <= 32;
  return (mark === HASH || mark === PERCENT) && (bytes[at + 1] <= 32 || bytes[at + 1] === mark);
}
