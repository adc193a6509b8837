import { type ColumnFormat, typeOfCell } from "../../data/cells/column-format.ts";
import { SPACES } from "./cells.ts";

/**
 * Whether a record that spans lines is really several rows, joined by two quotes that were meant as text: ditto
 * marks, say. It is if, when quotes count for nothing, its first and last lines are as wide as the table and most of
 * its lines have values where the table has them. The lines of an address or a comment do not.
 */
export function swallowsRows(record: string, delimiter: string, formats: readonly ColumnFormat[]): boolean {
  const lines = record.split(/[\r\n]+/).filter((line) => line.trim() !== "");
  const cellsOf = (line: string) => (delimiter === SPACES ? line.trim().split(/\s+/) : line.split(delimiter));
  const isAsWide = (cells: readonly string[]) =>
    cells.length >= formats.length && cells.slice(formats.length).every((cell) => cell.trim() === "");
  const valued = [...formats.keys()].filter((field) => !["text", "empty"].includes(formats[field].type));
  const isRow = (cells: readonly string[]) => {
    if (!isAsWide(cells)) return false;
    // A ditto mark may stand for a number too.
    const types = valued.map((field) => typeOfCell(cells[field].replaceAll('"', ""), formats[field]));
    return !types.includes("text") && types.some((type) => type !== "empty");
  };
  if (lines.length < 2) return false;
  if (!isAsWide(cellsOf(lines[0])) || !isAsWide(cellsOf(lines[lines.length - 1]))) return false;
  return lines.filter((line) => isRow(cellsOf(line))).length * 2 > lines.length;
}
