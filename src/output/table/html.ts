import { html } from "../report/html.ts";
import { type Layout, type Row, spell } from "./layout.ts";

const RULE = "border-top: 1px solid; border-bottom: 1px solid";
const CELL = "padding: 0.1em 0.7em; font-weight: normal";

/** One `table` element. Its few styles are inline, so that they survive being pasted into a document. */
export function toHtml({ head, terms, facts, notes }: Layout): string {
  const content = (cell: Row[number]) =>
    typeof cell === "string"
      ? cell
      : html`${spell(cell).replaceAll("-", "−")}${cell.mark && html`<sup style="line-height: 0">${cell.mark}</sup>`}`;
  const label = (text: Row[number]) =>
    text === ""
      ? html`<td></td>`
      : html`<th scope="row" style="${CELL}; text-align: left">${content(text)}</th>`;
  const headLine = ([, ...cells]: readonly string[]) =>
    html`<tr><td></td>${cells.map((cell) => html`<th scope="col" style="${CELL}">${cell}</th>`)}</tr>\n`;
  const line = ([first, ...cells]: Row) =>
    html`<tr>${label(first)}${cells.map((cell) => html`<td style="${CELL}">${content(cell)}</td>`)}</tr>\n`;
  const noteLine = (note: string) =>
    html`<tr><td colspan="${head[0].length}" style="${CELL}; text-align: left; font-size: smaller">${note}</td></tr>\n`;
  return html`<table class="leastsq-table" style="border-collapse: collapse; text-align: center">
<thead style="${RULE}">\n${head.map(headLine)}</thead>
<tbody>\n${terms.map(line)}</tbody>
<tbody style="${RULE}">\n${facts.map(line)}</tbody>
${notes.length > 0 && html`<tfoot>\n${notes.map(noteLine)}</tfoot>\n`}</table>
`.text;
}
