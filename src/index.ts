export { loadSummary } from "./accumulate/load-summary.ts";
export type { SavedSummary } from "./accumulate/save-summary.ts";
export { Summary } from "./accumulate/summary.ts";
export { type ColumnDescription, type Description, describeSource } from "./api/describe.ts";
export { analyze, diagnose, fit, type RowDiagnosis, summarize } from "./api/memory.ts";
export type { FitOptions, SummaryOptions } from "./api/options.ts";
export type { Analysis } from "./api/plan.ts";
export { analyzeSource, fitSource, summarizeSource } from "./api/source.ts";
export { type OptionUse, respell } from "./core/advice.ts";
export { type ErrorCode, LeastsqError, type Place, type Warning } from "./core/error.ts";
export { LIMITS } from "./core/limits.ts";
export { formatNumber } from "./core/text.ts";
export type { Matrix, TableData } from "./data/memory.ts";
export type { CellOptions } from "./data/read-options.ts";
export type { CostFunction, Descent, RateComparison } from "./estimate/cost.ts";
export { quoteName } from "./formula/syntax.ts";
export type { Comparison } from "./inference/anova.ts";
export type {
  AnovaRow,
  Coefficient,
  CrossValidation,
  DescentRecord,
  Diagnostics,
  Figure,
  FitResult,
  Interval,
  ModelColumn,
  PathPoint,
  PenaltyRecord,
  Scale,
  StandardErrors,
} from "./inference/result.ts";
export type { RowFigures, RowSample } from "./inference/row-figures.ts";
export { loadModel } from "./model/load.ts";
export { compareModels, Model, type SavedModel } from "./model/model.ts";
export type { PathOptions } from "./model/path.ts";
export type { IntervalOptions } from "./model/predictor.ts";
export { formatPValue } from "./model/print.ts";
