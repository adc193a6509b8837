import type { Place } from "../../core/error.ts";
import type { CellReader } from "../../data/cells/cell-reader.ts";
import type { CellFault, Column, LabelColumn } from "../../data/source.ts";
import { INTEGER_KEYS, ISO_DATES, type ScannedColumn, TEXT_KEYS } from "../../wasm/scanner.ts";
import { decodeLoosely } from "./cells.ts";

// The kernel reads plain numbers, and codes every other cell. Here the reader says what each code's text means.
// It is given the code in place of a row, so that an error is located at the text's first cell.

/** What the kernel may read by itself in a column. */
export function pointOf({ request: { type, as }, format, plainMark }: CellReader): string | undefined {
  if (as === "label") return undefined;
  if (as === "key") return plainMark && !format.coded ? INTEGER_KEYS : TEXT_KEYS;
  // A date such as 1900-01-01 may be listed as missing.
  if (type === "date")
    return format.na?.some((spelling) => /\d-/.test(String(spelling))) ? undefined : ISO_DATES;
  return plainMark;
}

/** `texts` gives the text of each code. `spare` gives room for a column of which the kernel read no numbers. */
export function toColumn(
  scanned: ScannedColumn,
  reader: CellReader,
  texts: () => readonly string[],
  spare: () => Float64Array,
): Column {
  const { as } = reader.request;
  if (as === "number") return toNumbers(scanned, texts(), reader, spare);
  if (scanned.values) return toIntegerKeys(scanned.values, scanned, texts(), reader);
  return (as === "key" && toTextKeys(scanned, reader)) || toLabels(scanned, texts(), reader);
}

/** The rows whose cells the readers refused, once `toColumn` has run on each column. */
export function faultsOf(
  columns: readonly ScannedColumn[],
  readers: readonly CellReader[],
  locate: (row: number) => Place,
): CellFault[] | undefined {
  const faults: CellFault[] = [];
  for (const [column, reader] of readers.entries()) {
    if (reader.refusals.size === 0) continue;
    const { values, list, codes } = columns[column];
    for (let index = 0; index < list.length; index++) {
      const refusal = reader.refusals.get(codes[index]);
      if (refusal) faults.push(reader.fault(refusal, values ? list[index] : index, column, locate));
    }
  }
  return faults.length > 0 ? faults : undefined;
}

function toNumbers(
  { values, list, codes }: ScannedColumn,
  texts: readonly string[],
  reader: CellReader,
  spare: () => Float64Array,
): Float64Array {
  const meanings = new Float64Array(texts.length);
  for (let code = 0; code < texts.length; code++) meanings[code] = reader.number(texts[code], code);
  if (!values) return lookUp(codes, meanings, spare());
  for (let index = 0; index < list.length; index++) values[list[index]] = meanings[codes[index]];
  if (reader.plainMark) reader.dropListed(values);
  return values;
}

function toLabels({ codes }: ScannedColumn, texts: readonly string[], reader: CellReader): LabelColumn {
  const known = new Map<string, number>();
  const meanings = new Int32Array(texts.length);
  for (let code = 0; code < texts.length; code++)
    meanings[code] = codeIn(known, reader.label(texts[code], code));
  const labels = [...known.keys()];
  reader.checkGuess(labels, (label) => meanings.indexOf(label));
  // With no text missing and no two the same label, the kernel's codes are already right.
  if (labels.length === texts.length) return { codes, labels };
  return { codes: lookUp(codes, meanings, new Int32Array(codes.length)), labels };
}

/** Numbers, unless some cell that the kernel left has a label that no number has. */
function toIntegerKeys(
  values: Float64Array,
  { list, codes }: ScannedColumn,
  texts: readonly string[],
  reader: CellReader,
): Column {
  const odd = texts.map((text, code) => reader.label(text, code));
  for (let index = 0; index < list.length; index++) values[list[index]] = Number(odd[codes[index]]);
  reader.dropListed(values);
  if (odd.every((label) => label === undefined || isIntegerLabel(label))) return values;
  const known = new Map<string, number>();
  const rowCodes = new Int32Array(values.length);
  for (let row = 0, next = 0; row < values.length; row++) {
    const plain = Number.isNaN(values[row]) ? undefined : String(values[row]);
    rowCodes[row] = codeIn(known, list[next] === row ? odd[codes[next++]] : plain);
  }
  return { codes: rowCodes, labels: [...known.keys()] };
}

function isIntegerLabel(label: string): boolean {
  return Number.isSafeInteger(Number(label)) && String(Number(label)) === label;
}

/** The kernel's own texts, with no string made of them, if each is its own label or a missing value. */
function toTextKeys(scanned: ScannedColumn, reader: CellReader): LabelColumn | undefined {
  const { type } = reader.request;
  if (reader.format.na || (type !== "text" && !reader.plainMark)) return undefined;
  const { codes, texts: utf8, codeCount } = scanned;
  const gaps = new Set<number>();
  for (const code of scanned.doubtfulCodes(type === "number")) {
    const text = decodeLoosely(scanned.bytesOf(code));
    // Quotes and escapes must be undone first, and bytes that are not ASCII must be checked.
    if (/["\\]|[^ -~]/.test(text)) return undefined;
    const label = reader.label(text, code);
    if (label === undefined && !reader.refusals.has(code)) gaps.add(code);
    else if (label !== text) return undefined;
  }
  for (const gap of gaps) {
    for (let row = codes.indexOf(gap); row >= 0; row = codes.indexOf(gap, row + 1)) codes[row] = -1;
  }
  let labels: string[] | undefined;
  return {
    codes,
    utf8,
    get labels() {
      labels ??= decodeLoosely(utf8).split("\0", codeCount);
      return labels;
    },
  };
}

/** A label's code, which is new if the label is. A missing one is −1. */
function codeIn(known: Map<string, number>, label: string | undefined): number {
  if (label === undefined) return -1;
  const code = known.get(label) ?? known.size;
  if (code === known.size) known.set(label, code);
  return code;
}

function lookUp<Values extends Float64Array | Int32Array>(
  codes: Int32Array,
  meanings: Values,
  out: Values,
): Values {
  for (let row = 0; row < codes.length; row++) out[row] = meanings[codes[row]];
  return out;
}
