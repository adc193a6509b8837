import { closeSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Store } from "../data/source.ts";
import type { Spool } from "../read/platform.ts";
import { ioError } from "./io-error.ts";
import { rangeReader } from "./read-range.ts";

/** A private file that has no name from the start, so that no kind of exit can leave it behind. */
export function createFileSpool(): Spool & Store {
  const folder = tmpdir();
  const attempt = <Value>(action: () => Value): Value => {
    try {
      return action();
    } catch (error) {
      throw ioError(error, "written", `the temporary copy of the input in ${folder} (set by TMPDIR)`);
    }
  };
  const path = join(folder, `leastsq-${crypto.randomUUID()}`);
  const descriptor = attempt(() => openSync(path, "wx+", 0o600));
  unlinkSync(path);
  const read = rangeReader(descriptor);
  let size = 0;
  let open = true;
  return {
    append(bytes) {
      attempt(() => writeFileSync(descriptor, bytes));
      size += bytes.length;
    },
    read,
    contents: () => ({ size, read, handle: descriptor }),
    close() {
      if (open) closeSync(descriptor);
      open = false;
    },
  };
}

/** Twice as fast as DecompressionStream, whose pieces are small. It runs ahead on another thread. */
export async function* gunzip(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const [{ createGunzip }, { pipeline }] = await Promise.all([import("node:zlib"), import("node:stream")]);
  const options = { chunkSize: 2 ** 21, readableHighWaterMark: 2 ** 22, writableHighWaterMark: 2 ** 21 };
  const unpacker = createGunzip(options);
  let given = 0;
  /** The bytes up to the last one that is not zero. */
  let content = 0;
  async function* copies() {
    for await (const piece of pieces) {
      const last = piece.findLastIndex((byte) => byte !== 0);
      if (last >= 0) content = given + last + 1;
      given += piece.length;
      yield Buffer.from(piece);
    }
  }
  const packed = copies();
  // Without a `return`, the pipeline cannot end the input, whose rest is looked at below.
  const lent = { [Symbol.asyncIterator]: () => ({ next: () => packed.next() }) };
  // A failure on either side destroys the unpacker, and so is thrown by the loop over it.
  const piped = new Promise((resolve) => pipeline(lent, unpacker, resolve));
  try {
    yield* unpacker;
    // zlib stops without complaint at a zero byte. That is right for padding, but not for a hole in a download.
    await piped;
    for await (const _ of packed) if (content > unpacker.bytesWritten) break;
    if (content > unpacker.bytesWritten) throw new Error("Other bytes follow the compressed data.");
  } finally {
    packed.return().catch(() => {});
  }
}
