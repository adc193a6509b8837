import * as Plot from "@observablehq/plot";
import type { Analysis } from "../../api/plan.ts";
import { LeastsqError } from "../../core/error.ts";
import { checkOptions, isFlag, type Rules } from "../../core/options.ts";
import { countOf, quote } from "../../core/text.ts";
import type { Model } from "../../model/model.ts";
import { INTERVAL_RULES } from "../../model/predictor.ts";
import { extent, figureText, linearAxis } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import { type Band, cellsOf, hasCurve, traceCurve } from "./curve.ts";
import { clamp, contains, type Point } from "./geometry.ts";
import { PICTURE_RULES, type PictureOptions, type Range } from "./options.ts";
import type { Palette } from "./palette.ts";
import { Panel } from "./panel.ts";
import { pair, rowDots, sampleNote } from "./points.ts";
import { drawnColumn, placeColumn } from "./scatter.ts";
import { makeSheet, paletteOf } from "./sheet.ts";
import { analysisOf, hasErrors, isModel } from "./subject.ts";
import { nearestWithin } from "./trail.ts";

export interface FitState {
  /** Another model of the same formula, such as one part of the way through a descent, drawn with its residuals. */
  readonly trial?: Model;
}

export interface FitPlotOptions extends PictureOptions, FitState {
  /** Drawn unless `trial` is given or the model has no inference. */
  readonly bands?: boolean;
  /** Of the bands; the model's unless given. */
  readonly level?: number;
}

const STATE_RULES: Rules<FitState> = { trial: ["a model", isModel] };

export const FIT_PLOT_RULES: Rules<FitPlotOptions> = {
  ...PICTURE_RULES,
  ...STATE_RULES,
  bands: isFlag,
  level: INTERVAL_RULES.level,
};

const BAND_OPACITY = { prediction: 0.09, confidence: 0.22 };
const MOST_SEGMENTS = 300;

/** The rows with the fitted curve and its bands; actual against predicted unless there is one predictor. */
export function fitChart(subject: Analysis, options: FitPlotOptions = {}): Chart<FitState> {
  checkOptions(options, FIT_PLOT_RULES);
  const analysis = analysisOf(subject);
  const { model, sample } = analysis;
  if (!hasCurve(model)) return agreementChart(analysis, options);

  const { trial, bands = !trial, level = model.level } = options;
  const palette = paletteOf(options);
  const { values } = sample.columns[0];
  const { axis, positions } = placeColumn(drawnColumn(model.columns[0], values), values);
  const curve = traceCurve(analysis, bands && hasErrors(model) ? level : undefined);
  const fitStyle = trial
    ? { stroke: palette.muted, strokeWidth: 1.5, strokeDasharray: "5 4" }
    : { stroke: palette.accent, strokeWidth: 2.2 };
  const trialStyle = { stroke: palette.accent, strokeWidth: 2.2 };
  const sheet = makeSheet(options, {
    title: model.formula,
    subtitle: describeFit(model),
    footnote: sampleNote(sample),
    keys: [
      ...(trial ? [{ text: "Current θ", style: trialStyle }] : []),
      { text: "Fit", style: fitStyle },
      ...curve.bands.toReversed().map(({ interval }, depth, all) => ({
        text: `${figureText(level * 100, 6)}% ${interval}`,
        // A band is seen through those that are wider.
        style: {
          stroke: palette.accent,
          strokeWidth: 10,
          strokeOpacity: all.slice(depth).reduce((sum, band) => sum + BAND_OPACITY[band.interval], 0),
        },
      })),
    ],
  });

  // A pole between two rows must not flatten the data.
  const near = clampTo(extent(sample.observed, 2));
  const heights = [curve.fit, ...curve.bands.flatMap(({ lower, upper }) => [lower, upper])].flat().map(near);
  const domain = extent([...sample.observed, ...heights]);
  const panel = new Panel(sheet, axis, linearAxis(model.response, domain), options);
  // Each level of a categorical gets a short flat stretch of its own.
  const along = (values: readonly number[], places = curve.x): Point[] =>
    axis.named
      ? places.flatMap((x, index): Point[] => [
          [x - 0.32, values[index]],
          [x + 0.32, values[index]],
          [NaN, NaN],
        ])
      : pair(places, values);
  const bandMark = ({ interval, lower, upper }: Band) => {
    const [bottom, top] = [lower, upper].map((values) => along(values.map(clampTo(domain))));
    const y2 = top.map(([, y]) => y);
    return Plot.areaY(bottom, {
      x: "0",
      y1: "1",
      y2,
      fill: palette.accent,
      fillOpacity: BAND_OPACITY[interval],
    });
  };
  const points = pair(positions, sample.observed);
  const data = panel.layer(
    curve.bands.map(bandMark),
    rowDots(panel, points, palette),
    panel.lines([along(curve.fit)], fitStyle),
  );

  const layer = ({ trial }: FitState) => {
    if (!trial) return panel.layer();
    const segments = predictSome(analysis, trial).map(({ row, fitted }): Point[] => [
      points[row],
      [positions[row], fitted],
    ]);
    const { x, fit } = traceCurve({ model: trial, sample }, undefined);
    return panel.layer(segmentMarks(panel, segments, palette), panel.lines([along(fit, x)], trialStyle));
  };
  return makeChart<FitState>(sheet, [panel.axes, data], { state: options, rules: STATE_RULES, layer });
}

function agreementChart(analysis: Analysis, options: FitPlotOptions): Chart<FitState> {
  const { model, sample } = analysis;
  const style = { stroke: paletteOf(options).accent, strokeWidth: 2 };
  const sheet = makeSheet(options, {
    title: `Actual against predicted ${model.response}`,
    subtitle: describeFit(model),
    keys: [{ text: "Perfect prediction", style }],
    footnote: sampleNote(sample),
  });
  // A descent usually starts by predicting 0.
  const reach = options.trial ? [0, ...sample.observed] : [];
  const x = linearAxis(`Predicted ${model.response}`, extent([...sample.fitted, ...reach]));
  const y = linearAxis(`Actual ${model.response}`, extent(sample.observed));
  const panel = new Panel(sheet, x, y, options);
  const diagonal = panel.lines([pair(x.domain, x.domain)], style);
  const layer = ({ trial }: FitState) => {
    if (!trial)
      return panel.layer(rowDots(panel, pair(sample.fitted, sample.observed), sheet.palette), diagonal);
    const points = predictSome(analysis, trial).map(
      ({ row, fitted }): Point => [fitted, sample.observed[row]],
    );
    const segments = points.map(([fitted, actual]): Point[] => [
      [fitted, actual],
      [actual, actual],
    ]);
    return panel.layer(
      segmentMarks(panel, segments, sheet.palette),
      rowDots(panel, points, sheet.palette),
      // The predictions of a diverging descent are marked where they leave the picture.
      panel.dots(
        points
          .filter((point) => !contains(panel.bounds, point))
          .map((point) => nearestWithin(panel.bounds, point)),
        { symbol: "diamond2", r: 3, stroke: sheet.palette.accent },
      ),
      diagonal,
    );
  };
  return makeChart<FitState>(sheet, [panel.axes], { state: options, rules: STATE_RULES, layer });
}

/** What `trial` predicts for as many of the sample's rows as can be redrawn at every frame. */
function predictSome({ model, sample }: Analysis, trial: Model): { row: number; fitted: number }[] {
  if (
    trial.response !== model.response ||
    String(trial.columns.map(({ name }) => name)) !== String(model.columns.map(({ name }) => name))
  ) {
    throw new LeastsqError("INCOMPATIBLE", `The trial model is ${quote(trial.formula)}.`, {
      remedy: `Give one with the response and predictors of ${quote(model.formula)}.`,
    });
  }
  const rows = [...sample.row.keys()].filter(
    (row) => row % Math.ceil(sample.row.length / MOST_SEGMENTS) === 0,
  );
  const cells = sample.columns.map(({ name, values }, index) => [
    name,
    cellsOf(
      model.columns[index],
      rows.map((row) => values[row]),
    ),
  ]);
  // With no predictor there is no column to say how many rows there are.
  const fitted = trial.predict(cells.length > 0 ? Object.fromEntries(cells) : { row: rows });
  return rows.map((row, index) => ({ row, fitted: fitted[index] }));
}

function segmentMarks(panel: Panel, segments: readonly Point[][], { accent }: Palette): Plot.Markish {
  return panel.lines(segments, {
    stroke: accent,
    strokeWidth: 1,
    strokeOpacity: segments.length > 150 ? 0.25 : 0.45,
  });
}

function clampTo(range: Range) {
  return (value: number) => clamp(value, range);
}

function describeFit({
  rSquared,
  hasIntercept,
  absorbed,
  withinRSquared,
  n,
  descent,
  penalty,
}: Model): string {
  return [
    countOf(n, "row"),
    rSquared !== null &&
      `${hasIntercept || absorbed ? "" : "uncentred "}R² = ${figureText(rSquared, rSquared > 0.999 ? 6 : 3)}`,
    typeof withinRSquared === "number" && `within ${figureText(withinRSquared)}`,
    descent && `after ${countOf(descent.iterations, "step")} of descent`,
    penalty && `λ = ${figureText(penalty.lambda)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}
