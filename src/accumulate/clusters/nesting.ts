import { withRoom } from "../../data/keys/arrays.ts";
import { KeyIndex, type KeyPart } from "../../data/keys.ts";

/** Finds out whether an absorbed effect is nested in a way of clustering: each of its levels lies within one cluster. */
export class Nesting {
  #levels?: KeyIndex;
  /** For each way that is not yet ruled out, each level's cluster plus one. */
  readonly #homes: Map<number, Int32Array>;

  constructor(ways: number) {
    this.#homes = new Map(Array.from({ length: ways }, (_, way) => [way, new Int32Array(0)]));
  }

  get nested(): boolean {
    return this.#homes.size > 0;
  }

  /** `clusters` has each way's code for each row. */
  add(effect: KeyPart, clusters: readonly Int32Array[]): void {
    if (!this.nested) return;
    this.#levels ??= new KeyIndex(effect.length);
    const levels = this.#levels.add(effect);
    for (const [way, known] of this.#homes) {
      const homes = withRoom(known, this.#levels.count);
      if (settle(homes, levels, clusters[way])) this.#homes.set(way, homes);
      else this.#homes.delete(way);
    }
    if (!this.nested) this.#levels = undefined;
  }
}

/** Records the cluster of each new level. Returns false if a level turns up in a second cluster. */
function settle(homes: Int32Array, levels: Int32Array, clusters: Int32Array): boolean {
  for (let row = 0; row < levels.length; row++) {
    homes[levels[row]] ||= clusters[row] + 1;
    if (homes[levels[row]] !== clusters[row] + 1) return false;
  }
  return true;
}
