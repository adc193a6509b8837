import type { Place } from "../core/error.ts";
import { CellReader } from "./cells/cell-reader.ts";
import type { ColumnFormat } from "./cells/column-format.ts";
import type { Notes } from "./cells/notes.ts";
import type { Batch, CellFault, Column, ColumnRequest, LabelColumn } from "./source.ts";

/** Where a batch's cells are: `length` of them in each requested column, from `start`. */
export interface Cells {
  readonly index: number;
  readonly start: number;
  readonly length: number;
  /** One array of JavaScript values for each requested column, in the order requested. A date field's Float64Array holds days. */
  readonly columns: readonly ArrayLike<unknown>[];
  /** The place of a row of the batch, counted from 0. */
  readonly locate: (row: number) => Place;
}

/** Turns arrays of JavaScript values into batches. Each batch reuses the buffers of the one before. */
export class BatchBuilder {
  readonly readers: readonly CellReader[];
  private readonly buffers: Float64Array[] = [];
  private locate: Cells["locate"] = () => ({});

  /** `formats` has one entry for each of the source's fields. */
  constructor(
    formats: readonly ColumnFormat[],
    requests: readonly ColumnRequest[],
    notes: Notes,
    tolerant = false,
  ) {
    const locate = (row: number) => this.locate(row);
    this.readers = requests.map(
      (request) => new CellReader(formats[request.field], request, notes, locate, tolerant),
    );
  }

  build({ index, start, length, columns: cells, locate }: Cells): Batch {
    this.locate = locate;
    const columns = cells.map((column, at) => this.convert(at, column, start, length));
    const faults: CellFault[] = [];
    for (const [at, reader] of this.readers.entries()) {
      for (const [row, refusal] of reader.refusals) faults.push(reader.fault(refusal, row, at, locate));
      reader.refusals.clear();
    }
    return { index, length, locate, columns, faults: faults.length > 0 ? faults : undefined };
  }

  private convert(at: number, cells: ArrayLike<unknown>, start: number, length: number): Column {
    const reader = this.readers[at];
    const { format, request } = reader;
    const isPlain = reader.plainMark !== undefined;
    const asNumbers =
      request.as === "number" || (request.as === "key" && isPlain && areIntegers(cells, start, length));
    const isDays = request.type === "date" && format.type === "date" && !format.compact;
    if (asNumbers && cells instanceof Float64Array && (isDays || (isPlain && !format.na))) {
      return cells.length === length ? cells : cells.subarray(start, start + length);
    }
    if (!(this.buffers[at]?.length >= length)) this.buffers[at] = new Float64Array(length);
    const buffer = this.buffers[at];
    if (!asNumbers)
      return codeLabels(cells, start, new Int32Array(buffer.buffer, buffer.byteOffset, length), reader);
    const values = buffer.length === length ? buffer : buffer.subarray(0, length);
    if (!isPlain) readEach(cells, start, values, reader);
    else if (ArrayBuffer.isView(cells) && typeof cells[start] === "number") {
      values.set((cells as Float32Array).subarray(start, start + length));
    } else copyNumbers(cells, start, values, reader);
    if (isPlain) reader.dropListed(values);
    return values;
  }
}

/** Whether each cell is a gap, or a whole number that a double holds exactly. */
function areIntegers(cells: ArrayLike<unknown>, start: number, length: number): boolean {
  for (let row = start; row < start + length; row++) {
    const cell = cells[row];
    const value = typeof cell === "bigint" ? Number(cell) : cell;
    if (!Number.isSafeInteger(value) && value !== null && value !== undefined && !Number.isNaN(value))
      return false;
  }
  return true;
}

function copyNumbers(
  cells: ArrayLike<unknown>,
  start: number,
  values: Float64Array,
  reader: CellReader,
): void {
  for (let row = 0; row < values.length; row++) {
    const cell = cells[start + row];
    values[row] = typeof cell === "number" ? cell : reader.number(cell, row);
  }
}

function readEach(cells: ArrayLike<unknown>, start: number, values: Float64Array, reader: CellReader): void {
  for (let row = 0; row < values.length; row++) values[row] = reader.number(cells[start + row], row);
}

function codeLabels(
  cells: ArrayLike<unknown>,
  start: number,
  codes: Int32Array,
  reader: CellReader,
): LabelColumn {
  const byCell = new Map<unknown, number>();
  const byLabel = new Map<string, number>();
  for (let row = 0; row < codes.length; row++) {
    const cell = cells[start + row];
    let code = byCell.get(cell);
    if (code === undefined) {
      const label = reader.label(cell, row);
      code = label === undefined ? -1 : (byLabel.get(label) ?? byLabel.size);
      if (label !== undefined) byLabel.set(label, code);
      // A refused cell is read again on each of its rows, so that each has its fault.
      if (!reader.refusals.has(row)) byCell.set(cell, code);
    }
    codes[row] = code;
  }
  const labels = [...byLabel.keys()];
  reader.checkGuess(labels, (label) => codes.indexOf(label));
  return { codes, labels };
}
