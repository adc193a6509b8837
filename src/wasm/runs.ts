import { binary } from "./generated/runs.ts";
import { instantiate } from "./instantiate.ts";

/** The functions of kernel/runs, which documents them. */
interface Kernel {
  readonly memory: WebAssembly.Memory;
  reserve(bytes: number): number;
  readRuns(at: number, end: number, width: number, out: number, count: number, rows: number): boolean;
  areBelow(at: number, count: number, limit: number): boolean;
  total(at: number, count: number): number;
  spread(levels: number, count: number, indices: number): void;
}

/** Indices of `width` bits into a dictionary of `limit` values. */
export interface Indices {
  readonly runs: Uint8Array;
  readonly width: number;
  readonly limit: number;
}

const SPARE_BYTES = 32;

let kernel: Kernel | undefined;

/**
 * Fills `picks` with each row's index or, without `indices`, its place among the rows that are present; a null gets −1.
 * Without `levels`, every row is present. Returns how many are.
 */
export function readPicks(picks: Int32Array, levels?: Uint8Array, indices?: Indices): number {
  kernel ??= instantiate<Kernel>(binary);
  const { memory, reserve, readRuns, areBelow, total, spread } = kernel;
  const rows = picks.length;
  const room = 4 * rows + SPARE_BYTES;
  const levelsAt = reserve(2 * room + Math.max(levels?.length ?? 0, indices?.runs.length ?? 0) + SPARE_BYTES);
  const [indicesAt, runsAt] = [levelsAt + room, levelsAt + 2 * room];
  const read = (runs: Uint8Array, width: number, out: number, count: number) => {
    new Uint8Array(memory.buffer).set(runs, runsAt);
    if (!(width <= 32 && readRuns(runsAt, runsAt + runs.length, width, out, count, rows))) {
      throw new Error("A run does not fit its page.");
    }
  };

  if (levels) read(levels, 1, levelsAt, rows);
  const present = levels ? total(levelsAt, rows) : rows;
  if (indices && present > 0) {
    // With one value there is nothing to store.
    if (indices.width === 0) new Int32Array(memory.buffer, indicesAt, present + 4).fill(0);
    else read(indices.runs, indices.width, indicesAt, present);
    if (!areBelow(indicesAt, present, indices.limit))
      throw new Error("An index is past the end of its dictionary.");
  }
  if (levels) spread(levelsAt, rows, indices ? indicesAt : 0);
  picks.set(new Int32Array(memory.buffer, levels ? levelsAt : indicesAt, rows));
  return present;
}
