import { LeastsqError } from "../../core/error.ts";
import { formatCount } from "../../core/text.ts";
import { withRoom } from "../../data/keys/arrays.ts";

/** Combinations of levels, one of each effect, with the rows that have them. */
export interface Combinations {
  readonly count: number;
  /** For each effect, each combination's level. */
  readonly codes: readonly Int32Array[];
  /** How many rows each stands for. Without it, one each. */
  readonly rows?: Float64Array;
  /** Their total weight, which is `rows` in a fit without weights, and its low part. */
  readonly weights?: Float64Array;
  readonly lows?: Float64Array;
}

/** A slot of the hash table holds a combination's index plus one, and above it some bits of its hash. */
const INDEX_BITS = 27;
const INDEX_MASK = 2 ** INDEX_BITS - 1;
const MOST_COMBINATIONS = 100_000_000;

/** The distinct combinations, in order of first appearance. */
export class CombinationTable {
  #count = 0;
  #codes: Int32Array[];
  #rows: Float64Array = new Float64Array(0);
  #weights: Float64Array = new Float64Array(0);
  #lows: Float64Array = new Float64Array(0);
  #slots = new Int32Array(0);

  constructor(
    effects: number,
    readonly weighted: boolean,
  ) {
    this.#codes = Array.from({ length: effects }, () => new Int32Array(0));
  }

  add(added: Combinations): void {
    const { count, rows, weights, lows } = added;
    this.#makeRoom(this.#count + count);
    const indices = this.#codes.length === 1 ? this.#ownIndices(added.codes[0]) : this.#find(added);
    const totals = this.#rows;
    for (let at = 0; at < count; at++) totals[indices[at]] += rows ? rows[at] : 1;
    if (weights && this.weighted) addExtended(this.#weights, this.#lows, indices, weights, lows);
    if (this.#count > MOST_COMBINATIONS) {
      const problem = `The absorbed effects have more than ${formatCount(MOST_COMBINATIONS)} combinations of levels.`;
      throw new LeastsqError("LIMIT", problem, {
        remedy: "Write an effect with few levels as a factor, before the |.",
      });
    }
  }

  finish(): Combinations {
    const count = this.#count;
    return {
      count,
      codes: this.#codes.map((codes) => codes.subarray(0, count)),
      rows: this.#rows.subarray(0, count),
      ...(this.weighted && {
        weights: this.#weights.subarray(0, count),
        lows: this.#lows.subarray(0, count),
      }),
    };
  }

  #makeRoom(count: number): void {
    this.#codes = this.#codes.map((codes) => withRoom(codes, count));
    this.#rows = withRoom(this.#rows, count);
    if (this.weighted) {
      this.#weights = withRoom(this.#weights, count);
      this.#lows = withRoom(this.#lows, count);
    }
    if (this.#codes.length === 1 || 1.5 * count < this.#slots.length) return;
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * count + 2)));
    const mask = slots.length - 1;
    const hashes = hashesOf(this.#codes, this.#count);
    for (let index = 0; index < hashes.length; index++) {
      let slot = hashes[index] & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = (hashes[index] & ~INDEX_MASK) | (index + 1);
    }
    this.#slots = slots;
  }

  /** With one effect, a combination is a level. */
  #ownIndices(levels: Int32Array): Int32Array {
    const [own] = this.#codes;
    for (let at = 0; at < levels.length; at++) {
      while (this.#count <= levels[at]) own[this.#count] = this.#count++;
    }
    return levels;
  }

  #find({ count, codes }: Combinations): Int32Array {
    const own = this.#codes;
    const slots = this.#slots;
    const mask = slots.length - 1;
    const found = hashesOf(codes, count);
    for (let at = 0; at < count; at++) {
      const tag = found[at] & ~INDEX_MASK;
      for (let slot = found[at] & mask; ; slot = (slot + 1) & mask) {
        const held = slots[slot];
        if (held === 0) {
          for (let effect = 0; effect < own.length; effect++) own[effect][this.#count] = codes[effect][at];
          found[at] = this.#count++;
          slots[slot] = tag | this.#count;
          break;
        }
        if ((held & ~INDEX_MASK) !== tag) continue;
        found[at] = (held & INDEX_MASK) - 1;
        let effect = 0;
        while (effect < own.length && own[effect][found[at]] === codes[effect][at]) effect++;
        if (effect === own.length) break;
      }
    }
    return found;
  }
}

function hashesOf(codes: readonly Int32Array[], count: number): Int32Array {
  const hashes = new Int32Array(count);
  for (const levels of codes) {
    for (let at = 0; at < count; at++) {
      const mixed = Math.imul(Math.imul(hashes[at], 0x85ebca6b) + levels[at], 0x9e3779b1);
      hashes[at] = mixed ^ (mixed >>> 15);
    }
  }
  return hashes;
}

function addExtended(
  highs: Float64Array,
  lows: Float64Array,
  indices: Int32Array,
  values: Float64Array,
  valueLows: Float64Array | undefined,
): void {
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at];
    const sum = highs[index] + values[at];
    const part = sum - highs[index];
    const error =
      highs[index] - (sum - part) + (values[at] - part) + lows[index] + (valueLows ? valueLows[at] : 0);
    highs[index] = sum + error;
    lows[index] = error - (highs[index] - sum);
  }
}
