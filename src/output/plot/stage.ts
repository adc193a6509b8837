import type { Markish } from "@observablehq/plot";
import { type Axis, spreadTicks } from "./axis.ts";
import type { Box, Point } from "./geometry.ts";
import { type Label, labelMarks, lineMark, placeLabels } from "./marks.ts";
import type { Palette } from "./palette.ts";
import { shorten, textWidth } from "./text.ts";

/** A place in the box that holds the surface: each coordinate runs from 0 to 1. */
export type Position = readonly [x: number, y: number, z: number];

const HEIGHT = 0.75;
const TITLE_SIZE = 12;
/** An axis seen almost end on has no room for its label. */
const LEAST_TITLED = 20;
const tickWidth = (axis: Axis) => Math.max(0, ...axis.ticks(4).map(({ text }) => textWidth(text)));

/** Three axes seen from an angle, without perspective. */
export class Stage {
  readonly #axes: readonly [Axis, Axis, Axis];
  readonly #room: Box;
  readonly #origin: Point;
  /** The pixels that each axis spans, across and down. */
  readonly #spans: readonly Point[];
  /** The corner of the floor that is nearest the eye. */
  readonly #front: readonly [x: number, y: number];

  /** In degrees. At azimuth 0 the first axis runs from left to right along the front. */
  constructor(room: Box, axes: readonly [Axis, Axis, Axis], azimuth: number, elevation: number) {
    const [turn, tilt] = [azimuth, elevation].map((degrees) => (degrees * Math.PI) / 180);
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    const beside = Math.max(tickWidth(axes[0]), tickWidth(axes[1]));
    const left = room.left + Math.max(tickWidth(axes[2]), beside) + 26;
    const right = room.right - beside - 20;
    const bottom = room.bottom - 34;
    // Sized for the diagonal, so that the box does not swell and shrink as it turns.
    const tallness = Math.SQRT2 * Math.sin(tilt) + HEIGHT * Math.cos(tilt);
    const down = Math.min((bottom - room.top) / tallness, right - left);
    const across = Math.min((right - left) / Math.SQRT2, down * 1.5);
    this.#axes = axes;
    this.#room = room;
    this.#spans = [
      [across * cos, down * sin * Math.sin(tilt)],
      [across * sin, -down * cos * Math.sin(tilt)],
      [0, -down * HEIGHT * Math.cos(tilt)],
    ];
    this.#origin = [(left + right) / 2, (room.top + bottom) / 2];
    this.#front = [sin > 0 ? 1 : 0, cos > 0 ? 0 : 1];
  }

  project([x, y, z]: Position): Point {
    const [first, second, third] = this.#spans;
    const along = (side: number) =>
      this.#origin[side] + first[side] * (x - 0.5) + second[side] * (y - 0.5) + third[side] * (z - 0.5);
    return [along(0), along(1)];
  }

  /** The floor and the two far walls with their grid, the ticks and the axes' labels. */
  marks({ grid, muted }: Palette): Markish {
    const [frontX, frontY] = this.#front;
    const [backX, backY] = [1 - frontX, 1 - frontY];
    // The cost is read off the edge of the wall that is furthest left.
    const [wallX, wallY] =
      this.project([frontX, backY, 0])[0] < this.project([backX, frontY, 0])[0]
        ? [frontX, backY]
        : [backX, frontY];
    const rulers: ((share: number) => Position[])[] = [
      (x) => [
        [x, frontY, 0],
        [x, backY, 0],
        [x, backY, 1],
      ],
      (y) => [
        [frontX, y, 0],
        [backX, y, 0],
        [backX, y, 1],
      ],
      (z) => [
        [wallX, wallY, z],
        [backX, backY, z],
        [1 - wallX, 1 - wallY, z],
      ],
    ];
    const drawn = rulers.map((ruler, side) =>
      this.#ruler(this.#axes[side], (share) => ruler(share).map((position) => this.project(position))),
    );
    const { left, right, top, bottom } = this.#room;
    const ticks = placeLabels(
      drawn.flatMap(({ labels }) => labels.map((label) => [label])),
      { left, right, top: top - 8, bottom },
    );
    return [
      lineMark(
        drawn.flatMap(({ lines }) => lines),
        { stroke: grid, strokeWidth: 1 },
      ),
      lineMark(
        drawn.map(({ edge }) => edge),
        { stroke: muted, strokeWidth: 1 },
      ),
      labelMarks(ticks, { fill: muted }),
      drawn.map(({ title }) => title),
    ];
  }

  /** `line` gives the grid line at a share of the axis; it starts on the edge that carries the ticks. */
  #ruler(axis: Axis, line: (share: number) => Point[]) {
    const edge = [line(0)[0], line(1)[0]];
    const [[x0, y0], [x1, y1]] = edge;
    const length = Math.hypot(x1 - x0, y1 - y0);
    const [alongX, alongY] = [(x1 - x0) / length, (y1 - y0) / length];
    const middle = line(0.5)[0];
    const floor = this.project([0.5, 0.5, 0]);
    const away = Math.sign((middle[0] - floor[0]) * -alongY + (middle[1] - floor[1]) * alongX);
    const [outX, outY] = [-alongY * away, alongX * away];
    const outside = ([x, y]: Point, distance: number): Point => [x + outX * distance, y + outY * distance];
    const depth = (text: string) => Math.abs(outX) * textWidth(text) + Math.abs(outY) * 11;
    const size = (text: string) => Math.min((textWidth(text) + 6) / Math.abs(alongX), 15 / Math.abs(alongY));
    const ticks = spreadTicks(axis, length, Math.min(length / 45, 4), size).map(({ value, text }) => ({
      text,
      line: line((value - axis.domain[0]) / (axis.domain[1] - axis.domain[0])),
    }));
    const title: Label = {
      text: shorten(axis.label, Math.max(length, 50), TITLE_SIZE),
      at: outside(middle, Math.max(0, ...ticks.map(({ text }) => depth(text))) + 16),
      anchor: "middle",
    };
    const rotate = Math.abs(alongX) < 1e-9 ? -90 : Math.round((Math.atan(alongY / alongX) * 180) / Math.PI);
    return {
      edge,
      lines: [line(0), line(1), ...ticks.map((tick) => tick.line)],
      labels: ticks.map(
        ({ text, line }): Label => ({ text, at: outside(line[0], 5 + depth(text) / 2), anchor: "middle" }),
      ),
      title: labelMarks(axis.label && length > LEAST_TITLED ? [title] : [], { fontSize: TITLE_SIZE, rotate }),
    };
  }
}
