import type { Summary } from "../accumulate/summary.ts";
import { checkOptions } from "../core/options.ts";
import type { Source } from "../data/source.ts";
import type { GroupFits } from "../model/group-fits.ts";
import { Model } from "../model/model.ts";
import { SCORE_RULES, type Score, type ScoreOptions } from "../model/score.ts";
import { carryOut } from "../run/pass.ts";
import { type GroupOptions, planFitBy } from "./groups.ts";
import type { Asking, FitOptions, ModelWith, SummaryOptions } from "./options.ts";
import { type Analysis, planAnalysis, planFit, planSummary } from "./plan.ts";

/**
 * `fit` on a source that `openSource` opened. The source stays open for further fits.
 *
 * @example
 * const model = await fitSource(await openSource(file), "price ~ area");
 */
export function fitSource<Anova extends boolean, Diagnostics extends boolean, Effects extends boolean>(
  source: Source,
  formula?: string,
  options?: Asking<Anova, Diagnostics, Effects>,
): Promise<ModelWith<Anova, Diagnostics, Effects>>;
export function fitSource(source: Source, formula?: string, options: FitOptions = {}): Promise<Model> {
  return carryOut(planFit(source, formula, options));
}

/** `fitBy` on an open source. */
export function fitSourceBy(
  source: Source,
  formula: string | undefined,
  options: GroupOptions,
): Promise<GroupFits> {
  return carryOut(planFitBy(source, formula, options));
}

/** `analyze` on an open source. */
export function analyzeSource(source: Source, formula?: string, options: FitOptions = {}): Promise<Analysis> {
  return carryOut(planAnalysis(source, formula, options));
}

/** `summarize` on an open source. */
export function summarizeSource(
  source: Source,
  formula?: string,
  options: SummaryOptions = {},
): Promise<Summary> {
  return carryOut(planSummary(source, formula, options));
}

/** `model.score` on an open source. */
export async function scoreSource(model: Model, source: Source, options: ScoreOptions = {}): Promise<Score> {
  checkOptions(options, SCORE_RULES);
  return carryOut(Model.planScore(model, source, options));
}
