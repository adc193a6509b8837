import { LeastsqError } from "../core/error.ts";
import { range } from "../core/numbers.ts";
import { isList } from "../core/options.ts";
import { countOf, quote } from "../core/text.ts";
import { arrowSource, isArrowTable } from "./arrow.ts";
import { type ColumnFormat, inferFormats, sampleOf } from "./cells/column-format.ts";
import { cleanText } from "./fields.ts";
import { HeldSource, sliceOf } from "./held-source.ts";
import { gatherRows, keysOf, type Row } from "./object-rows.ts";
import type { CellOptions } from "./read-options.ts";
import type { SyncSource } from "./source.ts";

/**
 * A table in memory: an array of objects, an object of columns, or an Arrow table. Cells may be numbers, text,
 * booleans, dates or bigints; null, undefined, "" and NaN are missing.
 *
 * @example
 * const rows: TableData = [{ x: 1, y: 2 }, { x: 2, y: 5 }];
 * const columns: TableData = { x: [1, 2], y: new Float64Array([2, 5]) };
 */
export type TableData = readonly object[] | object;

/**
 * Predictors without names: one array for each row, or a single column.
 *
 * @example
 * const X: Matrix = [[2104, 3], [1600, 3], [2400, 4]];
 */
export type Matrix = readonly ArrayLike<unknown>[] | ArrayLike<unknown>;

export function tableSource(data: TableData, options: CellOptions = {}): SyncSource {
  if (Array.isArray(data)) {
    const keys = keysOf(data);
    const formats = formatsOf(keys, data.length, (field, row) => ownCell(data[row], keys[field]), options);
    return new HeldSource(formats, data.length, (requests) => gatherRows(data, keys, requests));
  }
  if (isArrowTable(data)) return arrowSource(data, options);
  if (typeof data !== "object" || data === null || isList(data) || Object.keys(data).length === 0) {
    throw new LeastsqError("BAD_SHAPE", `The data is ${quote(data)}, with no rows or columns.`, {
      remedy: `Pass an array of objects, an object of columns, or an Arrow table.${typeof data === "string" ? " For a file, use fitFile from leastsq/node." : ""}`,
    });
  }
  return columnSource(Object.keys(data), Object.values(data), options);
}

function ownCell(row: Row, key: string): unknown {
  return key in Object.prototype && !Object.hasOwn(row, key) ? undefined : row[key];
}

function columnSource(
  names: readonly string[],
  values: readonly unknown[],
  options: CellOptions,
): SyncSource {
  const rows = isList(values[0]) ? values[0].length : 0;
  const columns = values.map((column, field) => checkColumn(names[field], column, rows, quote(names[0])));
  const formats = formatsOf(names, rows, (field, row) => columns[field][row], options);
  return new HeldSource(formats, rows, (requests) => {
    const wanted = requests.map(({ field }) => columns[field]);
    return (from, length) => wanted.map((cells) => sliceOf(cells, from, length));
  });
}

function checkColumn(name: string, column: unknown, rows: number, other: string): ArrayLike<unknown> {
  if (isList(column) && column.length === rows) return column;
  const problem = isList(column)
    ? `${quote(name)} has ${countOf(column.length, "value")}, but ${other} has ${countOf(rows, "row")}.`
    : `${quote(name)} is ${quote(column)}, not an array.`;
  throw new LeastsqError("BAD_SHAPE", problem, {
    remedy: "Give each column as an array with one value for each row.",
  });
}

function formatsOf(
  names: readonly string[],
  rows: number,
  cellAt: (field: number, row: number) => unknown,
  options: CellOptions,
): ColumnFormat[] {
  const isNumber = (cell: unknown) => typeof cell === "number" && !Number.isNaN(cell);
  const numeric = names.map(
    (_, field) => rows > 0 && isNumber(cellAt(field, 0)) && isNumber(cellAt(field, rows - 1)),
  );
  if (numeric.every(Boolean)) {
    const { decimal, na } = options;
    return names.map((name) => ({ name: cleanText(name), type: "number", decimal, na }));
  }
  const samples = names.map((_, field) =>
    numeric[field] ? [0] : sampleOf(rows, (row) => cellAt(field, row)),
  );
  return inferFormats(names, samples, options);
}

/** Predictors named x1, x2, …, and the response, y, if it is given. */
export function matrixSource(X: Matrix, y?: ArrayLike<unknown>, options: CellOptions = {}): SyncSource {
  if (!isList(X)) {
    throw new LeastsqError("BAD_SHAPE", `X is ${quote(X)}, not an array.`, {
      remedy: "Pass one array of numbers for each row, or a single column.",
    });
  }
  const source = isList(X[0])
    ? arrayRowSource(X as readonly unknown[], X[0].length, options)
    : columnSource(["x1"], [X], options);
  if (y === undefined) return source;
  checkColumn("y", y, X.length, "X");
  if (isList(y[0])) {
    throw new LeastsqError(
      "BAD_SHAPE",
      `y is ${y.length} × ${y[0].length}, but it must be a flat list of ${y.length}.`,
      {
        remedy: "Pass one number for each row of X.",
      },
    );
  }
  return withColumn(source, "y", y, options);
}

function arrayRowSource(X: readonly unknown[], width: number, options: CellOptions): SyncSource {
  for (let index = 0; index < X.length; index++) {
    const row = X[index];
    if (isList(row) && row.length === width) continue;
    const found = isList(row) ? `has ${countOf(row.length, "value")}` : `is ${quote(row)}`;
    throw new LeastsqError(
      "BAD_SHAPE",
      `This row of X ${found}, but the first has ${countOf(width, "value")}.`,
      {
        remedy: "Give every row the same length, with null for a missing value.",
        place: { row: index + 1 },
      },
    );
  }
  const rows = X as readonly Row[];
  const keys = range(width);
  const formats = formatsOf(
    keys.map((field) => `x${field + 1}`),
    rows.length,
    (field, row) => rows[row][field],
    options,
  );
  return new HeldSource(formats, rows.length, (requests) => gatherRows(rows, keys, requests));
}

/** A source made here, with one more field at the end: weights or clusters that were given as an array. */
export function withColumn(
  source: SyncSource,
  name: string,
  values: ArrayLike<unknown>,
  options: CellOptions = {},
): SyncSource {
  checkColumn(name, values, source.estimatedRows, "the data");
  const [format] = formatsOf([name], values.length, (_, row) => values[row], options);
  return (source as HeldSource).with(format, values);
}
