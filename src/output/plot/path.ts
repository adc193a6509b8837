import type { Analysis } from "../../api/plan.ts";
import { checkOptions, type Rules } from "../../core/options.ts";
import { formatCount } from "../../core/text.ts";
import type { Model } from "../../model/model.ts";
import { PATH_RULES } from "../../model/path.ts";
import { extent, figureText, linearAxis, logAxis } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import type { Point } from "./geometry.ts";
import { type Label, labelMarks, lineMark } from "./marks.ts";
import { PICTURE_RULES, type PictureOptions } from "./options.ts";
import { seriesStyle } from "./palette.ts";
import { Panel } from "./panel.ts";
import { pair } from "./points.ts";
import { makeSheet, paletteOf, pixelLayer } from "./sheet.ts";
import { modelOf } from "./subject.ts";
import { shorten, textWidth } from "./text.ts";

export interface PathPlotOptions extends PictureOptions {
  /** 0 is ridge, 1 is lasso; the model's unless given, and lasso for a model with no penalty. */
  readonly l1Ratio?: number;
}

export const PATH_PLOT_RULES: Rules<PathPlotOptions> = {
  ...PICTURE_RULES,
  l1Ratio: PATH_RULES.l1Ratio,
};

const MOST_LINES = 60;
const NAME_SPACING = 13;
const LEADER = 16;
/** The least height with room for the cross-validated error. */
const TWO_PANELS = 300;

/** The coefficients as the penalty eases, above the cross-validated error where the fit made folds. */
export function pathChart(subject: Model | Analysis, options: PathPlotOptions = {}): Chart {
  checkOptions(options, PATH_PLOT_RULES);
  const model = modelOf(subject);
  const { l1Ratio = model.penalty?.l1Ratio ?? 1 } = options;
  const path = model
    .penaltyPath({ l1Ratio })
    .filter(({ lambda }) => lambda > 0)
    .sort((one, other) => other.lambda - one.lambda);
  const logs = path.map(({ lambda }) => Math.log10(lambda));
  const all = model.coefficients
    .map(({ term }, index) => ({ term, values: path.map(({ standardized }) => standardized[index] ?? NaN) }))
    .slice(model.hasIntercept ? 1 : 0)
    .map((line) => ({ ...line, end: line.values.at(-1) ?? NaN }))
    .filter(({ end }) => Number.isFinite(end));
  const lines = all.toSorted((one, other) => Math.abs(other.end) - Math.abs(one.end)).slice(0, MOST_LINES);
  const validated = path.some(({ mse }) => mse !== undefined) && (options.height ?? Infinity) >= TWO_PANELS;
  const chosen = model.penalty?.l1Ratio === l1Ratio && model.penalty.lambda > 0 ? [model.penalty.lambda] : [];

  const palette = paletteOf(options);
  const chosenStyle = { stroke: palette.ink, strokeWidth: 1.2, strokeDasharray: "5 4" };
  const errorStyle = { stroke: palette.accent, strokeWidth: 2 };
  const name =
    l1Ratio === 0 ? "Ridge" : l1Ratio === 1 ? "Lasso" : `Elastic net (L1 ratio ${figureText(l1Ratio)})`;
  const sheet = makeSheet(
    options,
    {
      title: `${name} path`,
      subtitle: model.formula,
      keys: [
        ...chosen.map((lambda) => ({ text: `λ = ${figureText(lambda)}`, style: chosenStyle })),
        ...(validated ? [{ text: "Cross-validation ± 1 standard error", style: errorStyle }] : []),
      ],
      footnote:
        lines.length < all.length
          ? `The ${lines.length} largest of ${formatCount(all.length)} terms`
          : undefined,
    },
    validated ? 580 : 420,
  );

  const names = lines.map(({ term }) => shorten(term, sheet.width * 0.25));
  const room = {
    ...sheet.room,
    right: sheet.room.right - LEADER - Math.max(0, ...names.map((text) => textWidth(text))),
  };
  const [least, most] = extent([...logs, ...chosen.map(Math.log10)], 0.005);
  const x = logAxis("Penalty λ", [most, least]);
  const y = linearAxis("Standardised coefficient", extent([0, ...lines.flatMap(({ values }) => values)]));
  const marker = (panel: Panel) =>
    panel.lines(
      chosen.map((lambda) => panel.bounds[1].map((value) => [Math.log10(lambda), value])),
      chosenStyle,
    );
  const coefficientLayers = (panel: Panel) => {
    const { top, bottom, right } = panel.box;
    const named = lines
      .slice(0, Math.min((bottom - top) / NAME_SPACING, 16))
      .map(({ end }, index) => ({ index, y: panel.toPixel([0, end])[1] }))
      .sort((one, other) => one.y - other.y);
    const heights = spreadApart(
      named.map(({ y }) => y),
      bottom,
    );
    return [
      panel.axes,
      panel.layer(
        lines.map(({ values }, index) =>
          panel.lines([pair(logs, values)], { ...seriesStyle(palette, index), strokeWidth: 1.6 }),
        ),
        marker(panel),
      ),
      pixelLayer(
        lineMark(
          named.map(({ y }, rank): Point[] => [
            [right + 2, y],
            [right + LEADER, heights[rank]],
          ]),
          { stroke: palette.muted, strokeWidth: 0.6 },
        ),
        labelMarks(
          named.map(
            ({ index }, rank): Label => ({
              text: names[index],
              at: [right + LEADER + 3, heights[rank]],
              anchor: "start",
            }),
          ),
          {},
        ),
      ),
    ];
  };
  if (!validated) return makeChart(sheet, coefficientLayers(new Panel(sheet, x, y, { ...options, room })));

  const [errors, lower, upper] = [0, -1, 1].map((sign) =>
    path.map(({ mse = NaN, mseStdError = 0 }) => mse + sign * mseStdError),
  );
  const split = room.top + (room.bottom - room.top) * 0.6;
  const panels = (left?: number) => [
    new Panel(sheet, x, y, { ...options, xLabel: "", left, room: { ...room, bottom: split } }),
    new Panel(sheet, x, linearAxis("Mean squared error", extent([...lower, ...upper], 0.08)), {
      xLabel: options.xLabel,
      left,
      room: { ...room, top: split + 10 },
    }),
  ];
  const [above, below] = panels(Math.max(...panels().map(({ box }) => box.left)));
  const band = lineMark([[...pair(logs, lower), ...pair(logs, upper).reverse()]], {
    fill: palette.accent,
    fillOpacity: 0.18,
    stroke: "none",
  });
  return makeChart(sheet, [
    ...coefficientLayers(above),
    below.axes,
    below.layer(band, below.lines([pair(logs, errors)], errorStyle), marker(below)),
  ]);
}

/** Ascending heights, pushed down until names at them do not touch, then back up above `bottom`. */
function spreadApart(wanted: readonly number[], bottom: number): number[] {
  let previous = -Infinity;
  return wanted.map((height, rank) => {
    previous = Math.max(height, previous + NAME_SPACING);
    return Math.min(previous, bottom - (wanted.length - 1 - rank) * NAME_SPACING);
  });
}
