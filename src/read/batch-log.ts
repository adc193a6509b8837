import type { Column, Store } from "../data/source.ts";

/** The columns of one batch. */
export interface LoggedBatch {
  readonly length: number;
  readonly columns: readonly Column[];
}

/** A batch's length, and each column's labels, or null for a column of numbers. */
type Heading = [length: number, labels: (readonly string[] | null)[]];

/** Keeps batches in a store. Each is the size of its heading, the heading as JSON, and the columns' arrays. */
export class BatchLog {
  private count = 0;

  constructor(private readonly store: Store) {}

  append({ length, columns }: LoggedBatch): void {
    const heading: Heading = [length, columns.map((column) => ("codes" in column ? column.labels : null))];
    const text = new TextEncoder().encode(JSON.stringify(heading));
    const arrays = columns.map((column) => ("codes" in column ? column.codes : column).subarray(0, length));
    for (const array of [Uint32Array.of(text.length), text, ...arrays]) this.store.append(bytesOf(array));
    this.count++;
  }

  *batches(): Generator<LoggedBatch> {
    let position = 0;
    const fill = <View extends ArrayBufferView>(view: View): View => {
      this.store.read(bytesOf(view), position);
      position += view.byteLength;
      return view;
    };
    for (let index = 0; index < this.count; index++) {
      const text = fill(new Uint8Array(fill(new Uint32Array(1))[0]));
      const [length, labelLists]: Heading = JSON.parse(new TextDecoder().decode(text));
      const columns = labelLists.map((labels) =>
        labels ? { labels, codes: fill(new Int32Array(length)) } : fill(new Float64Array(length)),
      );
      yield { length, columns };
    }
  }
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
