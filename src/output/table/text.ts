import { alignColumns } from "../../model/print.ts";
import { type Layout, type Row, spell } from "./layout.ts";

/** For a terminal. Marks and closing parentheses hang to the right of the digits. */
export function toText({ head, terms, facts, notes }: Layout): string {
  const rows: Row[] = [...head, ...terms, ...facts];
  const overhang = (cell: Row[number]) =>
    typeof cell === "string" ? 0 : cell.mark.length + Number(cell.isError);
  const margins = head[0].map((_, column) => Math.max(...rows.map((row) => overhang(row[column]))));
  const cells = rows.map((row) =>
    row.map(
      (cell, column) =>
        (typeof cell === "string" ? cell : spell(cell) + cell.mark) +
        " ".repeat(margins[column] - overhang(cell)),
    ),
  );
  // A last row of one letter ends where the widest line does, and has as many characters as the terminal has columns.
  const lines = alignColumns([...cells, head[0].map(() => "x")]);
  const rule = "-".repeat((lines.pop() as string).length);
  const blocks = [lines.splice(0, head.length), lines.splice(0, terms.length), lines, notes];
  return `${blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join("\n"))
    .join(`\n${rule}\n`)}\n`;
}
