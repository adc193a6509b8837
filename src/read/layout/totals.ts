import { advice, option } from "../../core/advice.ts";
import { describePlace, type Place, type Warning, warning } from "../../core/error.ts";
import { countOf, quote } from "../../core/text.ts";
import type { Batch, ReadRequest } from "../../data/source.ts";
import { chainOf, sharedLabel } from "./chain.ts";
import { Ledger, type Mark } from "./ledger.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { captionOf, markOf, namesTotal, type Wording } from "./wording.ts";

/** Adding up more columns would slow a fit, for little evidence. */
const COLUMNS_AT_EACH_END = 2;
/** From here on, twice as many cost as little. */
const MANY_COLUMNS = 24;

/** The columns of a batch in which totals are looked for: its first and last few columns of numbers. */
export function summedColumns(batch: Batch, request: ReadRequest): Float64Array[] {
  const numbers = batch.columns.filter(
    (_, at): _ is Float64Array =>
      request.columns[at].type === "number" && request.columns[at].as === "number",
  );
  const kept = numbers.length < MANY_COLUMNS ? COLUMNS_AT_EACH_END : 2 * COLUMNS_AT_EACH_END;
  numbers.splice(kept, Math.max(0, numbers.length - 2 * kept));
  return numbers;
}

/** Finds the rows whose numbers are the sums of rows above them. One serves one pass, and takes its batches in order. */
export class TotalsFinder {
  readonly #wording: Wording;
  #ledger: Ledger | undefined;
  /** A word of any language that the table has shown to label its subtotals. */
  #ownLabel: string | undefined;
  #first: { place: Place; caption: string } | undefined;
  #count = 0;

  constructor(wording: Wording) {
    this.#wording = wording;
  }

  /** Takes a batch by its outline, if that shows it to hold no total whatever its text. If not, call `find`. */
  clears(outline: Outline, isLast: boolean): boolean {
    const width = (outline[0] as Float64Array[]).length;
    const ledger = this.#ledger?.copy() ?? new Ledger(width);
    if (ledger.expectsTotals || this.#wording.labelColumn !== undefined) return false;
    if (ledger.isEmpty && chainOf(outline[0] as Float64Array[], () => "none")) return false;
    if (ledger.skim(outline, isLast)) return false;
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
    const { labelColumn, keep } = this.#wording;
    const totals = new Set(this.#findSums(columns, cellsOf, isLast));
    for (let row = 0; labelColumn !== undefined && row < columns[0]?.length; row++) {
      if (namesTotal(cellsOf(row)[labelColumn])) totals.add(row);
    }
    const isKept = (row: number) =>
      keep.length > 0 && cellsOf(row).some((cell) => keep.includes(cell.trim()));
    const rows = [...totals].filter((row) => !isKept(row)).sort((a, b) => a - b);
    if (rows.length > 0)
      this.#first ??= { place: locate(rows[0]), caption: this.#ownLabel ?? captionOf(cellsOf(rows[0])) };
    this.#count += rows.length;
    return rows;
  }

  #findSums(
    columns: readonly Float64Array[],
    cellsOf: (row: number) => readonly string[],
    isLast: boolean,
  ): number[] {
    if (!this.#ledger?.expectsTotals && this.clears(outlineOf(columns), isLast)) return [];
    const markAt = (row: number): Mark => markOf(cellsOf(row), this.#wording, this.#ownLabel);
    this.#ledger ??= new Ledger(columns.length);
    const chain = this.#ledger.isEmpty ? chainOf(columns, markAt) : undefined;
    if (chain) {
      this.#ownLabel = sharedLabel(chain.rows, cellsOf);
      this.#ledger.expectTotals(
        chain.rows.some((row) => markAt(row) !== "none") ? "hint" : "none",
        chain.period,
      );
    }
    return this.#ledger.enterRows(columns, markAt, isLast).map(({ row }) => row);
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
