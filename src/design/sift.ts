// The part of a search for quantiles that looks at each batch, on any thread.
import { sum } from "../core/numbers.ts";
import { pickColumn } from "./pick.ts";

/** The open interval whose values a pass collects, keeping about one in `step`. */
export interface Window {
  readonly low: number;
  readonly high: number;
  readonly step: number;
}

/** Values that each stand for `step` rows, or for as many as `counts` says. */
export interface Chunk {
  readonly values: Float64Array;
  readonly step: number;
  readonly counts?: Float64Array;
}

/** How many rows lie below a window, at each of its ends and inside it. */
export interface Tally {
  below: number;
  atLow: number;
  inside: number;
  atHigh: number;
}

/** What some rows hold for each window. It is plain data, and borrows nothing. */
export type Sifted = readonly (Tally & { readonly chunk: Chunk })[];

/** Sorts values into windows. NaN and infinities are skipped. `counts` gives the rows that each value stands for. */
export function sift(values: Float64Array, windows: readonly Window[], counts?: Float64Array): Sifted {
  if (windows.length === 0) return [];
  const finite = finitePart(values, counts);
  // The first window of a search is the whole line.
  const [{ low, high, step }] = windows;
  if (windows.length > 1 || low > -Infinity || high < Infinity) return siftChunk(finite, windows);
  return [whole(finite, counts ? 1 : step)];
}

function finitePart(all: Float64Array, allCounts?: Float64Array): Chunk {
  const values = new Float64Array(all.length);
  const counts = allCounts && new Float64Array(all.length);
  let size = 0;
  for (let row = 0; row < all.length; row++) {
    if (!Number.isFinite(all[row]) || allCounts?.[row] === 0) continue;
    if (counts) counts[size] = allCounts[row];
    values[size++] = all[row];
  }
  // A view would keep the whole buffer alive, however few values it shows.
  const trim = (list: Float64Array) => (size < list.length ? list.slice(0, size) : list);
  return { values: trim(values), step: 1, counts: counts && trim(counts) };
}

/** What some finite values hold for the window that has no ends. */
export function whole(chunk: Chunk, step: number): Sifted[number] {
  const inside = chunk.counts ? sum(chunk.counts) : chunk.values.length;
  return { below: 0, atLow: 0, inside, atHigh: 0, chunk: thin({ ...chunk, step: 1 }, step) };
}

/** The same as `sift`, for values that are known to be finite. */
export function siftChunk({ values, counts }: Chunk, windows: readonly Window[]): Sifted {
  const near = new Int32Array(values.length);
  return windows.map(({ low, high }) => {
    const [found, under] = listWithin(values, low, high, near);
    const tally = { below: counts ? 0 : under, atLow: 0, inside: 0, atHigh: 0 };
    if (counts)
      for (let row = 0; row < values.length; row++) tally.below += +(values[row] < low) * counts[row];
    let size = 0;
    for (let at = 0; at < found; at++) {
      const value = values[near[at]];
      const count = counts ? counts[near[at]] : 1;
      if (value === low) tally.atLow += count;
      else if (value === high) tally.atHigh += count;
      else {
        tally.inside += count;
        near[size++] = near[at];
      }
    }
    const picks = near.subarray(0, size);
    return {
      ...tally,
      chunk: { values: pickColumn(values, picks), step: 1, counts: counts && pickColumn(counts, picks) },
    };
  });
}

/** Lists the rows from `low` to `high`. Returns how many they are, and how many lie below. */
function listWithin(values: Float64Array, low: number, high: number, rows: Int32Array): [number, number] {
  let found = 0;
  let below = 0;
  // The comparisons are added as numbers, because branching on shuffled values is several times slower.
  for (let row = 0; row < values.length; row++) {
    const under = +(values[row] < low);
    below += under;
    rows[found] = row;
    found += +(values[row] <= high) - under;
  }
  return [found, below];
}

/** One value drawn from each run of `step` rows. */
export function thin(chunk: Chunk, step: number): Chunk {
  if (step <= chunk.step) return chunk;
  const { values, counts } = chunk;
  const drawn: number[] = [];
  let at = -1;
  let passed = 0;
  for (let run = 0; ; run++) {
    const row = (run + Math.random()) * step;
    if (counts) while (passed <= row && ++at < values.length) passed += counts[at];
    else at = Math.floor(row / chunk.step);
    if (at >= values.length) return { values: Float64Array.from(drawn), step };
    drawn.push(values[at]);
  }
}
