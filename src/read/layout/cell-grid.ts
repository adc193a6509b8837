import { DAY, formatDate } from "../../data/cells/dates.ts";

/** Rows of cells: text, or JavaScript values. A row may be short, or have holes. */
export type Grid = readonly (readonly unknown[])[];

export function textOfCell(cell: unknown): string {
  return cell instanceof Date ? formatDate(cell.getTime() / DAY) : String(cell ?? "");
}

export function textsOfRow(row: Grid[number]): string[] {
  return Array.from(row, textOfCell);
}

export function isBlank(cell: unknown): boolean {
  return cell === null || cell === undefined || (typeof cell === "string" && cell.trim() === "");
}

/** The length of a row without the blank cells at its end. */
export function usedWidth(row: Grid[number]): number {
  return row.findLastIndex((cell) => !isBlank(cell)) + 1;
}
