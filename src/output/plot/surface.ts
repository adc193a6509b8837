import * as Plot from "@observablehq/plot";
import { checkOptions, isNumber, isText, isWhole, type Rules } from "../../core/options.ts";
import { extent, linearAxis, spaced } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import type { Point } from "./geometry.ts";
import { pathsMark, pixelText } from "./marks.ts";
import { makeSheet, paletteOf, pixelLayer } from "./sheet.ts";
import { SLICE_RULES, SLICE_STATE_RULES, Slice, type SliceOptions, type SliceState } from "./slice.ts";
import { type Position, Stage } from "./stage.ts";
import type { Subject } from "./subject.ts";
import { trailKeys, trailMarks } from "./trail.ts";

export interface SurfaceState extends SliceState {
  /** Degrees around the vertical. */
  readonly azimuth?: number;
  /** Degrees above the floor, from 5 to 85. */
  readonly elevation?: number;
}

export interface SurfaceOptions extends SliceOptions, SurfaceState {
  /** Points of the mesh along each side. */
  readonly grid?: number;
  readonly zLabel?: string;
}

const STATE_RULES: Rules<SurfaceState> = {
  ...SLICE_STATE_RULES,
  azimuth: isNumber("a number of degrees", () => true),
  elevation: isNumber("a number of degrees from 5 to 85", (value) => value >= 5 && value <= 85),
};

export const SURFACE_RULES: Rules<SurfaceOptions> = {
  ...SLICE_RULES,
  ...STATE_RULES,
  grid: isWhole(3, 120),
  zLabel: isText,
};

const TONES = 40;

/** The cost over two coefficients as a shaded bowl, with the descent and the optimum. */
export function surfaceChart(subject: Subject, options: SurfaceOptions = {}): Chart<SurfaceState> {
  checkOptions(options, SURFACE_RULES);
  const slice = new Slice(subject, options);
  const palette = paletteOf(options);
  const { subtitle, footnote, bounds, cost } = slice;
  const keys = trailKeys(slice, options, palette);
  const sheet = makeSheet(options, { title: "The cost surface", subtitle, footnote, keys }, 500);
  const {
    grid = 33,
    xLabel = slice.axes[0].label,
    yLabel = slice.axes[1].label,
    zLabel = "Cost J(θ)",
  } = options;

  const highest = Math.max(...slice.corners.map((corner) => slice.excess(corner)));
  const costs = extent([cost.minimum < highest ? 0 : cost.minimum, cost.minimum + highest], 0);
  const axes = [
    linearAxis(xLabel, bounds[0]),
    linearAxis(yLabel, bounds[1]),
    linearAxis(zLabel, costs),
  ] as const;
  const share = (value: number, side: number) =>
    (value - axes[side].domain[0]) / (axes[side].domain[1] - axes[side].domain[0]);
  const lift = (point: Point): Position => [
    share(point[0], 0),
    share(point[1], 1),
    share(cost.minimum + slice.excess(point), 2),
  ];
  const [xs, ys] = bounds.map((range) => spaced(range, grid));
  const mesh = xs.map((x) => ys.map((y) => lift([x, y])));
  // Looking along the valley shows both of its sides.
  const valley = (Math.atan((slice.b * (ys[1] - ys[0])) / (slice.a * (xs[1] - xs[0]))) * 180) / Math.PI;
  const usualAzimuth = Math.round(Math.sign(valley || 1) * Math.min(Math.max(Math.abs(valley) - 15, 25), 60));
  const colours = Plot.scale({
    color: { type: "linear", domain: spaced([0, TONES], 3), range: palette.relief },
  });

  const stageAt = ({ azimuth = usualAzimuth, elevation = 28 }: SurfaceState) =>
    new Stage(sheet.room, axes, azimuth, elevation);
  const scene = (state: SurfaceState) => {
    const stage = stageAt(state);
    return pixelLayer(
      stage.marks(palette),
      meshMark(mesh, stage, (tone) => colours.apply(tone)),
    );
  };
  const layer = (state: SurfaceState) => {
    const stage = stageAt(state);
    return pixelLayer(trailMarks(slice, state, palette, (point) => stage.project(lift(point))));
  };
  const backdrop = { fields: ["azimuth", "elevation"], layer: scene } as const;
  return makeChart<SurfaceState>(sheet, [], { state: options, rules: STATE_RULES, layer, backdrop });
}

/**
 * A line of sight meets a convex surface at most twice, first from outside. So faces need no sorting by
 * depth: the inside is painted, then the outside, and all the faces of one tone make a single path.
 */
function meshMark(
  mesh: readonly Position[][],
  stage: Stage,
  colourOf: (tone: number) => string,
): Plot.Markish {
  const cells = mesh.length - 1;
  const pixels = mesh.map((row) => row.map((position) => stage.project(position)));
  const texts = pixels.map((row) => row.map(pixelText));
  const sides = [0, 1].map(() => Array<string>(TONES + 1).fill(""));
  for (let i = 0; i < cells; i++) {
    for (let j = 0; j < cells; j++) {
      const [a, b, c, d] = [pixels[i][j], pixels[i + 1][j], pixels[i + 1][j + 1], pixels[i][j + 1]];
      const outside = (c[0] - a[0]) * (d[1] - b[1]) > (c[1] - a[1]) * (d[0] - b[0]);
      const height = (mesh[i][j][2] + mesh[i + 1][j + 1][2]) / 2;
      const [slopeX, slopeY] = [mesh[i + 1][j], mesh[i][j + 1]].map(
        (next) => (next[2] - mesh[i][j][2]) * cells,
      );
      const light =
        (1 + 0.6 * slopeX - 0.3 * slopeY) / (Math.hypot(slopeX, slopeY, 1) * Math.hypot(0.6, 0.3, 1));
      const darkness = 0.65 * Math.sqrt(Math.max(height, 0)) + 0.3 * (1 - light) + (outside ? 0.2 : 0);
      const tone = Math.min(Math.round(darkness * TONES), TONES);
      sides[Number(outside)][tone] +=
        `M${texts[i][j]} ${texts[i + 1][j]} ${texts[i + 1][j + 1]} ${texts[i][j + 1]}Z`;
    }
  }
  // A mesh too fine to draw is stroked in its own colour, which closes the seams between faces.
  const paths = sides.flatMap((side) =>
    side.map((d, tone) => ({ d, fill: colourOf(tone), stroke: colourOf(cells > 50 ? tone : tone + 5) })),
  );
  return pathsMark({ "aria-label": "surface", "stroke-linejoin": "round", "stroke-width": 0.6 }, paths);
}
