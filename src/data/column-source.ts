import { LeastsqError } from "../core/error.ts";
import { isList } from "../core/options.ts";
import { countOf, quote } from "../core/text.ts";
import { type ArrowVector, declaredType, isArrowVector, VectorReader } from "./arrow.ts";
import {
  addToSample,
  type ColumnFormat,
  inferFormats,
  SAMPLE_SIZE,
  sampleOf,
} from "./cells/column-format.ts";
import { compactDate } from "./cells/dates.ts";
import { cleanText } from "./fields.ts";
import { HeldSource, sliceOf } from "./held-source.ts";
import type { PandasNotes } from "./pandas.ts";
import { refusePromise } from "./promise.ts";
import type { CellOptions } from "./read-options.ts";
import type { ColumnRequest } from "./source.ts";

/** An array, a typed array or an Arrow vector. */
export type ColumnData = ArrayLike<unknown> | ArrowVector;

/** A table that is held as columns. */
export function columnSource(
  names: readonly string[],
  values: readonly unknown[],
  options: CellOptions,
  pandas?: PandasNotes,
): HeldSource {
  const rows = isColumn(values[0]) ? values[0].length : 0;
  const columns = values.map((column, field) => checkColumn(names[field], column, rows, quote(names[0])));
  const samples = columns.map((column) =>
    isArrowVector(column) ? vectorSample(column) : typeSample(rows, (row) => column[row]),
  );
  const formats = formatsOf(names, samples, options).map((format, field) =>
    pandas ? pandas.amend(format, names[field]) : format,
  );
  return new HeldSource(formats, rows, (requests) => {
    const readers = requests.map((request) => readerOf(columns[request.field], request));
    return (from, length) => readers.map((read) => read(from, length));
  });
}

export function isColumn(value: unknown): value is ColumnData {
  return isList(value) || isArrowVector(value);
}

/** The whole column as JavaScript values. */
export function listOf(column: ColumnData): ArrayLike<unknown> {
  return isArrowVector(column) ? new VectorReader(column).cells(0, column.length) : column;
}

/** `other` names what has `rows` rows. */
export function checkColumn(name: string, column: unknown, rows: number, other: string): ColumnData {
  if (isColumn(column) && column.length === rows) return column;
  refusePromise(column, `The column ${quote(name)}`);
  const problem = isColumn(column)
    ? `${quote(name)} has ${countOf(column.length, "value")}, but ${other} has ${countOf(rows, "row")}.`
    : `${quote(name)} is ${quote(column)}, not an array.`;
  throw new LeastsqError("BAD_SHAPE", problem, {
    remedy: "Give each column as an array with one value for each row.",
  });
}

/** Stands for the sample of a column that is known to hold numbers. */
const NUMBERS = [0];

/** The cells that decide a column's type. One that starts and ends with a number needs no closer look. */
export function typeSample(rows: number, cellAt: (row: number) => unknown): readonly unknown[] {
  return rows > 0 && isOnlyNumber(cellAt(0)) && isOnlyNumber(cellAt(rows - 1))
    ? NUMBERS
    : sampleOf(rows, cellAt);
}

/** Whether the cell is a number that cannot be a date such as 20231101. */
export function isOnlyNumber(cell: unknown): boolean {
  const value = typeof cell === "bigint" ? Number(cell) : cell;
  return typeof value === "number" && !Number.isNaN(value) && Number.isNaN(compactDate(value));
}

export function formatsOf(
  names: readonly string[],
  samples: readonly (readonly unknown[])[],
  options: CellOptions,
): ColumnFormat[] {
  if (samples.some((sample) => sample !== NUMBERS)) return inferFormats(names, samples, options);
  const { decimal, na, keep } = options;
  return names.map((name) => ({ name: cleanText(name), type: "number", unit: "", decimal, na, keep }));
}

function vectorSample(vector: ArrowVector): readonly unknown[] {
  const type = declaredType(vector);
  if (type === "date") return [new Date(0)];
  const reader = new VectorReader(vector);
  if (type === "number" && isOnlyNumber(reader.cells(0, 1)[0])) return NUMBERS;
  const sample: unknown[] = [];
  for (let from = 0; from < vector.length && sample.length < SAMPLE_SIZE; from += SAMPLE_SIZE) {
    for (const cell of reader.cells(from, Math.min(SAMPLE_SIZE, vector.length - from)))
      addToSample(sample, cell);
  }
  return type && sample.length === 0 ? NUMBERS : sample;
}

function readerOf(
  column: ColumnData,
  request: ColumnRequest,
): (from: number, length: number) => ArrayLike<unknown> {
  if (!isArrowVector(column)) return (from, length) => sliceOf(column, from, length);
  const reader = new VectorReader(column);
  const isDirect = takesDoubles(request, declaredType(column));
  return (from, length) => {
    const numbers = isDirect ? reader.numbers(from, length) : undefined;
    return numbers && !mayMergeKeys(request, numbers) ? numbers : reader.cells(from, length);
  };
}

/** Whether a column that is stored as `stored` can meet the request with doubles, which count days for a date. */
export function takesDoubles({ type, as }: ColumnRequest, stored: string | undefined): boolean {
  return type === stored && (type === "number" ? as !== "label" : type === "date" && as === "number");
}

/** Past 2^53, different integers round to the same double. */
export function mayMergeKeys({ as }: ColumnRequest, numbers: Float64Array): boolean {
  if (as !== "key") return false;
  for (let row = 0; row < numbers.length; row++) {
    if (Math.abs(numbers[row]) > Number.MAX_SAFE_INTEGER) return true;
  }
  return false;
}
