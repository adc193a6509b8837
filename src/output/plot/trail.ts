import * as Plot from "@observablehq/plot";
import { figureText } from "./axis.ts";
import { type Bounds, clipLine, contains, type Point } from "./geometry.ts";
import { lineMark } from "./marks.ts";
import type { Palette } from "./palette.ts";
import type { Key } from "./sheet.ts";
import type { Slice, SliceState } from "./slice.ts";

function styles({ accent, paper, ink }: Palette) {
  return {
    line: { stroke: accent, strokeWidth: 2, strokeLinejoin: "round" },
    start: { r: 3.5, fill: paper, stroke: accent, strokeWidth: 1.8 },
    theta: { r: 5, fill: accent, stroke: paper, strokeWidth: 1.2 },
    optimum: { symbol: "times", r: 6, stroke: ink, strokeWidth: 2 },
  } as const;
}

export function trailKeys(slice: Slice, state: SliceState, palette: Palette): Key[] {
  const { line, start, theta, optimum } = styles(palette);
  const descent = [
    { text: "Start", dot: start },
    { text: "Descent", style: line, dot: theta },
  ];
  const place = slice.center.map((value) => figureText(value, 4)).join("; ");
  return [
    ...(slice.points(state).path.length > 0 ? descent : []),
    { text: `Optimum (${place})`, dot: optimum },
  ];
}

/** Stands at the edge of a picture for a point that is beyond it. */
export function exitMark(at: Point, { accent, paper }: Palette): Plot.Markish {
  const style = { symbol: "diamond2", r: 7, fill: paper, stroke: accent, strokeWidth: 2 } as const;
  return Plot.dot([at], { ...style, ariaDescription: "Off the chart" });
}

export function nearestWithin(bounds: Bounds, point: Point): Point {
  const [x, y] = bounds.map(([low, high], side) => Math.min(Math.max(point[side], low), high));
  return [x, y];
}

/** A descent and the optimum, as far as they are in view. `place` takes a point of the slice to the layer. */
export function trailMarks(
  slice: Slice,
  state: SliceState,
  palette: Palette,
  place: (point: Point) => Point,
): Plot.Markish {
  const style = styles(palette);
  const { path, theta } = slice.points(state);
  const dot = (point: Point | undefined, options: Plot.DotOptions) =>
    point && contains(slice.bounds, point) ? Plot.dot([place(point)], options) : null;
  const runs = clipLine(path, slice.bounds).map((run) => run.map(place));
  const isGone = theta.length > 0 && !contains(slice.bounds, theta[0]);
  return [
    lineMark(runs, style.line),
    isGone ? exitMark(place(nearestWithin(slice.bounds, theta[0])), palette) : null,
    dot(path[0], style.start),
    dot(theta[0], style.theta),
    dot(slice.center, style.optimum),
  ];
}
