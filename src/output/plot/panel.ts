import * as Plot from "@observablehq/plot";
import { type Axis, spreadTicks, type Tick } from "./axis.ts";
import { type Bounds, type Box, clipLine, contains, type Point } from "./geometry.ts";
import { type Label, labelMarks, lineMark, placeLabels } from "./marks.ts";
import type { PictureOptions } from "./options.ts";
import type { Layer, Sheet } from "./sheet.ts";
import { FONT_SIZE, LINE_HEIGHT, shorten, textWidth, wrap } from "./text.ts";

const LABEL_SIZE = 12;
const LABEL_ROOM = 20;
const TICK_ROOM = 8;

export interface PanelOptions extends Pick<PictureOptions, "xLabel" | "yLabel"> {
  /** The part of the sheet to fill, axes included. */
  readonly room?: Box;
  /** The left edge of the data, to line panels up. */
  readonly left?: number;
}

/** A pair of axes on a sheet, sized so that their texts fit. Its methods take points in the axes' values. */
export class Panel {
  readonly bounds: Bounds;
  /** Where the data goes, in pixels. */
  readonly box: Box;
  readonly axes: Layer;
  readonly #sheet: Sheet;
  readonly #scales: readonly [Plot.Scale, Plot.Scale];

  constructor(sheet: Sheet, x: Axis, y: Axis, options: PanelOptions) {
    const { room = sheet.room, xLabel = x.label, yLabel = y.label } = options;
    const { muted, grid } = sheet.palette;
    // Where the sheet has the room, a long label takes a second line.
    const most = sheet.height < 240 || sheet.width < 300 ? 1 : 2;
    const xSpan = (sheet.room.right - room.left) * (y.named ? 0.6 : 0.75);
    const xLines = textWidth(xLabel, LABEL_SIZE) > xSpan ? most : 1;
    const floor = room.bottom - labelRoom(xLabel, xLines);
    const length = floor - room.top - TICK_ROOM - LINE_HEIGHT;
    const yLines = textWidth(yLabel, LABEL_SIZE) > length + 16 ? most : 1;
    const nameLines = length / Math.abs(y.domain[1] - y.domain[0]) >= 2 * FONT_SIZE + 4 ? 2 : 1;
    const yTicks = spreadTicks(y, length, length / (y.named ? 13 : 50), () => 13).map(({ value, text }) => ({
      value,
      text: y.named ? wrap(text, sheet.width * 0.36, nameLines).join("\n") : text,
    }));
    const widest = Math.max(
      0,
      ...yTicks.flatMap(({ text }) => text.split("\n").map((line) => textWidth(line))),
    );
    const left = options.left ?? Math.ceil(room.left + labelRoom(yLabel, yLines) + widest + TICK_ROOM);
    const right = room.right - 6;
    const { ticks, turned, depth } = chooseXTicks(x, right - left, (floor - room.top) * 0.35);
    const bottom = Math.floor(floor - TICK_ROOM - depth);

    this.#sheet = sheet;
    this.bounds = [x.domain, y.domain];
    this.box = { left, right, top: room.top, bottom };
    this.#scales = [
      Plot.scale({ x: { type: "linear", domain: x.domain, range: [left, right] } }),
      Plot.scale({ y: { type: "linear", domain: y.domain, range: [bottom, room.top] } }),
    ];

    const xTicks = ticks.filter(({ value, text }) => {
      const [middle, half] = [this.#scales[0].apply(value), turned ? 0 : textWidth(text) / 2];
      return middle - half >= 4 && middle + half <= sheet.width - 4;
    });
    const tickStyle = { tickSize: 0, tickPadding: TICK_ROOM - 2, fill: muted, label: null, text: "text" };
    const lineStyle = { stroke: grid, strokeOpacity: 1 };
    const title = (lines: readonly string[], [left, top]: Point, isUpright: boolean) =>
      labelMarks(
        lines.map((text, line): Label => {
          const offset = line * LINE_HEIGHT;
          return { text, at: isUpright ? [left + offset, top] : [left, top + offset], anchor: "middle" };
        }),
        { fontSize: LABEL_SIZE, rotate: isUpright ? -90 : 0 },
      );
    const middle: Point = [(left + right) / 2, (room.top + bottom) / 2];
    this.axes = this.layer(
      x.named ? null : Plot.gridX(xTicks, { x: "value", ...lineStyle }),
      Plot.gridY(yTicks, { y: "value", ...lineStyle }),
      Plot.frame({ anchor: "bottom", stroke: muted }),
      Plot.axisX(xTicks, { x: "value", ...tickStyle, tickRotate: turned ? -90 : 0 }),
      Plot.axisY(yTicks, { y: "value", ...tickStyle }),
      title(
        wrap(xLabel, 2 * (sheet.room.right - middle[0]), xLines, LABEL_SIZE),
        [middle[0], floor + 9],
        false,
      ),
      title(wrap(yLabel, bottom - room.top + 16, yLines, LABEL_SIZE), [room.left + 6, middle[1]], true),
    );
  }

  layer(...marks: Plot.Markish[]): Layer {
    const { left, right, top, bottom } = this.box;
    const [x, y] = this.bounds.map((domain) => ({ type: "linear" as const, domain, axis: null }));
    const { width, height } = this.#sheet;
    return {
      x,
      y,
      marginLeft: left,
      marginRight: width - right,
      marginTop: top,
      marginBottom: height - bottom,
      marks,
    };
  }

  toPixel([x, y]: Point): Point {
    return [this.#scales[0].apply(x), this.#scales[1].apply(y)];
  }

  fromPixel([x, y]: Point): Point {
    return [this.#scales[0].invert?.(x), this.#scales[1].invert?.(y)];
  }

  /** Lines, cut off at the panel's edges. */
  lines(lines: readonly (readonly Point[])[], style: Plot.LineOptions): Plot.Markish {
    return lineMark(
      lines.flatMap((line) => clipLine(line, this.bounds)),
      style,
    );
  }

  /** Those of the points that are in view. */
  dots(points: readonly Point[], style: Plot.DotOptions): Plot.Markish {
    const visible = points.filter((point) => contains(this.bounds, point));
    return visible.length > 0 ? Plot.dot(visible, style) : null;
  }

  /** Labels over the data, each in the first of its places (in pixels) that is free. */
  labels(choices: readonly (readonly Label[])[]): Plot.Markish {
    const { ink, paper } = this.#sheet.palette;
    return labelMarks(placeLabels(choices, this.box), { fill: ink, stroke: paper, strokeWidth: 3 });
  }
}

function labelRoom(label: string, lines: number): number {
  return label ? LABEL_ROOM + (lines - 1) * LINE_HEIGHT : 0;
}

/** Names that have too little room side by side are turned upright, and may then reach `mostDepth` down. */
function chooseXTicks(axis: Axis, length: number, mostDepth: number) {
  const level = (ticks: Tick[]) => ({ ticks, turned: false, depth: LINE_HEIGHT });
  if (!axis.named) return level(spreadTicks(axis, length, length / 80, (text) => textWidth(text) + 10));
  const names = axis.ticks(length / 13);
  const within = (width: number) => names.map(({ value, text }) => ({ value, text: shorten(text, width) }));
  const slot = length / (axis.domain[1] - axis.domain[0]) - 6;
  if (slot >= mostDepth || names.every(({ text }) => textWidth(text) <= slot)) return level(within(slot));
  const ticks = within(mostDepth);
  return { ticks, turned: true, depth: Math.max(...ticks.map(({ text }) => textWidth(text))) + 2 };
}
