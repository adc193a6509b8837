import type { ReadRange } from "../run/threads.ts";
import { checkAborted } from "../run/threads.ts";
import type { Input, RangeInput } from "./input.ts";

const PIECE_BYTES = 2 ** 20;

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let position = 0;
  for (const piece of pieces) {
    joined.set(piece, position);
    position += piece.length;
  }
  return joined;
}

/** `length` bytes from `position` on, or as many as there are, in a buffer of their own. */
export async function readBytes(
  read: ReadRange,
  position: number,
  length: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(length);
  const count = await read(bytes, position);
  return count === length ? bytes : bytes.slice(0, count);
}

/** Gives bytes that are valid only until the next call. */
export type BorrowRange = (position: number, length: number) => Promise<Uint8Array>;

/** As `readBytes`, but into one buffer that stays in the cache. */
export function borrowingReader(read: ReadRange): BorrowRange {
  let buffer = new Uint8Array();
  return async (position, length) => {
    if (buffer.length < length) buffer = new Uint8Array(length + (length >> 2));
    return buffer.subarray(0, await read(buffer.subarray(0, length), position));
  };
}

export function headOf(input: Input, length: number): Promise<Uint8Array> {
  return input.kind === "stream"
    ? input.head(length)
    : readBytes(input.read, 0, Math.min(length, input.size));
}

/** One pass over any input. Each piece is valid until the next is asked for. */
export function piecesOf(input: Input, again = false): AsyncIterable<Uint8Array> {
  return input.kind === "stream" ? input.pieces(again) : rangePieces(input);
}

export async function* rangePieces({
  size,
  read,
  signal,
  onProgress,
}: Pick<RangeInput, "size" | "read" | "signal" | "onProgress">): AsyncGenerator<Uint8Array> {
  const borrow = borrowingReader(read);
  for (let position = 0; position < size; position += PIECE_BYTES) {
    checkAborted(signal);
    const length = Math.min(PIECE_BYTES, size - position);
    yield await borrow(position, length);
    onProgress?.(position + length);
  }
}

/** Not every browser can iterate a stream. */
export async function* webStreamPieces<Piece>(stream: ReadableStream<Piece>): AsyncGenerator<Piece> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

export function blobReader(blob: Blob): ReadRange {
  return async (into, position) => {
    const bytes = new Uint8Array(await blob.slice(position, position + into.length).arrayBuffer());
    into.set(bytes);
    return bytes.length;
  };
}
