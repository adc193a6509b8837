// What is said of a row on which an expression has no value.
import { advice, option } from "../core/advice.ts";
import { LeastsqError, type Place } from "../core/error.ts";
import { printable, quote } from "../core/text.ts";
import type { Column } from "../data/source.ts";
import type { Evaluator } from "../formula/evaluate.ts";
import { type Expression, operandsOf, readsOf } from "../formula/expression.ts";
import type { Input } from "./inputs.ts";

function cellAt(column: Column, row: number): number | string | undefined {
  if ("codes" in column) return column.labels[column.codes[row]];
  return Number.isNaN(column[row]) ? undefined : column[row];
}

/** Adds each marked row to the count of the first input that it lacks, or else of the expression's first. */
export function blameMissing(
  expression: Expression,
  inputs: readonly Input[],
  evaluator: Evaluator,
  marks: Uint8Array,
  missing: number[],
): void {
  const reads = readsOf(expression).map((read) => ({
    input: inputs.findIndex(({ name, as }) => name === read.name && as === read.as),
    column: evaluator.read(read),
  }));
  for (let row = 0; row < marks.length; row++) {
    if (marks[row])
      missing[(reads.find(({ column }) => cellAt(column, row) === undefined) ?? reads[0]).input]++;
  }
}

/** The error for a row of the evaluator's on which an expression is infinite or undefined. */
export function undefinedAt(
  label: string,
  expression: Expression,
  evaluator: Evaluator,
  row: number,
  place: Place,
): LeastsqError {
  const cells = new Map(readsOf(expression).map((read) => [read.name, cellAt(evaluator.read(read), row)]));
  const [[column, value] = []] = cells;
  if (expression.kind === "column") {
    return new LeastsqError("BAD_VALUE", `The value is ${value}, which cannot be fitted.`, {
      place: { ...place, column },
      value,
      remedy: "Correct it, or leave the cell empty to drop the row.",
    });
  }
  const shown = Array.from(
    cells,
    ([name, cell]) => `${name} = ${cell === undefined ? "NA" : quote(cell)}`,
  ).join(", ");
  const readsDate = (part: Expression): boolean =>
    part.kind === "readDate" || operandsOf(part).some(readsDate);
  return new LeastsqError("BAD_VALUE", printable(`${label} is undefined${shown && ` at ${shown}`}.`), {
    place: { ...place, column },
    value,
    remedy: readsDate(expression)
      ? "Correct or remove the row. A date is written as 2020-01-31, and a month as 2020-01."
      : "Correct or remove the row, or use a transform that is defined there, such as log1p for log at 0.",
  });
}

/** Refuses a frequency that is not a whole number from 0, on the rows that are not marked. */
export function checkFrequencies(
  counts: Float64Array,
  marks: Uint8Array | undefined,
  placeOf: (row: number) => Place,
): void {
  for (let row = 0; row < counts.length; row++) {
    const count = counts[row];
    if ((count >= 0 && Number.isSafeInteger(count)) || marks?.[row] || Number.isNaN(count)) continue;
    throw new LeastsqError("BAD_VALUE", `The frequency is ${count}.`, {
      place: placeOf(row),
      value: count,
      remedy: advice`A frequency counts rows, so it is a whole number from 0. For other weights, use ${option("weights")}.`,
    });
  }
}
