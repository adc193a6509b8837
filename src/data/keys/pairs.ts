import { powerOfTwoAtLeast } from "./arrays.ts";
import { type KeyLimit, NumberIndex } from "./numbers.ts";

/** Numbers distinct pairs of codes in order of first appearance. A pair is held as first × stride + second. */
export class PairIndex {
  #numbers: NumberIndex;
  /** Kept just above the second codes, so that a full grid of pairs gets a direct table. */
  #stride = 1;

  constructor(limit?: KeyLimit) {
    this.#numbers = new NumberIndex(limit);
  }

  get count(): number {
    return this.#numbers.count;
  }

  /** The code of each pair, with new codes for new pairs. A −1 on either side gives −1. */
  add(firsts: Int32Array, seconds: Int32Array): Int32Array {
    let most = 0;
    for (let row = 0; row < seconds.length; row++) if (seconds[row] > most) most = seconds[row];
    if (most >= this.#stride) this.#widen(powerOfTwoAtLeast(most + 1));
    return this.#numbers.add(this.#join(firsts, seconds));
  }

  /** The code of each pair, or −1. */
  find(firsts: Int32Array, seconds: Int32Array): Int32Array {
    return this.#numbers.find(this.#join(firsts, seconds));
  }

  first(code: number): number {
    return Math.floor(this.#numbers.values[code] / this.#stride);
  }

  second(code: number): number {
    return this.#numbers.values[code] - this.first(code) * this.#stride;
  }

  #join(firsts: Int32Array, seconds: Int32Array): Float64Array {
    const stride = this.#stride;
    const joined = new Float64Array(firsts.length);
    for (let row = 0; row < joined.length; row++) {
      const known = firsts[row] >= 0 && seconds[row] >= 0 && seconds[row] < stride;
      joined[row] = known ? firsts[row] * stride + seconds[row] : Number.NaN;
    }
    return joined;
  }

  #widen(stride: number): void {
    const joined = new Float64Array(this.count);
    for (let code = 0; code < joined.length; code++)
      joined[code] = this.first(code) * stride + this.second(code);
    this.#stride = stride;
    this.#numbers = new NumberIndex(this.#numbers.limit);
    this.#numbers.add(joined);
  }
}
