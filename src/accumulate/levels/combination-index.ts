import { powerOfTwoAtLeast } from "../../data/keys/arrays.ts";

/** A slot holds a combination's place plus one in these bits, and above them some bits of its hash. */
const PLACE_MASK = 2 ** 27 - 1;
/** Slots are read this many at a time before they are needed, so that the misses in the cache overlap. */
const AHEAD = 256;

/** A hash table, with linear probing, over a list of distinct combinations that the caller holds. */
export class CombinationIndex {
  count = 0;
  #slots: Int32Array;
  readonly #fetched = new Int32Array(AHEAD);

  constructor(expected: number) {
    this.#slots = new Int32Array(powerOfTwoAtLeast(1.6 * (expected + AHEAD)));
  }

  /** The place in `list` of each added combination. New ones are appended, and `list` must have room for them. */
  place(list: readonly Int32Array[], added: readonly Int32Array[], count: number): Int32Array {
    const places = hashesOf(added, count);
    for (let first = 0; first < count; first += AHEAD) {
      const last = Math.min(count, first + AHEAD);
      if (1.5 * (this.count + AHEAD) > this.#slots.length) this.#grow(list);
      this.#fetch(places, first, last);
      this.#placeSome(list, added, places, first, last);
    }
    return places;
  }

  #fetch(hashes: Int32Array, first: number, last: number): void {
    const [slots, fetched] = [this.#slots, this.#fetched];
    for (let at = first; at < last; at++) fetched[at - first] = slots[hashes[at] & (slots.length - 1)];
  }

  /** Replaces hashes by places. */
  #placeSome(
    list: readonly Int32Array[],
    added: readonly Int32Array[],
    places: Int32Array,
    first: number,
    last: number,
  ): void {
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let at = first; at < last; at++) {
      const tag = places[at] & ~PLACE_MASK;
      for (let slot = places[at] & mask; ; slot = (slot + 1) & mask) {
        const held = slots[slot];
        if (held === 0) {
          for (let effect = 0; effect < list.length; effect++) list[effect][this.count] = added[effect][at];
          places[at] = this.count++;
          slots[slot] = tag | this.count;
          break;
        }
        if ((held & ~PLACE_MASK) !== tag) continue;
        places[at] = (held & PLACE_MASK) - 1;
        let effect = 0;
        while (effect < list.length && list[effect][places[at]] === added[effect][at]) effect++;
        if (effect === list.length) break;
      }
    }
  }

  #grow(list: readonly Int32Array[]): void {
    const slots = new Int32Array(powerOfTwoAtLeast(2 * (this.count + AHEAD)));
    const mask = slots.length - 1;
    const hashes = hashesOf(list, this.count);
    this.#slots = slots;
    for (let place = 0; place < hashes.length; place++) {
      if (place % AHEAD === 0) this.#fetch(hashes, place, Math.min(hashes.length, place + AHEAD));
      let slot = hashes[place] & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = (hashes[place] & ~PLACE_MASK) | (place + 1);
    }
  }
}

export function hashesOf(codes: readonly Int32Array[], count: number): Int32Array {
  const hashes = new Int32Array(count);
  for (const levels of codes) mixIn(hashes, levels);
  return hashes;
}

function mixIn(hashes: Int32Array, levels: Int32Array): void {
  for (let at = 0; at < hashes.length; at++) {
    const mixed = Math.imul(hashes[at] + levels[at], 0x9e3779b1);
    hashes[at] = mixed ^ (mixed >>> 15);
  }
}
