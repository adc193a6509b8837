import type { Markish } from "@observablehq/plot";
import type { Coefficient } from "../../inference/result.ts";
import { extent, figureText } from "./axis.ts";
import type { Point } from "./geometry.ts";
import type { PictureOptions } from "./options.ts";
import type { Panel } from "./panel.ts";
import { type Key, paletteOf } from "./sheet.ts";

export interface PlacedEstimate {
  /** Along the axis of terms, levels or time. */
  readonly place: number;
  /** Missing where there is nothing to draw. */
  readonly figures?: Pick<Coefficient, "estimate" | "confLow" | "confHigh">;
  /** It is 0 by definition. */
  readonly isReference?: boolean;
}

/** Estimates as dots on their intervals, with the keys that explain them and the range that holds them and 0. */
export function estimateMarks(
  estimates: readonly PlacedEstimate[],
  bars: "level" | "upright",
  level: number,
  options: PictureOptions,
) {
  const palette = paletteOf(options);
  const bar = { stroke: palette.data, strokeWidth: 2 };
  const solid = { r: 4, fill: palette.data };
  const hollow = { r: 3.5, fill: palette.paper, stroke: palette.data, strokeWidth: 1.5 };
  const reference = { r: 4, fill: palette.accent, symbol: "square" as const };
  const all = estimates.map(({ place, figures, isReference }) => ({
    place,
    isReference,
    middle: isReference ? 0 : (figures?.estimate ?? NaN),
    low: figures?.confLow ?? NaN,
    high: figures?.confHigh ?? NaN,
  }));
  const keys: Key[] = [];
  if (all.some(({ low }) => !Number.isNaN(low))) {
    keys.push(
      { text: `${figureText(level * 100, 6)}% confidence`, style: bar },
      { text: "Excludes 0", dot: solid },
      { text: "Includes 0", dot: hollow },
    );
  }
  if (all.some(({ isReference }) => isReference)) keys.push({ text: "Reference", dot: reference });

  const point = (place: number, value: number): Point => (bars === "level" ? [value, place] : [place, value]);
  const styleOf = ({ isReference, low, high }: (typeof all)[number]) =>
    isReference ? reference : low <= 0 && high >= 0 ? hollow : solid;
  const marks = (panel: Panel): Markish => [
    panel.lines(
      all.map(({ place, low, high }) => [point(place, low), point(place, high)]),
      bar,
    ),
    [hollow, solid, reference].map((style) =>
      panel.dots(
        all
          .filter((estimate) => styleOf(estimate) === style)
          .map(({ place, middle }) => point(place, middle)),
        style,
      ),
    ),
  ];
  return { keys, marks, reach: extent([0, ...all.flatMap(({ middle, low, high }) => [middle, low, high])]) };
}
