import type { Analysis } from "../../api/plan.ts";
import type { Model } from "../../model/model.ts";
import {
  type CoefficientsOptions,
  type ContourOptions,
  type CostOptions,
  coefficientsChart,
  contourChart,
  costChart,
  type FitPlotOptions,
  fitChart,
  leverageChart,
  type PathPlotOptions,
  type PictureOptions,
  pathChart,
  qqChart,
  type RatesOptions,
  ratesChart,
  residualsChart,
  type ScatterOptions,
  type SurfaceOptions,
  scaleChart,
  scatterChart,
  surfaceChart,
} from "./charts.ts";
import { type EffectOptions, effectChart } from "./effect.ts";
import { type EventsOptions, eventsChart } from "./events.ts";
import type { Subject } from "./subject.ts";
import { toSvg } from "./svg.ts";

/**
 * The response against one predictor.
 * @example scatterPlot(analyze(houses, "price ~ area + age"), { column: "age" })
 */
export function scatterPlot(analysis: Analysis, options?: ScatterOptions): string {
  return toSvg(scatterChart(analysis, options));
}

/**
 * The rows with the fitted curve and its bands; for several predictors, actual against predicted.
 * @example fitPlot(analyze(houses, "price ~ poly(area, 2)"), { level: 0.9 })
 */
export function fitPlot(analysis: Analysis, options?: FitPlotOptions): string {
  return toSvg(fitChart(analysis, options));
}

/**
 * The cost at each step of a descent.
 * @example costPlot(fit(houses, "price ~ area", { method: "descent", alpha: 0.01, iterations: 400 }))
 */
export function costPlot(subject: Subject, options?: CostOptions): string {
  return toSvg(costChart(subject, options));
}

/**
 * The cost over two coefficients as a shaded bowl, with the descent and the optimum.
 * @example surfacePlot(model, { xRange: [-10, 10], yRange: [-1, 4], grid: 100 })
 */
export function surfacePlot(subject: Subject, options?: SurfaceOptions): string {
  return toSvg(surfaceChart(subject, options));
}

/**
 * The contours of the cost over two coefficients, with the descent and the optimum.
 * @example contourPlot(model, { terms: ["area", "age"], scale: "std" })
 */
export function contourPlot(subject: Subject, options?: ContourOptions): string {
  return toSvg(contourChart(subject, options));
}

/**
 * The cost curves of several learning rates, naming the fastest and those that diverge.
 * @example ratesPlot(model, { alphas: [0.01, 0.1, 1, 3] })
 */
export function ratesPlot(subject: Subject, options?: RatesOptions): string {
  return toSvg(ratesChart(subject, options));
}

/**
 * Residuals against fitted values: a bend in the trend is something that the model misses.
 * @example residualsPlot(analyze(houses, "price ~ ."))
 */
export function residualsPlot(analysis: Analysis, options?: PictureOptions): string {
  return toSvg(residualsChart(analysis, options));
}

/**
 * Standardised residuals against normal quantiles: normal errors lie along the line.
 * @example qqPlot(analyze(houses, "price ~ ."))
 */
export function qqPlot(analysis: Analysis, options?: PictureOptions): string {
  return toSvg(qqChart(analysis, options));
}

/**
 * The size of the residuals against fitted values: a slope means that the variance is not constant.
 * @example scalePlot(analyze(houses, "price ~ ."))
 */
export function scalePlot(analysis: Analysis, options?: PictureOptions): string {
  return toSvg(scaleChart(analysis, options));
}

/**
 * Standardised residuals against leverage: rows beyond the curves of Cook's distance sway the fit.
 * @example leveragePlot(analyze(houses, "price ~ ."))
 */
export function leveragePlot(analysis: Analysis, options?: PictureOptions): string {
  return toSvg(leverageChart(analysis, options));
}

/**
 * Each estimate with its confidence interval.
 * @example coefficientsPlot(fit(houses, "price ~ ."), { standardized: true })
 */
export function coefficientsPlot(subject: Model | Analysis, options?: CoefficientsOptions): string {
  return toSvg(coefficientsChart(subject, options));
}

/**
 * The coefficients as the penalty λ eases, with the cross-validated error where the fit made folds.
 * @example pathPlot(fit(houses, "price ~ .", { lasso: "cv" }))
 */
export function pathPlot(subject: Model | Analysis, options?: PathPlotOptions): string {
  return toSvg(pathChart(subject, options));
}

/**
 * How the average prediction follows one predictor, with its confidence band.
 * @example effectPlot(fit(houses, "price ~ poly(area, 2) + district"), { column: "area" })
 */
export function effectPlot(subject: Model | Analysis, options?: EffectOptions): string {
  return toSvg(effectChart(subject, options));
}

/**
 * The coefficients of an `i()` term over time, with their intervals and the reference at 0.
 * @example eventsPlot(fit(firms, "sales ~ i(year, treated, ref = 2019) | firm + year"))
 */
export function eventsPlot(subject: Model | Analysis, options?: EventsOptions): string {
  return toSvg(eventsChart(subject, options));
}
