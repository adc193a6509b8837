import type { LeastsqError, Place, Warning } from "../core/error.ts";

/** What a column holds. An "empty" column showed no value when its type was decided. */
export type FieldType = "number" | "date" | "boolean" | "text" | "empty";

export interface Field {
  /** Trimmed, in Unicode NFC. Two fields may share a name; using that name is an error. */
  readonly name: string;
  readonly type: FieldType;
  /** Set on what `.` in a formula leaves out: an unnamed column of row numbers or row names. */
  readonly incidental?: boolean;
  /**
   * A currency sign, "%" (12% is 12), "fraction" (a workbook's 12% is 0.12) or "s" (written as 1:30:00).
   * It is "" for none, and absent where it is not known.
   */
  readonly unit?: string;
  /** How the cells were read, where they were text. */
  readonly decimal?: "." | ",";
  readonly dateOrder?: "dmy" | "mdy" | "ymd";
  /** The first of the hundred years that two-digit years stand for, if the user gave it. */
  readonly firstYear?: number;
  /** What the two parts of 18:30 are, if the user or the cells have said. */
  readonly clock?: "h:mm" | "m:ss";
  /** Set if zeros pad every number to this many decimal places. They are then no part of a label. */
  readonly places?: number;
  /** Further spellings of a missing value that the user gave. */
  readonly na?: readonly (string | number)[];
}

/** One wanted column. */
export interface ColumnRequest {
  /** Index into the source's fields. */
  readonly field: number;
  /** The type to read the cells as: the field's own, or the one that a model was fitted on. */
  readonly type: Exclude<FieldType, "empty">;
  /**
   * "number" gives a `NumberColumn`: dates are days since 1970-01-01 UTC, booleans are 0 and 1.
   * "label" gives a `LabelColumn` with one spelling for each value: trimmed NFC text, `String(number)`,
   * "TRUE" or "FALSE", or an ISO date. Codes such as 007 and 3.10 keep their zeros.
   * "key" is for identifiers, which may have millions of values. Each batch gives a `LabelColumn`, or a
   * `NumberColumn` if `String(number)` is every cell's label, which saves making the texts.
   */
  readonly as: "number" | "label" | "key";
  /** The column that a model or a summary was made from. This one is read the same way, or refused. */
  readonly like?: Field;
  /** The column is a factor only because it began with text. It is refused if it turns out to hold numbers. */
  readonly guessed?: boolean;
}

/** NaN is missing. Infinities pass through; the design refuses them by place. */
type NumberColumn = Float64Array;

export interface LabelColumn {
  /** Indices into `labels`; −1 is missing. */
  readonly codes: Int32Array;
  /** Distinct. They belong to this batch alone, and may include labels that no row uses. */
  readonly labels: readonly string[];
  /** Of some keys: the labels in order, each followed by a zero byte. `labels` is then made only if it is read. */
  readonly utf8?: Uint8Array;
}

/** A cell that could not be read. */
export interface CellFault {
  readonly row: number;
  /** Index into the requested columns. */
  readonly column: number;
  readonly text: string;
  /** The error that the cell is without `tolerant`. Finding a line is slow; a given `place` spares that. */
  error(place?: Place): LeastsqError;
}

export type Column = NumberColumn | LabelColumn;

/** Consecutive rows. The arrays are borrowed: never written to, and valid only until the task returns. */
export interface Batch {
  /** Position among the source's batches, from 0. */
  readonly index: number;
  readonly length: number;
  /** Which of several files the rows are from, counted from 0. */
  readonly file?: number;
  /** In the order requested. */
  readonly columns: readonly Column[];
  /** The place of a row of this batch, counted from 0, for an error. */
  locate(row: number): Place;
  /** Of an `everyRow` request: 1 for each row that is there only to keep its place. Absent if there are none. */
  readonly padding?: Uint8Array;
  /** The rows as written, if the request asked for `echo` and the source keeps them. */
  readonly echo?: Echo;
  /** Of a `tolerant` request, by column and then by row. Absent if there are none. */
  readonly faults?: readonly CellFault[];
}

/** Every field's cell of each row, as written: numbers are not reformatted and "NA" stays. */
export interface Echo {
  /** One text for each field, without the quotes around it. */
  cells(row: number): string[];
  /**
   * Present when the rows can be copied as they are: row i is `bytes.subarray(starts[i], ends[i])`, UTF-8 CSV in the
   * source's `dialect` with one cell for each field. Rows with `ends[i] < 0` cannot: they need `cells(i)`, because their quoting
   * is irregular or a spreadsheet might run a cell as a formula.
   */
  readonly lines?: { readonly bytes: Uint8Array; readonly starts: Int32Array; readonly ends: Int32Array };
}

export interface ReadRequest {
  readonly columns: readonly ColumnRequest[];
  /** Batches should hold at least about this many rows: wide models pay a cost for each batch. */
  readonly batchRows: number;
  /** How many numeric features the task makes of a row. Its work grows with their square. */
  readonly features?: number;
  /** Another pass will follow, so a one-shot source must keep what it reads. */
  readonly again?: boolean;
  /** Rows whose cells are all empty keep their places, as missing values, so that output lines up with the input. */
  readonly everyRow?: boolean;
  /** Asks for `Batch.echo`. */
  readonly echo?: boolean;
  /** A cell that cannot be read is a missing value with an entry in `Batch.faults`, and no error. */
  readonly tolerant?: boolean;
}

/**
 * A pure function of one batch. Its result is structured-cloneable and borrows nothing from the batch.
 * A task with a `portable` description can be rebuilt on another thread.
 */
export interface Task<Result> {
  readonly run: (batch: Batch) => Result;
  readonly portable?: { readonly name: string; readonly input: unknown };
}

/** A private temporary file, for rows that are too many to put in order in memory. */
export interface Store {
  append(bytes: Uint8Array): void;
  /** Fills `into` with the bytes from `position` on. */
  read(into: Uint8Array, position: number): void;
  close(): void;
}

interface SourceFacts {
  /** Absent where rows stay in memory. Closing the source closes its stores. */
  readonly createStore?: () => Store;
  readonly fields: readonly Field[];
  /** Roughly how many rows there are; Infinity for a stream whose end has not been seen. */
  readonly estimatedRows: number;
  /** What the reader noticed, in the top of the table and in the last pass. */
  warnings(): Warning[];
}

/** Rows in memory. */
export interface SyncSource extends SourceFacts {
  /** One pass: the task's result for each batch, in order. */
  run<Result>(request: ReadRequest, task: Task<Result>): Iterable<Result>;
}

/** The most rows in a preview. */
export const PREVIEW_ROWS = 10;

/** Rows that arrive over time. */
export interface Source extends SourceFacts {
  /** The first few rows as written, one text for each field. */
  readonly preview: readonly (readonly string[])[];
  /** Of text with a one-character delimiter, so that output can match it. */
  readonly dialect?: { readonly delimiter: string; readonly decimal: "." | "," };
  /**
   * One pass: the task's result for each batch, in order. Where batches begin depends on the data and the
   * request alone, never on the number of threads or on how a stream was cut.
   */
  run<Result>(request: ReadRequest, task: Task<Result>): AsyncIterable<Result>;
  /** Releases files, threads and spooled data. */
  close(): Promise<void>;
}
