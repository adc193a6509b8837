import { printable } from "../../core/text.ts";
import { type Layout, type Row, spell } from "./layout.ts";

/** What begins markup, an entity, mathematics, a citation or a bare link, or ends a cell. */
const SPECIAL = /[\\`*_[\]<>|~^&$@{}]|:(?=\/\/|\w+:)|(?<=www)\./gi;

function escapeMarkdown(text: string): string {
  return printable(text).replace(SPECIAL, "\\$&");
}

/** A pipe table, which can have only one row of headings. */
export function toMarkdown({ head, terms, facts, notes }: Layout): string {
  const line = (row: Row) =>
    `| ${row.map((cell) => escapeMarkdown(typeof cell === "string" ? cell : spell(cell) + cell.mark)).join(" | ")} |\n`;
  const [headings, responses] = head;
  const rule = `| :-- |${" :-: |".repeat(headings.length - 1)}\n`;
  const body = [responses.with(0, "Response"), ...terms, ...facts].map(line).join("");
  return line(headings) + rule + body + notes.map((note) => `\n${escapeMarkdown(note)}\n`).join("");
}
