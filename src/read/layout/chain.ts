// Subtotals of small numbers prove little one by one, but much when each block of rows ends in one.
import { agreementOf, sumsUp } from "./coincidence.ts";
import { Ledger, LIKELY, type Mark, SURE, TOP_ROWS } from "./ledger.ts";
import { addUp } from "./outline.ts";

const LEAST_LINKS = 3;

interface Chain {
  readonly rows: readonly number[];
  /** How many rows each link sums, if that is always the same. */
  readonly period?: number;
}

/** Reads the top of a table as if subtotals were expected, and lists them if together they are sure. */
export function chainOf(columns: readonly Float64Array[], markAt: (row: number) => Mark): Chain | undefined {
  const trial = new Ledger(columns.length);
  const top = columns.map((column) => column.subarray(0, TOP_ROWS));
  const period = periodOf(top);
  trial.expectTotals("none", period);
  const links = trial.enterRows(top, markAt, false);
  // No one link may carry the chain, or break it.
  const odds = links.reduce(
    (product, link) => (product * Math.min(Math.max(link.odds, 1), SURE)) / LIKELY,
    1,
  );
  return links.length >= LEAST_LINKS && odds >= SURE
    ? { rows: links.map(({ row }) => row), period }
    : undefined;
}

/** The length of block, if there is one, at which every block is followed by its sums more surely than by chance. */
function periodOf(columns: readonly Float64Array[]): number | undefined {
  const length = columns[0]?.length ?? 0;
  const rowAt = (row: number) => columns.map((column) => column[row]);
  for (let period = 2; (period + 1) * LEAST_LINKS <= length; period++) {
    const odds = new Map<string, number>();
    let row = period;
    for (; row < length; row += period + 1) {
      const [numbers, block] = [rowAt(row), addUp(columns, row - period, row)];
      if (!sumsUp(numbers, block)) break;
      const above = Array.from({ length: period }, (_, at) => rowAt(row - period + at));
      // A block that repeats, as doses do, is no new evidence.
      odds.set(above.join(), Math.max(1, agreementOf(numbers, block, above, false).unexplained));
    }
    if (row >= length && [...odds.values()].reduce((a, b) => a * b) >= SURE / LIKELY) return period;
  }
  return undefined;
}

/** A word that most of these rows have, and the rows just above them lack. */
export function sharedLabel(
  rows: readonly number[],
  cellsOf: (row: number) => readonly string[],
): string | undefined {
  const counts = new Map<string, number>();
  for (const row of rows) {
    const above = cellsOf(row - 1);
    const words = cellsOf(row).filter((cell) => /\p{L}/u.test(cell) && !above.includes(cell));
    for (const word of new Set(words)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return [...counts].find(([, count]) => count * 2 > rows.length)?.[0].trim();
}
