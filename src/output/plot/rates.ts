import { checkOptions, type Rules } from "../../core/options.ts";
import { figureText } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import { costCurve, costPanel } from "./cost.ts";
import { chooseDescent, type DescentOptions, describeScale, RUN_RULES } from "./descent.ts";
import { clipLine } from "./geometry.ts";
import { isNumbers, PICTURE_RULES, type PictureOptions } from "./options.ts";
import { seriesStyle } from "./palette.ts";
import { makeSheet, paletteOf } from "./sheet.ts";
import type { Subject } from "./subject.ts";

export interface RatesOptions extends PictureOptions, Omit<DescentOptions, "alpha"> {
  /** 0.001, 0.003, … 1 unless given. */
  readonly alphas?: readonly number[];
}

const MOST_RATES = 16;

export const RATES_RULES: Rules<RatesOptions> = {
  ...PICTURE_RULES,
  scale: RUN_RULES.scale,
  start: RUN_RULES.start,
  iterations: RUN_RULES.iterations,
  alphas: [
    `a list of 1 to ${MOST_RATES} positive numbers`,
    (value) =>
      isNumbers(value) && value.length > 0 && value.length <= MOST_RATES && value.every(RUN_RULES.alpha[1]),
  ],
};

/** The cost curves of several learning rates. Those that diverge leave by the top edge, at a cross. */
export function ratesChart(subject: Subject, options: RatesOptions = {}): Chart {
  checkOptions(options, RATES_RULES);
  const { cost, theta } = chooseDescent(subject, options, { scale: "std", iterations: 0 });
  const { alphas, iterations = 50 } = options;
  const { rates, fastest } = cost.compareRates({ alphas: alphas && [...alphas], iterations, theta });
  const palette = paletteOf(options);
  const curves = rates.map(({ alpha, costHistory, diverged }, index) => ({
    points: costCurve(costHistory),
    diverged,
    text: `α = ${figureText(alpha, 4)}${diverged ? " diverges" : alpha === fastest ? " (fastest)" : ""}`,
    style:
      alpha === fastest
        ? { stroke: palette.ink, strokeWidth: 3 }
        : { ...seriesStyle(palette, index), strokeWidth: 1.8, ...(diverged && { stroke: palette.accent }) },
  }));
  const verdict = fastest === null ? "Every rate diverges" : `Fastest: α = ${figureText(fastest, 4)}`;
  const stable = Number.isFinite(cost.maxAlpha)
    ? `stable under ${figureText(cost.stableAlpha, 5)}`
    : "stable at any rate";
  const sheet = makeSheet(options, {
    title: "Learning rates compared",
    subtitle: `${verdict} · ${stable} · ${describeScale(cost)}`,
    keys: curves,
  });
  const first = cost.cost(theta);
  const headroom = curves.some(({ diverged }) => diverged) ? (first - cost.minimum) * 0.2 : 0;
  const panel = costPanel(sheet, iterations, [cost.minimum, first + headroom], options);
  // Rounding must not put a cross on the edge out of view.
  const exits = curves
    .flatMap(({ points, diverged }) =>
      diverged ? (clipLine(points, panel.bounds).at(-1)?.slice(-1) ?? []) : [],
    )
    .map(([step, value]) => [step, Math.min(value, panel.bounds[1][1])] as const);
  return makeChart(sheet, [
    panel.axes,
    panel.layer(
      curves.map(({ points, style }) => panel.lines([points], style)),
      panel.dots(exits, { symbol: "times", r: 5, stroke: palette.accent, strokeWidth: 2 }),
    ),
  ]);
}
