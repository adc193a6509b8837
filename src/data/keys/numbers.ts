import { powerOfTwoAtLeast, withRoom } from "./arrays.ts";

/** The most keys that an index may hold, and the error for one more. */
export interface KeyLimit {
  readonly most: number;
  exceeded(): Error;
}

/** For keys that have passed a limit already. Two codes below 2^26 still make an exact double as a pair. */
const NO_LIMIT: KeyLimit = { most: 2 ** 26, exceeded: () => new RangeError("There are too many keys.") };

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

function hashOf(value: number): number {
  // Adding zero turns −0 into 0.
  double[0] = value + 0;
  const mixed = Math.imul(halves[0] ^ Math.imul(halves[1] ^ (halves[1] >>> 15), 0x85ebca6b), 0x9e3779b1);
  const spread = Math.imul(mixed ^ (mixed >>> 16), 0xc2b2ae35);
  return spread ^ (spread >>> 15);
}

/**
 * Gives distinct numbers the codes 0, 1, 2… in order of first appearance. Whole numbers that lie close together index a
 * table directly; others are hashed, with linear probing.
 */
export class NumberIndex {
  count = 0;
  /** The number that each code stands for. */
  values: Float64Array = new Float64Array(16);
  /** Each slot holds a code plus one, so that zero is empty. */
  #slots = new Int32Array(0);
  #direct = true;
  /** The number that belongs in the first slot of a direct table. */
  #base = 0;
  #least = Number.POSITIVE_INFINITY;
  #most = Number.NEGATIVE_INFINITY;
  #whole = true;

  constructor(readonly limit = NO_LIMIT) {}

  /** The code of each value, with new codes for new values. NaN gives −1. */
  add(values: Float64Array): Int32Array {
    const codes = new Int32Array(values.length);
    let row = this.#direct ? this.#addWithinTable(values, codes, 0) : 0;
    if (row < values.length) this.expect(values.subarray(row));
    while (row < values.length) {
      codes[row] = this.addExpected(values[row]);
      row = this.#direct ? this.#addWithinTable(values, codes, row + 1) : row + 1;
    }
    return codes;
  }

  /** The code of each value, or −1. */
  find(values: Float64Array): Int32Array {
    const codes = new Int32Array(values.length);
    const [slots, base] = [this.#slots, this.#base];
    if (!this.#direct)
      for (let row = 0; row < values.length; row++) codes[row] = slots[this.#slotOf(values[row])] - 1;
    else {
      for (let row = 0; row < values.length; row++) {
        const slot = (values[row] - base) | 0;
        codes[row] = slot + base === values[row] && slot >= 0 && slot < slots.length ? slots[slot] - 1 : -1;
      }
    }
    return codes;
  }

  /** Fills `codes` from row `first` on, and returns the first row whose value has no slot in the direct table. */
  #addWithinTable(values: Float64Array, codes: Int32Array, first: number): number {
    const slots = this.#slots;
    const base = this.#base;
    for (let row = first; row < values.length; row++) {
      const value = values[row];
      const slot = (value - base) | 0;
      if (slot + base !== value || slot < 0 || slot >= slots.length) return row;
      if (slots[slot] === 0) slots[slot] = this.open(value) + 1;
      codes[row] = slots[slot] - 1;
    }
    return values.length;
  }

  /** Makes room for `values`, which `addExpected` may then be given one at a time. */
  expect(values: Float64Array): void {
    let least = this.#least;
    let most = this.#most;
    let whole = this.#whole;
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      if (value < least) least = value;
      if (value > most) most = value;
      if (Math.floor(value) < value) whole = false;
    }
    this.#least = least;
    this.#most = most;
    this.#whole = whole && Math.max(-least, most) < 2 ** 52;
    const fits = this.#direct
      ? least > most || (this.#whole && least >= this.#base && most < this.#base + this.#slots.length)
      : 1.5 * (this.count + values.length) < this.#slots.length;
    if (!fits) this.#rebuild(values.length);
  }

  addExpected(value: number): number {
    if (Number.isNaN(value)) return -1;
    const slot = this.#slotOf(value);
    if (this.#slots[slot] === 0) this.#slots[slot] = this.open(value) + 1;
    return this.#slots[slot] - 1;
  }

  /** The next code. With NaN, it is kept for a key that is not a number. */
  open(value: number): number {
    if (this.count >= this.limit.most) throw this.limit.exceeded();
    if (this.count === this.values.length) this.values = withRoom(this.values, this.count + 1);
    if (value < this.#least) this.#least = value;
    if (value > this.#most) this.#most = value;
    this.values[this.count] = value;
    return this.count++;
  }

  /** The slot that holds `value`, or the empty one where it belongs. */
  #slotOf(value: number): number {
    if (this.#direct) return (value - this.#base) | 0;
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = hashOf(value) & mask;
    while (slots[slot] !== 0 && this.values[slots[slot] - 1] !== value) slot = (slot + 1) & mask;
    return slot;
  }

  #rebuild(coming: number): void {
    const span = this.#most - this.#least + 1;
    this.#direct = this.#whole && span <= 4 * this.count + Math.min(64 * coming, 2 ** 22);
    // Spare slots on both sides let ids that rise or fall go on for a while.
    const spare = Math.ceil(span / 2);
    this.#base = this.#least - spare;
    const slots = new Int32Array(
      this.#direct ? span + 2 * spare : powerOfTwoAtLeast(2 * (this.count + coming) + 1),
    );
    this.#slots = slots;
    for (let code = 0; code < this.count; code++) {
      if (!Number.isNaN(this.values[code])) slots[this.#slotOf(this.values[code])] = code + 1;
    }
  }
}
