import type { Batch, Column, Task } from "../data/source.ts";
import type { JobFactory } from "../run/threads.ts";

/** A batch of a table in memory, in a form that can go to another thread. */
export interface BatchItem {
  readonly index: number;
  readonly length: number;
  /** Counted from 1. */
  readonly firstRow: number;
  columns: readonly Column[];
  /** What holds the columns, once they are copied. */
  buffer?: ArrayBuffer;
}

/** A worker gives the item's buffer back, because a new one's first writes take several times as long. */
export interface BatchOutcome<Result> {
  readonly result: Result;
  readonly buffer?: ArrayBuffer;
}

export function toItem({ index, length, columns, locate }: Batch): BatchItem {
  return { index, length, columns, firstRow: locate(0).row ?? 1 };
}

export function toBatch({ index, length, columns, firstRow }: BatchItem): Batch {
  return { index, length, columns, locate: (row) => ({ row: firstRow + row }) };
}

/**
 * Replaces the item's borrowed columns by copies in one buffer, which can be moved. Only what leaves this
 * thread is copied, and only once: cloning a view would copy the whole array behind it.
 */
export function detachItem(item: BatchItem, spare?: ArrayBuffer): ArrayBuffer[] {
  const { length } = item;
  const bytes = 8 * length * item.columns.length;
  // Every byte that is read is written first.
  const buffer = spare && spare.byteLength >= bytes ? spare : Buffer.allocUnsafeSlow(bytes).buffer;
  item.buffer = buffer;
  item.columns = item.columns.map((column, at) => {
    const isNumbers = column instanceof Float64Array;
    const copy = new (isNumbers ? Float64Array : Int32Array)(buffer, 8 * length * at, length);
    copy.set(isNumbers ? column : column.codes);
    return isNumbers ? (copy as Float64Array) : { codes: copy as Int32Array, labels: column.labels };
  });
  return [buffer];
}

export const batchJob: JobFactory<NonNullable<Task<unknown>["portable"]>, BatchItem, unknown> = (
  portable,
  tools,
) => {
  const task = tools.rebuildTask(portable);
  return (item): BatchOutcome<unknown> => {
    const result = task.run(toBatch(item));
    if (item.buffer) tools.move(item.buffer);
    return { result, buffer: item.buffer };
  };
};
