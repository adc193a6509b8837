// The part of a search for quantiles that looks at each batch, on any thread.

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
  const near = new Int32Array(values.length);
  return windows.map(({ low, high, step }) => {
    const tally = { below: 0, atLow: 0, inside: 0, atHigh: 0 };
    const [least, most] = [Math.max(low, -Number.MAX_VALUE), Math.min(high, Number.MAX_VALUE)];
    let found = 0;
    let below = 0;
    // The comparisons are added as numbers, because branching on shuffled values is several times slower.
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      const under = +(value < least) & +(value > -Infinity);
      below += counts ? under * counts[row] : under;
      near[found] = row;
      found += +(value >= least) & +(value <= most);
    }
    const kept = new Float64Array(found);
    const keptCounts = counts && new Float64Array(found);
    let size = 0;
    for (let at = 0; at < found; at++) {
      const value = values[near[at]];
      const count = counts ? counts[near[at]] : 1;
      if (value === low) tally.atLow += count;
      else if (value === high) tally.atHigh += count;
      else if (count > 0) {
        tally.inside += count;
        if (keptCounts) keptCounts[size] = count;
        kept[size++] = value;
      }
    }
    const chunk = { values: kept.subarray(0, size), step: 1, counts: keptCounts?.subarray(0, size) };
    return { ...tally, below, chunk: counts ? chunk : thin(chunk, step) };
  });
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
