import { parquetSchema } from "hyparquet";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import type {
  ColumnDecoder,
  Compressors,
  FileMetaData,
  SchemaElement,
  SchemaTree,
} from "hyparquet/src/types.js";
import { readArrowFields } from "./arrow-schema.ts";
import type { Chunk } from "./cursor.ts";

/** A row group. Its chunks are by field; a field that is not plain has none. */
export interface RowGroup {
  readonly firstRow: number;
  readonly rows: number;
  readonly chunks: readonly (Chunk | undefined)[];
}

export interface StoredColumn {
  readonly element: SchemaElement;
  /** "other" is whatever has no single number or text in each row: lists, structures, JSON, geometry. */
  readonly type: "number" | "date" | "boolean" | "text" | "other";
  /** Of a duration or a time of day, which is read as seconds. */
  readonly ticksPerSecond?: number;
  readonly isCategorical: boolean;
  /** The smallest value in the first row group, if the footer gives it. */
  readonly least?: unknown;
}

const TICKS_PER_SECOND: Readonly<Record<string, number>> = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

/** What the writer noted in the footer under `key`. */
export function noteOf(metadata: FileMetaData, key: string): string | undefined {
  return metadata.key_value_metadata?.find((entry) => entry.key === key)?.value;
}

export function describeColumns(metadata: FileMetaData): StoredColumn[] {
  const { children } = parquetSchema(metadata);
  const arrowSchema = noteOf(metadata, "ARROW:schema");
  const declared = arrowSchema ? readArrowFields(arrowSchema) : [];
  const firstChunks = metadata.row_groups[0]?.columns ?? [];
  const statistics = new Map(
    firstChunks.map(({ meta_data: facts }) => [facts?.path_in_schema[0], facts?.statistics]),
  );
  return children.map((column, field) => {
    const { element } = column;
    if (element.name === undefined) throw new Error("A column has no name.");
    // hyparquet reads dates and decimals only by their older annotation, which writers may leave out.
    const logical = element.logical_type;
    if (logical?.type === "DATE") element.converted_type = "DATE";
    if (logical?.type === "DECIMAL")
      Object.assign(element, { converted_type: "DECIMAL", scale: logical.scale });
    // A program that drops columns may copy the footer's notes unchanged, and they then describe another table.
    const arrow = declared.length === children.length ? declared[field] : undefined;
    const timeUnit =
      logical?.type === "TIME" ? logical.unit : /^TIME_(.*)/.exec(element.converted_type ?? "")?.[1];
    const ticksPerSecond = timeUnit ? TICKS_PER_SECOND[timeUnit] : arrow?.ticksPerSecond;
    const least = statistics.get(element.name)?.min_value;
    return {
      element,
      type: typeOf(column),
      ticksPerSecond,
      least,
      isCategorical: arrow?.isDictionary === true,
    };
  });
}

function typeOf({ element, children }: SchemaTree): StoredColumn["type"] {
  if (children.length > 0 || element.repetition_type === "REPEATED") return "other";
  const meaning = element.logical_type?.type ?? element.converted_type ?? "";
  if (/^(DATE|TIMESTAMP)/.test(meaning) || element.type === "INT96") return "date";
  if (/^(DECIMAL|FLOAT16)/.test(meaning)) return "number";
  if (meaning === "UUID") return "text";
  if (element.type === "BYTE_ARRAY") return /^(|STRING|UTF8|ENUM)$/.test(meaning) ? "text" : "other";
  if (element.type === "FIXED_LEN_BYTE_ARRAY") return "other";
  return element.type === "BOOLEAN" ? "boolean" : "number";
}

export function describeRowGroups(
  metadata: FileMetaData,
  columns: readonly StoredColumn[],
  size: number,
): RowGroup[] {
  const leaves = countLeaves(parquetSchema(metadata));
  let rowsBefore = 0;
  return metadata.row_groups.map((group) => {
    let leaf = 0;
    const chunks = columns.map(({ type }, field): Chunk | undefined => {
      const { meta_data: facts, file_path: elsewhere } = group.columns[leaf] ?? {};
      leaf += leaves[field];
      if (type === "other") return undefined;
      if (!facts || elsewhere) throw new Error("A column is encrypted, or kept in another file.");
      const start = Number(facts.dictionary_page_offset || facts.data_page_offset);
      return {
        start,
        end: Math.min(size, start + Number(facts.total_compressed_size)),
        rows: Number(group.num_rows),
        unpackedBytes: Number(facts.total_uncompressed_size),
        codec: facts.codec,
      };
    });
    const firstRow = rowsBefore;
    rowsBefore += Number(group.num_rows);
    return { firstRow, rows: rowsBefore - firstRow, chunks };
  });
}

/** How many stored columns each field takes up. */
function countLeaves(root: SchemaTree): number[] {
  const count = ({ children }: SchemaTree): number =>
    children.reduce((sum, child) => sum + count(child), 0) || 1;
  return root.children.map(count);
}

/** With `datesAsDays`, dates come as days since 1970 and no Date is made. */
export function decoderOf(
  element: SchemaElement,
  codec: Chunk["codec"],
  compressors: Compressors,
  datesAsDays: boolean,
): ColumnDecoder {
  // The page's levels are read apart, so hyparquet is told that it has none.
  const leaf: SchemaTree = {
    count: 1,
    element: { ...element, repetition_type: "REQUIRED" },
    children: [],
    path: [element.name],
  };
  const root: SchemaTree = { count: 2, element: { name: "root" }, children: [leaf], path: [] };
  const strict = new TextDecoder("utf-8", { fatal: true });
  const stringFromBytes = (bytes: Uint8Array) => {
    try {
      return strict.decode(bytes);
    } catch {
      // Replacement characters would merge different values into one level.
      return `0x${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
    }
  };
  const inDays = (ticksInDay: number) => (ticks: bigint | number) => Number(ticks) / ticksInDay;
  const dates = {
    dateFromDays: inDays(1),
    timestampFromMilliseconds: inDays(864e5),
    timestampFromMicroseconds: inDays(864e8),
    timestampFromNanoseconds: inDays(864e11),
  };
  return {
    pathInSchema: leaf.path,
    type: element.type ?? "BYTE_ARRAY",
    element,
    schemaPath: [root, leaf],
    codec,
    compressors,
    parsers: { ...DEFAULT_PARSERS, stringFromBytes, ...(datesAsDays ? dates : {}) },
  };
}
