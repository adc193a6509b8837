import { parquetMetadataAsync } from "hyparquet";
import { LeastsqError, type Warning } from "../../core/error.ts";
import { type ColumnFormat, inferFormats } from "../../data/cells/column-format.ts";
import { mergeNotes, type Notes, noteWarnings } from "../../data/cells/notes.ts";
import { isOnlyNumber } from "../../data/column-source.ts";
import { asCategorical, type PandasNotes, readPandasNotes } from "../../data/pandas.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { PREVIEW_ROWS, type Source } from "../../data/source.ts";
import type { Threads } from "../../run/threads.ts";
import { borrowingReader, readBytes } from "../bytes.ts";
import type { RangeInput } from "../input.ts";
import { mapWithoutTotals } from "../layout/read-ahead.ts";
import { hasTotalLabel, StoredTotals, storedLayout, WORDED_ROWS } from "../layout/stored-totals.ts";
import { chooseNames } from "../names.ts";
import { damaged } from "../signature.ts";
import { cellText } from "../values.ts";
import { parquetWork, type Slice } from "./job.ts";
import { ValueReader } from "./reader.ts";
import { describeColumns, describeRowGroups, noteOf, type RowGroup, type StoredColumn } from "./schema.ts";

/** Rows of a text column that decide whether it holds numbers, dates or levels. */
const SAMPLE_ROWS = 1000;

/** Rows that a thread takes at a time. A page that straddles two slices may be decoded twice. */
const SLICE_ROWS = 2 ** 18;

/** Batches in a slice at most, since their results are held together. */
const SLICE_BATCHES = 64;

/** Below this many cells, starting a worker takes longer than it saves. */
const THREADED_CELLS = 2e6;
/** A file this large nearly always has that many. */
const THREADED_BYTES = 2 ** 25;

/** Opens a Parquet file. Without `preview`, columns of numbers are not touched until a pass asks for them. */
export async function openParquet(
  input: RangeInput,
  options: ReadOptions & { readonly preview?: boolean },
  threads: Threads,
): Promise<Source> {
  const file = input.name;
  // Workers boot while this thread reads the footer.
  if (input.handle !== undefined && input.size >= THREADED_BYTES) await threads.prepare?.("parquet");
  const { columns, groups, pandas } = await readFooter(input);
  const rows = groups.reduce((sum, group) => sum + group.rows, 0);
  const previewRows = options.preview === false ? 0 : Math.min(PREVIEW_ROWS, rows);
  const pages = { name: file, read: borrowingReader(input.read) };
  const samples: unknown[][] = [];
  for (const [field, column] of columns.entries()) {
    const wanted = needsSample(column) ? SAMPLE_ROWS : previewRows;
    samples.push(await firstValues(new ValueReader(pages, field, column), groups, wanted));
  }
  const names = chooseNames(
    columns.map(({ element }) => element.name),
    options,
    file,
  );
  const formats = inferFormats(names, samples, options).map((format, field): ColumnFormat => {
    const column = columns[field];
    const isInferred = needsSample(column) && format.type !== "empty";
    const type = isInferred ? format.type : column.type === "other" ? "text" : column.type;
    const stored = {
      ...format,
      type,
      compact: isInferred && format.compact,
      ...(column.type === "number" && { unit: "" }),
    };
    return pandas.amend(column.isCategorical ? asCategorical(stored) : stored, column.element.name);
  });
  const ends = await readEnds(
    columns.map((column, field) => new ValueReader(pages, field, column)),
    columns,
    groups,
    samples.some(hasTotalLabel) ? Math.min(rows, WORDED_ROWS) : 0,
  );
  const layout = storedLayout(formats, { ...ends, rows }, (row) => ({ file, row: row + 1 }), options.keep);
  const dataRows = layout.footer ? rows - 1 : rows;
  let notes: Notes = new Map();
  let totalsWarnings: () => Warning[] = () => [];

  return {
    fields: formats,
    estimatedRows: dataRows,
    preview: Array.from({ length: previewRows }, (_, row) => samples.map((values) => cellText(values[row]))),
    warnings: () => [...totalsWarnings(), ...noteWarnings(notes)],
    close: () => input.close(),

    async *run(request, task) {
      const unusable = request.columns.find(({ field }) => columns[field].type === "other");
      if (unusable && !request.tolerant) {
        throw new LeastsqError("UNSUPPORTED", "The column holds lists, structures or raw bytes.", {
          remedy: "Leave it out of the formula.",
          place: { file, column: formats[unusable.field].name },
        });
      }
      notes = new Map();
      const setup = { file, columns, formats, request, handle: input.handle, task: task.portable };
      const threaded =
        task.portable && input.handle !== undefined && rows * request.columns.length >= THREADED_CELLS;
      const job = {
        work: parquetWork(setup, input.read, task),
        portable: threaded
          ? { name: "parquet", setup, heavy: groups.length <= 8 * threads.count }
          : undefined,
        signal: input.signal,
      };
      const totals = new StoredTotals(layout, request);
      totalsWarnings = () => totals.warnings();
      const slices = cutSlices(groups, dataRows, request.batchRows);
      for await (const slice of mapWithoutTotals(threads, job, slices, request, totals)) {
        mergeNotes(notes, slice.notes);
        yield* slice.results;
        input.onProgress?.(Math.round((input.size * slice.rowsDone) / dataRows));
      }
    },
  };
}

async function readFooter({
  name,
  size,
  read,
}: RangeInput): Promise<{ columns: StoredColumn[]; groups: RowGroup[]; pandas: PandasNotes }> {
  const slice = async (start: number, end = size) => (await readBytes(read, start, end - start)).buffer;
  try {
    const metadata = await parquetMetadataAsync({ byteLength: size, slice }, { geoparquet: false });
    const columns = describeColumns(metadata);
    const groups = describeRowGroups(metadata, columns, size).filter(({ rows }) => rows > 0);
    return { columns, groups, pandas: readPandasNotes(noteOf(metadata, "pandas")) };
  } catch (error) {
    throw damaged(error, "Parquet", name);
  }
}

/** Text may spell numbers or dates, and numbers may spell dates such as 20231101. */
function needsSample({ type, element, least, ticksPerSecond }: StoredColumn): boolean {
  if (type !== "number" || ticksPerSecond) return type === "text";
  return least === undefined ? /^INT/.test(element.type ?? "") : !isOnlyNumber(least);
}

async function firstValues(
  reader: ValueReader,
  groups: readonly RowGroup[],
  count: number,
): Promise<unknown[]> {
  const values: unknown[] = [];
  for (const group of groups) {
    if (values.length >= count) break;
    values.push(...(await reader.read(group, 0, Math.min(group.rows, count - values.length))));
  }
  return values;
}

/** The first `count` rows as text, and the text of the last row. */
async function readEnds(
  readers: readonly ValueReader[],
  stored: readonly StoredColumn[],
  groups: readonly RowGroup[],
  count: number,
) {
  const group = groups.at(-1);
  const columns: unknown[][] = [];
  const last: string[] = [];
  for (const [field, reader] of readers.entries()) {
    columns.push(await firstValues(reader, groups, count));
    if (group && stored[field].type === "text")
      last.push(cellText((await reader.read(group, group.rows - 1, group.rows))[0]));
  }
  return {
    top: Array.from({ length: count }, (_, row) => columns.map((cells) => cellText(cells[row]))),
    last,
  };
}

/** Slices of the first `rows` rows. */
function* cutSlices(groups: readonly RowGroup[], rows: number, batchRows: number): Generator<Slice> {
  const step = batchRows * Math.min(SLICE_BATCHES, Math.ceil(SLICE_ROWS / batchRows));
  let firstIndex = 0;
  for (const group of groups) {
    const length = Math.min(group.rows, rows - group.firstRow);
    for (let start = 0; start < length; start += step) {
      const end = Math.min(length, start + step);
      yield { group, start, end, firstIndex, isLast: group.firstRow + end === rows };
      firstIndex += Math.ceil((end - start) / batchRows);
    }
  }
}
