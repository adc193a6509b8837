// The operations of expressions on labels. Each is done once for a label, and then looked up by each row's code.
import { formatDate } from "../data/cells/dates.ts";
import type { LabelColumn } from "../data/source.ts";
import type { Comparison } from "./expression.ts";
import { applyOperator } from "./loops.ts";

/** JavaScript's own order compares UTF-16 units, which puts emoji before some letters. */
export function byCodePoint(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

/** A number for each row's label, and `missing` where it has none. */
export function mapLabels(
  { codes, labels }: LabelColumn,
  numberOf: (label: string) => number,
  missing: number,
  out: Float64Array,
): Float64Array {
  const table = new Float64Array(labels.length + 1).fill(missing);
  for (let code = 0; code < labels.length; code++) table[code + 1] = numberOf(labels[code]);
  for (let row = 0; row < out.length; row++) out[row] = table[codes[row] + 1];
  return out;
}

export function compareLabels(
  operator: Comparison,
  left: LabelColumn,
  right: LabelColumn,
  out: Float64Array,
): void {
  const labels = [...new Set([...left.labels, ...right.labels])];
  if (operator !== "==" && operator !== "!=") labels.sort(byCodePoint);
  const ranks = new Map(labels.map((label, rank) => [label, rank]));
  const ranked = (column: LabelColumn, into: Float64Array) =>
    mapLabels(column, (label) => ranks.get(label) as number, Number.NaN, into);
  applyOperator(operator, ranked(left, out), ranked(right, new Float64Array(out.length)), out);
}

export function chooseLabels(test: Float64Array, left: LabelColumn, right: LabelColumn): LabelColumn {
  const labels = [...new Set([...left.labels, ...right.labels])];
  const positions = new Map(labels.map((label, code) => [label, code]));
  const recoded = Int32Array.from([-1].concat(right.labels.map((label) => positions.get(label) as number)));
  const codes = new Int32Array(test.length);
  for (let row = 0; row < codes.length; row++) {
    codes[row] = test[row] === 1 ? left.codes[row] : test[row] === 0 ? recoded[right.codes[row] + 1] : -1;
  }
  return { codes, labels };
}

/** Numbers as levels. As in R, two that agree to 15 digits are one level, unless they are whole. */
export function spellLevels(values: Float64Array, type: "number" | "date" | "boolean"): LabelColumn {
  const codes = new Int32Array(values.length);
  if (type === "boolean") {
    for (let row = 0; row < codes.length; row++) codes[row] = Number.isNaN(values[row]) ? -1 : values[row];
    return { codes, labels: ["FALSE", "TRUE"] };
  }
  const byLabel = new Map<string, number>();
  const byValue = new Map<number, number>();
  for (let row = 0; row < codes.length; row++) {
    const value = values[row];
    let code = Number.isFinite(value) ? byValue.get(value) : -1;
    if (code === undefined) {
      const label =
        type === "date"
          ? formatDate(value)
          : String(Number.isInteger(value) ? value : +value.toPrecision(15));
      code = byLabel.get(label) ?? byLabel.size;
      byLabel.set(label, code);
      byValue.set(value, code);
    }
    codes[row] = code;
  }
  return { codes, labels: [...byLabel.keys()] };
}
