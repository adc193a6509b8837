import { cleanText } from "../fields.ts";
import type { ReadOptions } from "../read-options.ts";
import type { Field, FieldType } from "../source.ts";
import { type DateOrder, mayStartWithYear, readDate } from "./dates.ts";
import { isMissingText, type MissingOptions } from "./missing.ts";
import { type DecimalMark, isUnit, readNumeral } from "./numbers.ts";

/** A field, and how its cells are written. Plain data, so it can go to another thread. */
export interface ColumnFormat extends Field, MissingOptions {
  /** Undefined where nothing showed it: a point is then a decimal mark, and a lone comma is an error. */
  readonly decimal?: DecimalMark;
  /** Undefined where nothing showed it: a date that depends on it is then an error. */
  readonly dateOrder?: DateOrder;
  /** A cell such as 1.234 whose point may separate thousands. Reading the column as numbers is an error. */
  readonly doubtful?: string;
  /** Set between semicolons: while `decimal` is undefined, a point may separate thousands. */
  readonly distrustsPoints?: boolean;
}

/** Values looked at to decide the format of a column in memory. */
export const SAMPLE_SIZE = 1000;

/** Adds a cell unless it is a gap. A long run of the first value, such as "NA", leaves room for what follows. */
export function addToSample(sample: unknown[], cell: unknown): void {
  if (
    sample.length >= SAMPLE_SIZE ||
    cell === null ||
    cell === undefined ||
    cell === "" ||
    Number.isNaN(cell)
  )
    return;
  if (sample.length !== SAMPLE_SIZE / 2 || cell !== sample[0] || cell !== sample.at(-1)) sample.push(cell);
}

/** The cells that decide the format of a column in memory. */
export function sampleOf(rows: number, cellAt: (row: number) => unknown): unknown[] {
  const sample: unknown[] = [];
  for (let row = 0; row < rows && sample.length < SAMPLE_SIZE; row++) addToSample(sample, cellAt(row));
  return sample;
}

/** What the sample of one column showed. */
interface Evidence {
  type: FieldType;
  /** How many cells make sense in only one way. */
  readonly votes: Record<DecimalMark | "dmy" | "mdy", number>;
  unit?: string;
  /** A cell that is a different number under each decimal mark, and holds a point. */
  pointed?: string;
  /** A cell such as 1.234,5 was seen. */
  groupsWithPoints?: boolean;
  /** Nobody writes 03.04.2020 month first. */
  dottedDates?: boolean;
}

/**
 * Decides each column's format from a sample of its cells: text, or JavaScript values. A column's own evidence
 * comes first, then the rest of the table's. `options.delimiter` should be the one in use, even if detected.
 */
export function inferFormats(
  names: readonly string[],
  samples: readonly ArrayLike<unknown>[],
  options: ReadOptions = {},
): ColumnFormat[] {
  const columns = samples.map((sample) => examine(sample, options));
  const shown = <Choice extends keyof Evidence["votes"]>(...choices: Choice[]) =>
    choices.filter((choice) => columns.some(({ type, votes }) => type !== "text" && votes[choice] > 0));
  const marks = shown(".", ",");
  const orders = shown("dmy", "mdy");
  const groupsWithPoints = columns.some((column) => column.groupsWithPoints);
  const { delimiter, na, keep } = options;

  return columns.map(({ type, votes, unit, pointed, dottedDates }, index) => {
    let decimal = options.decimal ?? winner(votes, ".", ",");
    let doubtful: string | undefined;
    if (!decimal) {
      if (marks.length === 1) decimal = marks[0];
      // Semicolons come from places that write 1.234 for a thousand. Elsewhere "1,2" may be a list, and proves little.
      const suspect = delimiter === ";" ? marks.length !== 1 : decimal === "," && !groupsWithPoints;
      if (suspect) doubtful = pointed;
    }
    const dateOrder =
      options.dateOrder ??
      winner(votes, "dmy", "mdy") ??
      (orders.length === 1 ? orders[0] : dottedDates ? "dmy" : undefined);
    const distrustsPoints = delimiter === ";";
    return {
      name: cleanText(names[index]),
      type,
      decimal,
      dateOrder,
      unit,
      doubtful,
      distrustsPoints,
      na,
      keep,
    };
  });
}

function winner<Choice extends string>(votes: Record<Choice, number>, first: Choice, second: Choice) {
  if (votes[first] + votes[second] === 0) return undefined;
  return votes[first] >= votes[second] ? first : second;
}

/** Marks that stand in for a value, such as "-" or "#DIV/0!". They are no sign of a text column. */
export const PLACEHOLDER = /^(?:[-–—.*_]+|#[A-Z/0]+[!?])$/;

/** A reading past an instrument's range, such as "<0.5". Beside numbers, it is no sign of a text column. */
const BOUND = /^\s*[<>≤≥~]=? ?-?[\d.,]+\s*$/;

function examine(sample: ArrayLike<unknown>, options: MissingOptions): Evidence {
  const evidence: Evidence = { type: "empty", votes: { ".": 0, ",": 0, dmy: 0, mdy: 0 } };
  const repeats = new Map<unknown, number>();
  for (let row = 0; row < sample.length; row++) repeats.set(sample[row], (repeats.get(sample[row]) ?? 0) + 1);

  const cells = { number: 0, date: 0, boolean: 0, text: 0, empty: 0 };
  const distinct = { ...cells };
  let placeholders = false;
  let bounds = 0;
  for (const [cell, count] of repeats) {
    const type = typeOfCell(cell, options, evidence);
    if (type === "text" && typeof cell === "string" && PLACEHOLDER.test(cell.trim())) placeholders = true;
    else if (type === "text" && typeof cell === "string" && BOUND.test(cell)) bounds += count;
    else {
      cells[type] += count;
      distinct[type]++;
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
  return evidence;
}

// Most cells and headings are like these. Judging them first saves a small fit the compiling of longer patterns.
const SIMPLE_NUMBER = /^-?\d+(?:[.,]\d+)?$/;
const NUMBERED_NAME = /^[A-Za-z][a-z_]*\d+$/;

function weighSimple(text: string, evidence: Evidence): void {
  const mark = text.includes(".") ? "." : ",";
  const at = text.indexOf(mark);
  if (at < 0) return;
  const first = text[0] === "-" ? 1 : 0;
  const couldBeGrouped = text.length - at === 4 && at - first <= 3 && text[first] !== "0";
  if (!couldBeGrouped) evidence.votes[mark]++;
  else if (mark === ".") evidence.pointed ??= text;
}

/** The type that one cell suggests. What it shows of the column's spelling is added to `evidence`. */
export function typeOfCell(cell: unknown, options: MissingOptions, evidence?: Evidence): FieldType {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return "empty";
  if (typeof cell === "number" || typeof cell === "bigint") return "number";
  if (typeof cell === "boolean") return "boolean";
  if (typeof cell !== "string") return cell instanceof Date ? "date" : "text";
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
