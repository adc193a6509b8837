import * as Plot from "@observablehq/plot";
import type { Box } from "./geometry.ts";
import { type Label, labelMarks, lineMark } from "./marks.ts";
import type { PictureOptions } from "./options.ts";
import { PALETTES, type Palette } from "./palette.ts";
import { displayable, LINE_HEIGHT, shorten, textWidth, wrap } from "./text.ts";

const MARGIN = 12;
const TITLE_SIZE = 15;
const BOLD_WIDENING = 1.15;

/** One call of Observable Plot. A picture's layers all have its size, and are drawn over each other. */
export type Layer = Plot.PlotOptions;

/** An entry of the legend: a stretch of line (wide for a band), a dot, or both. */
export interface Key {
  readonly text: string;
  readonly style?: Plot.LineOptions;
  readonly dot?: Plot.DotOptions;
}

export interface Wording {
  readonly title: string;
  readonly subtitle?: string;
  readonly keys?: readonly Key[];
  /** What the reader must know, such as that the rows are a sample. No option removes it. */
  readonly footnote?: string;
}

/** A picture's page: its size, colours and headings, and the room left to draw in. */
export interface Sheet {
  readonly width: number;
  readonly height: number;
  readonly palette: Palette;
  readonly description: string;
  readonly room: Box;
  readonly layer: Layer;
}

export function paletteOf({ theme = "light" }: PictureOptions): Palette {
  return PALETTES[theme];
}

/** Marks placed in pixels. */
export function pixelLayer(...marks: Plot.Markish[]): Layer {
  return { x: { type: "identity", axis: null }, y: { type: "identity", axis: null }, margin: 0, marks };
}

export function makeSheet(options: PictureOptions, wording: Wording, usualHeight = 420): Sheet {
  const {
    width = 640,
    height = usualHeight,
    title = wording.title,
    subtitle = wording.subtitle ?? "",
  } = options;
  const palette = paletteOf(options);
  const span = width - 2 * MARGIN;
  const most = height < 300 ? 1 : 2;
  let top = MARGIN;
  const stack = (lines: string[], spacing: number) =>
    lines.map((text): Label => {
      top += spacing;
      return { text, at: [MARGIN, top - spacing / 2], anchor: "start" };
    });
  const titles = stack(wrap(title, span, most, TITLE_SIZE * BOLD_WIDENING), 20);
  const subtitles = stack(wrap(subtitle, span, most + (height < 360 ? 0 : 1)), LINE_HEIGHT + 1);
  const legend = layOutLegend(wording.keys ?? [], {
    left: MARGIN,
    right: width - MARGIN,
    top,
    bottom: height * 0.45,
  });
  const footnoteLines = wrap(wording.footnote ?? "", span, 2);
  const bottom = height - MARGIN / 2 - footnoteLines.length * LINE_HEIGHT;
  top = bottom;
  const footnotes = stack(footnoteLines, LINE_HEIGHT);
  const sides = { x1: 0, y1: 0, x2: width, y2: height };
  return {
    width,
    height,
    palette,
    description: displayable([title || wording.title, subtitle, wording.footnote].filter(Boolean).join(". ")),
    room: { left: MARGIN, right: width - MARGIN, top: legend.bottom + 10, bottom },
    layer: pixelLayer(
      options.transparent
        ? null
        : Plot.rect([sides], { x1: "x1", y1: "y1", x2: "x2", y2: "y2", fill: palette.paper }),
      labelMarks(titles, { fontSize: TITLE_SIZE, fontWeight: "bold" }),
      labelMarks([...subtitles, ...footnotes], { fill: palette.muted }),
      legend.marks,
    ),
  };
}

/** Keys in rows. Where they would crowd out the picture, the last ones give way. */
function layOutLegend(keys: readonly Key[], room: Box): { marks: Plot.Markish; bottom: number } {
  const labels: Label[] = [];
  const swatches: Plot.Markish[] = [];
  let [x, y] = [room.left, room.top + 12];
  for (const { text: whole, style, dot } of keys) {
    const swatch = style ? 22 : 10;
    const text = shorten(whole, room.right - room.left - swatch - 5);
    const width = swatch + 5 + textWidth(text);
    if (x > room.left && x + width > room.right) {
      if (y + LINE_HEIGHT > room.bottom) break;
      [x, y] = [room.left, y + LINE_HEIGHT + 1];
    }
    swatches.push(
      style &&
        lineMark(
          [
            [
              [x, y],
              [x + swatch, y],
            ],
          ],
          style,
        ),
      dot && Plot.dot([[x + swatch - 5, y]], dot),
    );
    labels.push({ text, at: [x + swatch + 5, y], anchor: "start" });
    x += width + 12;
  }
  return { marks: [swatches, labelMarks(labels, {})], bottom: labels.length > 0 ? y + 6 : room.top };
}
