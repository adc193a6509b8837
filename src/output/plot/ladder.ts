import * as Plot from "@observablehq/plot";
import { figureText, linearAxis, namedAxis } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import { estimateMarks, type PlacedEstimate } from "./estimates.ts";
import { type Label, labelMarks } from "./marks.ts";
import type { PictureOptions } from "./options.ts";
import { Panel } from "./panel.ts";
import { makeSheet, type Wording } from "./sheet.ts";
import { textWidth } from "./text.ts";

export interface Rung extends Omit<PlacedEstimate, "place"> {
  readonly name: string;
}

const MOST_RUNGS = 40;

/** How many rungs a picture of this height has room for. */
export function roomForRungs({ height }: PictureOptions): number {
  return height === undefined ? MOST_RUNGS : Math.max(Math.floor((height - 180) / 14), 3);
}

/** Named estimates one under another, each with its interval. `label` is that of their axis. */
export function ladderChart(
  rungs: readonly Rung[],
  { label, level, ...wording }: Wording & { readonly label: string; readonly level: number },
  options: PictureOptions,
): Chart {
  const rising = rungs.toReversed();
  const placed = rising.map((rung, place) => ({ ...rung, place }));
  const { keys, marks, reach } = estimateMarks(placed, "level", level, options);
  const hasLongNames = rungs.some(({ name }) => textWidth(name) > (options.width ?? 640) / 3);
  const height = Math.max(180 + rungs.length * (rungs.length > 15 ? 17 : hasLongNames ? 34 : 26), 240);
  const sheet = makeSheet(options, { ...wording, keys }, height);

  // The figures stand beside the picture, because a small one looks like 0 next to a large one.
  const texts = rising.map(({ figures }) => figureText(figures?.estimate ?? 0));
  const right = sheet.room.right - Math.max(...texts.map((text) => textWidth(text))) - 4;
  const names = rising.map(({ name }) => name);
  const panel = new Panel(sheet, linearAxis(label, reach), namedAxis("", names), {
    ...options,
    room: { ...sheet.room, right },
  });
  const beside = texts.map(
    (text, place): Label => ({ text, at: [sheet.room.right, panel.toPixel([0, place])[1]], anchor: "end" }),
  );
  const zero = Plot.ruleX([0], { stroke: sheet.palette.muted });
  return makeChart(sheet, [panel.axes, panel.layer(zero, marks(panel), labelMarks(beside, {}))]);
}
