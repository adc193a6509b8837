import type { DecodedArray } from "hyparquet/src/types.js";
import type { BorrowRange } from "../bytes.ts";
import { damaged } from "../signature.ts";
import { loadCodec } from "./codecs.ts";
import { PageCursor, type Take } from "./cursor.ts";
import { PageDecoder } from "./page.ts";
import { decoderOf, type RowGroup, type StoredColumn } from "./schema.ts";

/** Reads runs of one column's rows. Runs that go forward within a row group decode no page twice. */
abstract class ColumnReader<Values extends ArrayLike<unknown>> {
  private cursor?: PageCursor<Values>;
  private groupStart = -1;
  private reached = 0;
  protected abstract readonly datesAsDays: boolean;

  constructor(
    private readonly file: { readonly name: string; readonly read: BorrowRange },
    private readonly field: number,
    private readonly column: StoredColumn,
  ) {}

  protected abstract prepare(values: DecodedArray): Values;

  protected async visit(group: RowGroup, start: number, end: number, take: Take<Values>): Promise<void> {
    const chunk = group.chunks[this.field];
    if (!chunk) return;
    if (!this.cursor || group.firstRow !== this.groupStart || start < this.reached) {
      const decoder = decoderOf(
        this.column.element,
        chunk.codec,
        await loadCodec(chunk.codec, this.file.name),
        this.datesAsDays,
      );
      const { ticksPerSecond } = this.column;
      const prepare = (values: DecodedArray) =>
        this.prepare(ticksPerSecond ? toDoubles(values).map((ticks) => ticks / ticksPerSecond) : values);
      this.cursor = new PageCursor(this.file.read, chunk, new PageDecoder(decoder, prepare));
      this.groupStart = group.firstRow;
    }
    this.reached = end;
    try {
      await this.cursor.visit(start, end, take);
    } catch (error) {
      this.cursor = undefined;
      throw damaged(error, "Parquet", this.file.name);
    }
  }
}

/** Gives JavaScript values, for any column. */
export class ValueReader extends ColumnReader<DecodedArray> {
  protected readonly datesAsDays = false;

  protected prepare(values: DecodedArray): DecodedArray {
    return values;
  }

  async read(group: RowGroup, start: number, end: number): Promise<unknown[]> {
    const into = new Array<unknown>(end - start);
    await this.visit(group, start, end, ({ values, picks }, from, to, offset) => {
      for (let row = from; row < to; row++) {
        const pick = picks ? picks[row] : row;
        into[offset++] = pick < 0 ? null : values[pick];
      }
    });
    return into;
  }
}

/** For a column of numbers or dates. */
export class NumberReader extends ColumnReader<Float64Array> {
  protected readonly datesAsDays = true;
  private buffer = new Float64Array();

  protected prepare(values: DecodedArray): Float64Array {
    return toDoubles(values);
  }

  /** The array is valid until the next call. */
  async read(group: RowGroup, start: number, end: number): Promise<Float64Array> {
    if (this.buffer.length < end - start) this.buffer = new Float64Array(end - start);
    let into: Float64Array = this.buffer.subarray(0, end - start);
    await this.visit(group, start, end, ({ values, picks }, from, to, offset) => {
      if (picks) lookUp(values, picks.subarray(from, to), into.subarray(offset));
      else if (to - from === into.length) into = values.subarray(from, to);
      else into.set(values.subarray(from, to), offset);
    });
    return into;
  }
}

function toDoubles(values: DecodedArray): Float64Array {
  if (values instanceof Float64Array) return values;
  if (values instanceof BigInt64Array || values instanceof BigUint64Array) return fromLongs(values);
  return Array.isArray(values) ? Float64Array.from(values, Number) : new Float64Array(values);
}

function lookUp(values: Float64Array, picks: Int32Array, into: Float64Array): void {
  for (let row = 0; row < picks.length; row++) {
    const pick = picks[row];
    if (pick < 0) into[row] = Number.NaN;
    else into[row] = values[pick];
  }
}

/** Adding the halves rounds once, as Number() does, and makes no BigInt. */
function fromLongs(values: BigInt64Array | BigUint64Array): Float64Array {
  const low = new Uint32Array(values.buffer, values.byteOffset, 2 * values.length);
  const high = values instanceof BigInt64Array ? new Int32Array(low.buffer, low.byteOffset, low.length) : low;
  const doubles = new Float64Array(values.length);
  for (let row = 0; row < doubles.length; row++) doubles[row] = high[2 * row + 1] * 2 ** 32 + low[2 * row];
  return doubles;
}
