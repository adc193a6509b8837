import { LeastsqError } from "../core/error.ts";
import type { Task } from "../data/source.ts";

/** Fills `into` with the bytes from `position` on, and counts them. It falls short only at the end of the input. */
export type ReadRange = (into: Uint8Array, position: number) => number | Promise<number>;

/** What another thread needs to read an input itself: an open file descriptor, or a Blob. */
export type RangeHandle = number | Blob;

/** Does one item of a job. A thread has one item in hand at a time, so it may reuse its buffers. */
export type Work<Item, Result> = (item: Item) => Result | Promise<Result>;

/** Like items, each of which any thread can do. Items and results are structured-cloneable. */
export interface Job<Item, Result> {
  /** How this thread does an item. */
  readonly work: Work<Item, Result>;
  /** How a worker gets the same function. Without it, no worker is started and this thread does every item. */
  readonly portable?: {
    /** Of a `JobFactory` listed in node/worker.ts. */
    readonly name: string;
    /** Cloned to each worker once. */
    readonly setup: unknown;
    /** Workers start only once this many items have been drawn, so a stream that proves short starts none. */
    readonly after?: number;
    /** The items are few and long, so they are dealt in turn from the start, without waiting for workers to boot. */
    readonly heavy?: boolean;
  };
  /** Buffers to move to a worker with the item, instead of copying them. */
  readonly transfer?: (item: Item) => ArrayBuffer[];
  readonly signal?: AbortSignal;
}

/** What a worker lends to a job, since this layer can import neither Node nor the fitting code. */
export interface WorkerTools {
  rebuildTask(portable: NonNullable<Task<unknown>["portable"]>): Task<unknown>;
  rangeReader(handle: RangeHandle): ReadRange;
  /** Moves a buffer of the current item's result back, instead of copying it. */
  move(buffer: ArrayBuffer): void;
}

/** Runs in a worker, once for each job. */
export type JobFactory<Setup, Item, Result> = (
  setup: Setup,
  tools: WorkerTools,
) => Work<Item, Result> | Promise<Work<Item, Result>>;

/** This thread, and workers that start when a portable job first needs them. */
export interface Threads {
  /** Counting this thread. */
  readonly count: number;
  /**
   * The result of each item, in order. This thread works too, and items are drawn only a few ahead of the
   * results. An item's error is thrown at its turn; a LeastsqError arrives whole from a worker.
   */
  map<Item, Result>(
    job: Job<Item, Result>,
    items: Iterable<Item> | AsyncIterable<Item>,
  ): AsyncIterable<Result>;
  /** Starts the workers on a job's code, when the job is sure to come but is not ready yet. */
  prepare?(name: string): Promise<void>;
  /** Stops the workers. */
  close(): Promise<void>;
}

/** No workers: for browsers and small inputs. */
export const THIS_THREAD: Threads = {
  count: 1,
  async *map(job, items) {
    for await (const item of items) {
      checkAborted(job.signal);
      yield await job.work(item);
    }
  },
  async close() {},
};

export function checkAborted(signal: AbortSignal | undefined): void {
  if (!signal?.aborted) return;
  throw new LeastsqError("ABORTED", "The work was cancelled.", {
    remedy: "Run it again to get a result.",
    cause: signal.reason,
  });
}
