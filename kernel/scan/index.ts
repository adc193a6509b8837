// The scanner of delimited text. src/wasm/scanner.ts drives it and describes each export.
import { Column } from "./column";
import { prepareLanes } from "./lanes";
import { preparePowers } from "./powers";
import { collectRows, Fault, findEchoEnds, Rows } from "./records";
import { prepareLayouts } from "./short-numbers";
import { recordEnds, reserveSeparators, runawayQuote, sawLooseQuote, sawQuotedBreak, split } from "./split";
import { countLines, LF, Text } from "./state";

export { copyJsonValues, listLineEnds, sawWideByte } from "./json-lines";
export { listDoubtful } from "./keys";
export { lastCell, recordEnds, separators, split } from "./split";
export { countLines } from "./state";

/** Vector loads reach this far past either end of the text. */
const MARGIN: usize = 128;
/** A block and its separators should stay in the cache while each column takes its turn. */
const BLOCK_BYTES: usize = 16 << 10;
const BLOCK_BYTES_A_FIELD: usize = 256;
const USUAL_BYTES_A_BYTE: usize = 23;

export let rowCount: u32 = 0;
export let lineCount: i32 = 0;
export let rowStarts: usize = 0;
export let rowEnds: usize = 0;
/** The start of the first record not yet read. */
export let cursor: usize = 0;

let columns: usize = 0;
let columnCount: u32 = 0;
let rowCapacity: u32 = 0;
let textCapacity: usize = 0;

prepareLanes();
prepareLayouts();
preparePowers();

export function reserveText(capacity: usize): usize {
  heap.reset();
  // Each growth of a large memory costs a full garbage collection, so it grows at once by all that a usual batch takes.
  heap.alloc(min(capacity, 8 << 20) * USUAL_BYTES_A_BYTE);
  heap.reset();
  textCapacity = capacity;
  const text = heap.alloc(capacity + 2 * MARGIN) + MARGIN;
  reserveSeparators(capacity);
  return text;
}

export function setText(start: usize, end: usize, delimiter: u32): void {
  Text.delimiter = delimiter;
  Text.end = end;
  store<u8>(start - 1, LF);
  memory.fill(end, 0, 64);
  cursor = start;
}

export function beginBatch(width: u32, wanted: u32, longestLine: u32, hashIsComment: bool, echo: bool): void {
  Rows.width = width;
  Rows.longestLine = longestLine;
  Rows.hashIsComment = hashIsComment;
  Rows.fault = Fault.None;
  Rows.doubtfulComments = rowCount = lineCount = columnCount = 0;
  // A row has a separator for each cell, and is not blank.
  rowCapacity = textCapacity / (width + 1) + 1;
  Rows.firsts = heap.alloc((rowCapacity + 1) << 2);
  rowStarts = heap.alloc(rowCapacity << 2);
  rowEnds = echo ? heap.alloc(rowCapacity << 2) : 0;
  columns = heap.alloc(wanted << 2);
}

export function addColumn(field: u32, point: u32): Column {
  const column = new Column(field, point, rowCapacity);
  store<Column>(columns + (columnCount++ << 2), column);
  return column;
}

/** One block a call, since V8 switches to optimised code only between calls. */
export function readBlock(): bool {
  let records = 0;
  for (let bytes = BLOCK_BYTES + Rows.width * BLOCK_BYTES_A_FIELD; !records; bytes *= 4) {
    const to = min(cursor + bytes, Text.end);
    records = split(cursor, to);
    if (runawayQuote) {
      Rows.fault = Fault.RunawayQuote;
      Rows.faultAt = runawayQuote;
      return false;
    }
    if (!records && to === Text.end) return false;
  }
  const count = collectRows(records, rowStarts + (rowCount << 2));
  if (Rows.fault) return false;
  for (let index: u32 = 0; count && index < columnCount; index++) {
    load<Column>(columns + (index << 2)).read(count, rowCount);
  }
  if (rowEnds && sawLooseQuote) memory.fill(rowEnds + (rowCount << 2), 0xff, count << 2);
  else if (rowEnds) findEchoEnds(count, rowEnds + (rowCount << 2));

  const next = load<u32>(load<u32>(recordEnds + ((records - 1) << 2))) + 1;
  lineCount += sawQuotedBreak ? countLines(cursor, next) : Rows.breaks;
  rowCount += count;
  cursor = next;
  return next < Text.end;
}

export function fault(): Fault {
  return Rows.fault;
}

export function faultAt(): usize {
  return Rows.faultAt;
}

export function doubtfulComments(): i32 {
  return Rows.doubtfulComments;
}

const REPORT = memory.data(28, 4);

export function reportColumn(column: Column): usize {
  store<u32>(REPORT, column.values);
  store<u32>(REPORT, column.list, 4);
  store<u32>(REPORT, column.oddCount, 8);
  store<u32>(REPORT, column.dictionary.size, 12);
  store<u32>(REPORT, column.dictionary.entries, 16);
  store<u32>(REPORT, column.dictionary.joinTexts(), 20);
  store<u32>(REPORT, column.dictionary.textBytes, 24);
  return REPORT;
}
