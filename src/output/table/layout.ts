// The arrangement that the formats for people share: each error stands in parentheses below its estimate.
import { formatCount } from "../../core/text.ts";
import type { Cell, Contents, NumberCell } from "./contents.ts";

const DEFAULT_DIGITS = 4;

/** A number as it is written, in parts, since the formats set exponents and marks in their own ways. */
export interface Numeral {
  /** As in "-1.50" or "1.50e-7". */
  readonly digits: string;
  readonly isError: boolean;
  readonly mark: string;
}

/** A label, and then one entry for each model. */
export type Row = readonly (string | Numeral)[];

export interface Layout {
  /** The headings, and below them the responses. */
  readonly head: readonly (readonly string[])[];
  readonly terms: readonly Row[];
  readonly facts: readonly Row[];
  readonly notes: readonly string[];
}

export function layOut({ headings, responses, terms, facts, notes, digits }: Contents): Layout {
  const row = (label: string, cells: readonly Cell[]): Row => [
    label,
    ...cells.map((cell) => (typeof cell === "string" ? cell : toNumeral(cell, digits))),
  ];
  return {
    head: [
      ["", ...(headings ?? responses.map((_, at) => `(${at + 1})`))],
      ["", ...responses],
    ],
    terms: terms.flatMap(({ label, cells, errors }) => [
      row(label, cells),
      ...(errors.some((cell) => cell !== "") ? [row("", errors)] : []),
    ]),
    facts: facts.map(({ label, cells }) => row(label, cells)),
    notes,
  };
}

function toNumeral({ value, kind, mark = "" }: NumberCell, digits = DEFAULT_DIGITS): Numeral {
  return {
    digits: kind === "count" ? formatCount(value) : toDigits(value, digits),
    isError: kind === "error",
    mark,
  };
}

/** Significant digits, so that a small value is never 0. Zeros at the end stay, and a whole part is not cut short. */
export function toDigits(value: number, digits: number): string {
  if (value === 0) return "0";
  const size = Math.abs(Number(value.toPrecision(digits)));
  if (size < 1e-4 || size >= 1e12) return value.toExponential(digits - 1);
  return size >= 10 ** digits ? value.toFixed(0) : value.toPrecision(digits);
}

/** A numeral without its mark. */
export function spell({ digits, isError }: Numeral): string {
  return isError ? `(${digits})` : digits;
}
