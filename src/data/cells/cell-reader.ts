import type { Place } from "../../core/error.ts";
import { isDate } from "../../core/is-date.ts";
import { cleanText } from "../fields.ts";
import type { CellFault, ColumnRequest } from "../source.ts";
import { type ColumnFormat, formatLike } from "./column-format.ts";
import { DAY, formatDate } from "./dates.ts";
import { readDuration } from "./durations.ts";
import { isMissingMark, isMissingText } from "./missing.ts";
import { type Notes, noteLabel, notesOn } from "./notes.ts";
import { readNumeral } from "./numbers.ts";
import { Quantity } from "./quantity.ts";
import { numbersBelowText, Refusal, unevenPlaces, wrongType } from "./refusals.ts";
import { LISTED, ValueReader } from "./value-reader.ts";

type Request = Omit<ColumnRequest, "field">;

/**
 * Says what the cells of one column mean. A cell is text or a JavaScript value. `at` is a row, or whatever else
 * `locate` finds a place for.
 */
export class CellReader {
  readonly format: ColumnFormat;
  readonly request: Request;
  /** As in `ValueReader`. A fast path must call `dropListed` on what it read. */
  readonly plainMark: ValueReader["plainMark"];
  /** Of a tolerant reader: the cells that it gave as missing because it could not read them, by `at`. */
  readonly refusals = new Map<number, Refusal>();
  readonly #values: ValueReader;
  readonly #notes: Notes;
  readonly #locate: (at: number) => Place;
  readonly #tolerant: boolean;
  #keptLevels?: ReadonlySet<string>;

  constructor(
    format: ColumnFormat,
    request: Request,
    notes: Notes,
    locate: (at: number) => Place,
    tolerant = false,
  ) {
    this.request = request;
    this.format = formatLike(format, this.request.like);
    this.#values = new ValueReader(this.format, this.request);
    this.plainMark = this.#values.plainMark;
    this.#notes = notes;
    this.#locate = locate;
    this.#tolerant = tolerant;
    if (format.compact && request.type === "date" && request.as === "number")
      notesOn(notes, format.name).compact = true;
  }

  /** Turns the numbers listed in `na` into NaN, in place. */
  dropListed(values: Float64Array): void {
    for (const number of this.#values.listed) {
      for (let row = values.indexOf(number); row >= 0; row = values.indexOf(number, row + 1))
        values[row] = NaN;
    }
  }

  /**
   * The rows at which a fast path has read a whole number that puts the column's points in doubt, and why. They
   * become missing. `textAt` gives a row's cell.
   */
  lateWholes(values: Float64Array, textAt: (row: number) => string): [row: number, Refusal][] {
    const found: [number, Refusal][] = [];
    if (!this.#values.watchesWholes) return found;
    for (let row = 0; row < values.length; row++) {
      const refusal =
        values[row] >= 100 && Number.isInteger(values[row]) && this.#values.lateWhole(textAt(row).trim());
      if (!refusal) continue;
      found.push([row, refusal]);
      values[row] = NaN;
    }
    return found;
  }

  /** The cell as a number, or NaN if it is missing. */
  number(cell: unknown, at: number): number {
    const present = this.#present(cell, false);
    const value = present === undefined ? LISTED : this.#values.read(present);
    if (value === LISTED) return NaN;
    if (typeof value === "number" && !Number.isNaN(value)) {
      const { unit } = this.#values;
      if (unit && !this.format.unit && !this.#tolerant) notesOn(this.#notes, this.format.name).unit = unit;
      return value;
    }
    this.#refuse(value instanceof Refusal ? value : wrongType(present, this.request.type, this.format), at);
    return NaN;
  }

  /** The cell's one spelling as a level, or undefined if it is missing. Levels may be any text. */
  label(cell: unknown, at: number): string | undefined {
    const present = this.#present(cell, this.request.type === "text");
    const label = present === undefined ? undefined : this.#spell(present);
    return label instanceof Refusal ? void this.#refuse(label, at) : label;
  }

  /**
   * Refuses a batch of a column that was guessed to be a factor, if most of its levels are numbers. That is the rule
   * by which the top of a column is judged. `firstAt` says where a label first appears.
   */
  checkGuess(labels: readonly string[], firstAt: (label: number) => number): void {
    const { words = 0, categorical, name } = this.format;
    if (!this.request.guessed || this.request.type !== "text" || categorical) return;
    notesOn(this.#notes, name).guessed = true;
    if (labels.length <= words) return;
    const isNumber = labels.map((label) => !this.#kept.has(label) && readNumeral(label) !== undefined);
    const numbers = isNumber.filter(Boolean).length;
    if (words === 0 || numbers <= Math.max(words, labels.length - numbers)) return;
    const first = isNumber.indexOf(true);
    const refusal = numbersBelowText(labels[first], name, labels[isNumber.indexOf(false)]);
    throw refusal.error({ ...this.#locate(firstAt(first)), column: name });
  }

  /** The fault of a row that holds a refused cell. */
  fault(refusal: Refusal, row: number, column: number, locate: (row: number) => Place): CellFault {
    const error = (place = locate(row)) => refusal.error({ ...place, column: this.format.name });
    return { row, column, text: refusal.text, error };
  }

  /** The user's `keep`, and the levels of a model. */
  get #kept(): ReadonlySet<string> {
    this.#keptLevels ??= new Set(this.format.keep);
    return this.#keptLevels;
  }

  #refuse(refusal: Refusal, at: number): void {
    if (!this.#tolerant) throw refusal.error({ ...this.#locate(at), column: this.format.name });
    this.refusals.set(at, refusal);
  }

  /** The cell with its text cleaned, or undefined if it is missing. */
  #present(cell: unknown, isLevel: boolean): unknown {
    if (typeof cell !== "string") {
      const value = isDate(cell) ? cell.getTime() : cell;
      return value === null || Number.isNaN(value) || this.#values.listed.includes(cell as number)
        ? undefined
        : cell;
    }
    const text = cleanText(cell);
    if (text === "" || (!isLevel && isMissingMark(text))) return undefined;
    if (!isMissingText(text, this.format, isLevel)) return text;
    if (isLevel && !this.format.na?.includes(text)) notesOn(this.#notes, this.format.name).missing.add(text);
    return undefined;
  }

  #spell(cell: unknown): string | Refusal | undefined {
    const { type } = this.request;
    const isText = typeof cell === "string";
    // Identifiers can look like 20231101 for many rows, so such labels stay as they are written.
    if (type === "date" && typeof cell !== "object" && /^\d{8}$/.test(String(cell))) return String(cell);
    const asWritten =
      type === "text" || (type === "number" && isText && cell.includes(":") && readDuration(cell));
    const value = asWritten ? NaN : this.#values.read(cell);
    if (value === LISTED) return undefined;
    if (value instanceof Refusal) return value;
    if (Number.isNaN(value)) {
      if (isDate(cell)) return formatDate(cell.getTime() / DAY);
      const isSingle = cell instanceof Quantity || (typeof cell !== "object" && typeof cell !== "function");
      if (!isSingle || type === "date" || type === "boolean") return wrongType(cell, type, this.format);
      return this.#note(typeof cell === "boolean" ? String(cell).toUpperCase() : String(cell));
    }
    if (type === "date") return formatDate(value);
    if (type === "boolean") return value ? "TRUE" : "FALSE";
    const label = isText ? this.#spellDigits(cell, value) : String(typeof cell === "bigint" ? cell : value);
    if (label instanceof Refusal || this.request.as === "key") return label;
    // A stored 7 has no zeros to tell it from the level 07, and nor has a model that remembers no units.
    const { like } = this.request;
    return this.#note(like && (!isText || like.unit === undefined) ? this.#keptAlike(label) : label);
  }

  /**
   * Zeros that add nothing to a number may tell two codes apart, as in 007 and 3.10, so they stay. Those that only
   * fill the column's decimal places go, and so does the ".0" of a whole number.
   */
  #spellDigits(text: string, value: number): string | Refusal {
    // Hexadecimal identifiers such as 12e3 and 120e2 are not the same.
    if (/^\d+e\d+$/i.test(text)) return text;
    const parts = /^(-?\d+)(?:([.,])(\d+))?$/.exec(text);
    if (!parts || (parts[2] && parts[2] !== (this.format.decimal ?? "."))) return String(value);
    const [, whole, , fraction = "0"] = parts;
    const written = `${whole}.${fraction}`;
    const { places = 0 } = this.format;
    if (this.#kept.has(written) || (fraction !== "0" && this.#kept.has(text))) return written;
    if (fraction === "0") return whole === "-0" ? "0" : whole;
    if (fraction.length < places) return unevenPlaces(text, text + "0".repeat(places - fraction.length));
    if (fraction.length === places) return written.replace(/\.?0*$/, "");
    return fraction.endsWith("0") || /^-?0\d/.test(whole) ? written : String(value);
  }

  /** The one kept level that is the same number as `label`, or else `label`. */
  #keptAlike(label: string): string {
    if (this.#kept.size === 0 || this.#kept.has(label) || label.length > 15) return label;
    const alike = [...this.#kept].filter((level) => Number(level) === Number(label));
    return alike.length === 1 ? alike[0] : label;
  }

  #note(label: string): string {
    // Of a key, only what shows the file's encoding is of interest.
    if (this.request.as !== "key" || /[^ -~]/.test(label))
      noteLabel(notesOn(this.#notes, this.format.name), label);
    return label;
  }
}
