import { isDate } from "../../core/is-date.ts";
import { cleanText } from "../fields.ts";
import type { FieldType } from "../source.ts";
import { compactDate, mayStartWithYear, readDate } from "./dates.ts";
import { readDuration } from "./durations.ts";
import { isMissingText, type MissingOptions } from "./missing.ts";
import { type DecimalMark, isUnit, readNumeral } from "./numbers.ts";
import { Quantity } from "./quantity.ts";

/** What the sample of one column showed. */
export interface Evidence {
  type: FieldType;
  /** How many cells make sense in only one way. */
  readonly votes: Record<DecimalMark | "dmy" | "mdy", number>;
  unit: string;
  /** A cell that is a different number under each decimal mark, and holds a point. */
  pointed?: string;
  /** A cell such as 1.234,5 was seen. */
  groupsWithPoints?: boolean;
  /** Nobody writes 03.04.2020 month first. */
  dottedDates?: boolean;
  /** Of the numbers below a thousand that are written with no mark. */
  largestWhole: number;
  /** A number such as 1200 was seen, so thousands are not grouped. */
  ungrouped?: boolean;
  /** The counts of decimal places that were seen, and whether some number has two or more that end in a zero. */
  readonly places: Set<number>;
  endsInZero: boolean;
  /** Some cell shows that 9:30 is hours and minutes. */
  showsHours?: boolean;
  /** These are as in `ColumnFormat`. */
  clocks?: boolean;
  compact?: boolean;
  coded?: boolean;
  words?: number;
}

/** Marks that stand in for a value, such as "-" or "#DIV/0!". They are no sign of a text column. */
export const PLACEHOLDER = /^(?:[-–—.…:*_]+|#[A-Z/0]+[!?])$/;

/** A reading past an instrument's range, such as "<0.5". Beside numbers, it is no sign of a text column. */
const BOUND = /^\s*[<>≤≥~]=? ?-?[\d.,]+\s*$/;

export function examine(sample: ArrayLike<unknown>, options: MissingOptions): Evidence {
  const evidence: Evidence = {
    type: "empty",
    votes: { ".": 0, ",": 0, dmy: 0, mdy: 0 },
    unit: "",
    largestWhole: 0,
    places: new Set(),
    endsInZero: false,
  };
  const repeats = new Map<unknown, number>();
  for (let row = 0; row < sample.length; row++) repeats.set(sample[row], (repeats.get(sample[row]) ?? 0) + 1);

  const cells = { number: 0, date: 0, boolean: 0, text: 0, empty: 0 };
  const distinct = { ...cells };
  let placeholders = false;
  let bounds = 0;
  let compactDates = 0;
  for (const [cell, count] of repeats) {
    const type = typeOfCell(cell, options, evidence);
    if (type === "text" && typeof cell === "string" && PLACEHOLDER.test(cell.trim())) placeholders = true;
    else if (type === "text" && typeof cell === "string" && BOUND.test(cell)) bounds += count;
    else {
      cells[type] += count;
      distinct[type]++;
      if (type === "number" && spellsDay(cell)) compactDates++;
    }
  }
  if (cells.number === 0) cells.text += bounds;
  // A few bad cells must not turn a column into levels, nor must one word such as "unknown" on most rows.
  const best = (["date", "boolean"] as const).reduce<FieldType>(
    (a, b) => (cells[b] > cells[a] ? b : a),
    "number",
  );
  const outweighsText = cells[best] >= cells.text || distinct[best] > distinct.text;
  if (cells[best] > 0 && (best === "boolean" ? cells.text === 0 : outweighsText)) evidence.type = best;
  else if (cells.text > 0) evidence.type = sharesWord(repeats.keys(), options) ? "number" : "text";
  else if (placeholders) evidence.type = "number";
  // Under 4% of the amounts from 19 to 21 million spell a day. A few cells that do not are bad dates.
  evidence.compact = evidence.type === "number" && compactDates > 0 && compactDates >= 0.9 * distinct.number;
  evidence.words = distinct.text;
  return evidence;
}

function spellsDay(cell: unknown): boolean {
  return (typeof cell !== "string" || cell.trim().length === 8) && !Number.isNaN(compactDate(Number(cell)));
}

// Most cells and headings are like these. Judging them first saves a small fit the compiling of longer patterns.
const SIMPLE_NUMBER = /^-?\d+(?:[.,]\d+)?$/;
const NUMBERED_NAME = /^[A-Za-z][a-z_]*\d+$/;

function weighSimple(text: string, evidence: Evidence): void {
  const mark = text.includes(".") ? "." : ",";
  const at = text.indexOf(mark);
  weighPadding(text, evidence);
  if (at < 0) return;
  const first = text[0] === "-" ? 1 : 0;
  const couldBeGrouped = text.length - at === 4 && at - first <= 3 && text[first] !== "0";
  if (!couldBeGrouped) evidence.votes[mark]++;
  else if (mark === ".") evidence.pointed ??= text;
}

function weighPadding(text: string, evidence: Evidence): void {
  const at = Math.max(text.lastIndexOf("."), text.lastIndexOf(","));
  const places = at < 0 ? 0 : text.length - at - 1;
  evidence.places.add(places);
  evidence.endsInZero ||= places > 1 && text.endsWith("0");
  if (at >= 0) return;
  if (Number(text) < 1000) evidence.largestWhole = Math.max(evidence.largestWhole, Number(text));
  else evidence.ungrouped = true;
  evidence.coded ||= text.length > 15 || (text.length > 1 && text[0] === "0");
}

/** The type that one cell suggests. What it shows of the column's spelling is added to `evidence`. */
export function typeOfCell(cell: unknown, options: MissingOptions, evidence?: Evidence): FieldType {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return "empty";
  if (typeof cell === "number" || typeof cell === "bigint") return "number";
  if (cell instanceof Quantity) {
    if (evidence) {
      evidence.unit ||= cell.fieldUnit;
      evidence.clocks ||= cell.unit === "s";
    }
    return "number";
  }
  if (typeof cell === "boolean") return "boolean";
  if (typeof cell !== "string") return isDate(cell) ? "date" : "text";
  if (SIMPLE_NUMBER.test(cell) && !options.na?.includes(cell)) {
    if (evidence) weighSimple(cell, evidence);
    return "number";
  }
  const text = cleanText(cell);
  if (text === "" || isMissingText(text, options)) return "empty";
  if (/^(?:true|false)$/i.test(text)) return "boolean";
  if (NUMBERED_NAME.test(text) || !/[\d０-９∞]|inf/i.test(text)) return "text";

  const numeral = readNumeral(text);
  if (numeral) {
    if (!evidence) return "number";
    if (Number.isNaN(numeral[","])) evidence.votes["."]++;
    else if (Number.isNaN(numeral["."])) evidence.votes[","]++;
    else if (text.includes(".")) evidence.pointed ??= text;
    evidence.groupsWithPoints ||= /\.\d+,/.test(text);
    evidence.unit ||= numeral.unit;
    const digits = /\d(?:[\d.,]*\d)?/.exec(text);
    if (digits) weighPadding(digits[0], evidence);
    return "number";
  }
  const duration = readDuration(text);
  if (duration) {
    if (evidence) {
      evidence.unit ||= "s";
      evidence.clocks = true;
      evidence.showsHours ||= duration.showsHours;
    }
    return "number";
  }
  const date = readDate(text);
  if (date && !(Number.isNaN(date.dmy) && Number.isNaN(date.mdy))) {
    if (!evidence || mayStartWithYear(text, date)) return "date";
    if (Number.isNaN(date.mdy)) evidence.votes.dmy++;
    else if (Number.isNaN(date.dmy)) evidence.votes.mdy++;
    evidence.dottedDates ||= /^\d\d?\./.test(text);
    return "date";
  }
  return isMeasurement(text) ? "number" : "text";
}

/** "12 kg" or "1.5x", but not a code such as "2B" or "4G". It is refused later, so that it never becomes a level. */
function isMeasurement(text: string): boolean {
  const parts =
    /^(?:(?:USD|EUR|GBP|CHF) ?[\d.,]+|'-?[\d.,]+|[-+−$€£]?\d+([.,]\d+)*( ?)([^\d\s.,:+-]\S{0,11}(?: ft)?))$/.exec(
      text,
    );
  if (!parts) return false;
  const [, fraction, space, suffix] = parts;
  return !suffix || fraction !== undefined || (isUnit(suffix) && (space !== "" || !/^\d[A-Z]$/.test(text)));
}

/** Whether several cells are all a number and the same word, as in "12 apples": a unit that is not in our list. */
function sharesWord(cells: Iterable<unknown>, options: MissingOptions): boolean {
  const words: string[] = [];
  for (const cell of cells) {
    const word = typeof cell === "string" && /^\s*-?\d+(\s\D+|\p{L}{2,}|\p{Lo})$/u.exec(cell)?.[1].trim();
    if (word) words.push(word);
    else if (typeOfCell(cell, options) === "text") return false;
  }
  return words.length > 2 && words.every((word) => word === words[0] && word !== "th");
}
