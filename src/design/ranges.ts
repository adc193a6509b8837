import type { Address, Arena } from "../wasm/algebra.ts";
import type { Extents } from "./frame.ts";

/** The extents of some atoms, measured in the kernel. */
export class Ranges implements Extents {
  readonly min: number[] = [];
  readonly max: number[] = [];
  readonly mean: number[] = [];
  /** Atoms that may hold a NaN or an infinity. */
  readonly suspect: boolean[] = [];
  readonly #arena: Arena;
  readonly #out: Address;

  constructor(arena: Arena) {
    this.#arena = arena;
    this.#out = arena.reserve(3);
  }

  /** Returns whether the values are all finite. */
  measure(atom: number, column: Address, rows: number): boolean {
    const { kernel, doubles } = this.#arena;
    const at = this.#out / 8;
    if (column && rows > 0) kernel.measure(column, rows, this.#out);
    else doubles.fill(0, at, at + 3);
    this.min[atom] = doubles[at];
    this.max[atom] = doubles[at + 1];
    this.suspect[atom] = !Number.isFinite(doubles[at + 2]);
    // A sum of finite values can overflow too.
    this.mean[atom] = this.suspect[atom]
      ? doubles[at] / 2 + doubles[at + 1] / 2
      : doubles[at + 2] / (rows || 1);
    return !this.suspect[atom];
  }
}
