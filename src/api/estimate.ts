import type { Split } from "../accumulate/folds.ts";
import type { Moments } from "../accumulate/moments.ts";
import type { SummaryContents } from "../accumulate/summary.ts";
import { checkSquarable } from "../design/contrasts.ts";
import { runEstimator, solve } from "../estimate/estimator.ts";
import { spreadsOf } from "../estimate/scaling.ts";
import type { TwoStage } from "../estimate/two-stage.ts";
import type { HeldOutError } from "../estimate/validation.ts";
import { planEffects, type SumSource } from "../inference/effects.ts";
import type { Equation } from "../inference/equation.ts";
import { assemble, type Fitted, prepare, requireInference } from "../inference/fitted.ts";
import { instrumentTests, strengthEquations } from "../inference/instruments.ts";
import { type CrossValidation, figure } from "../inference/result.ts";
import { includeCovariance } from "../inference/second-pass/covariances.ts";
import { sumSource } from "../inference/second-pass/feature-sums.ts";
import type { SecondPass } from "../inference/second-pass/plan.ts";
import { Model } from "../model/model.ts";
import type { Findings } from "../model/write-result.ts";
import { type Settings, settleFor } from "./settings.ts";
import { checkRowCount, checkWeights, tooFewRows } from "./sufficiency.ts";

/** A fit whose errors are still classical. */
export interface Estimated {
  readonly fitted: Fitted;
  readonly findings: Findings;
}

/** All of a fit that needs no second look at the rows. `folds` are those that `settings.split` asked for. */
export function estimate(
  contents: SummaryContents,
  settings: Settings,
  folds?: readonly Moments[],
): Estimated {
  const { design, moments } = contents;
  const { split, level, anova, hypotheses } = settings;
  const request = settleFor(design, settings);
  if (moments.n === 0) {
    const remedy =
      contents.omitted.excluded > 0 ? "Check the subset: text is compared exactly." : "Check the data.";
    throw tooFewRows(contents, "There are no rows to fit", remedy);
  }
  checkWeights(contents);
  const problem = prepare(contents);
  const solution = solve(problem);
  if (request.kind !== "penalty") checkRowCount(problem, solution);
  if (split) checkSquarable(solution.columns.response);
  const estimation = runEstimator(request, problem, solution, folds);
  const fitted = assemble(problem, solution, estimation, level);
  const crossValidation = split && estimation.heldOut && describeHeldOut(fitted, split, estimation.heldOut);
  return { fitted, findings: { anova, hypotheses, crossValidation } };
}

/** Asks `pass` for what the model still needs. The function that it returns builds the model, once the pass has run. */
export function prepareModel(
  estimated: Estimated,
  settings: Settings,
  pass?: SecondPass,
): (more?: Findings) => Model {
  const askErrors = (equation: Equation) =>
    pass ? includeCovariance(pass, equation, settings.covariance) : () => equation;
  let sums: SumSource | undefined;
  const askSums: SumSource = (wanted) => {
    sums ??= sumSource(estimated.fitted, pass?.include.bind(pass));
    return sums(wanted);
  };
  return prepareModelFrom(estimated, settings, askErrors, askSums);
}

/** `prepareModel` for rows that lie anywhere. What `askErrors` and `askSums` return is called when the model is built. */
export function prepareModelFrom(
  { fitted, findings }: Estimated,
  settings: Settings,
  askErrors: (equation: Equation) => () => Equation,
  askSums: SumSource,
): (more?: Findings) => Model {
  const main = askErrors(fitted);
  const solution = fitted.solution as TwoStage;
  const strength = fitted.estimator.kind === "two-stage" ? strengthEquations(fitted, solution) : undefined;
  const stages = strength && [strength.plain, strength.conditional].map((list) => list.map(askErrors));
  if (settings.effects) requireInference(fitted, "effects");
  const effects = settings.effects ? planEffects(fitted, askSums) : undefined;
  return (more) => {
    const [plain, conditional] = stages?.map((list) => list.map((stage) => stage())) ?? [];
    const tests = plain && instrumentTests(fitted, solution, { plain, conditional });
    const { covariance } = main();
    const final = covariance === fitted.covariance ? fitted : { ...fitted, covariance };
    return Model.of(final, Object.assign({}, findings, tests, { effects: effects?.(final) }, more));
  };
}

/** The model of a summary, with classical errors. */
export function fitContents(contents: SummaryContents, settings: Settings): Model {
  return prepareModel(estimate(contents, settings), settings)();
}

function describeHeldOut(
  { design, moments, columns }: Fitted,
  split: Split,
  { mse, foldMse }: HeldOutError,
): CrossValidation {
  const [{ variation }] = spreadsOf(design, moments, [columns.response]);
  const total = variation * columns.response.unit ** 2;
  return { ...split, mse, rmse: Math.sqrt(mse), rSquared: figure(1 - mse / total), foldMse };
}
