/** A spreadsheet runs a cell that starts like this as a formula. */
const FORMULA_START = /^(?:[\t\r]|\s*[=+\-@])/;
/** A sign, then only what numbers are written with, as in -1.5e-3, -1 234,5, -$5 or +3%. Nothing can run. */
const SIGNED_NUMBER = /^ *[+-][\d.,'%\p{Sc}\p{Zs}]*(?:[eE][+-]?\d+ *)?$/u;

/** Cells as one line of delimited text, without its line end. Text stays text in a spreadsheet. */
export function csvLine(cells: readonly string[], delimiter = ","): string {
  return cells.map((cell) => csvCell(cell, delimiter)).join(delimiter);
}

function csvCell(cell: string, delimiter: string): string {
  const text = FORMULA_START.test(cell) && !SIGNED_NUMBER.test(cell) ? `'${cell}` : cell;
  return text.includes(delimiter) || /["\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Every digit of a number, or nothing where it is missing. */
export function csvNumber(value: number): string {
  return Number.isNaN(value) ? "" : String(value);
}
