import { isDate } from "../../core/is-date.ts";
import type { ColumnRequest } from "../source.ts";
import type { ColumnFormat } from "./column-format.ts";
import { CAUTIOUS_FIRST_YEAR, compactDate, DAY, readDate } from "./dates.ts";
import { readDuration } from "./durations.ts";
import { missingNumbers } from "./missing.ts";
import { type DecimalMark, NO_POINT, PLAIN_NUMBER, readNumeral } from "./numbers.ts";
import { Quantity } from "./quantity.ts";
import {
  type Refusal,
  unknownCentury,
  unknownClock,
  unknownMark,
  unknownOrder,
  wholeAmongPointed,
  wrongMark,
  wrongOrder,
  wrongUnit,
} from "./refusals.ts";
import { inUnit, unitsAgree } from "./units.ts";

/** What `ValueReader` gives for a number that the user listed as missing. */
export const LISTED = null;

/** Reads the cells of one column, none of them missing, as numbers, days or 0 and 1. */
export class ValueReader {
  /**
   * A fast path may read plain numbers (sign, digits, this mark, exponent) and finite JavaScript numbers by itself.
   * Undefined where every cell must come here.
   */
  readonly plainMark: DecimalMark | typeof NO_POINT | undefined;
  /** The numbers that stand for a missing value. */
  readonly listed: readonly number[];
  /** The unit that values are given in. A column without one takes the first currency that it meets. */
  unit: string;
  readonly #format: ColumnFormat;
  readonly #type: ColumnRequest["type"];
  /** The unit of a number that is written without one. */
  readonly #bareUnit: string;

  constructor(format: ColumnFormat, { type, like }: Pick<ColumnRequest, "type" | "like">) {
    const own = format.unit ?? "";
    const wanted = like?.unit ?? own;
    this.#format = format;
    this.#type = type;
    this.#bareUnit = format.signed ? "" : own;
    this.unit = unitsAgree(own, wanted) ? wanted || own : wanted;
    this.listed = format.na ? missingNumbers(format, format.decimal) : [];
    const isPlain =
      type === "number" &&
      !format.clocks &&
      unitsAgree(this.#bareUnit, this.unit) &&
      format.doubtful === undefined;
    this.plainMark = isPlain ? (format.decimal ?? (format.distrustsPoints ? NO_POINT : ".")) : undefined;
  }

  /** NaN where the cell is not of the column's type at all. Text must be clean. */
  read(cell: unknown): number | Refusal | typeof LISTED {
    if (this.#type === "boolean") {
      const index = ["false", "true", "0", "1"].indexOf(String(cell).toLowerCase());
      return index < 0 ? NaN : index % 2;
    }
    const isNumber = typeof cell === "number" || typeof cell === "bigint";
    if (this.#type === "date") {
      if (typeof cell === "string") return this.#date(cell);
      if (isNumber) return compactDate(Number(cell));
      return isDate(cell) ? cell.getTime() / DAY : NaN;
    }
    if (typeof cell === "string") return this.#numeral(cell);
    if (cell instanceof Quantity) return this.#convert(cell.value, cell.fieldUnit, cell.toText());
    return isNumber ? this.#convert(Number(cell), this.#bareUnit, cell) : NaN;
  }

  /** Refuses 850 below numbers that were all read like 1.200. */
  lateWhole(text: string): Refusal | undefined {
    if (!this.watchesWholes || !/^\D{0,3}[1-9]\d\d\D{0,2}$/.test(text) || /[-.,]/.test(text))
      return undefined;
    return this.listed.includes(Number(text)) ? undefined : wholeAmongPointed(text);
  }

  get watchesWholes(): boolean {
    return this.#type === "number" && this.#format.allPointed === true && !this.#format.decimal;
  }

  #numeral(text: string): number | Refusal | typeof LISTED {
    const late = this.lateWhole(text);
    if (late) return late;
    if (this.plainMark === "." && PLAIN_NUMBER.test(text))
      return this.#convert(Number(text), this.#bareUnit, text);
    const numeral = readNumeral(text);
    if (!numeral) return this.#duration(text);
    const { decimal, doubtful, distrustsPoints } = this.#format;
    const value = numeral[decimal ?? "."];
    const differs = Math.abs(numeral["."] - numeral[","]) > 0;
    if (differs && (doubtful !== undefined || (!decimal && (distrustsPoints || text.includes(","))))) {
      return unknownMark(text, numeral["."], numeral[","]);
    }
    if (Number.isNaN(value)) return wrongMark(text, decimal ?? ".");
    return this.#convert(value, numeral.unit || this.#bareUnit, text);
  }

  #duration(text: string): number | Refusal {
    const { unit, clock, isClockGiven, type, name } = this.#format;
    const duration = unit === "s" || type === "empty" ? readDuration(text) : undefined;
    if (!duration) return NaN;
    const { isShort, seconds } = duration;
    // No time of day is past 24:00.
    const isInDoubt = !clock || (clock === "h:mm" && !isClockGiven && Math.abs(seconds) > 86_400);
    if (isShort && isInDoubt) return unknownClock(text, name);
    if (!unitsAgree("s", this.unit)) return wrongUnit(text, this.unit, true);
    return isShort && clock === "m:ss" ? seconds / 60 : seconds;
  }

  #convert(value: number, unit: string, cell: unknown): number | Refusal | typeof LISTED {
    if (this.listed.includes(value)) return LISTED;
    // A bare 90 beside 1:30:00 may be minutes.
    if (this.#format.clocks && unit !== "s" && value !== 0) return wrongUnit(cell, "s", false);
    if (unitsAgree(unit, this.unit)) this.unit ||= unit;
    const converted = inUnit(value, unit, this.unit);
    if (!Number.isNaN(converted)) return converted;
    return wrongUnit(cell, this.unit, !unitsAgree(this.#format.unit ?? "", this.unit));
  }

  #date(text: string): number | Refusal {
    if (/^\d{8}$/.test(text)) return compactDate(Number(text));
    const { dateOrder, firstYear } = this.#format;
    const readings = readDate(text, firstYear);
    if (!readings) return NaN;
    const order = dateOrder ?? "dmy";
    if (dateOrder ? Number.isNaN(readings[order]) : !Object.is(readings.dmy, readings.mdy)) {
      if (Number.isNaN(readings.dmy) && Number.isNaN(readings.mdy)) return NaN;
      return dateOrder ? wrongOrder(text, dateOrder) : unknownOrder(text);
    }
    const days = readings[order];
    const from2030 = 21_914;
    const isInDoubt = !firstYear && days >= from2030 && readDate(text, CAUTIOUS_FIRST_YEAR)?.[order] !== days;
    return isInDoubt ? unknownCentury(text) : days;
  }
}
