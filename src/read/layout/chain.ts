// Subtotals of small numbers prove little one by one, but much when each block of rows ends in one.
import { Ledger, LIKELY, type Mark, SURE, TOP_ROWS } from "./ledger.ts";

const LEAST_LINKS = 3;

/** Reads the top of a table as if subtotals were expected, and lists them if together they are sure. */
export function chainOf(columns: readonly Float64Array[], markAt: (row: number) => Mark): number[] {
  const trial = new Ledger(columns.length);
  trial.expectTotals("none");
  const top = columns.map((column) => column.subarray(0, TOP_ROWS));
  const links = trial.enterRows(top, markAt, false);
  // No one link may carry the chain, or break it.
  const odds = links.reduce(
    (product, link) => (product * Math.min(Math.max(link.odds, 1), SURE)) / LIKELY,
    1,
  );
  return links.length >= LEAST_LINKS && odds >= SURE ? links.map(({ row }) => row) : [];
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
