import { checkOptions, isWhole, type Rules } from "../../core/options.ts";
import { figureText, spaced } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import { contourArcs, contourRegion } from "./ellipse.ts";
import { contains, type Point } from "./geometry.ts";
import { type Label, labelBox, lineMark } from "./marks.ts";
import { isNumbers, isRange, type Range } from "./options.ts";
import { Panel } from "./panel.ts";
import { makeSheet, paletteOf } from "./sheet.ts";
import { SLICE_RULES, SLICE_STATE_RULES, Slice, type SliceOptions, type SliceState } from "./slice.ts";
import type { Subject } from "./subject.ts";
import { trailKeys, trailMarks } from "./trail.ts";

export interface ContourOptions extends SliceOptions {
  /** How many log-spaced levels, or the costs themselves. */
  readonly levels?: number | readonly number[];
  /** The lowest and highest of the log-spaced levels. */
  readonly levelRange?: Range;
}

/** Pixels are those of the SVG's viewBox, from its top left corner. */
export interface ContourChart extends Chart<SliceState> {
  /** The θ under a pixel, or under the nearest one within the axes. */
  thetaAt(x: number, y: number): number[];
  pixelAt(theta: readonly number[]): Point;
}

const MOST_LEVELS = 100;

export const CONTOUR_RULES: Rules<ContourOptions> = {
  ...SLICE_RULES,
  levels: [
    `a count from 2 to ${MOST_LEVELS}, or a list of at most as many costs`,
    (value) =>
      isWhole(2, MOST_LEVELS)[1](value) ||
      (isNumbers(value) && value.length <= MOST_LEVELS && value.every(Number.isFinite)),
  ],
  levelRange: [
    "two positive numbers, the smaller first",
    (value) => isRange[1](value) && (value as Range)[0] > 0,
  ],
};

/** The contours of the cost over two coefficients, with the descent and the optimum. */
export function contourChart(subject: Subject, options: ContourOptions = {}): ContourChart {
  checkOptions(options, CONTOUR_RULES);
  const slice = new Slice(subject, options);
  const palette = paletteOf(options);
  const { subtitle, footnote } = slice;
  const keys = trailKeys(slice, options, palette);
  const sheet = makeSheet(options, { title: "Contours of the cost", subtitle, footnote, keys }, 480);
  // With the same pixels to a unit on both axes, a round bowl looks round.
  if (slice.cost.scale !== "none" && !options.xRange && !options.yRange)
    slice.widenTo(new Panel(sheet, ...slice.axes, options).box);
  const panel = new Panel(sheet, ...slice.axes, options);

  const contours = chooseLevels(slice, options)
    .map((level) => level - slice.cost.minimum)
    .filter((excess) => excess > 0)
    .map((excess) => ({ excess, arcs: contourArcs(slice, excess) }))
    .filter(({ arcs }) => arcs.length > 0);
  // The regions lie over each other, so the shade deepens towards the optimum.
  const shade = {
    fill: palette.data,
    fillOpacity: Number((0.55 / Math.max(contours.length, 8)).toPrecision(2)),
    stroke: "none",
  };
  const map = panel.layer(
    contours.map(({ excess, arcs }) => lineMark([contourRegion(slice, excess, arcs)], shade)),
    lineMark(
      contours.flatMap(({ arcs }) => arcs),
      { stroke: palette.data, strokeWidth: 0.9 },
    ),
    panel.labels(labelPlaces(slice, panel, contours, [slice.center, ...slice.points(options).path])),
  );
  const layer = (state: SliceState) => panel.layer(trailMarks(slice, state, palette, (point) => point));
  const { left, right, top, bottom } = panel.box;
  return {
    ...makeChart<SliceState>(sheet, [panel.axes, map], { state: options, rules: SLICE_STATE_RULES, layer }),
    thetaAt: (x, y) =>
      slice.thetaAt(
        panel.fromPixel([Math.min(Math.max(x, left), right), Math.min(Math.max(y, top), bottom)]),
      ),
    pixelAt: (theta) => panel.toPixel(slice.points({ path: [], theta }).theta[0]),
  };
}

/** Ascending costs. Unless given, they run from just above the lowest cost in view to just under the highest. */
function chooseLevels(slice: Slice, { levels = 14, levelRange }: ContourOptions): number[] {
  if (typeof levels !== "number") return [...levels].sort((one, other) => one - other);
  const [xs, ys] = slice.bounds.map((range) => spaced(range, 41));
  const heights = xs.flatMap((x) => ys.map((y) => slice.excess([x, y])));
  const low = contains(slice.bounds, slice.center) ? 0 : Math.min(...heights);
  const rise = Math.max(...heights) - low;
  const [from, to] = levelRange ?? [5e-4, 0.75].map((share) => slice.cost.minimum + low + rise * share);
  return spaced([Math.log(from), Math.log(to)], levels).map(Math.exp);
}

/** For each contour, the points far enough from its neighbours to say which is meant, the roomiest first. */
function labelPlaces(
  slice: Slice,
  panel: Panel,
  contours: readonly { excess: number; arcs: Point[][] }[],
  busy: readonly Point[],
): Label[][] {
  const taken = busy.map((point) => panel.toPixel(point));
  const isClear = (label: Label) => {
    const { left, right, top, bottom } = labelBox(label);
    return !taken.some((point) =>
      contains(
        [
          [left - 6, right + 6],
          [top - 6, bottom + 6],
        ],
        point,
      ),
    );
  };
  const radiusAt = (x: number, y: number) => Math.sqrt(slice.excess(panel.fromPixel([x, y])));
  return contours.map(({ excess, arcs }, index) => {
    const below = contours[index - 1]?.excess ?? 0;
    const level = slice.cost.minimum + excess;
    const text = figureText(
      level,
      Math.min(Math.max(Math.ceil(Math.log10(level / (excess - below))) + 1, 2), 15),
    );
    const gap = Math.sqrt(excess) - Math.sqrt(below);
    const places = arcs.flat().map((point) => {
      const [x, y] = panel.toPixel(point);
      // How much of the way to the next contour the label's own box covers.
      const { left, top } = labelBox({ text, at: [x, y], anchor: "middle" });
      const cover =
        (Math.abs(radiusAt(left, y) - Math.sqrt(excess)) + Math.abs(radiusAt(x, top) - Math.sqrt(excess))) /
        gap;
      return { label: { text, at: [x, y], anchor: "middle" } satisfies Label, cover };
    });
    return places
      .filter(({ label, cover }) => cover < 1.5 && isClear(label))
      .sort((one, other) => Math.round((one.cover - other.cover) * 20))
      .map(({ label }) => label);
  });
}
