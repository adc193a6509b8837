export type {
  CoefficientsOptions,
  ContourOptions,
  CostOptions,
  FitPlotOptions,
  PathPlotOptions,
  PictureOptions,
  RatesOptions,
  ScatterOptions,
  SurfaceOptions,
} from "./charts.ts";
export type { EffectOptions } from "./effect.ts";
export type { EventsOptions } from "./events.ts";
export { PLOT_KINDS, type PlotKind } from "./kinds.ts";
export * from "./plots.ts";
