import { JobError } from "./client.ts";

const TAIL_BYTES = 4096;

/** The last bytes of each file, as they were when it was first read. */
const tails = new WeakMap<File, string>();

/**
 * Refuses a file that was edited after it was chosen. Chromium will not read such a file. Firefox reads the new
 * contents up to the old length, which would cut off rows in silence. An edit that moves bytes changes the last ones.
 */
export async function checkUnchanged(files: readonly File[]): Promise<void> {
  for (const file of files) {
    const tail = await file
      .slice(-TAIL_BYTES)
      .arrayBuffer()
      .then((bytes) => new Uint8Array(bytes).join(), String);
    if (!tails.has(file)) tails.set(file, tail);
    if (tails.get(file) !== tail)
      throw new JobError({ code: "SOURCE_CHANGED", message: "The file has changed." });
  }
}
