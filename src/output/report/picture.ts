// A picture's text shrinks with it, so pictures are drawn at the width of a phone and enlarged on a desktop.
import type { PictureOptions } from "../plot/options.ts";
import { html, Markup } from "./html.ts";

export type Size = Pick<PictureOptions, "width" | "height">;

const NARROW = { width: 360, height: 340 };
const WIDER = [
  { width: 560, height: 420 },
  { width: 880, height: 560 },
];

/** Whether a label had to be shortened. */
function isCut(svg: string): boolean {
  return />[^<>]*…[^<>]*</.test(svg);
}

/** Where the narrow picture cuts a label, a wider one takes its place on screens that have the room. */
export function picture(draw: (size: Size) => string, caption?: string): Markup {
  const narrow = draw(NARROW);
  let wide = narrow;
  for (const size of WIDER) if (isCut(wide)) wide = draw(size);
  const below = caption && html`<figcaption>${caption}</figcaption>`;
  if (wide === narrow) return html`<figure>${new Markup(narrow)}${below}</figure>\n`;
  return html`<figure class="two-sizes">${new Markup(narrow + wide)}${below}</figure>\n`;
}

export function pictureGrid(figures: readonly Markup[]): Markup | false {
  return figures.length > 0 && html`<div class="pictures">${figures}</div>\n`;
}
