import type { ColumnFormat } from "../data/cells/column-format.ts";
import { readDate } from "../data/cells/dates.ts";

/**
 * Whether later cells could yet decide a column's format: it is empty or one word so far, or its decimal mark or order
 * of day and month has not shown, or its eight-digit dates may prove to be numbers.
 */
export function isOpen(format: ColumnFormat, cells: () => readonly string[]): boolean {
  if (format.type === "empty") return !format.incidental;
  // One word, such as "pending", may stand in for the numbers that follow.
  if (format.type === "text") return new Set(cells().filter(Boolean)).size === 1;
  if (format.type === "number") return format.doubtful !== undefined || !format.decimal;
  if (format.compact) return true;
  if (format.type !== "date" || format.dateOrder) return false;
  const first = readDate(
    cells()
      .find((cell) => /\d/.test(cell))
      ?.trim() ?? "",
  );
  return !first || first.dmy !== first.ymd || first.mdy !== first.ymd;
}
