import { LeastsqError } from "../core/error.ts";
import { printable, quote } from "../core/text.ts";
import { refusePromise } from "../data/promise.ts";
import type { ReadRange } from "../run/threads.ts";
import { blobReader, webStreamPieces } from "./bytes.ts";
import type { Input } from "./input.ts";
import type { Partition } from "./partitions.ts";
import type { Spool } from "./platform.ts";
import { streamInput } from "./stream-input.ts";

interface OpenContext {
  readonly signal?: AbortSignal;
  /** Takes the bytes done so far in this pass. */
  readonly onProgress: (bytes: number) => void;
  readonly createSpool: () => Spool;
}

/** Where bytes come from. It holds nothing open until it is asked to. */
export interface Origin {
  readonly name: string;
  /** Only what has a size can be opened more than once. */
  readonly size?: number;
  /** Equal for two origins that are the same file, stream or bytes. */
  readonly identity?: unknown;
  readonly partition?: Partition;
  open(context: OpenContext): Input;
  /** Throws if the bytes are no longer those that were first opened. */
  checkUnchanged?(): void;
}

/** A File, a Blob, bytes in memory, or a stream of bytes. */
export type ByteData =
  Blob | ArrayBuffer | ArrayBufferView | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string>;

/** `label` stands for the data in messages unless it is a File, which has a name. */
export function originOf(data: ByteData, label: string): Origin {
  refusePromise(data, "The data to read");
  return { ...originOfKind(data, label), identity: data };
}

/** Unlike instanceof, this holds for a value from another realm, such as a test runner's. */
function isBuiltIn<Kind>(value: unknown, name: string): value is Kind {
  return Object.prototype.toString.call(value) === `[object ${name}]`;
}

function originOfKind(data: ByteData, label: string): Origin {
  if (isBuiltIn<ArrayBuffer>(data, "ArrayBuffer")) return originOfKind(new Uint8Array(data), label);
  if (ArrayBuffer.isView(data)) {
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    return rangeOrigin(label, bytes.length, (into, position) => {
      const part = bytes.subarray(position, position + into.length);
      into.set(part);
      return part.length;
    });
  }
  if (data instanceof Blob) {
    const name = "name" in data ? String(data.name) : label;
    const read = blobReader(data);
    return rangeOrigin(name, data.size, async (into, position) => {
      try {
        return await read(into, position);
      } catch (error) {
        // Browsers refuse to read a File that was saved again after it was picked.
        throw sourceChanged(name, error);
      }
    });
  }
  if (data instanceof ReadableStream) return streamOrigin(label, () => webStreamPieces(data));
  if (Symbol.asyncIterator in Object(data)) return streamOrigin(label, () => data);
  throw new LeastsqError("BAD_USAGE", `The data to read is ${quote(data)}.`, {
    remedy: "Pass a file, bytes or a stream, or a list of them.",
    value: data,
  });
}

/** Rows that were read twice would make every standard error too small. */
export function refuseRepeats(origins: readonly Origin[]): void {
  const names = new Map<unknown, string>();
  for (const { name, identity } of origins) {
    const first = names.get(identity);
    if (first !== undefined) {
      const problem = `The file is given twice${first === name ? "" : `, also as ${quote(first)}`}.`;
      const remedy = "Give it once, or its rows would count twice.";
      throw new LeastsqError("BAD_USAGE", problem, { remedy, place: { file: name } });
    }
    if (identity !== undefined) names.set(identity, name);
  }
}

export function sourceChanged(file: string, cause?: unknown): LeastsqError {
  return new LeastsqError("SOURCE_CHANGED", "The file changed while it was being read.", {
    remedy: "Wait until it is complete, or use a copy.",
    place: { file },
    cause,
  });
}

function rangeOrigin(name: string, size: number, read: ReadRange): Origin {
  return {
    name,
    size,
    open: ({ signal, onProgress }) => ({
      kind: "range",
      name,
      size,
      read,
      signal,
      onProgress,
      async close() {},
    }),
  };
}

/** `release` must end the stream even while a read of it is pending. */
export function streamOrigin(
  name: string,
  start: () => AsyncIterable<unknown>,
  release?: () => void,
): Origin {
  async function* pieces(onProgress: OpenContext["onProgress"]): AsyncGenerator<Uint8Array> {
    const encoder = new TextEncoder();
    let done = 0;
    try {
      for await (const chunk of start()) {
        const piece = typeof chunk === "string" ? encoder.encode(chunk) : chunk;
        if (!isBuiltIn<Uint8Array>(piece, "Uint8Array"))
          throw new Error(`it gave ${quote(chunk)} in place of bytes`);
        done += piece.length;
        onProgress(done);
        yield piece;
      }
    } catch (error) {
      if (error instanceof LeastsqError) throw error;
      const reason = printable(error instanceof Error ? error.message : String(error));
      throw new LeastsqError("IO", `The stream failed: ${reason}.`, {
        remedy: "Check what writes to it.",
        place: { file: name },
        cause: error,
      });
    }
  }
  return {
    name,
    open: ({ signal, onProgress, createSpool }) =>
      streamInput({ name, signal, close: async () => release?.() }, () => pieces(onProgress), createSpool),
  };
}
