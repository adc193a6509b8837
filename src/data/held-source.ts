import type { Place } from "../core/error.ts";
import { BatchBuilder } from "./batch-builder.ts";
import type { ColumnFormat } from "./cells/column-format.ts";
import { type Notes, noteWarnings } from "./cells/notes.ts";
import type { ColumnRequest, ReadRequest, SyncSource, Task } from "./source.ts";

/** Gives the cells of the requested columns for a run of rows, each in an array that starts with the first. */
export type Gather = (from: number, length: number) => readonly ArrayLike<unknown>[];

/** Part of a column; a view where it is a typed array. */
export function sliceOf(cells: ArrayLike<unknown>, from: number, length: number): ArrayLike<unknown> {
  if (length === cells.length) return cells;
  return Array.isArray(cells)
    ? cells.slice(from, from + length)
    : (cells as Float64Array).subarray(from, from + length);
}

/** Rows held in memory, however they are laid out. */
export class HeldSource implements SyncSource {
  readonly fields: readonly ColumnFormat[];
  readonly estimatedRows: number;
  private readonly gatherer: (requests: readonly ColumnRequest[]) => Gather;
  private readonly locate: (row: number) => Place;
  private notes: Notes = new Map();

  constructor(
    fields: readonly ColumnFormat[],
    rows: number,
    gatherer: (requests: readonly ColumnRequest[]) => Gather,
    locate = (row: number): Place => ({ row: row + 1 }),
  ) {
    this.fields = fields;
    this.estimatedRows = rows;
    this.gatherer = gatherer;
    this.locate = locate;
  }

  /** The same rows with one more column. */
  with(format: ColumnFormat, cells: ArrayLike<unknown>): HeldSource {
    const added = this.fields.length;
    const gatherer = (requests: readonly ColumnRequest[]): Gather => {
      const gather = this.gatherer(requests.filter(({ field }) => field !== added));
      return (from, length) => {
        const others = gather(from, length);
        let next = 0;
        return requests.map(({ field }) => (field === added ? sliceOf(cells, from, length) : others[next++]));
      };
    };
    return new HeldSource([...this.fields, format], this.estimatedRows, gatherer, this.locate);
  }

  /** The first rows alone. */
  head(rows: number): HeldSource {
    return new HeldSource(this.fields, rows, this.gatherer, this.locate);
  }

  /** Some fields' cells as they are held, for a run of rows. */
  cells(fields: readonly number[], from: number, length: number): readonly ArrayLike<unknown>[] {
    return this.gatherer(fields.map((field) => ({ field, type: "text", as: "label" })))(from, length);
  }

  warnings() {
    return this.notes.size > 0 ? noteWarnings(this.notes) : [];
  }

  *run<Result>(request: ReadRequest, task: Task<Result>): Iterable<Result> {
    this.notes = new Map();
    const builder = new BatchBuilder(this.fields, request.columns, this.notes, request.tolerant);
    const gather = this.gatherer(request.columns);
    for (let from = 0, index = 0; from < this.estimatedRows; from += request.batchRows, index++) {
      const length = Math.min(request.batchRows, this.estimatedRows - from);
      const columns = gather(from, length);
      const first = from;
      yield task.run(
        builder.build({ index, start: 0, length, columns, locate: (row) => this.locate(first + row) }),
      );
    }
  }
}
