import type { Store } from "../data/source.ts";
import { THIS_THREAD, type Threads } from "../run/threads.ts";
import { blobReader } from "./bytes.ts";
import { gunzipAnywhere } from "./gunzip.ts";
import type { RangeInput } from "./input.ts";

export type Transform = (pieces: AsyncIterable<Uint8Array>) => AsyncIterable<Uint8Array>;

/** Keeps the bytes of a stream that must be read twice, or out of order. */
export interface Spool {
  append(bytes: Uint8Array): void;
  contents(): Pick<RangeInput, "size" | "read" | "handle">;
  close(): void;
}

/** What Node does better than the standard web interfaces. */
export interface Platform {
  readonly threads: Threads;
  readonly gunzip: Transform;
  readonly createSpool: () => Spool;
  /** Absent where there is no disk. */
  readonly createStore?: () => Store;
}

export const WEB_PLATFORM: Platform = {
  threads: THIS_THREAD,
  gunzip: gunzipAnywhere,

  createSpool() {
    // A browser may move Blobs to disk when memory is short.
    const blobs: Blob[] = [];
    return {
      append: (bytes) => blobs.push(new Blob([bytes as Uint8Array<ArrayBuffer>])),
      contents() {
        const whole = new Blob(blobs);
        return { size: whole.size, read: blobReader(whole) };
      },
      close: () => blobs.splice(0),
    };
  },
};
