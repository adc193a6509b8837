// Once the lead effect is eliminated, each other effect's block of the equations is the Laplacian of a graph. Its
// approximate Cholesky decomposition (Kyng and Sachdeva 2016; Gao, Kyng and Spielman 2023) eliminates one level at a
// time, and puts a random tree among the level's neighbours where exact elimination would join them all.

import { identity } from "../../accumulate/levels/records.ts";
import { scramble } from "../../core/numbers.ts";
import { withRoom } from "../../data/keys/arrays.ts";
import type { Address } from "../../wasm/arena.ts";
import { integersAt, PANEL, reserve, type System, weightAt } from "./system.ts";

/** Replaces a vector x by M⁺ x, for an M that is close to the equations' matrix. */
export type Preconditioner = (vector: Address) => void;

/** Effects with `least` levels or more are decomposed. The others get their levels' weights as a diagonal. */
export function buildPreconditioner(system: System, least: number): Preconditioner {
  const { arena, leads, rest, sizes } = system;
  const columns = [...sizes.keys()].filter((column) => sizes[column] >= least);
  const order = columns.length > 0 ? byDegree(system) : identity(rest);
  const elimination = new Elimination(order, columns.length * system.graph.count);
  for (const column of columns) eliminateLead(system, column, elimination);
  const { inverses, starts, neighbours, shares } = elimination.decompose();

  const isDiagonal = new Uint8Array(rest);
  for (let column = 0, first = 0; column < sizes.length; first += sizes[column++])
    if (sizes[column] < least) isDiagonal.fill(1, first, first + sizes[column]);
  order.forEach((level, step) => {
    if (isDiagonal[level]) inverses[step] = 1 / weightAt(system, leads + level);
  });

  const parts = [order, inverses, starts, neighbours, shares];
  const addresses = parts.map((part) => reserve(arena, part.byteLength / 8));
  parts.forEach((part, at) => {
    if (part instanceof Int32Array) arena.integers.set(part, addresses[at] / 4);
    else arena.doubles.set(part, addresses[at] / 8);
  });
  const [a, b, c, d, e] = addresses;
  return (vector) => arena.kernel.precondition(vector, rest, a, b, c, d, e);
}

const LEVEL_BYTES = 8 * PANEL;

/** Levels with few combinations go first, as they fill in least. Ties are broken at random. */
function byDegree({ arena, graph, leads, rest }: System): Int32Array {
  const starts = integersAt(arena, graph.starts, leads + 1);
  const others = integersAt(arena, graph.others, graph.count * graph.width);
  const degrees = new Int32Array(rest);
  for (let lead = 0; lead < leads; lead++) {
    if (starts[lead + 1] - starts[lead] < 2) continue;
    for (let at = starts[lead] * graph.width; at < starts[lead + 1] * graph.width; at++)
      degrees[others[at] / LEVEL_BYTES]++;
  }
  const keys = Float64Array.from(degrees, (degree, level) => {
    const rank = 2 ** 8 * Math.min(degree, 2 ** 14) + (scramble(level + 1) >>> 24);
    return rank * 2 ** 28 + level;
  });
  return Int32Array.from(keys.sort(), (key) => key % 2 ** 28);
}

function eliminateLead({ arena, graph, leads }: System, column: number, elimination: Elimination): void {
  const starts = integersAt(arena, graph.starts, leads + 1);
  const others = integersAt(arena, graph.others, graph.count * graph.width);
  const weights = graph.weights ? arena.view(graph.weights, graph.count) : undefined;
  for (let lead = 0; lead < leads; lead++) {
    if (starts[lead + 1] - starts[lead] < 2) continue;
    for (let at = starts[lead]; at < starts[lead + 1]; at++)
      elimination.meet(others[at * graph.width + column] / LEVEL_BYTES, weights ? weights[at] : 1);
    elimination.joinNeighbours();
  }
}

class Elimination {
  readonly #order: Int32Array;
  readonly #steps: Int32Array;
  /** Each edge is in a linked list at the end that is eliminated first. Edges count from 1. */
  readonly #heads: Int32Array;
  readonly #next: Int32Array;
  readonly #ends: Int32Array;
  readonly #weights: Float64Array;
  #edges = 0;
  #free = 0;
  /** The neighbours of the level being eliminated, and the weight to each. */
  readonly #met: Int32Array;
  #degree = 0;
  readonly #totals: Float64Array;
  readonly #tails: Float64Array;
  #draws = 0;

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
   * to one heavier neighbour, drawn by weight, so that the expected graph is the exact one and stays connected.
   */
  joinNeighbours(): void {
    const [met, totals, tails, degree] = [this.#met, this.#totals, this.#tails, this.#degree];
    sortByWeight(met, degree, totals);
    tails[degree] = 0;
    for (let at = degree - 1; at >= 0; at--) tails[at] = tails[at + 1] + totals[met[at]];
    for (let at = 0; at < degree - 1; at++) {
      const drawn = (scramble(++this.#draws) / 2 ** 32) * tails[at + 1];
      let [low, high] = [at + 1, degree - 1];
      while (low < high) {
        const middle = (low + high + 1) >> 1;
        if (tails[middle] > drawn) low = middle;
        else high = middle - 1;
      }
      this.#addEdge(met[at], met[low], totals[met[at]] * (tails[at + 1] / tails[0]));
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
      this.joinNeighbours();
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
  }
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
