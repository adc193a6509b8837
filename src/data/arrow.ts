import { type ColumnFormat, inferFormats, SAMPLE_SIZE } from "./cells/column-format.ts";
import { DAY } from "./cells/dates.ts";
import { cleanText, isPandasIndex } from "./fields.ts";
import { HeldSource } from "./held-source.ts";
import type { CellOptions } from "./read-options.ts";
import type { SyncSource } from "./source.ts";

/** The parts of apache-arrow's Table that are used, so that the package is no dependency. */
interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  getChildAt(index: number): Vector;
}

interface Vector {
  readonly type: ArrowType;
  readonly length: number;
  readonly data: readonly Chunk[];
  get(row: number): unknown;
}

interface ArrowType {
  readonly typeId: number;
  readonly unit?: number;
  readonly scale?: number;
  readonly precision?: number;
  readonly dictionary?: ArrowType;
}

interface Chunk {
  readonly length: number;
  readonly nullCount: number;
  readonly values: Float64Array | Int32Array | BigInt64Array;
  readonly dictionary?: Vector;
  getValid(row: number): boolean;
}

// Type ids, from the Arrow format's Schema.fbs.
const [INT, FLOAT, DECIMAL, DATE, TIMESTAMP] = [2, 3, 7, 8, 10];

export function isArrowTable(data: unknown): data is ArrowTable {
  const table = data as Partial<ArrowTable> | null;
  return typeof table?.getChildAt === "function" && Array.isArray(table.schema?.fields);
}

export function arrowSource(table: ArrowTable, options: CellOptions): SyncSource {
  const vectors = table.schema.fields.map((_, index) => table.getChildAt(index));
  const dictionaries = new Map<Vector, unknown[]>();
  const formats = table.schema.fields.map(({ name }, index): ColumnFormat => {
    const vector = vectors[index];
    const { typeId } = vector.type.dictionary ?? vector.type;
    const base = { name: cleanText(name), na: options.na, incidental: isPandasIndex(name) };
    if (typeId === DATE || typeId === TIMESTAMP) return { ...base, type: "date" };
    if (typeId === INT || typeId === FLOAT || typeId === DECIMAL) return { ...base, type: "number" };
    const sample: unknown[] = [];
    for (let from = 0; from < vector.length && sample.length < SAMPLE_SIZE; from += SAMPLE_SIZE) {
      const cells = cellsOf(vector, from, Math.min(SAMPLE_SIZE, vector.length - from), dictionaries);
      sample.push(...cells.filter((cell) => cell !== null));
    }
    return { ...inferFormats([name], [sample], options)[0], ...base };
  });
  return new HeldSource(formats, table.numRows, (requests) => {
    const buffers: Float64Array[] = [];
    return (from, length) =>
      requests.map(({ field, type, as }, at) => {
        const divisor = divisorOf(vectors[field].type);
        if (!divisor || as === "label" || type !== formats[field].type) {
          return cellsOf(vectors[field], from, length, dictionaries);
        }
        buffers[at] ??= new Float64Array(length);
        return numbersOf(vectors[field], from, buffers[at].subarray(0, length), divisor);
      });
  });
}

/** What turns a buffer's entries into numbers or days; undefined for types whose buffer is not read directly. */
function divisorOf({ typeId, unit = 0, precision }: ArrowType): number | undefined {
  // Precision 0 is half precision, stored as bits.
  if (typeId === INT || (typeId === FLOAT && precision !== 0)) return 1;
  if (typeId === DATE) return unit === 0 ? 1 : DAY;
  return typeId === TIMESTAMP ? 86_400 * 1000 ** unit : undefined;
}

/** Visits the chunks that hold a run of rows. `shift` turns a row of the chunk into a row of the run. */
function eachChunk(
  vector: Vector,
  from: number,
  length: number,
  visit: (chunk: Chunk, start: number, end: number, shift: number) => void,
): void {
  let shift = -from;
  for (const chunk of vector.data) {
    const [start, end] = [Math.max(0, -shift), Math.min(chunk.length, length - shift)];
    if (start < end) visit(chunk, start, end, shift);
    shift += chunk.length;
    if (shift >= length) return;
  }
}

function numbersOf(vector: Vector, from: number, buffer: Float64Array, divisor: number): Float64Array {
  let numbers = buffer;
  eachChunk(vector, from, buffer.length, (chunk, start, end, shift) => {
    const part = chunk.values.subarray(start, end);
    if (part instanceof Float64Array && part.length === buffer.length && chunk.nullCount === 0)
      numbers = part;
    else if (part.BYTES_PER_ELEMENT < 8 || part instanceof Float64Array)
      buffer.set(part as Int32Array, start + shift);
    else for (let row = 0; row < part.length; row++) buffer[start + shift + row] = Number(part[row]);
    if (chunk.nullCount === 0) return;
    for (let row = start; row < end; row++) if (!chunk.getValid(row)) buffer[row + shift] = NaN;
  });
  if (divisor !== 1) for (let row = 0; row < buffer.length; row++) buffer[row] /= divisor;
  return numbers;
}

/** JavaScript values. Each dictionary is decoded once, into `dictionaries`. */
function cellsOf(
  vector: Vector,
  from: number,
  length: number,
  dictionaries: Map<Vector, unknown[]>,
): unknown[] {
  const cells = new Array<unknown>(length).fill(null);
  const { typeId, scale = 0 } = vector.type;
  eachChunk(vector, from, length, (chunk, start, end, shift) => {
    const { dictionary, values } = chunk;
    if (dictionary && !dictionaries.has(dictionary)) {
      dictionaries.set(dictionary, cellsOf(dictionary, 0, dictionary.length, dictionaries));
    }
    const entries = dictionary && dictionaries.get(dictionary);
    const isFull = chunk.nullCount === 0;
    for (let row = start; row < end; row++) {
      if (!isFull && !chunk.getValid(row)) continue;
      let cell = entries ? entries[Number(values[row])] : vector.get(from + shift + row);
      // Arrow gives a decimal's unscaled digits, and a date's milliseconds.
      if (typeId === DECIMAL) cell = Number(`${cell}e${-scale}`);
      else if (typeId === DATE || typeId === TIMESTAMP) cell = new Date(Number(cell));
      cells[row + shift] = cell;
    }
  });
  return cells;
}
