import { LeastsqError } from "../core/error.ts";
import { quote } from "../core/text.ts";
import { isIterable } from "../data/memory.ts";
import { refusePromise } from "../data/promise.ts";
import { checkAborted } from "../run/threads.ts";
import { webStreamPieces } from "./bytes.ts";
import { unlessAborted } from "./stream-input.ts";

/** Rows that come one by one, each an object. */
export type RowIterable = Iterable<object> | AsyncIterable<object> | ReadableStream<object>;

/** Draws rows from any iterable. It does not wait between the rows of one that is synchronous. */
export class RowCursor {
  private readonly iterator: Iterator<unknown> | AsyncIterator<unknown>;
  /** How many rows have been drawn. */
  count = 0;
  private hasEnded = false;

  constructor(
    rows: RowIterable,
    private readonly signal?: AbortSignal,
  ) {
    refusePromise(rows, "The data");
    if (typeof rows === "object" && rows !== null && "getReader" in rows)
      this.iterator = webStreamPieces(rows);
    else if (typeof rows === "string" || !isIterable(rows)) {
      throw new LeastsqError("BAD_SHAPE", `The rows are ${quote(rows)}.`, {
        remedy:
          "Pass an iterable, an async iterable or a stream of objects. For columns use fit, and for a file fitFile.",
      });
    } else
      this.iterator = Symbol.asyncIterator in rows ? rows[Symbol.asyncIterator]() : rows[Symbol.iterator]();
  }

  /** Gives `take` up to `most` rows. It must copy what it needs, since a cursor may fill one object again and again. */
  draw(most: number, take: (row: unknown, index: number) => void): Promise<void> {
    const drawAll = async () => {
      for (const end = this.count + most; this.count < end && !this.hasEnded; ) {
        const step = this.iterator.next();
        const { done, value } = "then" in step ? await step : step;
        checkAborted(this.signal);
        if (done) this.hasEnded = true;
        else take(value, this.count++);
      }
    };
    return unlessAborted(drawAll, this.signal);
  }

  /** Lets the iterable release what it holds, such as a database connection. */
  async close(): Promise<void> {
    if (this.hasEnded) return;
    this.hasEnded = true;
    // A failure here must not hide the one that ended the fit.
    const released = (async () => this.iterator.return?.())().catch(() => {});
    // After a cancellation the iterable may still be waiting for a row, and would not answer.
    if (!this.signal?.aborted) await released;
  }
}
