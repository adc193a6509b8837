import { printable } from "../../core/text.ts";

/** Markup that is safe as it stands. Anything else that goes into a page is text, and is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(render).join("");
  if (content === false || content === null || content === undefined) return "";
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + render(contents[index])).join(""));
}

/** The first row and the first column are headings. With no rows there is no table. */
export function table([head, ...rows]: readonly (readonly string[])[]): Markup | false {
  if (rows.length === 0) return false;
  const line = ([first, ...cells]: readonly string[]) =>
    html`<tr><th scope="row"><span>${first}</span></th>${head.slice(1).map((_, index) => html`<td>${cells[index]}</td>`)}</tr>\n`;
  return html`<div class="table"><table>
<thead><tr>${head.map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead>
<tbody>${rows.map(line)}</tbody></table></div>\n`;
}

export function list(items: readonly string[]): Markup | false {
  return items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>\n`)}</ul>\n`;
}

const STYLE = `
:root { color: #1c2430; background: #fff; font: 15px/1.55 system-ui, sans-serif; }
body { max-width: 59rem; margin: 0 auto; padding: 2rem 1rem 4rem; overflow-wrap: anywhere; }
h1 { font-size: 1.7rem; line-height: 1.25; margin: 0 0 .3rem; }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .7rem; padding-bottom: .25rem; border-bottom: 1px solid #d5dae1; }
h3 { font-size: 1rem; margin: 1.7rem 0 .4rem; }
p, ul { max-width: 46rem; margin: .5rem 0; }
ul { padding-left: 1.2rem; }
li { margin: .3rem 0; }
.lead, .note, figcaption { color: #515c6b; }
.formula { max-width: none; padding: .7rem 1rem; border-left: 3px solid #2f62a8; background: #f4f6f9;
  font: 1.08rem/1.7 Georgia, "Times New Roman", serif; }
.formula span { display: inline-block; margin-right: .3em; }
.table { overflow-x: auto; margin: .8rem 0; }
table { border-spacing: 0; font-variant-numeric: tabular-nums lining-nums; }
th, td { padding: .3rem .75rem; text-align: right; white-space: nowrap; border-bottom: 1px solid #e4e8ed; }
thead th { border-bottom: 1.5px solid #1c2430; }
th:first-child { position: sticky; left: 0; background: #fff; text-align: left; padding-left: 0; }
tbody th { font-weight: normal; }
tbody th span { display: block; width: max-content; max-width: min(44vw, 26rem); white-space: normal; }
.pictures { display: grid; grid-template-columns: minmax(0, 1fr); gap: .6rem 2rem; }
figure { margin: .6rem 0; max-width: 28.5rem; }
figure svg { display: block; width: 100%; height: auto; }
.two-sizes svg + svg { display: none; }
figcaption { font-size: .87rem; margin-top: .2rem; }
@media (min-width: 48rem) {
  .pictures { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  .two-sizes { grid-column: 1 / -1; max-width: none; }
  .two-sizes svg { display: none; }
  .two-sizes svg + svg { display: block; width: auto; max-width: 100%; }
}
@page { margin: 16mm; }
@media print {
  :root { font-size: 10pt; }
  body { padding: 0; }
  h2, h3 { break-after: avoid; }
  figure, tr, .formula { break-inside: avoid; }
  .table { overflow: visible; }
  .pictures { grid-template-columns: 1fr 1fr; }
}`;

/** A whole page that loads nothing and runs nothing. */
export function page(title: string, body: Content): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${new Markup(STYLE)}
</style>
</head>
<body>
<h1>${title}</h1>
${body}
</body>
</html>
`.text;
}
