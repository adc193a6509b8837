import { describePlace, type Place, type Warning } from "../../core/error.ts";
import { quote } from "../../core/text.ts";
import type { ColumnFormat } from "../../data/cells/column-format.ts";
import { readNumeral } from "../../data/cells/numbers.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { type Grid, isBlank, textOfCell } from "./header.ts";

const TOTAL =
  /^(?:(?:grand |sub-?)?totals?|sum|mean|summe|gesamt(?:summe|ergebnis)?|total général|total general|totale|totaal|suma|итого|合计|总计|合計|總計) ?:?$/i;

const labelOf = (row: Grid[number]) => textOfCell(row.find((cell) => !isBlank(cell))).trim();
/** Most rows start with a number, and need no pattern. */
const isWord = (label: string) => Number.isNaN(Number(label));

/**
 * Whether a table's last non-empty row sums up the others, and so must be left out. `above` is any sample of the
 * rows before it: where they use the same word, it is an ordinary level.
 */
export function isTotalsRow(row: Grid[number], above: Grid, options: ReadOptions): boolean {
  const label = labelOf(row);
  return (
    isWord(label) &&
    TOTAL.test(label) &&
    !options.keep?.includes(label) &&
    !above.some((other) => labelOf(other) === label)
  );
}

export function totalsWarning(row: Grid[number], place: Place): Warning {
  const message = `${describePlace(place)}: The last row, ${quote(labelOf(row))}, was left out as a totals row. If it is data, pass that text to --keep (keep in the library).`;
  return { code: "TOTALS_ROW", message };
}

/** A warning for the first of some rows of data that is labelled like a total. */
export function strayTotalsWarnings(
  rows: Grid,
  options: ReadOptions,
  locate: (row: number) => Place,
): Warning[] {
  const labels = rows.map(labelOf);
  const row = labels.findIndex((label, index) => {
    if (!isWord(label)) return false;
    // "Average" is also a grade, so it is suspect only once, at the end, and is never left out.
    const isAverage =
      index === labels.length - 1 && /^average$/i.test(label) && labels.indexOf(label) === index;
    return (
      (isAverage || /^(?:grand |sub-?)?totals?\b|\stotal$|^(?:summe|gesamt|合计|总计|小计)/i.test(label)) &&
      !options.keep?.includes(label)
    );
  });
  if (row < 0) return [];
  const message = `${describePlace(locate(row))}: The row ${quote(labelOf(rows[row]))} was read as data. Delete it if it sums up other rows; if not, pass that text to --keep (keep in the library).`;
  return [{ code: "TOTALS_ROW", message }];
}

/** Whether each number in the last row is the sum of those above it: a totals row, whatever its label. */
export function endsInSums(
  samples: readonly (readonly unknown[])[],
  formats: readonly ColumnFormat[],
): boolean {
  let matches = 0;
  for (const [column, { type, decimal = ".", incidental }] of formats.entries()) {
    const cells = samples[column];
    const read = (cell: unknown) =>
      (decimal === "." && Number(cell)) ||
      (typeof cell === "number" ? cell : readNumeral(textOfCell(cell).trim())?.[decimal]) ||
      0;
    const last = type === "number" && !incidental && cells.length > 3 ? read(cells.at(-1)) : 0;
    if (last === 0) continue;
    const sum = cells.slice(0, -1).reduce<number>((total, cell) => total + read(cell), 0);
    if (!(Math.abs(sum - last) <= 1e-6 * Math.abs(last))) return false;
    matches++;
  }
  return matches > 0;
}
