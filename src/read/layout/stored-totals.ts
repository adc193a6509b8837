// Totals in a table that stores its columns by name, as a pivot table saved to Parquet or JSON does. Such a table has
// no titles to pass over, and its text is fetched only where the numbers leave a doubt.
import type { Place, Warning } from "../../core/error.ts";
import type { Batch, Field, ReadRequest } from "../../data/source.ts";
import { findBody } from "./body.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { withoutTotals } from "./pick-rows.ts";
import { summedColumns, TotalsFinder } from "./totals.ts";
import { leftOutWarning, namesTotal, totalLabel, type Wording } from "./wording.ts";

/** So many rows at the top show how a table words its totals. */
export const WORDED_ROWS = 1000;

type Cells = readonly string[];

export interface StoredLayout {
  readonly wording: Wording;
  /** Set if the first row is labelled as the total of those below. */
  readonly heading?: Warning;
  /** Set if the last row is labelled as a total. The reader stops short of it. */
  readonly footer?: Warning;
  readonly doubt?: Warning;
}

export function hasTotalLabel(cells: readonly unknown[]): boolean {
  return cells.some((cell) => typeof cell === "string" && namesTotal(cell));
}

/** `top` may be left empty if it has no such label. `locate` counts rows from 0. */
export function storedLayout(
  fields: readonly Field[],
  { top, last, rows }: { top: readonly Cells[]; last: Cells; rows: number },
  locate: (row: number) => Place,
  keep: readonly string[] = [],
): StoredLayout {
  const naming = [...fields.keys()].filter((field) => fields[field].type === "text");
  const plain = { width: fields.length, naming, startsWithText: naming[0] === 0, levels: [], keep };
  const label = last.find((cell) => totalLabel([cell]));
  const endsInTotal =
    label !== undefined &&
    rows > 1 &&
    !last.some((cell) => keep.includes(cell.trim())) &&
    !top.slice(0, rows - 1).some((row) => row.includes(label));
  const above = top.slice(0, rows - Number(endsInTotal));
  const body = above.some(hasTotalLabel) ? findBody(above, 0, { keep }, locate) : undefined;
  return {
    wording: body?.wording ?? plain,
    heading: body?.leftOut,
    footer: endsInTotal ? leftOutWarning([[label]], () => locate(rows - 1)) : undefined,
    doubt: body?.doubt,
  };
}

/** What a reader passes its batches through. */
export interface Sieve {
  /** Takes a batch if its numbers show that it holds no total. */
  clears(batch: Batch, isLast: boolean): boolean;
  /** Takes a batch that was not cleared, and gives it without its totals. */
  sift(batch: Batch, cellsOf: (row: number) => Cells, isLast: boolean): Batch;
}

/** The sieve of one pass, which takes the batches in order. */
export class StoredTotals implements Sieve {
  readonly #layout: StoredLayout;
  readonly #request: ReadRequest;
  readonly #finder: TotalsFinder;
  #awaitsHeading: boolean;

  constructor(layout: StoredLayout, request: ReadRequest) {
    this.#layout = layout;
    this.#request = request;
    this.#finder = new TotalsFinder(layout.wording);
    this.#awaitsHeading = layout.heading !== undefined;
  }

  clears(batch: Batch, isLast: boolean): boolean {
    return this.clearsOutline(outlineOf(summedColumns(batch, this.#request)), isLast);
  }

  clearsOutline(outline: Outline, isLast: boolean): boolean {
    return !this.#awaitsHeading && this.#finder.clears(outline, isLast);
  }

  sift(batch: Batch, cellsOf: (row: number) => Cells, isLast: boolean): Batch {
    const first = Number(this.#awaitsHeading);
    this.#awaitsHeading = false;
    const totals = this.#finder.find(
      summedColumns(batch, this.#request).map((column) => column.subarray(first)),
      (row) => cellsOf(first + row),
      (row) => batch.locate(first + row),
      isLast,
    );
    return withoutTotals(batch, first ? [0, ...totals.map((row) => row + 1)] : totals, this.#request);
  }

  warnings(): Warning[] {
    const { heading, doubt, footer } = this.#layout;
    return [heading, ...this.#finder.warnings(doubt), footer].filter((found) => found !== undefined);
  }
}
