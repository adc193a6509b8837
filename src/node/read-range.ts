import { readSync } from "node:fs";
import { blobReader } from "../read/bytes.ts";
import type { RangeHandle, ReadRange } from "../run/threads.ts";

/** Reads ranges of an open file or a Blob, on any thread. */
export function rangeReader(handle: RangeHandle): ReadRange {
  if (typeof handle !== "number") return blobReader(handle);
  // Synchronous, so the bytes land in the cache of the core that parses them.
  return (into, position) => {
    let filled = 0;
    while (filled < into.length) {
      const count = readSync(handle, into, filled, into.length - filled, position + filled);
      if (count === 0) break;
      filled += count;
    }
    return filled;
  };
}
