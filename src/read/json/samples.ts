import { addToSample, inferFormats, SAMPLE_SIZE } from "../../data/cells/column-format.ts";
import { KeyOrder } from "../../data/key-order.ts";
import type { Row } from "../../data/object-rows.ts";
import { ACCEPTS, type FormKey } from "../../wasm/line-form.ts";
import { isOpen } from "../open-format.ts";

const LONGEST_WORD = 40;

interface Sample {
  readonly values: unknown[];
  /** While more values are wanted: the one text, besides an empty one, that would tell nothing. */
  word?: string;
}

/** The keys of JSON Lines, and the values that decide their formats. A block without news changes nothing here. */
export class Samples {
  readonly #order = new KeyOrder();
  readonly #byKey = new Map<string, Sample>();

  get size(): number {
    return this.#byKey.size;
  }

  add(rows: readonly Row[]): void {
    const found = new Map<string, { readonly cells: unknown[]; hasNews: boolean }>();
    for (const row of rows) {
      for (const key in row) {
        if (!this.#byKey.has(key)) this.#learn(row);
        const { word } = this.#byKey.get(key) as Sample;
        const cell = row[key];
        if (word === undefined || cell === null || cell === "") continue;
        const column = found.get(key) ?? { cells: [], hasNews: false };
        if (column.cells.push(cell) === 1) found.set(key, column);
        column.hasNews ||= cell !== word;
      }
    }
    for (const [key, { cells, hasNews }] of found) {
      if (!hasNews) continue;
      const sample = this.#byKey.get(key) as Sample;
      for (const cell of cells) addToSample(sample.values, cell);
      sample.word = dullWord(sample.values);
    }
  }

  /** Each key in order, with its values. */
  columns(): Map<string, unknown[]> {
    return new Map(this.#order.list().map((key) => [key, (this.#byKey.get(key) as Sample).values]));
  }

  /** What a line without news may hold. */
  form(): FormKey[] {
    return this.#order.list().map((key) => {
      const { word } = this.#byKey.get(key) as Sample;
      return { key, word, accepts: word === undefined ? ACCEPTS.anything : 0 };
    });
  }

  #learn(row: Row): void {
    const keys = Object.keys(row);
    this.#order.add(keys);
    for (const key of keys) if (!this.#byKey.has(key)) this.#byKey.set(key, { values: [], word: "" });
  }
}

/** Undefined once the values are enough. */
function dullWord(values: readonly unknown[]): string | undefined {
  const [first] = values;
  if (typeof first !== "string" || first.length >= LONGEST_WORD) return undefined;
  if (values.every((value) => value === first)) return first;
  const texts = () => values.filter((value) => typeof value === "string");
  return values.length < SAMPLE_SIZE && isOpen(inferFormats([""], [values])[0], texts) ? first : undefined;
}
