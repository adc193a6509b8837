import type { Analysis } from "../../api/plan.ts";
import { LeastsqError } from "../../core/error.ts";
import { checkOptions } from "../../core/options.ts";
import { normalQuantile } from "../../inference/distributions.ts";
import { requireInference } from "../../inference/fitted.ts";
import type { RowSample } from "../../inference/row-figures.ts";
import { whyNoLeverage } from "../../inference/second-pass/figures.ts";
import { Model } from "../../model/model.ts";
import { type Axis, extent, linearAxis, spaced } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import { clipLine, type Point } from "./geometry.ts";
import { leastHiding, placesBeside } from "./marks.ts";
import { PICTURE_RULES, type PictureOptions } from "./options.ts";
import { Panel } from "./panel.ts";
import { countsOf, pair, rowDots, sampleNote } from "./points.ts";
import { makeSheet, paletteOf } from "./sheet.ts";
import { analysisOf } from "./subject.ts";
import { trend } from "./trend.ts";

/** What sets one of R's four diagnostic plots apart from the others. */
interface Diagnostic {
  readonly title: string;
  readonly points: readonly Point[];
  readonly x: Axis;
  readonly y: Axis;
  /** The rows for which this is largest in size are labelled. */
  readonly severity: Float64Array;
  readonly smoothed: boolean;
  /** Dashed lines to judge the points by. */
  readonly guides?: {
    readonly key?: string;
    readonly lines: readonly { points: readonly Point[]; text?: string }[];
  };
}

const LABELLED_ROWS = 3;
const STANDARDISED = "Standardised residual";

/** Residuals against fitted values: a bend in the trend is something that the model misses. */
export function residualsChart(analysis: Analysis, options: PictureOptions = {}): Chart {
  return diagnosticChart(analysis, options, ({ model, sample }) => {
    const x = linearAxis(`Fitted ${model.response}`, extent(sample.fitted));
    return {
      title: "Residuals against fitted values",
      points: pair(sample.fitted, sample.residual),
      x,
      y: linearAxis("Residual", extent([0, ...sample.residual], 0.06)),
      severity: sample.residual,
      smoothed: true,
      guides: { lines: [{ points: pair(x.domain, [0, 0]) }] },
    };
  });
}

/** Standardised residuals against normal quantiles: normal errors lie along the line. */
export function qqChart(analysis: Analysis, options: PictureOptions = {}): Chart {
  return diagnosticChart(analysis, options, ({ sample }) => {
    const expected = sample.quantile.map((share) => (Number.isNaN(share) ? NaN : normalQuantile(share)));
    const x = linearAxis("Normal quantile", extent(expected));
    const [lower, upper] = quartiles(sample);
    const slope = (upper - lower) / (2 * normalQuantile(0.75));
    const line = x.domain.map((z): Point => [z, (lower + upper) / 2 + slope * z]);
    return {
      title: "Normal Q–Q",
      points: pair(expected, sample.standardized),
      x,
      y: linearAxis(STANDARDISED, extent(sample.standardized, 0.06)),
      severity: sample.standardized,
      smoothed: false,
      guides: { key: "Normal errors", lines: [{ points: line }] },
    };
  });
}

/** The size of the residuals against fitted values: a slope means that the variance is not constant. */
export function scaleChart(analysis: Analysis, options: PictureOptions = {}): Chart {
  return diagnosticChart(analysis, options, ({ model, sample }) => {
    const sizes = sample.standardized.map((value) => Math.sqrt(Math.abs(value)));
    return {
      title: "Scale and location",
      points: pair(sample.fitted, sizes),
      x: linearAxis(`Fitted ${model.response}`, extent(sample.fitted)),
      y: linearAxis("√|standardised residual|", [0, extent([0, ...sizes], 0.06)[1]]),
      severity: sample.standardized,
      smoothed: true,
    };
  });
}

/** Standardised residuals against leverage: rows beyond the curves of Cook's distance sway the fit. */
export function leverageChart(analysis: Analysis, options: PictureOptions = {}): Chart {
  return diagnosticChart(analysis, options, ({ model, sample }) => {
    const obstacle = whyNoLeverage(Model.fitted(model));
    if (obstacle) {
      throw new LeastsqError("UNSUPPORTED", `The rows of a model with ${obstacle} have no leverages.`, {
        remedy: "Draw the residuals picture instead.",
      });
    }
    const points = pair(sample.leverage, sample.standardized);
    const most = extent([0, ...points.map(([leverage, y]) => (Number.isFinite(y) ? leverage : 0))], 0.06)[1];
    const rank = model.n - model.dfResidual;
    // Cook's distance is r² h / (p (1 − h)).
    const curve = (distance: number, sign: number) => ({
      text: String(distance),
      points: spaced([0.01, 1], 80).map((root): Point => {
        const h = Math.min(most, 1) * root ** 2;
        return [h, sign * Math.sqrt((distance * rank * (1 - h)) / h)];
      }),
    });
    return {
      title: "Residuals against leverage",
      points,
      x: linearAxis("Leverage", [0, most]),
      y: linearAxis(STANDARDISED, extent(sample.standardized, 0.08)),
      severity: sample.cooksDistance,
      smoothed: true,
      guides: {
        key: "Cook’s distance",
        lines: [0.5, 1].flatMap((distance) => [curve(distance, 1), curve(distance, -1)]),
      },
    };
  });
}

/** Of the standardised residuals, as R's `qqline` takes them. */
function quartiles({ standardized, extreme, quantile, weight }: RowSample): number[] {
  if (weight) {
    const reaching = (share: number) => standardized.filter((_, row) => quantile[row] >= share);
    const highest = Math.max(...standardized.filter(Number.isFinite));
    return [0.25, 0.75].map((share) => Math.min(highest, ...reaching(share)));
  }
  const sorted = standardized.filter((value, row) => Number.isFinite(value) && !extreme[row]).sort();
  return [0.25, 0.75].map((share) => {
    const rank = (sorted.length - 1) * share;
    const [below, above] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
    return below + (above - below) * (rank % 1);
  });
}

function diagnosticChart(
  subject: Analysis,
  options: PictureOptions,
  describe: (analysis: Analysis) => Diagnostic,
): Chart {
  checkOptions(options, PICTURE_RULES);
  const analysis = analysisOf(subject);
  const { model, sample } = analysis;
  const { title, points, x, y, severity, smoothed, guides } = describe(analysis);
  const drawn = [...points.keys()].filter((index) => points[index].every(Number.isFinite));
  if (drawn.length === 0) {
    requireInference(Model.fitted(model), "standardised residuals");
    throw new LeastsqError(
      "UNSUPPORTED",
      "This fit has no standardised residuals: it passes through every row.",
      {
        remedy: "Draw the residuals picture instead.",
      },
    );
  }

  const palette = paletteOf(options);
  const trendStyle = { stroke: palette.accent, strokeWidth: 2 };
  const guideStyle = { stroke: palette.muted, strokeWidth: 1.2, strokeDasharray: "5 4" };
  const smooth = smoothed ? trend(points, countsOf(sample)) : [];
  const visible = (guides?.lines ?? []).flatMap(({ points, text }) =>
    clipLine(points, [x.domain, y.domain]).map((run) => ({ run, text })),
  );
  const sheet = makeSheet(options, {
    title,
    subtitle: model.formula,
    keys: [
      ...(smooth.length > 0 ? [{ text: "Trend", style: trendStyle }] : []),
      ...(guides?.key && visible.length > 0 ? [{ text: guides.key, style: guideStyle }] : []),
    ],
    footnote: sampleNote(sample),
  });
  const panel = new Panel(sheet, x, y, options);
  const worst = drawn
    .sort((one, other) => Math.abs(severity[other]) - Math.abs(severity[one]))
    .slice(0, LABELLED_ROWS);
  const pixels = points.map((point) => panel.toPixel(point));
  const marks = [
    rowDots(panel, points, palette),
    panel.lines(
      visible.map(({ run }) => run),
      guideStyle,
    ),
    panel.lines([smooth], trendStyle),
    panel.dots(
      worst.map((index) => points[index]),
      { r: 4, stroke: palette.ink, strokeWidth: 1 },
    ),
    panel.labels([
      ...worst.map((index) => leastHiding(placesBeside(pixels[index], `row ${sample.row[index]}`), pixels)),
      ...visible.map(({ run, text }) =>
        text ? placesBeside(panel.toPixel(run[run.length - 1]), text, 4) : [],
      ),
    ]),
  ];
  return makeChart(sheet, [panel.axes, panel.layer(marks)]);
}
