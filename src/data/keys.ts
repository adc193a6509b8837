// A key is an identifier column, or several combined. It may have millions of values, so they live in typed arrays.

import { ColumnIndex, type KeyColumn } from "./keys/column.ts";
import { packLabels } from "./keys/labels.ts";
import type { KeyLimit } from "./keys/numbers.ts";
import { PairIndex } from "./keys/pairs.ts";
import type { Column } from "./source.ts";

export { type KeyLimit, PairIndex };

/** A key's columns for some rows, as typed arrays alone. A bare Float64Array is a valid column. */
export type KeyPart = readonly KeyColumn[];

/** A copy of a batch's key columns that borrows nothing and passes quickly between threads. */
export function keyPart(columns: readonly Column[]): KeyPart {
  return columns.map((column) => (column instanceof Float64Array ? column.slice() : packLabels(column)));
}

/** Gives the distinct values of a key the codes 0, 1, 2… in order of first appearance. */
export class KeyIndex {
  readonly #columns: ColumnIndex[];
  /** Pair i joins the key of the first i + 1 columns with the next column. */
  readonly #pairs: PairIndex[];

  constructor(columns: number, limit?: KeyLimit) {
    this.#columns = Array.from({ length: columns }, () => new ColumnIndex(limit));
    this.#pairs = Array.from({ length: columns - 1 }, () => new PairIndex(limit));
  }

  /** The index that `toPart` was called on. */
  static from(part: KeyPart, limit?: KeyLimit): KeyIndex {
    const index = new KeyIndex(part.length, limit);
    index.add(part);
    return index;
  }

  get count(): number {
    return (this.#pairs.at(-1) ?? this.#columns[0]).count;
  }

  /** Each row's code, with new codes for new keys. No cell may be missing. */
  add(part: KeyPart): Int32Array {
    const codes = this.#columns.map((column, index) => column.add(part[index]));
    return this.#pairs.reduce((joined, pairs, index) => pairs.add(joined, codes[index + 1]), codes[0]);
  }

  /** Each row's code, or −1 if its key is missing or was never added. */
  find(part: KeyPart): Int32Array {
    const codes = this.#columns.map((column, index) => column.find(part[index]));
    return this.#pairs.reduce((joined, pairs, index) => pairs.find(joined, codes[index + 1]), codes[0]);
  }

  /** The code of the key that has these labels, one for each column, or −1. */
  codeOf(labels: readonly string[]): number {
    return this.find(labels.map((label) => packLabels({ codes: Int32Array.of(0), labels: [label] })))[0];
  }

  /** A key's label in each column. */
  labels(code: number): string[] {
    return this.#columns.map((column, index) => String(column.valueAt(this.#codeIn(index, code))));
  }

  /** The plain form, whose row i is key i. Adding it to another index gives the codes that these keys have there. */
  toPart(): KeyPart {
    return this.#columns.map((column, index) => {
      const codes = new Int32Array(this.count);
      for (let code = 0; code < codes.length; code++) codes[code] = this.#codeIn(index, code);
      return column.columnOf(codes);
    });
  }

  #codeIn(column: number, code: number): number {
    let joined = code;
    for (let pair = this.#pairs.length - 1; pair >= column; pair--) joined = this.#pairs[pair].first(joined);
    return column === 0 ? joined : this.#pairs[column - 1].second(joined);
  }
}
