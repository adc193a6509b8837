import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { formatCount } from "../../core/text.ts";
import { withRoom } from "../../data/keys/arrays.ts";
import { KeyIndex, type KeyPart } from "../../data/keys.ts";
import type { Design, Key } from "../../design/design.ts";
import { identity } from "./records.ts";

export interface EffectLevels {
  /** Row i is level i. */
  readonly keys: KeyPart;
  /** Each level's record. */
  readonly places: Int32Array;
}

/** An effect takes 2⁵ records at a time, so that the list of where they are stays in the cache. */
const PAGE_BITS = 5;
const PAGE = 2 ** PAGE_BITS;

/** Numbers the levels of every effect as they appear, and gives each a record in one table. */
export class LevelDirectory {
  /** The records given out, which include the unused end of each effect's last page. */
  count = 0;
  readonly #indices: KeyIndex[];
  /** For each effect, the first record of each page. */
  readonly #pages: Int32Array[];

  constructor({ absorbed }: Design) {
    this.#indices = absorbed.map(levelIndex);
    this.#pages = absorbed.map(() => new Int32Array(0));
  }

  /** For each effect, the level of each key. */
  add(keys: readonly KeyPart[]): Int32Array[] {
    return this.#indices.map((index, effect) => {
      const held = Math.ceil(index.count / PAGE);
      const levels = index.add(keys[effect]);
      const needed = Math.ceil(index.count / PAGE);
      const pages = withRoom(this.#pages[effect], needed);
      for (let page = held; page < needed; page++, this.count += PAGE) pages[page] = this.count;
      this.#pages[effect] = pages;
      return levels;
    });
  }

  /** Writes the record of each of an effect's levels to `out`, and returns that. */
  place(effect: number, levels: Int32Array, out: Int32Array): Int32Array {
    const pages = this.#pages[effect];
    for (let at = 0; at < levels.length; at++)
      out[at] = pages[levels[at] >> PAGE_BITS] + (levels[at] & (PAGE - 1));
    return out;
  }

  finish(): EffectLevels[] {
    return this.#indices.map((index, effect) => {
      const levels = identity(index.count);
      return { keys: index.toPart(), places: this.place(effect, levels, levels) };
    });
  }
}

function levelIndex({ label, inputs }: Key): KeyIndex {
  const most = LIMITS.absorbedLevels;
  const exceeded = () =>
    new LeastsqError("LIMIT", `This absorbed effect has more than ${formatCount(most)} levels.`, {
      place: { column: label },
      remedy: "Absorb a coarser column, or fit the data in parts.",
    });
  return new KeyIndex(inputs.length, { most, exceeded });
}
