import { LeastsqError, type Warning } from "../core/error.ts";
import { checkOptions, isFlag, isFunction, type Rules } from "../core/options.ts";
import { quote } from "../core/text.ts";
import { checkAgreement } from "../data/fields.ts";
import { READ_RULES, type ReadOptions } from "../data/read-options.ts";
import type { Field, ReadRequest, Source, Store } from "../data/source.ts";
import { partTask } from "../run/part-task.ts";
import { checkAborted } from "../run/threads.ts";
import { matchFields } from "./match-fields.ts";
import { openInput } from "./open-input.ts";
import { type Origin, refuseRepeats } from "./origin.ts";
import { partitionFormats, withPartition } from "./partitions.ts";
import type { Platform } from "./platform.ts";

/** How far the reading has come. */
export interface Progress {
  /** Counts from 1. Some fits read the rows more than once. */
  readonly pass: number;
  /** Bytes read in this pass, as stored: a gzip file counts its packed size. */
  readonly bytes: number;
  /** Unknown for a stream. */
  readonly totalBytes?: number;
}

export interface SourceOptions extends ReadOptions {
  /** False says that `preview` is not needed, which spares reading the unused columns of a Parquet file. */
  readonly preview?: boolean;
  readonly onProgress?: (progress: Progress) => void;
  /** Cancels the work, which then fails with the code ABORTED. */
  readonly signal?: AbortSignal;
}

export const SOURCE_RULES: Rules<SourceOptions> = {
  ...READ_RULES,
  preview: isFlag,
  onProgress: isFunction,
  signal: ["an AbortSignal", (value) => value instanceof AbortSignal],
};

/** Files after these are open only while they are being read. */
const MOST_KEPT_OPEN = 4;

interface Part {
  readonly origin: Origin;
  /** For each field of the whole, its index in this file; −1 or nothing where the file lacks it. */
  places: readonly number[];
  fields: readonly Field[];
  source?: Source;
  warnings: Warning[];
}

/** One source over one or more files, whose columns are matched by name. Closing it stops the threads. */
export async function openSeveral(
  origins: readonly Origin[],
  options: SourceOptions,
  platform: Platform,
): Promise<Source> {
  checkOptions(options, SOURCE_RULES);
  if (origins.length === 0) {
    throw new LeastsqError("BAD_USAGE", "The list of files is empty.", { remedy: "Pass at least one." });
  }
  refuseRepeats(origins);
  const { signal, onProgress, ...readOptions } = options;
  const { createStore } = platform;
  const stores: Store[] = [];
  const keyFormats = partitionFormats(
    origins.map(({ partition = [] }) => partition),
    readOptions,
  );
  const parts = origins.map((origin): Part => ({ origin, places: [], fields: [], warnings: [] }));
  const sized = origins.every(({ size }) => size !== undefined);
  const totalBytes = sized ? origins.reduce((sum, { size = 0 }) => sum + size, 0) : undefined;
  let pass = 0;
  let reading: Part | undefined;
  let bytesBefore = 0;

  async function open(part: Part): Promise<Source> {
    checkAborted(signal);
    if (part.source) return part.source;
    const report = (bytes: number) => {
      if (reading === part) onProgress?.({ pass, bytes: bytesBefore + bytes, totalBytes });
    };
    const input = part.origin.open({ signal, onProgress: report, createSpool: platform.createSpool });
    const source = await openInput(input, readOptions, platform);
    part.source = withPartition(source, part.origin.partition ?? [], keyFormats, part.origin.name);
    return part.source;
  }

  async function shut(part: Part): Promise<void> {
    const { source } = part;
    part.source = undefined;
    await source?.close();
  }

  async function setAside(part: Part, index: number): Promise<void> {
    part.warnings = part.source?.warnings() ?? [];
    if (index >= MOST_KEPT_OPEN && part.origin.size !== undefined) await shut(part);
  }

  async function close(): Promise<void> {
    // Workers may still be reading the files.
    await platform.threads.close();
    for (const store of stores.splice(0)) store.close();
    for (const part of parts) await shut(part);
  }

  const fields: Field[] = [];
  const preview: string[][] = [];
  const dialects: Source["dialect"][] = [];
  let estimatedRows = 0;
  try {
    for (const [index, part] of parts.entries()) {
      const source = await open(part);
      part.places = matchFields(fields, source.fields);
      part.fields = source.fields;
      estimatedRows += source.estimatedRows;
      dialects.push(source.dialect);
      if (preview.length === 0)
        preview.push(...source.preview.map((row) => part.places.map((at) => row[at] ?? "")));
      await setAside(part, index);
    }
  } catch (error) {
    await close();
    throw error;
  }

  const oneDialect = new Set(dialects.map((dialect) => JSON.stringify(dialect))).size === 1;

  return {
    fields,
    dialect: oneDialect ? dialects[0] : undefined,
    estimatedRows,
    preview: preview.map((row) => fields.map((_, index) => row[index] ?? "")),
    createStore: createStore && (() => stores[stores.push(createStore()) - 1]),
    close,

    warnings: () =>
      parts.flatMap(({ origin, warnings }) =>
        parts.length === 1
          ? warnings
          : warnings.map((w) => ({ ...w, message: `${origin.name}: ${w.message}` })),
      ),

    async *run(request, task) {
      const whole = parts.length > 1 ? readAlike(request, parts, fields) : request;
      const requests = parts.map((part) => requestFor(part, whole, fields));
      for (const part of parts) part.warnings = [];
      let firstIndex = 0;
      pass++;
      bytesBefore = 0;
      for (const [index, part] of parts.entries()) {
        const source = await open(part);
        const places = fields.map((_, field) => part.places[field] ?? -1);
        const alike = oneDialect && places.every((at, field) => at === field);
        const fitted =
          index === 0 && alike
            ? task
            : partTask(task, { file: index, firstIndex, places: alike ? undefined : places });
        part.origin.checkUnchanged?.();
        reading = part;
        try {
          for await (const result of source.run(requests[index], fitted)) {
            firstIndex++;
            yield result;
          }
        } finally {
          reading = undefined;
          // Also after an error: a change to the file explains it better than its symptom does.
          part.origin.checkUnchanged?.();
        }
        bytesBefore += part.origin.size ?? 0;
        await setAside(part, index);
      }
    },
  };
}

function requestFor({ origin, places }: Part, request: ReadRequest, fields: readonly Field[]): ReadRequest {
  const columns = request.columns.map((column) => {
    const field = places[column.field] ?? -1;
    if (field >= 0) return { ...column, field };
    const { name } = fields[column.field];
    throw new LeastsqError("UNKNOWN_COLUMN", `There is no column ${quote(name)}, which another file has.`, {
      remedy: "Give every file the columns that the formula uses, under the same names.",
      place: { file: origin.name },
      value: name,
    });
  });
  return { ...request, columns };
}

/** Has every file read a column the same way, after refusing files that give it different units. */
function readAlike(request: ReadRequest, parts: readonly Part[], fields: readonly Field[]): ReadRequest {
  const columns = request.columns.map((column) => {
    if (column.as === "number" && !request.tolerant) checkUnits(parts, column.field);
    return { ...column, like: column.like ?? fields[column.field] };
  });
  return { ...request, columns };
}

function checkUnits(parts: readonly Part[], field: number): void {
  const holders = parts.flatMap(({ origin, fields, places }) => {
    const own: Field | undefined = fields[places[field]];
    return own?.type === "number" ? { file: origin.name, own } : [];
  });
  const signed = holders.find(({ own }) => own.unit);
  if (!signed) return;
  for (const { file, own } of holders) checkAgreement(signed.own, own, [signed.file, file]);
}
