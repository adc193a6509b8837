import { LeastsqError, type Place } from "../core/error.ts";
import type { Column } from "../data/source.ts";
import type { Address, Arena } from "../wasm/algebra.ts";
import type { Selection } from "./subset.ts";

/** Why a row is not used. A row that is used has 0. */
export const [INCOMPLETE, WEIGHTLESS, EXCLUDED] = [1, 2, 3];

/** The rows of a batch that a fit cannot use. Most batches have none, so a byte for each is reserved only on demand. */
export class Marks {
  #address: Address = 0;

  constructor(
    readonly arena: Arena,
    readonly rows: number,
  ) {}

  get any(): boolean {
    return this.#address !== 0;
  }

  /** The reason for each row. The view lasts until the arena next grows. */
  bytes(): Uint8Array {
    const address = this.#reserve();
    return new Uint8Array(this.arena.doubles.buffer, address, this.rows);
  }

  /** Marks the NaNs of a column in the kernel, and counts them. */
  markNumbers(column: Address): number {
    return this.arena.kernel.markMissing(column, this.rows, this.#reserve());
  }

  /** Marks the missing cells of labels or keys, and counts them. */
  markCells(column: Column): number {
    if (!("codes" in column))
      return column.includes(Number.NaN) ? this.markNumbers(this.arena.put(column)) : 0;
    const { codes } = column;
    if (!codes.includes(-1)) return 0;
    const marks = this.bytes();
    let count = 0;
    for (let row = 0; row < codes.length; row++) {
      if (codes[row] >= 0) continue;
      marks[row] = INCOMPLETE;
      count++;
    }
    return count;
  }

  /** Marks the given rows, and leaves among them only those that were not marked before. */
  markNew(given: Uint8Array): Uint8Array {
    const marks = this.bytes();
    for (let row = 0; row < given.length; row++) {
      given[row] &= +(marks[row] === 0);
      marks[row] |= given[row];
    }
    return given;
  }

  /** Marks the other rows whose weight is 0, and counts them. A weight that is undefined is refused later. */
  markWeightless(column: Address, placeOf: (row: number) => Place): number {
    const marks = this.bytes();
    const weights = this.arena.view(column, this.rows);
    let count = 0;
    for (let row = 0; row < weights.length; row++) {
      if (!(weights[row] <= 0) || marks[row]) continue;
      if (weights[row] < 0) {
        throw new LeastsqError("BAD_VALUE", `The weight is ${weights[row]}.`, {
          place: placeOf(row),
          value: weights[row],
          remedy: "Weights must be positive, or 0 to leave a row out.",
        });
      }
      marks[row] = WEIGHTLESS;
      count++;
    }
    return count;
  }

  /** The reason for each row of the whole batch, where these rows are those that a subset picked from it. */
  reasons(selection?: Selection): Uint8Array {
    const marks = this.bytes();
    if (!selection) return marks.slice();
    const { truths, picks } = selection;
    const reasons = new Uint8Array(truths.length);
    for (let row = 0; row < reasons.length; row++) reasons[row] = truths[row] === 0 ? EXCLUDED : INCOMPLETE;
    for (let at = 0; at < picks.length; at++) reasons[picks[at]] = marks[at];
    return reasons;
  }

  unmarked(): Int32Array {
    const marks = this.bytes();
    const rows = new Int32Array(marks.length);
    let count = 0;
    for (let row = 0; row < marks.length; row++) {
      rows[count] = row;
      count += +(marks[row] === 0);
    }
    return rows.subarray(0, count);
  }

  #reserve(): Address {
    this.#address ||= this.arena.zeros(Math.ceil(this.rows / 8));
    return this.#address;
  }
}
