import { LeastsqError } from "../../core/error.ts";
import { formatCount } from "../../core/text.ts";
import { withRoom } from "../../data/keys/arrays.ts";
import { CombinationIndex, hashesOf } from "./combination-index.ts";

/** Combinations of levels, one of each effect, with the rows that have them. A combination may be listed again. */
export interface Combinations {
  readonly count: number;
  /** For each effect, each combination's level. */
  readonly codes: readonly Int32Array[];
  /** How many rows each stands for. Without it, one each. */
  readonly rows?: Float64Array;
  /** In a fit with weights, their total weight and its low part. Otherwise the weight is `rows`. */
  readonly weights?: Float64Array;
  readonly lows?: Float64Array;
}

const MOST_COMBINATIONS = 100_000_000;
/** The list may be this many times as long as its distinct combinations, and `SLACK` longer still. */
const MOST_REPETITION = 1.25;
const SLACK = 2 ** 15;
/** One combination in 2⁸, chosen by its hash, is remembered, to estimate how many are distinct. */
const SAMPLE_BITS = 8;

/**
 * The combinations that occur, in order of first appearance. In most panels few of them come back, and a look-up would
 * cost every row a miss in the cache. So they are only listed, until a sample shows that repeats are wasting memory.
 */
export class CombinationTable {
  #count = 0;
  #codes: Int32Array[];
  #rows?: Float64Array;
  #weights: Float64Array = new Float64Array(0);
  #lows: Float64Array = new Float64Array(0);
  #index?: CombinationIndex;
  readonly #sample = new Set<number>();

  constructor(
    effects: number,
    readonly weighted: boolean,
  ) {
    this.#codes = Array.from({ length: effects }, () => new Int32Array(0));
  }

  add(added: Combinations): void {
    this.#makeRoom(this.#count + added.count);
    const before = this.#count;
    if (this.#index) {
      const places = this.#index.place(this.#codes, added.codes, added.count);
      this.#count = this.#index.count;
      this.#addUp(added, places, before);
    } else {
      this.#list(added);
      if (this.#count > MOST_REPETITION * this.#distinct() + SLACK) this.#startIndex();
    }
    if (this.#count > MOST_COMBINATIONS) {
      const problem = `The absorbed effects have more than ${formatCount(MOST_COMBINATIONS)} combinations of levels.`;
      throw new LeastsqError("LIMIT", problem, {
        remedy: "Write an effect with few levels as a factor, before the |.",
      });
    }
  }

  finish(): Combinations {
    if (!this.#index && this.#count <= SLACK) this.#startIndex();
    return this.#contents();
  }

  #contents(): Combinations {
    const count = this.#count;
    return {
      count,
      codes: this.#codes.map((codes) => codes.subarray(0, count)),
      rows: this.#rows?.subarray(0, count),
      ...(this.weighted && {
        weights: this.#weights.subarray(0, count),
        lows: this.#lows.subarray(0, count),
      }),
    };
  }

  /** Memory that is never touched costs nothing, so the arrays grow in long strides and are seldom copied. */
  #makeRoom(count: number): void {
    const room = count > this.#codes[0].length ? 4 * count : 0;
    this.#codes = this.#codes.map((codes) => withRoom(codes, room));
    this.#rows &&= withRoom(this.#rows, room);
    if (!this.weighted) return;
    this.#weights = withRoom(this.#weights, room);
    this.#lows = withRoom(this.#lows, room);
  }

  /** Appends the combinations. Where many repeat the one before, each such run becomes one entry. */
  #list(added: Combinations): void {
    const { count, codes } = added;
    const before = this.#count;
    const hashes = hashesOf(codes, count);
    let repeats = 0;
    for (let at = 0; at < count; at++) {
      if (at > 0 && hashes[at] === hashes[at - 1]) repeats++;
      else if (hashes[at] >>> (32 - SAMPLE_BITS) === 0) this.#sample.add(hashes[at]);
    }
    if (8 * repeats > count) {
      const places = numberRuns(codes, count, before);
      for (const [effect, own] of this.#codes.entries()) scatter(own, places, codes[effect]);
      this.#count = places[count - 1] + 1;
      this.#addUp(added, places, before);
      return;
    }
    for (const [effect, own] of this.#codes.entries()) own.set(codes[effect], before);
    if (added.rows) this.#countedRows(before).set(added.rows, before);
    else this.#rows?.fill(1, before, before + count);
    if (added.weights) this.#weights.set(added.weights, before);
    if (added.lows) this.#lows.set(added.lows, before);
    this.#count += count;
  }

  /** Merges the repeats where they lie, a chunk at a time, so that it takes no second copy of the list. */
  #startIndex(): void {
    const { count, codes, rows, weights, lows } = this.#contents();
    this.#count = 0;
    this.#index = new CombinationIndex(Math.min(count, this.#distinct()));
    for (let first = 0; first < count; first += SLACK) {
      const last = Math.min(count, first + SLACK);
      const take = (values?: Float64Array) => {
        const copy = values?.slice(first, last);
        values?.fill(0, first, last);
        return copy;
      };
      const own = codes.map((levels) => levels.slice(first, last));
      this.add({
        count: last - first,
        codes: own,
        rows: take(rows),
        weights: take(weights),
        lows: take(lows),
      });
    }
  }

  #distinct(): number {
    return this.#sample.size * 2 ** SAMPLE_BITS;
  }

  /** The counts of rows, which are made only once some combination has more than one. */
  #countedRows(listed: number): Float64Array {
    this.#rows ??= new Float64Array(this.#codes[0].length).fill(1, 0, listed);
    return this.#rows;
  }

  #addUp({ count, rows, weights, lows }: Combinations, places: Int32Array, listed: number): void {
    const totals = this.#countedRows(listed);
    for (let at = 0; at < count; at++) totals[places[at]] += rows ? rows[at] : 1;
    if (weights) addExtended(this.#weights, this.#lows, places, weights, lows);
  }
}

/** Numbers the runs of equal combinations, from `first`. */
function numberRuns(codes: readonly Int32Array[], count: number, first: number): Int32Array {
  const runs = new Int32Array(count);
  for (const levels of codes) for (let at = 1; at < count; at++) runs[at] |= levels[at] ^ levels[at - 1];
  runs[0] = first;
  for (let at = 1; at < count; at++) runs[at] = runs[at - 1] + Number(runs[at] !== 0);
  return runs;
}

function scatter(out: Int32Array, places: Int32Array, values: Int32Array): void {
  for (let at = 0; at < places.length; at++) out[places[at]] = values[at];
}

function addExtended(
  highs: Float64Array,
  lows: Float64Array,
  places: Int32Array,
  values: Float64Array,
  valueLows: Float64Array | undefined,
): void {
  for (let at = 0; at < places.length; at++) {
    const place = places[at];
    const sum = highs[place] + values[at];
    const part = sum - highs[place];
    const error =
      highs[place] - (sum - part) + (values[at] - part) + lows[place] + (valueLows ? valueLows[at] : 0);
    highs[place] = sum + error;
    lows[place] = error - (highs[place] - sum);
  }
}
