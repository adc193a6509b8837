import { type ErrorCode, LeastsqError, type Place } from "../../core/error.ts";
import { quote } from "../../core/text.ts";
import { cleanText } from "../fields.ts";
import type { ColumnRequest } from "../source.ts";
import type { ColumnFormat } from "./column-format.ts";
import { DAY, formatDate, readDate } from "./dates.ts";
import { isMissingText, missingNumbers } from "./missing.ts";
import { type Notes, noteLabel, notesOn } from "./notes.ts";
import { type DecimalMark, NO_POINT, PLAIN_NUMBER, readNumeral } from "./numbers.ts";

const PASS_DECIMAL = 'Pass --decimal . or --decimal , (decimal: "." or "," in the library).';

/** Says what the cells of one column mean. A cell is text or a JavaScript value; `row` is only for `locate`. */
export class CellReader {
  /**
   * A fast path may read plain numbers (sign, digits, this mark, exponent) and finite JavaScript numbers by itself
   * and then call `dropListed`. Undefined where every cell must come here.
   */
  readonly plainMark: DecimalMark | typeof NO_POINT | undefined;
  private readonly listed: readonly number[];
  private unit: string | undefined;
  private readonly format: ColumnFormat;
  private readonly type: ColumnRequest["type"];
  private readonly notes: Notes;
  private readonly locate: (row: number) => Place;

  constructor(
    format: ColumnFormat,
    type: ColumnRequest["type"],
    notes: Notes,
    locate: (row: number) => Place,
  ) {
    this.format = format;
    this.type = type;
    this.notes = notes;
    this.locate = locate;
    this.unit = format.unit;
    this.listed = format.na ? missingNumbers(format, format.decimal) : [];
    const isPlain = type === "number" && format.unit !== "%" && format.doubtful === undefined;
    this.plainMark = isPlain ? (format.decimal ?? (format.distrustsPoints ? NO_POINT : ".")) : undefined;
  }

  /** Turns the numbers listed in `na` into NaN, in place. */
  dropListed(values: Float64Array): void {
    for (const number of this.listed) {
      let row = values.indexOf(number);
      if (row >= 0) this.drop(String(number));
      for (; row >= 0; row = values.indexOf(number, row + 1)) values[row] = NaN;
    }
  }

  /** The cell as a number, or NaN if it is missing. */
  number(cell: unknown, row: number): number {
    const present = this.present(cell, false);
    if (present === undefined) return NaN;
    const value = this.convert(present, row);
    if (Number.isNaN(value)) throw this.misfit(present, row);
    return this.listed.includes(value) && this.type === "number" ? this.drop(String(value)) : value;
  }

  /** The cell's one spelling as a level, or undefined if it is missing. Levels may be any text. */
  label(cell: unknown, row: number): string | undefined {
    const present = this.present(cell, this.type === "text");
    if (present === undefined) return undefined;
    const value = this.type === "text" ? NaN : this.convert(present, row);
    if (Number.isNaN(value)) {
      if (present instanceof Date) return formatDate(present.getTime() / DAY);
      if (typeof present === "object" || typeof present === "function") throw this.misfit(present, row);
      if (this.type === "date" || this.type === "boolean") throw this.misfit(present, row);
      const label = typeof present === "boolean" ? String(present).toUpperCase() : String(present);
      noteLabel(notesOn(this.notes, this.format.name), label);
      return label;
    }
    if (this.type === "date") return formatDate(value);
    if (this.type === "boolean") return value ? "TRUE" : "FALSE";
    if (this.listed.includes(value)) return void this.drop(String(value));
    // Long identifiers stay distinct, although they round to the same double.
    return !Number.isSafeInteger(value) && /^-?\d+$/.test(String(present)) ? String(present) : String(value);
  }

  /** The cell with its text cleaned, or undefined if it is missing. */
  private present(cell: unknown, isLevel: boolean): unknown {
    if (typeof cell !== "string") {
      const value = cell instanceof Date ? cell.getTime() : cell;
      if (this.listed.includes(cell as number)) return void this.drop(String(cell));
      return value === null || Number.isNaN(value) ? undefined : cell;
    }
    const text = cleanText(cell);
    if (text === "") return undefined;
    return isMissingText(text, this.format, isLevel) ? void this.drop(text) : text;
  }

  private drop(spelling: string): number {
    notesOn(this.notes, this.format.name).missing.add(spelling);
    return NaN;
  }

  /** NaN where the cell is not of the column's type at all. */
  private convert(cell: unknown, row: number): number {
    if (this.type === "date") {
      if (typeof cell === "string") return this.date(cell, row);
      return cell instanceof Date ? cell.getTime() / DAY : NaN;
    }
    if (this.type === "boolean") {
      const index = ["false", "true", "0", "1"].indexOf(String(cell).toLowerCase());
      return index < 0 ? NaN : index % 2;
    }
    if (typeof cell === "string") return this.numeral(cell, row);
    if (typeof cell !== "number" && typeof cell !== "bigint") return NaN;
    this.checkUnit("", Number(cell), cell, row);
    return Number(cell);
  }

  private numeral(text: string, row: number): number {
    if (this.plainMark === "." && PLAIN_NUMBER.test(text)) return Number(text);
    const numeral = readNumeral(text);
    if (!numeral) return NaN;
    const { decimal, doubtful, distrustsPoints } = this.format;
    const value = numeral[decimal ?? "."];
    const differs = Math.abs(numeral["."] - numeral[","]) > 0;
    if (differs && (doubtful !== undefined || (!decimal && (distrustsPoints || text.includes(","))))) {
      throw this.error("AMBIGUOUS", text, row, `could be ${numeral["."]} or ${numeral[","]}.`, PASS_DECIMAL);
    }
    if (Number.isNaN(value)) {
      const problem = `is not a number with ${quote(decimal ?? ".")} as the decimal mark.`;
      throw this.error(
        "BAD_VALUE",
        text,
        row,
        problem,
        `Correct the cell, or say which mark is meant. ${PASS_DECIMAL}`,
      );
    }
    this.checkUnit(numeral.unit, value, text, row);
    return value;
  }

  /** A currency sign is often left off, but 0.5 beside 50% may be on either scale. */
  private checkUnit(unit: string, value: number, cell: unknown, row: number): void {
    if (unit !== "%") this.unit ||= unit;
    if (unit === this.unit || value === 0 || (unit === "" && this.unit !== "%")) return;
    if (this.listed.includes(value)) return;
    const problem = `is not in the unit of the column's other numbers (${this.unit || "no sign"}).`;
    throw this.error("BAD_VALUE", cell, row, problem, "Write the whole column in one unit.");
  }

  private date(text: string, row: number): number {
    const readings = readDate(text);
    if (!readings) return NaN;
    const { dateOrder } = this.format;
    if (dateOrder ? !Number.isNaN(readings[dateOrder]) : Object.is(readings.dmy, readings.mdy)) {
      return readings[dateOrder ?? "dmy"];
    }
    if (Number.isNaN(readings.dmy) && Number.isNaN(readings.mdy)) return NaN;
    const remedy = "Pass --date-order dmy, mdy or ymd (dateOrder in the library).";
    if (dateOrder) {
      const problem = `is not a date in the column's order, ${dateOrder}.`;
      throw this.error(
        "BAD_VALUE",
        text,
        row,
        problem,
        `Correct the cell, or say which order is meant. ${remedy}`,
      );
    }
    throw this.error(
      "AMBIGUOUS",
      text,
      row,
      "is among dates that do not show the order of day, month and year.",
      remedy,
    );
  }

  private misfit(cell: unknown, row: number): LeastsqError {
    const expected = { number: "a number", date: "a date", boolean: "true or false", text: "a single value" };
    const name = /^[a-z][\w.]*$/i.test(this.format.name) ? this.format.name : "…";
    const asLevels = `write factor(${name}) in the formula if the column holds categories`;
    let remedy = "Correct the cell, or pass its text to --na (na in the library) if it means missing";
    if (this.type === "number" && typeof cell === "string") remedy += `, or ${asLevels}`;
    if (this.format.type === "empty")
      remedy = `The column's first rows are empty, so it was read as numbers. ${remedy}`;
    const shown = cell instanceof Date ? cell.toJSON() : cell;
    return this.error("BAD_VALUE", shown, row, `is not ${expected[this.type]}.`, `${remedy}.`);
  }

  private error(code: ErrorCode, value: unknown, row: number, problem: string, remedy: string): LeastsqError {
    const place = { ...this.locate(row), column: this.format.name };
    return new LeastsqError(
      code,
      `The cell ${typeof value === "object" ? "holds " : ""}${quote(value)}${typeof value === "object" ? ", which" : ""} ${problem}`,
      { remedy, place, value },
    );
  }
}
