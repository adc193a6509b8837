/**
 * The pictures as definitions to draw into a page's own document and to redraw in part.
 *
 * @example
 * const chart = contourChart(model, { path: [] });
 * const { node, update } = chart.draw(document);
 * document.body.append(node);
 * node.onpointermove = (event) => update({ theta: chart.thetaAt(event.offsetX, event.offsetY) });
 * @module
 */
export type { Chart, Drawing } from "./chart.ts";
export { type CoefficientsOptions, coefficientsChart } from "./coefficients.ts";
export { type ContourChart, type ContourOptions, contourChart } from "./contour.ts";
export { type CostOptions, type CostState, costChart } from "./cost.ts";
export { leverageChart, qqChart, residualsChart, scaleChart } from "./diagnostics.ts";
export { type EffectOptions, effectChart } from "./effect.ts";
export { type EventsOptions, eventsChart } from "./events.ts";
export { type FitPlotOptions, type FitState, fitChart } from "./fit.ts";
export type { PictureOptions } from "./options.ts";
export { type PathPlotOptions, pathChart } from "./path.ts";
export { type RatesOptions, ratesChart } from "./rates.ts";
export { type ScatterOptions, scatterChart } from "./scatter.ts";
export type { SliceState } from "./slice.ts";
export { type SurfaceOptions, type SurfaceState, surfaceChart } from "./surface.ts";
