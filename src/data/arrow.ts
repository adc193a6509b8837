// Reads the vectors of apache-arrow and of flechette, neither of which is a dependency. Numbers are taken from the
// buffers, whose layout the Arrow format fixes, because each library's accessors scale and round in their own way.
import { DAY } from "./cells/dates.ts";

/** A table of apache-arrow or flechette. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: {
    readonly fields: readonly { readonly name: string }[];
    readonly metadata?: { get(key: string): string | undefined } | null;
  };
  getChildAt(index: number): unknown;
}

/** A column of such a table. */
export interface ArrowVector {
  readonly type: ArrowType;
  readonly length: number;
  readonly data: readonly object[];
  get(row: number): unknown;
}

interface ArrowType {
  readonly typeId: number;
  readonly unit?: number;
  readonly scale?: number;
  readonly precision?: number;
  readonly bitWidth?: number;
  readonly dictionary?: ArrowType;
}

/** Consecutive rows of a vector. */
interface Chunk {
  readonly length: number;
  readonly nullCount: number;
  readonly values: Float64Array | Int32Array | BigInt64Array;
  readonly dictionary?: ArrowVector;
  /** The two libraries' names for the same test. */
  getValid?(row: number): boolean;
  isValid?(row: number): boolean;
}

// Type ids, from the Arrow format's Schema.fbs.
const [INT, FLOAT, DECIMAL, DATE, TIME, TIMESTAMP, DURATION] = [2, 3, 7, 8, 9, 10, 18];

export function isArrowTable(data: unknown): data is ArrowTable {
  const table = data as Partial<ArrowTable> | null;
  return typeof table?.getChildAt === "function" && Array.isArray(table.schema?.fields);
}

export function isArrowVector(data: unknown): data is ArrowVector {
  const vector = data as Partial<ArrowVector> | null;
  return typeof vector?.type?.typeId === "number" && Array.isArray(vector.data);
}

/** The type of field that the vector declares. Text declares none: it may spell numbers or dates. */
export function declaredType({ type }: ArrowVector): "number" | "date" | undefined {
  const { typeId } = type.dictionary ?? type;
  if (typeId === DATE || typeId === TIMESTAMP) return "date";
  return [INT, FLOAT, DECIMAL, TIME, DURATION].includes(typeId) ? "number" : undefined;
}

/** Reads runs of one vector's rows. Dates count days, and times and durations count seconds. */
export class VectorReader {
  private readonly divisor: number | undefined;
  private readonly dictionaries = new Map<ArrowVector, unknown[]>();
  private buffer = new Float64Array();

  constructor(private readonly vector: ArrowVector) {
    this.divisor = divisorOf(vector.type);
  }

  /** Undefined for a type whose buffer holds no plain numbers. The array is valid until the next call. */
  numbers(from: number, length: number): Float64Array | undefined {
    const { divisor } = this;
    if (!divisor) return undefined;
    if (this.buffer.length < length) this.buffer = new Float64Array(length);
    const buffer = this.buffer.subarray(0, length);
    let numbers: Float64Array = buffer;
    this.eachChunk(from, length, (chunk, start, end, shift) => {
      const part = chunk.values.subarray(start, end);
      if (part instanceof Float64Array && part.length === length && chunk.nullCount === 0) numbers = part;
      else if (typeof part[0] === "number") buffer.set(part as Int32Array, start + shift);
      else for (let row = 0; row < part.length; row++) buffer[start + shift + row] = Number(part[row]);
      if (chunk.nullCount === 0) return;
      for (let row = start; row < end; row++) if (!isPresent(chunk, row)) buffer[row + shift] = NaN;
    });
    if (divisor !== 1) for (let row = 0; row < length; row++) buffer[row] /= divisor;
    return numbers;
  }

  /** JavaScript values, with null for a gap. */
  cells(from: number, length: number): unknown[] {
    const cells = new Array<unknown>(length).fill(null);
    this.eachChunk(from, length, (chunk, start, end, shift) => {
      const cellAt = this.cellReader(chunk, from + shift);
      for (let row = start; row < end; row++) {
        if (chunk.nullCount === 0 || isPresent(chunk, row)) cells[row + shift] = cellAt(row);
      }
    });
    return cells;
  }

  private cellReader({ dictionary, values }: Chunk, firstRow: number): (row: number) => unknown {
    const { vector, divisor } = this;
    if (dictionary) {
      const entries =
        this.dictionaries.get(dictionary) ?? new VectorReader(dictionary).cells(0, dictionary.length);
      this.dictionaries.set(dictionary, entries);
      return (row) => entries[Number(values[row])];
    }
    if (vector.type.typeId === DECIMAL) return decimalReader(values, vector.type);
    if (!divisor) return (row) => vector.get(firstRow + row);
    if (declaredType(vector) === "date")
      return (row) => new Date(Math.round(Number(values[row]) / (divisor / DAY)));
    return divisor === 1 ? (row) => values[row] : (row) => Number(values[row]) / divisor;
  }

  /** Visits the chunks that hold a run of rows. `shift` turns a row of the chunk into a row of the run. */
  private eachChunk(
    from: number,
    length: number,
    visit: (chunk: Chunk, start: number, end: number, shift: number) => void,
  ): void {
    let shift = -from;
    for (const given of this.vector.data) {
      // When asked for Dates, flechette wraps the chunk that has the buffers.
      const chunk = ("source" in given ? given.source : given) as Chunk;
      const [start, end] = [Math.max(0, -shift), Math.min(chunk.length, length - shift)];
      if (start < end) visit(chunk, start, end, shift);
      shift += chunk.length;
      if (shift >= length) return;
    }
  }
}

function isPresent(chunk: Chunk, row: number): boolean {
  return Boolean(chunk.getValid ? chunk.getValid(row) : chunk.isValid?.(row));
}

/** What turns a buffer's entries into numbers, days or seconds. Each unit of time is a thousandth of the last. */
function divisorOf({ typeId, unit = 0, precision }: ArrowType): number | undefined {
  // Precision 0 is half precision, stored as bits.
  if (typeId === INT || (typeId === FLOAT && precision !== 0)) return 1;
  if (typeId === DATE) return unit === 0 ? 1 : DAY;
  if (typeId === TIME || typeId === DURATION) return 1000 ** unit;
  return typeId === TIMESTAMP ? 86_400 * 1000 ** unit : undefined;
}

/** A decimal is a two's complement integer, lowest word first, times 10^−scale. Whole ones stay exact, as bigints. */
function decimalReader(values: Chunk["values"], { bitWidth = 128, scale = 0 }: ArrowType) {
  const words = new Uint32Array(values.buffer, values.byteOffset, values.byteLength / 4);
  const width = bitWidth / 32;
  return (row: number) => {
    let bits = 0n;
    for (let word = width - 1; word >= 0; word--) bits = (bits << 32n) | BigInt(words[row * width + word]);
    const digits = BigInt.asIntN(bitWidth, bits);
    return scale === 0 ? digits : Number(`${digits}e${-scale}`);
  };
}
