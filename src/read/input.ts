import type { RangeHandle, ReadRange } from "../run/threads.ts";

interface InputFacts {
  /** For messages: a path, or "standard input". */
  readonly name: string;
  /** Readers check it between batches. */
  readonly signal?: AbortSignal;
  /** Releases files and spooled data. The source that was opened on the input calls it. */
  close(): Promise<void>;
}

/** Bytes that can be read in any order: a file or a Blob. */
export interface RangeInput extends InputFacts {
  readonly kind: "range";
  readonly size: number;
  readonly read: ReadRange;
  /** Without one, only this thread reads the input. */
  readonly handle?: RangeHandle;
  /** Readers call it with the bytes done so far in this pass, since the input cannot see what workers read. */
  readonly onProgress?: (bytes: number) => void;
}

/** Bytes that arrive in order: standard input, or unpacked or transcoded bytes. It reports its own progress. */
export interface StreamInput extends InputFacts {
  readonly kind: "stream";
  /** The first `length` bytes, or all if there are fewer. It uses nothing up: a pass still starts at byte 0. */
  head(length: number): Promise<Uint8Array>;
  /**
   * One pass from byte 0, in pieces of any size. The reader copies each piece before it asks for the next.
   * With `again`, another pass will follow, so a one-shot stream must keep what it gives.
   */
  pieces(again: boolean): AsyncIterable<Uint8Array>;
}

/** Named bytes. Text reaches the readers as UTF-8, perhaps after a byte order mark. */
export type Input = RangeInput | StreamInput;
