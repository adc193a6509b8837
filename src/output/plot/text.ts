import { printable } from "../../core/text.ts";

export const FONT_SIZE = 11;
export const LINE_HEIGHT = 15;

/** Widths in em, rounded up from DejaVu Sans: the font of the PNGs, and wider than those browsers use. */
const WIDTHS: readonly (readonly [RegExp, number])[] = [
  [/\p{M}/u, 0],
  [/[ ijlI.,:;'|]/, 0.33],
  [/[frt()[\]!/\\-]/, 0.42],
  [/[a-ln-vx-z\d_]/, 0.64],
  [/[A-LN-VX-Zα-ωа-зи-хà-ÿ²]/, 0.76],
  [/[−+=<>~^]/, 0.84],
  [/[ -~…\u2e80-\ud7ff\uff00-\uffef]/, 1],
];

/** No text can be measured without a browser, so the layout works from this upper estimate. */
export function textWidth(text: string, size = FONT_SIZE): number {
  let width = 0;
  for (const character of text) width += WIDTHS.find(([kind]) => kind.test(character))?.[1] ?? 1.1;
  return width * size;
}

/** Text that XML can hold and that cannot reorder its neighbours. */
export function displayable(text: string): string {
  return printable(text.slice(0, 1000)).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

/** How many of the characters fit in `width`. */
function countFitting(characters: readonly string[], width: number, size: number): number {
  let used = 0;
  const count = characters.findIndex((character) => {
    used += textWidth(character, size);
    return used > width;
  });
  return count < 0 ? characters.length : count;
}

/** Displayable text cut in the middle to fit, since the levels of one column differ only at the end. */
export function shorten(text: string, width: number, size = FONT_SIZE): string {
  const characters = [...displayable(text)];
  if (countFitting(characters, width + 1e-6, size) === characters.length) return characters.join("");
  const half = (width - size) / 2;
  const head = countFitting(characters, half, size);
  const tail = countFitting(characters.toReversed(), half, size);
  return [...characters.slice(0, head), "…", ...characters.slice(characters.length - tail)].join("");
}

/** Displayable text in at most `most` lines, broken at spaces where there are any. */
export function wrap(text: string, width: number, most: number, size = FONT_SIZE): string[] {
  const lines: string[] = [];
  let rest = [...displayable(text)];
  while (lines.length < most - 1) {
    const count = countFitting(rest, width, size);
    if (count === rest.length) break;
    const space = rest.lastIndexOf(" ", count);
    lines.push(rest.slice(0, space > 0 ? space : count).join(""));
    rest = rest.slice(space > 0 ? space + 1 : count);
  }
  return rest.length > 0 ? [...lines, shorten(rest.join(""), width, size)] : lines;
}
