// Exact quantiles in bounded memory. Values are held while they fit. Past that a sample is held, which brackets each
// wanted rank, and the next pass keeps only the values within the brackets (Floyd and Rivest's selection). The sample
// is random, but it decides only how long the search takes, never what it finds.

import { type Chunk, type Sifted, siftChunk, type Tally, thin, type Window, whole } from "./sift.ts";

/** Up to this many values are simply sorted. */
const SORTED = 2 ** 13;
/** The size of a sample that is planned from the start. */
const SAMPLE = 2 ** 18;

/** What a pass has found in one window: all its values, or a sample once they no longer fit. */
class Pool implements Tally {
  below = 0;
  atLow = 0;
  inside = 0;
  atHigh = 0;
  chunks: Chunk[] = [];
  step: number;
  #held = 0;

  constructor(
    readonly window: Window,
    readonly capacity: number,
  ) {
    this.step = window.step;
  }

  add(part: Sifted[number]): void {
    this.below += part.below;
    this.atLow += part.atLow;
    this.inside += part.inside;
    this.atHigh += part.atHigh;
    const size = this.step > 1 ? this.inside / this.step : this.#held + part.chunk.values.length;
    if (size > this.capacity) {
      this.step = Math.ceil((4 * this.inside) / this.capacity);
      this.chunks = this.chunks.map((chunk) => thin(chunk, this.step));
    }
    const chunk = thin(part.chunk, this.step);
    this.#held += chunk.values.length;
    if (chunk.values.length > 0) this.chunks.push(chunk);
  }

  /** The values that are held, at ranks from 0 among themselves. */
  valuesAt(ranks: readonly number[]): number[] {
    const size = this.size();
    if (size > SORTED) {
      const rows = this.step === 1 ? this.inside : size;
      const search = new RankSearch(() => ranks, Math.max(SORTED, size / 2), Math.ceil((2 * rows) / SORTED));
      for (const chunk of this.chunks) search.add([whole(chunk, search.windows[0].step)]);
      for (search.endPass(); !search.done; search.endPass()) {
        for (const chunk of this.chunks) search.add(siftChunk(chunk, search.windows));
      }
      return search.values();
    }
    const values = new Float64Array(size);
    const counts = this.chunks.some((chunk) => chunk.counts) && new Float64Array(size);
    let filled = 0;
    for (const chunk of this.chunks) {
      values.set(chunk.values, filled);
      if (counts && chunk.counts) counts.set(chunk.counts, filled);
      filled += chunk.values.length;
    }
    if (!counts) {
      values.sort();
      return ranks.map((rank) => values[rank]);
    }
    const order = [...values.keys()].sort((a, b) => values[a] - values[b]);
    let passed = 0;
    const ends = order.map((at) => {
      passed += counts[at];
      return passed;
    });
    return ranks.map((rank) => values[order[ends.findIndex((end) => end > rank)]]);
  }

  size(): number {
    return this.chunks.reduce((size, { values }) => size + values.length, 0);
  }
}

interface Target {
  readonly rank: number;
  /** The value lies strictly between these. */
  bounds: readonly [number, number];
  /** Where the next pass looks for it. */
  bracket: readonly [number, number];
  value?: number;
}

/** Finds the values at some ranks, which are chosen once the first pass has counted the rows. */
class RankSearch {
  /** What the next pass gives to `sift`. It is empty once the search is done. */
  windows: readonly Window[];
  /** The rows with a finite value, once a pass has ended. */
  count = 0;
  #pools: Pool[];
  #targets?: Target[];
  readonly #ranksOf: (count: number) => readonly number[];
  readonly #capacity: number;

  constructor(ranksOf: (count: number) => readonly number[], capacity: number, step: number) {
    this.#ranksOf = ranksOf;
    this.#capacity = capacity;
    this.windows = [{ low: -Infinity, high: Infinity, step }];
    this.#pools = [new Pool(this.windows[0], capacity)];
  }

  get done(): boolean {
    return this.windows.length === 0;
  }

  add(part: Sifted): void {
    for (const [index, pool] of this.#pools.entries()) pool.add(part[index]);
  }

  endPass(): void {
    if (!this.#targets) {
      const all = [-Infinity, Infinity] as const;
      this.count = this.#pools[0].inside;
      this.#targets = this.#ranksOf(this.count).map((rank) => ({ rank, bounds: all, bracket: all }));
    }
    const open = () => (this.#targets as Target[]).filter(({ value }) => value === undefined);
    const shares = this.#pools.map(({ window: { low, high } }) =>
      open().filter(({ bracket }) => bracket[0] === low && bracket[1] === high),
    );
    for (const [index, pool] of this.#pools.entries()) narrow(pool, shares[index]);
    const brackets = new Map(open().map(({ bracket }) => [String(bracket), bracket]));
    this.windows = Array.from(brackets.values(), ([low, high]) => ({ low, high, step: 1 }));
    const capacity = Math.max(SORTED, this.#capacity / brackets.size);
    this.#pools = this.windows.map((window) => new Pool(window, capacity));
  }

  values(): number[] {
    return (this.#targets ?? []).map(({ value }) => value ?? Number.NaN);
  }
}

/** Gives each target its value, or a narrower bracket. */
function narrow(pool: Pool, targets: readonly Target[]): void {
  const { low, high } = pool.window;
  const first = pool.below + pool.atLow;
  const end = first + pool.inside;
  const within: Target[] = [];
  for (const target of targets) {
    const { rank, bounds } = target;
    // A rank lies outside its bounds only if there are no values, or if they changed between passes.
    if ((rank < pool.below && low === bounds[0]) || (rank >= end + pool.atHigh && high === bounds[1])) {
      target.value = Number.NaN;
    } else if (rank < pool.below) target.bracket = target.bounds = [bounds[0], low];
    else if (rank < first) target.value = low;
    else if (rank < end) within.push(target);
    else if (rank < end + pool.atHigh) target.value = high;
    else target.bracket = target.bounds = [high, bounds[1]];
  }
  if (within.length === 0) return;
  if (pool.step === 1) {
    const values = pool.valuesAt(within.map(({ rank }) => rank - first));
    for (const [index, target] of within.entries()) target.value = values[index];
    return;
  }
  // A rank's place in a sample of m has a standard deviation of at most √m / 2, and the bracket allows four of them.
  const size = pool.size();
  const reach = Math.ceil(2 * Math.sqrt(size)) + 1;
  const places = within.flatMap(({ rank }) => {
    // Neighbouring ranks share a bracket.
    const shared = within.find((other) => Math.abs(other.rank - rank) <= 1)?.rank ?? rank;
    const place = Math.floor(((shared - first) / pool.inside) * size);
    return [place - reach, place + reach];
  });
  const ends = size > 0 ? pool.valuesAt(places.map((place) => Math.max(0, Math.min(size - 1, place)))) : [];
  for (const [index, target] of within.entries()) {
    target.bounds = [low, high];
    target.bracket = [
      places[2 * index] < 0 ? low : ends[2 * index],
      places[2 * index + 1] >= size ? high : ends[2 * index + 1],
    ];
  }
}

/**
 * Finds R's default quantiles (type 7) exactly: in one pass if the values fit, else nearly always in two.
 *
 * @example
 * const search = new QuantileSearch([0.25, 0.5, 0.75], { capacity: 2 ** 22, rows: source.estimatedRows });
 * while (!search.done) {
 *   for (const values of batches) search.add(sift(values, search.windows));
 *   search.endPass();
 * }
 * search.quantiles();
 */
export class QuantileSearch extends RankSearch {
  readonly #probabilities: readonly number[];

  /** At most about `capacity` values are held. `rows` is an estimate, and may be Infinity where it is not known. */
  constructor(probabilities: readonly number[], { capacity, rows }: { capacity: number; rows: number }) {
    const most = Math.max(SORTED, capacity);
    const sampled = rows > 1.25 * most && rows < Infinity;
    super(
      (count) => ranksAround(probabilities, count),
      most,
      sampled ? Math.ceil(rows / Math.min(SAMPLE, most / 2)) : 1,
    );
    this.#probabilities = probabilities;
  }

  /** NaN where there were no values. */
  quantiles(): number[] {
    return interpolate(this.#probabilities, this.count, this.values());
  }
}

/** The ranks, from 0, of the two values that each quantile lies between. */
export function ranksAround(probabilities: readonly number[], count: number): number[] {
  return probabilities.flatMap((share) =>
    [Math.floor, Math.ceil].map((to) => to(position(count, share)) - 1),
  );
}

/** The quantiles, from the values at those ranks. */
export function interpolate(
  probabilities: readonly number[],
  count: number,
  values: readonly number[],
): number[] {
  return probabilities.map((share, index) => {
    const [lower, upper] = [values[2 * index], values[2 * index + 1]];
    const fraction = position(count, share) % 1;
    return lower === upper ? lower + 0 : (1 - fraction) * lower + fraction * upper;
  });
}

/** Where a quantile lies among the sorted values, counting from 1. */
function position(count: number, share: number): number {
  return 1 + Math.max(0, count - 1) * share;
}
