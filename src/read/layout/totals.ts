import { advice, option } from "../../core/advice.ts";
import { describePlace, type Place, type Warning, warning } from "../../core/error.ts";
import { countOf, quote } from "../../core/text.ts";
import type { Batch, ReadRequest } from "../../data/source.ts";
import { Ledger, LIKELY, type Mark, SURE } from "./ledger.ts";
import { type Outline, outlineOf, REACH } from "./outline.ts";
import { captionOf, markOf, type Wording } from "./wording.ts";

/** More columns than this add time, and little evidence. */
const MOST_COLUMNS = 8;
/** This many weak subtotals in a row may together be sure. */
const LEAST_CHAIN = 3;

/** The columns of a batch in which totals are looked for: its first and last few columns of numbers. */
export function summedColumns(batch: Batch, request: ReadRequest): Float64Array[] {
  const numbers = batch.columns.filter(
    (_, at): _ is Float64Array =>
      request.columns[at].type === "number" && request.columns[at].as === "number",
  );
  numbers.splice(MOST_COLUMNS / 2, Math.max(0, numbers.length - MOST_COLUMNS));
  return numbers;
}

/** Finds the rows whose numbers are the sums of rows above them. One serves one pass, and takes its batches in order. */
export class TotalsFinder {
  readonly #wording: Wording;
  #ledger: Ledger | undefined;
  #first: { place: Place; caption: string } | undefined;
  #count = 0;

  constructor(wording: Wording) {
    this.#wording = wording;
  }

  /** Takes a batch by its outline, if that shows it to hold no total whatever its text. If not, call `find`. */
  clears(outline: Outline, isLast: boolean): boolean {
    const width = (outline[0] as Float64Array[]).length;
    const ledger = this.#ledger?.copy() ?? new Ledger(width);
    if (ledger.expectsTotals) return false;
    if (ledger.isEmpty && chainMark(outline[0] as Float64Array[], () => "none")) return false;
    for (const part of outline) {
      if (!Array.isArray(part)) ledger.addBlock(part);
      else if (enterRows(ledger, part, () => "label", isLast && part === outline.at(-1)).length > 0)
        return false;
    }
    this.#ledger = ledger;
    return true;
  }

  /** Takes a batch, and lists its totals. `cellsOf` gives all the cells of a row, as text. */
  find(
    columns: readonly Float64Array[],
    cellsOf: (row: number) => readonly string[],
    locate: Batch["locate"],
    isLast: boolean,
  ): number[] {
    if (!this.#ledger?.expectsTotals && this.clears(outlineOf(columns), isLast)) return [];
    const markAt = (row: number) => markOf(cellsOf(row), this.#wording);
    this.#ledger ??= new Ledger(columns.length);
    const mark = this.#ledger.isEmpty && chainMark(columns, markAt);
    if (mark) this.#ledger.expectTotals(mark);
    const isKept = (row: number) => cellsOf(row).some((cell) => this.#wording.keep.includes(cell.trim()));
    const rows = enterRows(this.#ledger, columns, markAt, isLast)
      .map(({ row }) => row)
      .filter((row) => this.#wording.keep.length === 0 || !isKept(row));
    if (rows.length > 0) this.#first ??= { place: locate(rows[0]), caption: captionOf(cellsOf(rows[0])) };
    this.#count += rows.length;
    return rows;
  }

  /** Says what was left out. If nothing was, `doubt` is given: a warning of a row that is labelled as a total. */
  warnings(doubt?: Warning): Warning[] {
    if (!this.#first) return doubt ? [doubt] : [];
    const { place, caption } = this.#first;
    const others = this.#count > 1 ? `, with ${countOf(this.#count - 1, "more such row")}` : "";
    const message = advice`${describePlace(place)}: The row ${quote(caption)} sums up rows above it, and was left out${others}. If it is data, pass that text to ${option("keep")}.`;
    return [warning("TOTALS_ROW", message)];
  }
}

/** Enters the rows that hold a number, and lists the totals among them. */
function enterRows(
  ledger: Ledger,
  columns: readonly Float64Array[],
  markAt: (row: number) => Mark,
  isLast: boolean,
): { row: number; mark: Mark; odds: number }[] {
  const isEmpty = (row: number) => columns.every((column) => Number.isNaN(column[row]));
  let last = (columns[0]?.length ?? 0) - 1;
  while (last >= 0 && isEmpty(last)) last--;
  const totals = [];
  for (let row = 0; row <= last; row++) {
    if (isEmpty(row)) continue;
    const numbers = columns.map((column) => column[row]);
    const total = ledger.enter(numbers, () => markAt(row), isLast && row === last);
    if (total) totals.push({ row, ...total });
  }
  return totals;
}

/**
 * Subtotals of small numbers prove little one by one, but much when each block ends in one. This reads the top of a
 * table as if subtotals were expected, and gives their mark if together they are sure.
 */
function chainMark(columns: readonly Float64Array[], markAt: (row: number) => Mark): Mark | undefined {
  const trial = new Ledger(columns.length);
  trial.expectTotals("none");
  const top = columns.map((column) => column.subarray(0, REACH));
  const totals = enterRows(trial, top, markAt, false);
  // No one link may carry the chain.
  const odds = totals.reduce((product, total) => (product * Math.min(total.odds, SURE)) / LIKELY, 1);
  return totals.length >= LEAST_CHAIN && odds >= SURE ? totals[totals.length - 1].mark : undefined;
}
