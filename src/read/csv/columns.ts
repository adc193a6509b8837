import type { CellReader } from "../../data/cells/cell-reader.ts";
import type { ColumnFormat } from "../../data/cells/column-format.ts";
import type { ColumnRequest, LabelColumn } from "../../data/source.ts";
import { ISO_DATES, type ScannedColumn } from "../../wasm/scanner.ts";

// The kernel reads plain numbers, and codes every other cell. Here the reader says what each code's text means.
// It is given the code in place of a row, so that an error is located at the text's first cell.

/** What the kernel may read by itself in a column. */
export function pointOf(
  { type, as }: ColumnRequest,
  { na = [] }: ColumnFormat,
  reader: CellReader,
): string | undefined {
  if (as === "label") return undefined;
  // A date such as 1900-01-01 may be listed as missing.
  if (type === "date") return na.some((spelling) => /\d-/.test(String(spelling))) ? undefined : ISO_DATES;
  return reader.plainMark;
}

/** `spare` gives room for a column of which the kernel read no numbers. */
export function toNumbers(
  { values, list }: ScannedColumn,
  texts: readonly string[],
  reader: CellReader,
  spare: () => Float64Array,
): Float64Array {
  const meanings = new Float64Array(texts.length);
  for (let code = 0; code < texts.length; code++) meanings[code] = reader.number(texts[code], code);
  if (!values) return lookUp(list, meanings, spare());
  fillOddRows(values, list, meanings);
  if (reader.plainMark) reader.dropListed(values);
  return values;
}

export function toLabels({ list }: ScannedColumn, texts: readonly string[], reader: CellReader): LabelColumn {
  const labels = new Map<string, number>();
  const meanings = new Int32Array(texts.length);
  for (let code = 0; code < texts.length; code++) {
    const label = reader.label(texts[code], code);
    meanings[code] = label === undefined ? -1 : (labels.get(label) ?? labels.size);
    if (label !== undefined) labels.set(label, meanings[code]);
  }
  // With no text missing and no two the same label, the kernel's codes are already right.
  return {
    codes: labels.size === texts.length ? list : lookUp(list, meanings, list),
    labels: [...labels.keys()],
  };
}

function lookUp<Values extends Float64Array | Int32Array>(
  codes: Int32Array,
  meanings: Values,
  out: Values,
): Values {
  for (let row = 0; row < codes.length; row++) out[row] = meanings[codes[row]];
  return out;
}

function fillOddRows(values: Float64Array, rows: Int32Array, meanings: Float64Array): void {
  for (let index = 0; index < rows.length; index++) values[rows[index]] = meanings[values[rows[index]] | 0];
}
