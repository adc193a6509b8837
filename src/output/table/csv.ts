import { csvLine } from "../csv-line.ts";
import type { Cell, Contents } from "./contents.ts";
import { toDigits } from "./layout.ts";

/**
 * A spreadsheet reads (0.5) as −0.5. So there are no parentheses here: a second column says what each line holds, and
 * marks have lines of their own. Numbers have every digit unless `digits` was given.
 */
export function toCsv({ headings, responses, terms, facts, notes, digits }: Contents): string {
  const write = (cell: Cell) => {
    if (typeof cell === "string") return cell;
    return digits === undefined || cell.kind === "count" ? String(cell.value) : toDigits(cell.value, digits);
  };
  const markOf = (cell: Cell) => (typeof cell === "string" ? "" : (cell.mark ?? ""));
  const lines = [
    ["term", "statistic", ...(headings ?? responses.map((_, at) => `Model ${at + 1}`))],
    ["", "Response", ...responses],
    ...terms.flatMap(({ label, cells, errors }) => [
      [label, "estimate", ...cells.map(write)],
      [label, "stdError", ...errors.map((cell) => (cell === "(NA)" ? "NA" : write(cell)))],
      ...(cells.some(markOf) ? [[label, "mark", ...cells.map(markOf)]] : []),
    ]),
    ...facts.map(({ label, cells }) => ["", label, ...cells.map(write)]),
    ...notes.map((note) => ["", note, ...responses.map(() => "")]),
  ];
  return lines.map((cells) => `${csvLine(cells)}\n`).join("");
}
