// The approximate Cholesky decomposition of a graph's Laplacian (Kyng and Sachdeva 2016; Gao, Kyng and Spielman 2023).
// It eliminates one level at a time, and puts a few random edges where exact elimination would join all the neighbours.

import { scramble } from "../../core/numbers.ts";
import { withRoom } from "../../data/keys/arrays.ts";

const MOST_DRAWS = 4;
/** Each further draw needs this much spare room, in multiples of the graph's edges. */
const ROOM_PER_DRAW = 8;

export class Elimination {
  readonly #order: Int32Array;
  readonly #steps: Int32Array;
  /** Each edge is in a linked list at the end that is eliminated first. Edges count from 1. */
  readonly #heads: Int32Array;
  readonly #next: Int32Array;
  readonly #ends: Int32Array;
  readonly #weights: Float64Array;
  #edges = 0;
  #free = 0;
  #live = 0;
  /** The neighbours of the level being eliminated, and the weight to each. */
  readonly #met: Int32Array;
  #degree = 0;
  readonly #totals: Float64Array;
  readonly #tails: Float64Array;
  #drawn = 0;

  /** `edges` bounds the edges that there are at any time. */
  constructor(order: Int32Array, edges: number) {
    this.#order = order;
    this.#steps = new Int32Array(order.length);
    for (let step = 0; step < order.length; step++) this.#steps[order[step]] = step;
    this.#heads = new Int32Array(order.length);
    this.#next = new Int32Array(edges + 1);
    this.#ends = new Int32Array(edges + 1);
    this.#weights = new Float64Array(edges + 1);
    this.#met = new Int32Array(order.length);
    this.#totals = new Float64Array(order.length);
    this.#tails = new Float64Array(order.length + 1);
  }

  meet(level: number, weight: number): void {
    if (this.#totals[level] === 0) this.#met[this.#degree++] = level;
    this.#totals[level] += weight;
  }

  /**
   * Exact elimination joins neighbours i and j with weight wᵢ wⱼ / Σw. Here each neighbour, lightest first, is joined
   * to heavier ones in some draws by weight, so that the expected graph is the exact one and stays connected.
   */
  joinNeighbours(draws = 1): void {
    const [met, totals, tails, degree] = [this.#met, this.#totals, this.#tails, this.#degree];
    sortByWeight(met, degree, totals);
    tails[degree] = 0;
    for (let at = degree - 1; at >= 0; at--) tails[at] = tails[at + 1] + totals[met[at]];
    for (let at = 0; at < degree - 1; at++) {
      const weight = (totals[met[at]] * (tails[at + 1] / tails[0])) / draws;
      const offset = scramble(++this.#drawn) / 2 ** 32;
      for (let draw = 0; draw < draws; draw++) {
        const other = lastAbove(tails, ((draw + offset) / draws) * tails[at + 1], at + 1, degree - 1);
        this.#addEdge(met[at], met[other], weight);
      }
    }
    for (let at = 0; at < degree; at++) totals[met[at]] = 0;
    this.#degree = 0;
  }

  /** See `precondition` in the kernel. The last level of each connected set has no pivot, and so stays at 0. */
  decompose() {
    const order = this.#order;
    const inverses = new Float64Array(order.length);
    const starts = new Int32Array(order.length + 1);
    let neighbours: Int32Array = new Int32Array(0);
    let shares: Float64Array = new Float64Array(0);
    let length = 0;
    // More draws save iterations. They pay where the graph is much smaller than the combinations that a sweep visits.
    const room = this.#next.length - 1;
    const draws = Math.min(MOST_DRAWS, 1 + Math.floor(room / (ROOM_PER_DRAW * this.#live || 1)));
    for (let step = 0; step < order.length; step++) {
      const pivot = this.#takeEdges(order[step]);
      neighbours = withRoom(neighbours, length + this.#degree);
      shares = withRoom(shares, length + this.#degree);
      for (let at = 0; at < this.#degree; at++) {
        neighbours[length] = this.#met[at];
        shares[length++] = this.#totals[this.#met[at]] / pivot;
      }
      starts[step + 1] = length;
      inverses[step] = pivot > 0 ? 1 / pivot : 0;
      this.joinNeighbours(this.#live + draws * this.#degree <= room / 2 ? draws : 1);
    }
    return {
      inverses,
      starts,
      neighbours: neighbours.subarray(0, length),
      shares: shares.subarray(0, length),
    };
  }

  /** Meets a level's neighbours, frees its edges, and returns their total weight. */
  #takeEdges(level: number): number {
    let total = 0;
    for (let edge = this.#heads[level]; edge > 0; ) {
      const next = this.#next[edge];
      this.meet(this.#ends[edge], this.#weights[edge]);
      total += this.#weights[edge];
      this.#next[edge] = this.#free;
      this.#free = edge;
      this.#live--;
      edge = next;
    }
    return total;
  }

  #addEdge(a: number, b: number, weight: number): void {
    if (weight === 0) return;
    const first = this.#steps[a] < this.#steps[b] ? a : b;
    const edge = this.#free || ++this.#edges;
    if (this.#free) this.#free = this.#next[edge];
    this.#next[edge] = this.#heads[first];
    this.#heads[first] = edge;
    this.#ends[edge] = a + b - first;
    this.#weights[edge] = weight;
    this.#live++;
  }
}

/** The last index from `first` to `last` whose value is above `bound`, in a falling list; or else `first`. */
function lastAbove(values: Float64Array, bound: number, first: number, last: number): number {
  let low = first;
  for (let high = last; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (values[middle] > bound) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Most lists are so short that insertion beats a call to the engine's sort. */
function sortByWeight(levels: Int32Array, count: number, weights: Float64Array): void {
  if (count > 32) {
    levels.subarray(0, count).sort((a, b) => weights[a] - weights[b]);
    return;
  }
  for (let sorted = 1; sorted < count; sorted++) {
    const level = levels[sorted];
    let at = sorted;
    for (; at > 0 && weights[levels[at - 1]] > weights[level]; at--) levels[at] = levels[at - 1];
    levels[at] = level;
  }
}
