import { type Accumulated, firstPass } from "../accumulate/first-pass.ts";
import { Summary, summarizeRows } from "../accumulate/summary.ts";
import { LeastsqError } from "../core/error.ts";
import { checkOptions } from "../core/options.ts";
import { quote } from "../core/text.ts";
import type { Wanted } from "../design/choose.ts";
import type { Design } from "../design/design.ts";
import { prepareDesign } from "../design/prepare.ts";
import { inflationFactors } from "../inference/coefficients.ts";
import { requireInference } from "../inference/fitted.ts";
import type { RowSample } from "../inference/row-figures.ts";
import { figureSetup, figuresAccumulator, sampleAccumulator } from "../inference/second-pass/figures.ts";
import { SecondPass } from "../inference/second-pass/plan.ts";
import { residualTestAccumulator } from "../inference/second-pass/residual-tests.ts";
import type { Model } from "../model/model.ts";
import { Predictor } from "../model/predictor.ts";
import type { AnySource, Plan } from "../run/pass.ts";
import { estimate, prepareModel } from "./estimate.ts";
import { type FitOptions, SUMMARY_RULES, type SummaryOptions } from "./options.ts";
import { type Settings, settle, settleFor } from "./settings.ts";

/** A model, with the rows that its pictures draw. */
export interface Analysis {
  readonly model: Model;
  readonly sample: RowSample;
}

/** The formula, and the roles that the options give to columns. */
export function wantedDesign(
  formula: string | undefined,
  { weights, frequency, subset, time, panel, cluster }: FitOptions,
): Omit<Wanted, "fields"> {
  if (formula !== undefined && typeof formula !== "string") {
    throw new LeastsqError("BAD_FORMULA", `The formula is ${quote(formula)}.`, {
      remedy: 'Pass text, such as "price ~ area + bedrooms".',
    });
  }
  // The command gives several clusters as a list of their names.
  const clusters = cluster === undefined ? undefined : [cluster].flat();
  if (typeof weights === "object" || typeof frequency === "object" || (clusters && !areNames(clusters))) {
    throw new LeastsqError("BAD_OPTION", "Weights and clusters can be lists only for data in memory.", {
      remedy: "Give the name of a column.",
    });
  }
  return { formula, weights, frequency, subset, time, panel, clusters };
}

function areNames(list: unknown[]): list is string[] {
  return list.length > 0 && list.every((item) => typeof item === "string");
}

export function* planSummary(
  source: AnySource,
  formula: string | undefined,
  options: SummaryOptions,
): Plan<Summary> {
  checkOptions(options, SUMMARY_RULES);
  return new Summary(yield* summarizeRows(source, wantedDesign(formula, options)));
}

export function* planFit(source: AnySource, formula: string | undefined, options: FitOptions): Plan<Model> {
  return (yield* planPasses(source, formula, options, false)).model;
}

export function* planAnalysis(
  source: AnySource,
  formula: string | undefined,
  options: FitOptions,
): Plan<Analysis> {
  return (yield* planPasses(source, formula, options, true)) as Analysis;
}

function* planPasses(
  given: AnySource,
  formula: string | undefined,
  options: FitOptions,
  drawsSample: boolean,
): Plan<Finished> {
  const fit = yield* beginFit(given, formula, options, drawsSample);
  return yield* finishFit(fit, yield* planFirstPass(fit));
}

/** A fit that is ready for its first pass. */
export interface Underway {
  readonly design: Design;
  readonly source: AnySource;
  readonly options: FitOptions;
  readonly settings: Settings;
  readonly drawsSample: boolean;
  readonly needsResiduals: boolean;
  /** Whether a second pass will follow. */
  readonly again: boolean;
}

interface Finished {
  readonly model: Model;
  readonly sample?: RowSample;
}

/** All that comes before the first pass. */
export function* beginFit(
  given: AnySource,
  formula: string | undefined,
  options: FitOptions,
  drawsSample: boolean,
): Plan<Underway> {
  const settings = settle(options);
  const { design, source } = yield* prepareDesign(given, wantedDesign(formula, options));
  // A fault in the options is found now, not after the rows have been read.
  settleFor(design, settings);
  const needsResiduals = drawsSample || options.diagnostics || options.onRows !== undefined;
  const again = settings.covariance.kind !== "classical" || needsResiduals || settings.effects;
  return { design, source, options, settings, drawsSample, needsResiduals, again };
}

export function planFirstPass({ design, source, settings, again }: Underway): Plan<Accumulated> {
  return firstPass(design, source, { split: settings.split, again });
}

/** All that comes after the first pass. */
export function* finishFit(
  { design, source, options, settings, drawsSample, needsResiduals, again }: Underway,
  { folds, ...accumulated }: Accumulated,
): Plan<Finished> {
  const { onRows, diagnostics = drawsSample } = options;
  const estimated = estimate({ design, ...accumulated, notes: source.warnings() }, settings, folds);
  if (!again) return { model: prepareModel(estimated, settings)() };
  const { fitted } = estimated;
  if (settings.covariance.kind !== "classical") requireInference(fitted, "standard errors");
  else options.onEstimate?.(prepareModel(estimated, { ...settings, effects: false })());

  const pass = new SecondPass(fitted, source);
  const buildModel = prepareModel(estimated, settings, pass);
  const setup = needsResiduals ? figureSetup(fitted) : undefined;
  const tests =
    setup && diagnostics ? pass.include(residualTestAccumulator(fitted, setup.residual)) : undefined;
  const sample =
    setup && drawsSample
      ? pass.include(sampleAccumulator(fitted, setup, new Predictor(fitted).shownInputs()))
      : undefined;
  if (setup && onRows) pass.include(figuresAccumulator(setup, onRows));
  yield* pass.run(onRows !== undefined);
  return {
    model: buildModel({ diagnostics: tests && { ...tests(), vif: inflationFactors(fitted) } }),
    sample: sample?.(),
  };
}
