import { LeastsqError } from "../core/error.ts";
import { checkAborted } from "../run/threads.ts";
import { joinBytes, rangePieces } from "./bytes.ts";
import type { Input, RangeInput, StreamInput } from "./input.ts";
import type { Spool } from "./platform.ts";

/**
 * An input whose bytes come from `start`. With `createSpool` they come only once, and are kept when another
 * pass is announced; without it, each pass calls `start` again.
 */
export function streamInput(
  owner: Pick<Input, "name" | "signal" | "close">,
  start: () => AsyncIterable<Uint8Array>,
  createSpool?: () => Spool,
): StreamInput {
  const { name, signal } = owner;
  let iterator = start()[Symbol.asyncIterator]();
  /** What `head` has drawn from the iterator: the first pass begins with it. */
  let ahead: Uint8Array = new Uint8Array(0);
  let started = false;
  let ended = false;
  let spool: Spool | undefined;

  async function draw(): Promise<Uint8Array | undefined> {
    if (ended) return undefined;
    const next = await unlessAborted(() => iterator.next(), signal);
    ended = next.done === true;
    return next.done ? undefined : next.value;
  }

  // Not awaited: a stream that is waiting for its writer would never answer.
  const release = () => void iterator.return?.().catch(() => {});

  return {
    kind: "stream",
    name,
    signal,

    async head(length) {
      const pieces = [ahead];
      for (let size = ahead.length; size < length && !started; ) {
        const piece = await draw();
        if (!piece) break;
        pieces.push(new Uint8Array(piece));
        size += piece.length;
      }
      if (pieces.length > 1) ahead = joinBytes(pieces);
      return ahead.subarray(0, length);
    },

    async *pieces(again) {
      if (!started) {
        started = true;
        if (again) spool = createSpool?.();
        spool?.append(ahead);
        if (ahead.length > 0) yield ahead;
      } else if (!createSpool) {
        release();
        iterator = start()[Symbol.asyncIterator]();
        ended = false;
      } else if (spool) {
        yield* rangePieces({ ...spool.contents(), signal });
      } else {
        throw new LeastsqError("NEEDS_ROWS", "This stream has been read, and cannot be read again.", {
          remedy: "Save it to a file and use that.",
          place: { file: name },
        });
      }
      for (let piece = await draw(); piece; piece = await draw()) {
        spool?.append(piece);
        yield piece;
      }
    },

    async close() {
      release();
      spool?.close();
      spool = undefined;
      await owner.close();
    },
  };
}

/** An input that can be read in any order. A stream is first copied to a spool. */
export async function toRangeInput(input: Input, createSpool: () => Spool): Promise<RangeInput> {
  if (input.kind === "range") return input;
  const spool = createSpool();
  try {
    for await (const piece of input.pieces(false)) spool.append(piece);
  } catch (error) {
    spool.close();
    throw error;
  }
  const close = () => {
    spool.close();
    return input.close();
  };
  return { kind: "range", name: input.name, signal: input.signal, ...spool.contents(), close };
}

/** A silent stream must not outlast a cancellation. */
export async function unlessAborted<Value>(wait: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
  checkAborted(signal);
  if (!signal) return wait();
  let stop = () => {};
  try {
    return await new Promise<Value>((resolve, reject) => {
      stop = reject;
      signal.addEventListener("abort", stop);
      wait().then(resolve, reject);
    });
  } finally {
    signal.removeEventListener("abort", stop);
    checkAborted(signal);
  }
}
