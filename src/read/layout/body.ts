import { advice, option } from "../../core/advice.ts";
import { describePlace, type Place, type Warning, warning } from "../../core/error.ts";
import { quote } from "../../core/text.ts";
import { typeOfCell } from "../../data/cells/column-format.ts";
import { readNumeral } from "../../data/cells/numbers.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { type Grid, isBlank, textOfCell, textsOfRow, usedWidth } from "./cell-grid.ts";
import { TotalsFinder } from "./totals.ts";
import {
  captionOf,
  isFooterRow,
  leftOutWarning,
  MOST_FOOTER_ROWS,
  namesTotal,
  summaryLabel,
  type Wording,
} from "./wording.ts";

interface Body {
  readonly firstRow: number;
  /** Without empty rows, and without those at either end that are no data. */
  readonly rows: Grid;
  readonly wording: Wording;
  /** Of a totals row at the top. */
  readonly leftOut?: Warning;
  readonly doubt?: Warning;
}

/** Enough rows to see which columns name them. */
const ROWS_EXAMINED = 30;
const COLUMNS_EXAMINED = 30;

/** The rows of data from `top` on in the first rows of a file, and how they are worded. */
export function findBody(
  grid: Grid,
  top: number,
  options: ReadOptions,
  locate: (row: number) => Place,
): Body {
  const { keep = [] } = options;
  const rows = grid.slice(top).filter((row) => usedWidth(row) > 0);
  const placeOf = (row: Grid[number]) => locate(grid.indexOf(row));
  const first = rows.slice(0, ROWS_EXAMINED);
  const width = first.map((row) => row.length).sort((a, b) => a - b)[first.length >> 1] ?? 0;
  const isUsually = (column: number, type: string) =>
    first.filter((row) => typeOfCell(row[column], options) === type).length * 2 > first.length;
  const columns = Array.from({ length: Math.min(width, COLUMNS_EXAMINED) }, (_, column) => column);
  const naming = columns.filter((column) => isUsually(column, "text") || isUsually(column, "date"));
  const plain = { width, naming, startsWithText: isUsually(0, "text"), levels: [], keep };

  rows.length -= footerLength(rows, plain);
  const labels = rows.map((row) => summaryLabel(textOfCell(row.find((cell) => !isBlank(cell))).trim()));
  const isSuspect = (label: string | undefined) => label !== undefined && !keep.includes(label);
  if (isSuspect(labels[0]) && !labels.includes(labels[0], 1) && outweighs(rows[0], rows.slice(1))) {
    const leftOut = leftOutWarning([textsOfRow(rows[0])], () => placeOf(rows[0]));
    return { ...findBody(grid, grid.indexOf(rows[0], top) + 1, options, locate), leftOut };
  }
  const levels = [...new Set(labels.slice(0, -1))].filter((label) => label !== undefined);
  const wording = { ...plain, levels };
  const isLabel = (cell: unknown) =>
    typeof cell === "string" && namesTotal(cell) && !keep.includes(cell.trim());
  const labelled = rows.filter((row) => naming.some((column) => isLabel(row[column])));
  if (labelled.length === 0) return { firstRow: top, rows, wording };

  // The label tells a total even where the formula uses only its rates and averages.
  const totals = new Set(totalsAmong(rows, wording));
  const suspect = labelled.find((row) => !totals.has(row));
  if (!suspect)
    return { firstRow: top, rows, wording: { ...wording, labelColumn: labelled[0].findIndex(isLabel) } };
  const doubt = warning(
    "TOTALS_ROW",
    advice`${describePlace(placeOf(suspect))}: The row ${quote(captionOf(textsOfRow(suspect)))} was read as data, because its numbers are not the sums of rows above it. To confirm that, pass its label to ${option("keep")}.`,
  );
  return { firstRow: top, rows, wording, doubt };
}

/** The rows that are totals in any column, used or not. */
function totalsAmong(rows: Grid, wording: Wording): Grid {
  const columns = Array.from({ length: Math.min(wording.width, COLUMNS_EXAMINED) }, (_, column) =>
    Float64Array.from(rows, (row) => roughNumber(row[column])),
  );
  return new TotalsFinder(wording)
    .find(
      columns,
      (row) => textsOfRow(rows[row]),
      () => ({}),
      false,
    )
    .map((row) => rows[row]);
}

/** A cell's number before its column's decimal mark is known, or NaN. */
function roughNumber(cell: unknown): number {
  const numeral = readNumeral(textOfCell(cell).trim());
  return numeral ? numeral["."] || numeral[","] || 0 : NaN;
}

/** How many of these rows, none of them empty, are the footer. The first never is. */
export function footerLength(rows: Grid, wording: Wording): number {
  let length = 0;
  const most = Math.min(rows.length - 1, MOST_FOOTER_ROWS);
  while (length < most && isFooterRow(textsOfRow(rows[rows.length - 1 - length]), wording)) length++;
  return length;
}

/** Whether some number of a row is at least the sum of those below it, as in a total that heads a table. */
function outweighs(row: Grid[number], below: Grid): boolean {
  return (
    below.length > 1 &&
    row.some((cell, column) => {
      const sum = below.reduce<number>((total, other) => total + (roughNumber(other[column]) || 0), 0);
      return sum > 0 && roughNumber(cell) >= 0.98 * sum;
    })
  );
}
