import { lookUp } from "./arrays.ts";
import { type PackedLabels, TextIndex, textAt } from "./labels.ts";
import { type KeyLimit, NumberIndex } from "./numbers.ts";

export type KeyColumn = Float64Array | PackedLabels;

/** Numbers the distinct values of one column. The number 7 and the label "7" are the same value. */
export class ColumnIndex {
  readonly #numbers: NumberIndex;
  readonly #texts = new TextIndex();

  constructor(limit?: KeyLimit) {
    this.#numbers = new NumberIndex(limit);
  }

  get count(): number {
    return this.#numbers.count;
  }

  add(column: KeyColumn): Int32Array {
    if (column instanceof Float64Array) return this.#numbers.add(column);
    const { numbers } = column;
    this.#numbers.expect(numbers);
    const codes = new Int32Array(numbers.length);
    for (let label = 0; label < codes.length; label++) {
      codes[label] = Number.isNaN(numbers[label])
        ? this.#addText(column, label)
        : this.#numbers.addExpected(numbers[label]);
    }
    return lookUp(codes, column.codes);
  }

  find(column: KeyColumn): Int32Array {
    if (column instanceof Float64Array) return this.#numbers.find(column);
    const codes = this.#numbers.find(column.numbers);
    for (let label = 0; label < codes.length; label++) {
      if (Number.isNaN(column.numbers[label])) codes[label] = this.#texts.find(column, label);
    }
    return lookUp(codes, column.codes);
  }

  valueAt(code: number): number | string {
    const value = this.#numbers.values[code];
    return Number.isNaN(value) ? textAt(this.#texts, code) : value;
  }

  /** The column whose rows have these codes. Every code must occur, first appearing in rising order. */
  columnOf(codes: Int32Array): KeyColumn {
    const { values, count } = this.#numbers;
    const texts = this.#texts;
    if (texts.isEmpty) {
      const column = new Float64Array(codes.length);
      for (let row = 0; row < codes.length; row++) column[row] = values[codes[row]];
      return column;
    }
    texts.padTo(count);
    const bounds = texts.bounds.slice(0, count + 1);
    return { codes, numbers: values.slice(0, count), units: texts.units.slice(0, bounds[count]), bounds };
  }

  #addText(labels: PackedLabels, label: number): number {
    const known = this.#texts.find(labels, label);
    if (known >= 0) return known;
    const code = this.#numbers.open(Number.NaN);
    this.#texts.put(code, labels, label);
    return code;
  }
}
