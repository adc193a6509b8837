export type { SavedSummary } from "./accumulate/save-summary.ts";
export { Summary } from "./accumulate/summary.ts";
export {
  type ColumnDescription,
  type DescribeOptions,
  type Description,
  describeSource,
} from "./api/describe.ts";
export { type FitRowsOptions, fitRows, type RowStream } from "./api/fit-rows.ts";
export { fitBy, type GroupOptions } from "./api/groups.ts";
export { fitMany, fitSourceMany, type ManyOptions } from "./api/many.ts";
export { analyze, diagnose, fit, type RowDiagnosis, summarize } from "./api/memory.ts";
export { type OnlineFit, type OnlineOptions, online } from "./api/online.ts";
export type { FitOptions, SummaryOptions } from "./api/options.ts";
export type { Analysis } from "./api/plan.ts";
export { type RollingFits, type RollingOptions, rolling } from "./api/rolling.ts";
export { analyzeSource, fitSource, fitSourceBy, scoreSource, summarizeSource } from "./api/source.ts";
export {
  type CurveOptions,
  type CurvePoint,
  type Trend,
  type TrendOptions,
  type TrendType,
  trend,
} from "./api/trend.ts";
export { type OptionUse, respell } from "./core/advice.ts";
export { type ErrorCode, LeastsqError, type Place, type Warning, type WarningCode } from "./core/error.ts";
export { LIMITS } from "./core/limits.ts";
export { formatNumber } from "./core/text.ts";
export type { Matrix, TableData } from "./data/memory.ts";
export type { CellOptions } from "./data/read-options.ts";
export type { CostFunction, Descent, RateComparison } from "./estimate/cost.ts";
export { quoteName } from "./formula/syntax.ts";
export type { Comparison } from "./inference/compare.ts";
export type {
  AnovaRow,
  Coefficient,
  CrossValidation,
  DescentRecord,
  Diagnostics,
  Effect,
  Figure,
  FirstStage,
  FitResult,
  HypothesisTest,
  Interval,
  ModelColumn,
  PathPoint,
  PenaltyRecord,
  Scale,
  StandardErrors,
} from "./inference/result.ts";
export type { RowFigures, RowSample } from "./inference/row-figures.ts";
export type { FixedEffect } from "./model/absorbed-effects.ts";
export { type GroupFit, GroupFits, type GroupLabel, type GroupResult } from "./model/group-fits.ts";
export { compareModels, Model } from "./model/model.ts";
export type { PathOptions } from "./model/path.ts";
export type { IntervalOptions } from "./model/predictor.ts";
export {
  coefficientRows,
  describeErrors,
  effectRows,
  figureLines,
  formatPValue,
  testRows,
} from "./model/print.ts";
export { loadModel } from "./model/saved/load-model.ts";
export { loadSummary } from "./model/saved/load-summary.ts";
export type { SavedModel } from "./model/saved/save-model.ts";
export type { Score, ScoreOptions } from "./model/score.ts";
export { groupCsv } from "./output/group-table.ts";
export { modelTable, type TableFormat, type TableOptions } from "./output/table/model-table.ts";
