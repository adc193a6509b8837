import { BatchBuilder } from "../../data/batch-builder.ts";
import type { ColumnFormat } from "../../data/cells/column-format.ts";
import type { Notes } from "../../data/cells/notes.ts";
import { mayMergeKeys, takesDoubles } from "../../data/column-source.ts";
import type { ReadRequest, Task } from "../../data/source.ts";
import type { JobFactory, RangeHandle, ReadRange } from "../../run/threads.ts";
import { borrowingReader } from "../bytes.ts";
import { type Attempt, readAhead, type SievedWork } from "../layout/read-ahead.ts";
import { cellText } from "../values.ts";
import { NumberReader, ValueReader } from "./reader.ts";
import type { RowGroup, StoredColumn } from "./schema.ts";

interface ParquetSetup {
  readonly file: string;
  readonly columns: readonly StoredColumn[];
  readonly formats: readonly ColumnFormat[];
  readonly request: ReadRequest;
  readonly handle?: RangeHandle;
  readonly task?: Task<unknown>["portable"];
}

/** Rows of one row group, for one thread to cut into batches. */
export interface Slice {
  readonly group: RowGroup;
  readonly start: number;
  readonly end: number;
  readonly firstIndex: number;
  readonly isLast: boolean;
}

interface SliceResult<Result> {
  readonly results: Result[];
  readonly notes: Notes;
  /** Rows of the file up to the end of the slice. */
  readonly rowsDone: number;
}

/** Cells read at a time, if they make several batches. */
const SPAN_CELLS = 2 ** 19;

export function parquetWork<Result>(
  { file, columns, formats, request }: ParquetSetup,
  read: ReadRange,
  task: Task<Result>,
): SievedWork<Slice, SliceResult<Result>> {
  const pages = { name: file, read: borrowingReader(read) };
  const readers = request.columns.map((wanted) => {
    const column = columns[wanted.field];
    // Lists and structures are not decoded. To a tolerant request, an empty list stands for each, and is a fault.
    if (column.type === "other")
      return { read: async (_: RowGroup, start: number, end: number) => new Array(end - start).fill([]) };
    const values = new ValueReader(pages, wanted.field, column);
    if (!takesDoubles(wanted, column.type)) return values;
    const numbers = new NumberReader(pages, wanted.field, column);
    return {
      async read(group: RowGroup, start: number, end: number) {
        const doubles = await numbers.read(group, start, end);
        return mayMergeKeys(wanted, doubles) ? values.read(group, start, end) : doubles;
      },
    };
  });
  const shown = columns.map((column, field) => new ValueReader(pages, field, column));
  /** Gives each row's cells as text. Unless they are echoed, only columns of text and the used ones are read. */
  async function textsOf(group: RowGroup, start: number, end: number) {
    const values: unknown[][] = [];
    for (const [field, { type }] of columns.entries()) {
      const isUsed = type !== "other" && request.columns.some((wanted) => wanted.field === field);
      values.push(
        request.echo || type === "text" || isUsed ? await shown[field].read(group, start, end) : [],
      );
    }
    return (row: number) => values.map((cells) => cellText(cells[row]));
  }
  const notes: Notes = new Map();
  const builder = new BatchBuilder(formats, request.columns, notes, request.tolerant);
  const span =
    request.batchRows * Math.max(1, Math.floor(SPAN_CELLS / request.batchRows / (readers.length + 1)));

  return async ({ group, start, end, firstIndex, isLast }, sieve) => {
    const results: Result[] = [];
    for (let first = start; first < end; first += span) {
      const last = Math.min(end, first + span);
      const cells: ArrayLike<unknown>[] = [];
      for (const reader of readers) cells.push(await reader.read(group, first, last));
      for (let from = 0; first + from < last; from += request.batchRows) {
        const length = Math.min(request.batchRows, last - first - from);
        let batch = builder.build({
          index: firstIndex + results.length,
          start: from,
          length,
          columns: cells,
          locate: (row) => ({ file, row: group.firstRow + first + from + row + 1 }),
        });
        const texts = () => textsOf(group, first + from, first + from + length);
        const endsTable = isLast && first + from + length === end;
        if (request.echo) batch = { ...batch, echo: { cells: await texts() } };
        if (!sieve.clears(batch, endsTable))
          batch = sieve.sift(batch, batch.echo?.cells ?? (await texts()), endsTable);
        results.push(task.run(batch));
      }
    }
    return { results, notes, rowsDone: group.firstRow + end };
  };
}

export const parquetJob: JobFactory<Required<ParquetSetup>, Slice, Attempt<Slice, unknown>> = (
  setup,
  tools,
) => {
  const work = parquetWork(setup, tools.rangeReader(setup.handle), tools.rebuildTask(setup.task));
  return (slice) => readAhead(slice, work, setup.request);
};
