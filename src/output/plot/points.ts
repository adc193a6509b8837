import type { Markish } from "@observablehq/plot";
import { formatCount } from "../../core/text.ts";
import type { RowSample } from "../../inference/row-figures.ts";
import { contains, type Point } from "./geometry.ts";
import { pathsMark, pixelText } from "./marks.ts";
import type { Palette } from "./palette.ts";
import type { Panel } from "./panel.ts";

/** Says that the picture does not show every row, where that is so. */
export function sampleNote({ row, total, weight }: RowSample): string | undefined {
  if (row.length >= total) return weight && "A dot is a row, whatever its frequency";
  return `Sample: ${formatCount(row.length)} of ${formatCount(total)} rows, extremes included`;
}

/** How much each row counts in a figure about all the rows. One kept for being extreme would bias it, and has 0. */
export function countsOf({ extreme, weight }: RowSample): Float64Array {
  return weight ?? Float64Array.from(extreme, (isExtreme) => 1 - isExtreme);
}

export function pair(x: ArrayLike<number>, y: ArrayLike<number>): Point[] {
  return Array.from(x, (value, index) => [value, y[index]]);
}

const FEW = 150;
const LAYERS = 32;

/** A dot for each row: the more there are, the smaller and fainter, so that density shows. */
export function rowDots(panel: Panel, points: readonly Point[], { data }: Palette): Markish {
  if (points.length <= FEW) return panel.dots(points, { r: 3.2, fill: data, fillOpacity: 0.75 });
  const [size, opacity] = points.length <= 1000 ? [4.8, 0.55] : [3.6, 0.4];
  // An element for each row would be most of a report's time. These dots are the round ends of very short
  // lines, dealt out among several paths because a path does not darken where it crosses itself.
  const paths = Array<string>(LAYERS).fill("");
  for (let row = 0; row < points.length; row++) {
    if (contains(panel.bounds, points[row]))
      paths[row % LAYERS] += `M${pixelText(panel.toPixel(points[row]))}h.1`;
  }
  const style = {
    "aria-label": "rows",
    stroke: data,
    "stroke-width": size,
    "stroke-opacity": opacity,
    "stroke-linecap": "round",
  };
  return pathsMark(
    style,
    paths.map((d) => ({ d })),
  );
}
