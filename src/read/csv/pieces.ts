// Cuts the data into pieces of whole lines. Piece k ends with the first line that reaches (k + 1) × size bytes,
// so a file, a stream and any number of threads all find the same pieces.
import { LIMITS } from "../../core/limits.ts";
import type { ReadRange } from "../../run/threads.ts";
import type { Scanner } from "../../wasm/scanner.ts";
import { shrank } from "./faults.ts";

export const LF = 10;
export const CR = 13;
/** Read past a piece's nominal end, in the hope that its last line ends there. */
const FIRST_OVERLAP = 1 << 12;

export interface Piece {
  readonly index: number;
  readonly isLast: boolean;
  /** A stream's piece carries its bytes. A file's is read by the thread that takes it. */
  readonly bytes?: Uint8Array<ArrayBuffer>;
}

export interface Cutting {
  /** Where the data starts in the input. */
  readonly offset: number;
  readonly size: number;
}

/** The position after the first line break at or after `from`, or −1 if more bytes are needed to tell. */
export function endOfLine(bytes: Uint8Array, from: number, isAll: boolean): number {
  const lf = bytes.indexOf(LF, from);
  const cr = bytes.subarray(0, lf < 0 ? bytes.length : lf).indexOf(CR, from);
  if (lf >= 0) return cr < 0 || cr === lf - 1 ? lf + 1 : cr + 1;
  if (cr >= 0 && cr + 1 < bytes.length) return cr + 1;
  return isAll ? bytes.length : -1;
}

/** Adds a line break to text that lacks its last one, and gives the new end. */
export function finishLine(bytes: Uint8Array, start: number, end: number): number {
  if (end === start || bytes[end - 1] === LF || bytes[end - 1] === CR) return end;
  bytes[end] = LF;
  return end + 1;
}

export function* cutRange(inputBytes: number, { offset, size }: Cutting): Iterable<Piece> {
  const count = Math.max(1, Math.ceil((inputBytes - offset) / size));
  for (let index = 0; index < count; index++) yield { index, isLast: index === count - 1 };
}

/**
 * Reads a file's piece into the scanner, with `room` bytes free before it, and gives its range there.
 * A line past the limit is cut short, still too long, for the scan to refuse.
 */
export async function loadRange(
  scanner: Scanner,
  file: { readonly name: string; readonly size: number; readonly read: ReadRange },
  { offset, size }: Cutting,
  index: number,
  room: number,
): Promise<[start: number, end: number]> {
  const from = index === 0 ? offset : offset + index * size - 1;
  const lastByte = offset + (index + 1) * size - 1 - from;
  for (let overlap = FIRST_OVERLAP; ; overlap *= 4) {
    const length = Math.min(lastByte + overlap, file.size - from);
    const at = scanner.reserve(room + length) + room;
    const bytes = scanner.bytes.subarray(at, at + length);
    if ((await file.read(bytes, from)) < length) throw shrank(file.name);
    const isAll = from + length === file.size;
    const start = index === 0 ? 0 : endOfLine(bytes, 0, isAll);
    if (start < 0) return [at, at];
    const end = endOfLine(bytes, lastByte, isAll || overlap > LIMITS.lineBytes + 2);
    if (end >= 0) return [at + start, at + end];
  }
}

/** Copies a stream's pieces into buffers of their own. */
export async function* cutStream(
  parts: AsyncIterable<Uint8Array>,
  { offset, size }: Cutting,
): AsyncIterable<Piece> {
  let buffer = new Uint8Array(size + FIRST_OVERLAP);
  let filled = 0;
  /** Of the buffer, counted from the start of the data. */
  let position = 0;
  /** No line ends between the piece's nominal end and here. */
  let searched = 0;
  let index = 0;
  let skip = offset;

  function* finished(isAll: boolean): Iterable<Piece> {
    for (let due = (index + 1) * size - position; due < filled; due = (index + 1) * size - position) {
      const isOverLong = filled - due > LIMITS.lineBytes;
      const bytes = buffer.subarray(0, filled);
      const end = due <= 0 ? 0 : endOfLine(bytes, Math.max(due - 1, searched), isAll || isOverLong);
      searched = end < 0 ? filled - 1 : 0;
      if (end < 0) return;
      buffer = new Uint8Array(Math.max(size + FIRST_OVERLAP, filled - end));
      buffer.set(bytes.subarray(end));
      filled -= end;
      position += end;
      yield { index: index++, isLast: false, bytes: bytes.subarray(0, end) };
    }
  }

  for await (const part of parts) {
    let used = Math.min(skip, part.length);
    skip -= used;
    while (used < part.length) {
      if (filled === buffer.length) {
        const larger = new Uint8Array(2 * filled);
        larger.set(buffer);
        buffer = larger;
      }
      const taken = part.subarray(used, used + buffer.length - filled);
      buffer.set(taken, filled);
      filled += taken.length;
      used += taken.length;
      if (position + filled > (index + 1) * size) yield* finished(false);
    }
  }
  yield* finished(true);
  yield { index, isLast: true, bytes: buffer.subarray(0, filled) };
}
