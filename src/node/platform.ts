import { closeSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Spool } from "../read/platform.ts";
import { ioError } from "./io-error.ts";
import { rangeReader } from "./read-range.ts";

/** A private file that has no name from the start, so that no kind of exit can leave it behind. */
export function createFileSpool(): Spool {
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
  let size = 0;
  let open = true;
  return {
    append(bytes) {
      attempt(() => writeFileSync(descriptor, bytes));
      size += bytes.length;
    },
    contents: () => ({ size, read: rangeReader(descriptor), handle: descriptor }),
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
  async function* copies() {
    for await (const piece of pieces) {
      given += piece.length;
      yield Buffer.from(piece);
    }
  }
  // A failure on either side destroys the unpacker, and so is thrown by the loop over it.
  pipeline(copies, unpacker, () => {});
  yield* unpacker;
  // zlib stops without complaint at a zero byte between members, as in a file that was only partly downloaded.
  if (unpacker.bytesWritten < given) throw new Error("other bytes follow the compressed data");
}
