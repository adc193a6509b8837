import * as Plot from "@observablehq/plot";
import { type Attributes, svgElement } from "./element.ts";
import { type Box, overlaps, type Point } from "./geometry.ts";
import { textWidth } from "./text.ts";

/** Text whose middle is at the height of `at`, in pixels. */
export interface Label {
  readonly text: string;
  readonly at: Point;
  readonly anchor: "start" | "middle" | "end";
}

/** Labels that ignore the scales of their layer. */
export function labelMarks(labels: readonly Label[], style: Plot.TextOptions): Plot.Markish {
  return (["start", "middle", "end"] as const).map((textAnchor) => {
    const own = labels.filter((label) => label.anchor === textAnchor);
    const position = (side: number) => ({ value: own.map((label) => label.at[side]), scale: null });
    const options = { x: position(0), y: position(1), text: "text", textAnchor, ...style };
    return own.length > 0 ? Plot.text(own, options) : null;
  });
}

/** Several lines as one mark: Plot breaks a line at a point that is not a number. */
export function lineMark(runs: readonly (readonly Point[])[], style: Plot.LineOptions): Plot.Markish {
  const points = runs.flatMap((run) => [...run, [NaN, NaN]]);
  return runs.length > 0 ? Plot.line(points, { strokeLinecap: "butt", ...style }) : null;
}

export function pixelText(point: Point): string {
  return `${Math.round(point[0] * 10) / 10},${Math.round(point[1] * 10) / 10}`;
}

/** Paths that are already written, in pixels: for thousands of shapes, where Plot's own marks are too slow. */
export function pathsMark(style: Attributes, paths: readonly (Attributes & { d: string })[]): Plot.Markish {
  return (_index, _scales, _values, _dimensions, { document }) => {
    const group = svgElement(document, "g", style);
    group.append(...paths.filter(({ d }) => d).map((path) => svgElement(document, "path", path)));
    return group;
  };
}

export function labelBox({ text, at: [x, y], anchor }: Label): Box {
  const width = textWidth(text);
  const left = x - width * { start: 0, middle: 0.5, end: 1 }[anchor];
  return { left: left - 2, right: left + width + 2, top: y - 7, bottom: y + 7 };
}

/** For each label, the first of its possible places that is inside `box` and free. One with none is left out. */
export function placeLabels(choices: readonly (readonly Label[])[], box: Box): Label[] {
  const taken: Box[] = [];
  return choices.flatMap((places) => {
    const free = places.find((label) => {
      const own = labelBox(label);
      const inside =
        own.left >= box.left && own.right <= box.right && own.top >= box.top && own.bottom <= box.bottom;
      return inside && !taken.some((other) => overlaps(own, other));
    });
    if (free) taken.push(labelBox(free));
    return free ?? [];
  });
}

/** The places for a label beside a point, best first. */
export function placesBeside([x, y]: Point, text: string, gap = 7): Label[] {
  return [0, -12, 12].flatMap((rise): Label[] => [
    { text, at: [x + gap, y + rise], anchor: "start" },
    { text, at: [x - gap, y + rise], anchor: "end" },
  ]);
}

/** The places in order of how many of the points, in pixels, the label would hide. */
export function leastHiding(places: readonly Label[], points: readonly Point[]): Label[] {
  const counted = places.map((label) => {
    const { left, right, top, bottom } = labelBox(label);
    const hidden = points.filter(
      (point) => point[0] > left && point[0] < right && point[1] > top - 2 && point[1] < bottom + 2,
    );
    return { label, hidden: hidden.length };
  });
  return counted.sort((one, other) => one.hidden - other.hidden).map(({ label }) => label);
}
