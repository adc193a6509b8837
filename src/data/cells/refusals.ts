import { type Advice, advice, option } from "../../core/advice.ts";
import { type ErrorCode, LeastsqError, type Place } from "../../core/error.ts";
import { isDate } from "../../core/is-date.ts";
import { quote } from "../../core/text.ts";
import type { ColumnRequest, Field } from "../source.ts";
import { describeUnit } from "./units.ts";

/** Why a cell cannot be read. It is cheap to make, and becomes an error only if someone needs one. */
export class Refusal {
  readonly cell: unknown;
  readonly #code: ErrorCode;
  /** Gives the problem, which completes "The cell …", and the remedy. */
  readonly #explain: () => readonly [string, string | Advice];

  constructor(code: ErrorCode, cell: unknown, explain: () => readonly [string, string | Advice]) {
    this.#code = code;
    this.cell = isDate(cell) ? cell.toJSON() : cell;
    this.#explain = explain;
  }

  get text(): string {
    return typeof this.cell === "string" ? this.cell : quote(this.cell);
  }

  error(place: Place): LeastsqError {
    const [problem, remedy] = this.#explain();
    const value = this.cell;
    const subject = typeof value === "object" ? `holds ${quote(value)}, which` : quote(value);
    return new LeastsqError(this.#code, `The cell ${subject} ${problem}`, { remedy, place, value });
  }
}

/** A column's name as a formula has it. */
export function inFormula(name: string): string {
  return /^[a-z][\w.]*$/i.test(name) ? name : `\`${quote(name).slice(1, -1)}\``;
}

const asLevels = (name: string) =>
  `write factor(${inFormula(name)}) in the formula if the column holds categories`;
const passDecimal = () => advice`Pass ${option("decimal", ".")} or ${option("decimal", ",")}.`;
const passOrder = () => advice`Give ${option("dateOrder")} as dmy, mdy or ymd.`;

const EXPECTED = { number: "a number", date: "a date", boolean: "true or false", text: "a single value" };

export function wrongType(cell: unknown, type: ColumnRequest["type"], field: Field): Refusal {
  return new Refusal("BAD_VALUE", cell, () => {
    const start =
      field.type === "empty" ? "The column's first rows are empty, so it was read as numbers. " : "";
    return [`is not ${EXPECTED[type]}.`, advice`${start}${typeRemedy(cell, type, field.name)}.`];
  });
}

/** A cell that holds a value is never sent to `na`, which would drop its row. */
function typeRemedy(cell: unknown, type: ColumnRequest["type"], name: string): string | Advice {
  if (typeof cell === "object" && !isDate(cell))
    return "Give each part a column of its own, or leave this one out";
  const correct = advice`Correct the cell, or pass its text to ${option("na")} if it means missing`;
  if (type !== "number" || typeof cell !== "string") return correct;
  if (/^[-+−$€£]?[\d.,]+ ?(?:[kKMBT]|[mb]n)$/.test(cell)) {
    return `Write the numbers in full, without a letter for thousands or millions, or ${asLevels(name)}`;
  }
  if (/^[<>≤≥~]=? ?-?[\d.,]+$/.test(cell)) {
    return advice`It is a bound. Put a number in its place, pass its text to ${option("na")} to drop such rows, or ${asLevels(name)}`;
  }
  if (
    /^(?:[-+−$€£]?\d[\d.,]* ?[^\d.,]+\d?|(?:[A-Z]{3} ?|')-?[\d.,]+)$/.test(cell) &&
    !/^\d+[a-z]\d$/i.test(cell)
  ) {
    return `Remove the unit or flag from the numbers, or ${asLevels(name)}`;
  }
  return advice`${correct}, or ${asLevels(name)}`;
}

export function unknownMark(text: string, withPoint: number, withComma: number): Refusal {
  return new Refusal("AMBIGUOUS", text, () => [`could be ${withPoint} or ${withComma}.`, passDecimal()]);
}

export function wholeAmongPointed(text: string): Refusal {
  return new Refusal("AMBIGUOUS", text, () => [
    "is among numbers written like 1.200, so their points may mark thousands.",
    passDecimal(),
  ]);
}

export function wrongMark(text: string, mark: string): Refusal {
  return new Refusal("BAD_VALUE", text, () => [
    `is not a number with ${quote(mark)} as the decimal mark.`,
    advice`Correct the cell, or say which mark is meant. ${passDecimal()}`,
  ]);
}

/** `isRemembered` says that the unit is that of a model, a summary or another file. */
export function wrongUnit(cell: unknown, unit: string, isRemembered: boolean): Refusal {
  return new Refusal("BAD_VALUE", cell, () => [
    `is not in the unit of the column's ${isRemembered ? "earlier" : "other"} numbers, which have ${describeUnit(unit)}.`,
    isRemembered && (unit === "%" || unit === "fraction")
      ? 'Write it with its sign, as in "12%".'
      : "Write the whole column in one unit.",
  ]);
}

export function unknownClock(text: string, name: string): Refusal {
  return new Refusal("AMBIGUOUS", text, () => [
    "could be hours and minutes, or minutes and seconds.",
    advice`Give ${option("clock")} as h:mm or m:ss, or ${asLevels(name)}.`,
  ]);
}

export function unknownOrder(text: string): Refusal {
  return new Refusal("AMBIGUOUS", text, () => [
    "is among dates that do not show the order of day, month and year.",
    passOrder(),
  ]);
}

export function wrongOrder(text: string, order: string): Refusal {
  return new Refusal("BAD_VALUE", text, () => [
    `is not a date in the column's order, ${order}.`,
    advice`Correct the cell, or say which order is meant. ${passOrder()}`,
  ]);
}

export function unknownCentury(text: string): Refusal {
  return new Refusal("AMBIGUOUS", text, () => [
    "has a two-digit year that could be in either century.",
    advice`Give the earliest year that the column may hold, as in ${option("firstYear", 1920)}, or write the years in full.`,
  ]);
}

export function unevenPlaces(text: string, padded: string): Refusal {
  return new Refusal("AMBIGUOUS", text, () => [
    `is among numbers written like ${quote(padded)}, and may or may not be the same level as that.`,
    advice`If they are the same, write them alike. If they are different codes, pass both to ${option("keep")}.`,
  ]);
}

export function numbersBelowText(text: string, name: string, word: string | undefined): Refusal {
  return new Refusal("BAD_VALUE", text, () => [
    "is one of many numbers in a column that began with text.",
    advice`If ${word === undefined ? "that text" : quote(word)} means missing, pass it to ${option("na")}, or ${asLevels(name)}.`,
  ]);
}
