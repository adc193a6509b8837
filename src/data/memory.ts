import { LeastsqError } from "../core/error.ts";
import { range } from "../core/numbers.ts";
import { isList } from "../core/options.ts";
import { countOf, quote } from "../core/text.ts";
import { type ArrowTable, isArrowTable } from "./arrow.ts";
import {
  type ColumnData,
  checkColumn,
  columnSource,
  formatsOf,
  isColumn,
  listOf,
  typeSample,
} from "./column-source.ts";
import { HeldSource } from "./held-source.ts";
import { gatherRows, type Row } from "./object-rows.ts";
import { readPandasNotes } from "./pandas.ts";
import { refusePromise } from "./promise.ts";
import type { CellOptions } from "./read-options.ts";
import { objectFields } from "./row-keys.ts";

/**
 * A table in memory: an array of objects, an object of columns, or a table of Arrow or arquero. Cells may be numbers,
 * text, booleans, dates or bigints; null, undefined, "" and NaN are missing.
 *
 * @example
 * const rows: TableData = [{ x: 1, y: 2 }, { x: 2, y: 5 }];
 * const columns: TableData = { x: [1, 2], y: new Float64Array([2, 5]) };
 */
export type TableData =
  | readonly object[]
  | { readonly [name: string]: ColumnData }
  | ColumnsOfAnInterface
  | ArrowTable
  | ArqueroTable;

/** An interface matches no index signature, so any object may hold columns unless it is a promise or an iterable. */
type ColumnsOfAnInterface = object & {
  readonly then?: never;
  readonly [Symbol.iterator]?: never;
  readonly [Symbol.asyncIterator]?: never;
};

/** The part of arquero's Table that is used. */
interface ArqueroTable {
  columnNames(): string[];
  column(name: string): unknown;
  array(name: string): unknown;
  isFiltered(): boolean;
  isOrdered(): boolean;
  /** Where each of its rows is in the columns, which filtering and ordering leave as they were. */
  indices(): ArrayLike<number>;
}

/**
 * Predictors without names: one array for each row, or a single column.
 *
 * @example
 * const X: Matrix = [[2104, 3], [1600, 3], [2400, 4]];
 */
export type Matrix = readonly ArrayLike<unknown>[] | ArrayLike<unknown>;

/** Whether `tableSource` takes the data, although it can also be iterated. */
export function isIterableTable(data: unknown): data is TableData {
  return Array.isArray(data) || isArrowTable(data) || isArqueroTable(data);
}

export function tableSource(data: TableData, options: CellOptions = {}): HeldSource {
  if (Array.isArray(data)) {
    const { keys, formats } = objectFields(data, options);
    return new HeldSource(formats, data.length, (requests) => gatherRows(data, keys, requests));
  }
  if (isArrowTable(data)) {
    const names = data.schema.fields.map(({ name }) => name);
    const vectors = names.map((_, index) => data.getChildAt(index));
    return columnSource(names, vectors, options, readPandasNotes(data.schema.metadata?.get("pandas")));
  }
  if (isArqueroTable(data)) return columnSource(data.columnNames(), arqueroColumns(data), options);
  refusePromise(data, "The data");
  if (
    typeof data !== "object" ||
    data === null ||
    isColumn(data) ||
    isIterable(data) ||
    Object.keys(data).length === 0
  ) {
    throw notATable(data);
  }
  return columnSource(Object.keys(data), Object.values(data), options);
}

export function isIterable(data: unknown): boolean {
  return Symbol.iterator in Object(data) || Symbol.asyncIterator in Object(data);
}

function notATable(data: unknown): LeastsqError {
  let other = "";
  if (typeof data === "string") other = " For a file, use fitFile from leastsq/node.";
  else if (isIterable(data) && !isColumn(data)) other = " For rows that come one by one, use fitRows.";
  return new LeastsqError("BAD_SHAPE", `The data is ${quote(data)}, with no rows or columns.`, {
    remedy: `Pass an array of objects, an object of columns, or an Arrow table.${other}`,
  });
}

function isArqueroTable(data: unknown): data is ArqueroTable {
  const table = data as Partial<ArqueroTable> | null;
  return typeof table?.columnNames === "function" && typeof table.isFiltered === "function";
}

function arqueroColumns(table: ArqueroTable): unknown[] {
  const rows = table.isFiltered() || table.isOrdered() ? table.indices() : undefined;
  return table.columnNames().map((name) => {
    const column = table.column(name);
    if (!isColumn(column)) return table.array(name);
    if (!rows) return column;
    const cells = listOf(column);
    return Array.from(rows, (row) => cells[row]);
  });
}

/** Predictors named x1, x2, …, and the response, y, if it is given. */
export function matrixSource(X: Matrix, y?: ArrayLike<unknown>, options: CellOptions = {}): HeldSource {
  if (!isColumn(X)) {
    refusePromise(X, "X");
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

function arrayRowSource(X: readonly unknown[], width: number, options: CellOptions): HeldSource {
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
    keys.map((field) => typeSample(rows.length, (row) => rows[row][field])),
    options,
  );
  return new HeldSource(formats, rows.length, (requests) => gatherRows(rows, keys, requests));
}

/** A source made here, with one more field at the end: weights or clusters that were given as an array. */
export function withColumn(
  source: HeldSource,
  name: string,
  values: ColumnData,
  options: CellOptions = {},
): HeldSource {
  const cells = listOf(checkColumn(name, values, source.estimatedRows, "the data"));
  const [format] = formatsOf([name], [typeSample(cells.length, (row) => cells[row])], options);
  return source.with(format, cells);
}
