import { BatchBuilder } from "../data/batch-builder.ts";
import { type ColumnFormat, inferFormats } from "../data/cells/column-format.ts";
import { type Notes, noteWarnings } from "../data/cells/notes.ts";
import { looseText } from "../data/fields.ts";
import type { CellOptions } from "../data/read-options.ts";
import type { ColumnRequest, Source } from "../data/source.ts";
import { type Constant, constantsTask } from "../run/part-task.ts";

/** The key=value names of the folders that lead to a file. Each is a column, with one value in the whole file. */
export type Partition = readonly (readonly [key: string, value: string])[];

/** The format of each key, judged by its values in all the files. */
export function partitionFormats(
  partitions: readonly Partition[],
  options: CellOptions,
): Map<string, ColumnFormat> {
  const values = new Map<string, Set<string>>();
  for (const [key, value] of partitions.flat())
    values.set(key, (values.get(key) ?? new Set<string>()).add(value));
  return new Map([...values].map(([key, found]) => [key, inferFormats([key], [[...found]], options)[0]]));
}

/**
 * A file's source with the columns of its partition. They come first, so that the file's last column stays the default
 * response. A column that the file holds itself is not repeated.
 */
export function withPartition(
  source: Source,
  partition: Partition,
  formatsByKey: ReadonlyMap<string, ColumnFormat>,
  file: string,
): Source {
  const stored = new Set(source.fields.map(({ name }) => looseText(name)));
  const pairs = partition.filter(([key]) => !stored.has(looseText(key)));
  if (pairs.length === 0) return source;
  const formats = pairs.map(([key]) => formatsByKey.get(key) as ColumnFormat);
  const cells = pairs.map(([, value]) => value);
  let notes: Notes = new Map();

  function constantOf(column: ColumnRequest, tolerant?: boolean): Constant {
    const builder = new BatchBuilder(formats, [column], notes, tolerant);
    const locate = () => ({ file });
    const [read] = builder.build({
      index: 0,
      start: column.field,
      length: 1,
      columns: [cells],
      locate,
    }).columns;
    return "codes" in read ? { label: read.labels[read.codes[0]] } : { number: read[0] };
  }

  return {
    fields: [...formats, ...source.fields],
    estimatedRows: source.estimatedRows,
    preview: source.preview.map((row) => [...cells, ...row]),
    warnings: () => [...noteWarnings(notes), ...source.warnings()],
    close: () => source.close(),
    run(request, task) {
      notes = new Map();
      const constants = request.columns.map((column) =>
        column.field < cells.length ? constantOf(column, request.tolerant) : undefined,
      );
      const columns = request.columns.flatMap((column, at) =>
        constants[at] ? [] : { ...column, field: column.field - cells.length },
      );
      return source.run({ ...request, columns }, constantsTask(task, { constants, cells }));
    },
  };
}
