import { LeastsqError } from "../core/error.ts";
import { quote } from "../core/text.ts";
import type { ColumnFormat } from "./cells/column-format.ts";
import { formatsOf, typeSample } from "./column-source.ts";
import { KeyOrder } from "./key-order.ts";
import { cellOf, type Row } from "./object-rows.ts";
import { refusePromise } from "./promise.ts";
import type { CellOptions } from "./read-options.ts";

/** Learns the property names of rows that are objects, at little cost while one row is like the last. */
export class RowKeys {
  readonly #order = new KeyOrder();
  readonly #getters = new Set<string>();
  #last: string[] = [];
  #prototype: unknown = Object.prototype;

  /** Returns the row's own keys if one of them may be new. `index` counts from 0. */
  add(row: unknown, index: number): readonly string[] | undefined {
    if (typeof row !== "object" || row === null || Array.isArray(row)) throw notARow(row, index);
    if (Object.getPrototypeOf(row) !== this.#prototype) this.#learnClass(row, index);
    const last = this.#last;
    let at = 0;
    for (const key in row) {
      if (at < last.length && key === last[at++]) continue;
      this.#last = Object.keys(row);
      this.#order.add(this.#last);
      return this.#last;
    }
    return undefined;
  }

  /** The rows' own properties, in their order. */
  own(): string[] {
    return this.#order.list();
  }

  /** What the rows' classes compute. */
  getters(): string[] {
    const own = new Set(this.own());
    return [...this.#getters].filter((key) => !own.has(key));
  }

  /** The cells of a row that was just added, in a plain object. */
  copy(row: Row): Row {
    const keys = [...Object.keys(row), ...this.#getters];
    return Object.fromEntries(keys.map((key) => [key, row[key]]));
  }

  #learnClass(row: object, index: number): void {
    refusePromise(row, `Row ${index + 1}`);
    if (ArrayBuffer.isView(row)) throw notARow(row, index);
    this.#prototype = Object.getPrototypeOf(row);
    for (let owner = this.#prototype; owner; owner = Object.getPrototypeOf(owner)) {
      for (const [key, { get }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
        if (get && key !== "__proto__") this.#getters.add(key);
      }
    }
  }
}

function notARow(row: unknown, index: number): LeastsqError {
  return new LeastsqError("BAD_SHAPE", `The row is ${quote(row)}, not an object.`, {
    remedy:
      "Pass one object for each row. For arrays of numbers call fit(X, y), and for a file's bytes fitFile.",
    place: { row: index + 1 },
  });
}

/** Every key of any row, in the order of the fields. */
export function keysOf(rows: readonly unknown[]): string[] {
  const found = learnKeys(rows);
  return [...found.own(), ...found.getters()];
}

function learnKeys(rows: readonly unknown[]): RowKeys {
  const keys = new RowKeys();
  for (let index = 0; index < rows.length; index++) keys.add(rows[index], index);
  return keys;
}

/**
 * The fields of some rows, and the key of each. Beside stored properties, getters are left out of `.`, because they
 * mostly derive from those, and may derive from the response.
 */
export function objectFields(
  rows: readonly Row[],
  options: CellOptions,
  found = learnKeys(rows),
): { keys: string[]; formats: ColumnFormat[] } {
  const own = found.own();
  const keys = [...own, ...found.getters()];
  const samples = keys.map((key) => typeSample(rows.length, (row) => cellOf(rows[row], key)));
  const formats = formatsOf(keys, samples, options).map((format, field) =>
    own.length > 0 && field >= own.length ? { ...format, incidental: true } : format,
  );
  return { keys, formats };
}
