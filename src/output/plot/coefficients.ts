import * as Plot from "@observablehq/plot";
import type { Analysis } from "../../api/plan.ts";
import { LeastsqError } from "../../core/error.ts";
import { checkOptions, isFlag, type Rules } from "../../core/options.ts";
import { countOf, formatCount } from "../../core/text.ts";
import { Scaling } from "../../estimate/scaling.ts";
import { Model } from "../../model/model.ts";
import { extent, figureText, linearAxis, namedAxis } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import type { Point } from "./geometry.ts";
import { type Label, labelMarks } from "./marks.ts";
import { PICTURE_RULES, type PictureOptions } from "./options.ts";
import { Panel } from "./panel.ts";
import { makeSheet, paletteOf } from "./sheet.ts";
import { modelOf } from "./subject.ts";
import { textWidth } from "./text.ts";

export interface CoefficientsOptions extends PictureOptions {
  /** Draws the effect of one standard deviation of each term, so that terms in different units compare. */
  readonly standardized?: boolean;
}

export const COEFFICIENTS_RULES: Rules<CoefficientsOptions> = { ...PICTURE_RULES, standardized: isFlag };

const MOST_TERMS = 40;

/** Each estimate with its confidence interval. The intercept is left out unless it stands alone. */
export function coefficientsChart(subject: Model | Analysis, options: CoefficientsOptions = {}): Chart {
  checkOptions(options, COEFFICIENTS_RULES);
  const model = modelOf(subject);
  const all = effects(model, options.standardized ?? false);
  const most =
    options.height === undefined ? MOST_TERMS : Math.max(Math.floor((options.height - 180) / 14), 3);
  const strongest = new Set(all.toSorted((one, other) => other.strength - one.strength).slice(0, most));
  const shown = all.filter((effect) => strongest.has(effect)).reverse();

  const palette = paletteOf(options);
  const bar = { stroke: palette.data, strokeWidth: 2 };
  const solid = { r: 4, fill: palette.data };
  const hollow = { r: 3.5, fill: palette.paper, stroke: palette.data, strokeWidth: 1.5 };
  const hasIntervals = shown.some(({ low }) => !Number.isNaN(low));
  const keys = [
    { text: `${figureText(model.level * 100, 6)}% confidence`, style: bar },
    { text: "Excludes 0", dot: solid },
    { text: "Includes 0", dot: hollow },
  ];
  const omissions = [
    shown.length < all.length && `The ${shown.length} strongest of ${formatCount(all.length)} terms`,
    model.aliased.length > 0 && `${countOf(model.aliased.length, "aliased term")} left out`,
  ];
  const sheet = makeSheet(
    options,
    {
      title: "Coefficients",
      subtitle: model.formula,
      keys: hasIntervals ? keys : [],
      footnote: omissions.filter(Boolean).join(" · "),
    },
    Math.max(180 + shown.length * (shown.length > 15 ? 17 : 26), 240),
  );

  // The figures stand beside the picture, because a small one looks like 0 next to a large one.
  const figures = shown.map(({ estimate }) => figureText(estimate));
  const right = sheet.room.right - Math.max(...figures.map((text) => textWidth(text))) - 4;
  const label = `Change in ${model.response} for one ${options.standardized ? "standard deviation" : "unit"}`;
  const x = linearAxis(
    label,
    extent([0, ...shown.flatMap(({ estimate, low, high }) => [estimate, low, high])]),
  );
  const y = namedAxis(
    "",
    shown.map(({ term }) => term),
  );
  const panel = new Panel(sheet, x, y, { ...options, room: { ...sheet.room, right } });
  const points = shown.map(({ estimate }, row): Point => [estimate, row]);
  const includesZero = (row: number) => shown[row].low <= 0 && shown[row].high >= 0;
  const marks = [
    Plot.ruleX([0], { stroke: palette.muted }),
    panel.lines(
      shown.map(({ low, high }, row) => [
        [low, row],
        [high, row],
      ]),
      bar,
    ),
    panel.dots(
      points.filter((_, row) => includesZero(row)),
      hollow,
    ),
    panel.dots(
      points.filter((_, row) => !includesZero(row)),
      solid,
    ),
    labelMarks(
      figures.map(
        (text, row): Label => ({
          text,
          at: [sheet.room.right, panel.toPixel(points[row])[1]],
          anchor: "end",
        }),
      ),
      {},
    ),
  ];
  return makeChart(sheet, [panel.axes, panel.layer(marks)]);
}

function effects(model: Model, standardized: boolean) {
  const spread = standardized || !model.hasInference ? deviations(model) : [];
  const estimated = model.coefficients
    .map((coefficient, index) => ({ ...coefficient, deviation: spread[index] ?? 1 }))
    .filter(({ estimate }) => estimate !== null);
  if (estimated.length === 0) {
    throw new LeastsqError("UNSUPPORTED", "The model has no coefficient to draw.", {
      remedy: "Add a term to the formula.",
    });
  }
  return estimated
    .map(({ term, estimate, confLow, confHigh, statistic, deviation }) => {
      const [middle, low, high] = [estimate, confLow, confHigh].map(
        (value) => (value ?? NaN) * (standardized ? deviation : 1),
      );
      return {
        term,
        estimate: middle,
        low,
        high,
        strength: Math.abs(statistic ?? (estimate ?? 0) * deviation),
      };
    })
    .slice(model.hasIntercept && estimated.length > 1 ? 1 : 0);
}

/** By coefficient. The cost function's will not do: it lacks dependent terms, which a penalty still estimates. */
function deviations(model: Model): number[] {
  const { design, moments, solution } = Model.fitted(model);
  return new Scaling(design, moments, solution.columns, [...model.coefficients.keys()], "std").spread;
}
