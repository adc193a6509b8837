import type { Moments } from "../accumulate/moments.ts";
import type { SummaryContents } from "../accumulate/summary.ts";
import { LeastsqError } from "../core/error.ts";
import { countOf, formatCount, quote } from "../core/text.ts";
import { checkSquarable } from "../design/contrasts.ts";
import { CostFunction } from "../estimate/cost.ts";
import { runDescent } from "../estimate/descent.ts";
import { type Solution, solveNormalEquation } from "../estimate/normal-equation.ts";
import { PenalizedProblem } from "../estimate/penalty.ts";
import { Scaling, spreadsOf } from "../estimate/scaling.ts";
import { crossValidate, type Score } from "../estimate/validation.ts";
import { assemble, type Fitted, type ModelState } from "../inference/fitted.ts";
import { figure } from "../inference/result.ts";
import { describeMissing } from "../model/warnings.ts";
import type { Settings } from "./options.ts";

/** All of a fit that needs no second look at the rows. `folds` are those that `settings.split` asked for. */
export function estimate(
  contents: SummaryContents,
  settings: Settings,
  folds: readonly Moments[] = [],
): Fitted {
  const { design, moments } = contents;
  const { level, se, anova, descent, penalty, split } = settings;
  if (moments.n === 0) throw tooFewRows(contents, "There are no rows to fit", "Check the data.");
  checkWeights(contents);
  const solution = solveNormalEquation(design, moments);
  if (!penalty) checkRowCount(contents, solution);
  if (split) checkSquarable(solution.columns.response);
  let state: ModelState = { level, se, anova };

  const scored = ({ mse, foldMse }: Score) => {
    const { response } = solution.columns;
    const [{ variation }] = spreadsOf(design, moments, [response]);
    const total = variation * response.unit ** 2;
    return split && { ...split, mse, rmse: Math.sqrt(mse), rSquared: figure(1 - mse / total), foldMse };
  };
  if (descent) {
    const scaling = new Scaling(design, moments, solution.columns, solution.kept, descent.scale);
    state = { ...state, descent: runDescent(new CostFunction(scaling, descent.scale), descent) };
  } else if (penalty) {
    const { l1Ratio } = penalty;
    const problem = new PenalizedProblem(design, moments);
    const lambdas = penalty.lambda === "cv" ? problem.lambdas(l1Ratio) : [penalty.lambda];
    const scores =
      split &&
      crossValidate(design, moments, folds, (training) => {
        const trained = new PenalizedProblem(design, training);
        return lambdas.map((lambda) => trained.scaling.residual(trained.solve(lambda, l1Ratio)));
      });
    const best = scores?.reduce((least, { mse }, index) => (mse < scores[least].mse ? index : least), 0) ?? 0;
    state = {
      ...state,
      penalty: { lambda: lambdas[best], l1Ratio, theta: problem.solve(lambdas[best], l1Ratio) },
    };
    if (scores) state = { ...state, crossValidation: scored(scores[best]) };
    if (scores && penalty.lambda === "cv") {
      const pathErrors = scores.map(({ mse, mseStdError }, index) => ({
        lambda: lambdas[index],
        mse,
        mseStdError,
      }));
      state = { ...state, pathErrors };
    }
  } else if (split) {
    const [score] = crossValidate(design, moments, folds, (training) => [
      solveNormalEquation(design, training).residual,
    ]);
    state = { ...state, crossValidation: scored(score) };
  }
  return assemble(contents, solution, state);
}

/** Robust errors square the weights, and extended arithmetic needs room on both sides of that. */
function checkWeights({ design, moments }: SummaryContents): void {
  const largest = design.weights === undefined ? 1 : moments.extents.max[design.weights];
  if (largest >= 1e-100 && largest <= 1e100) return;
  throw new LeastsqError("BAD_VALUE", `The largest weight is ${largest}, outside 1e-100 to 1e100.`, {
    place: { column: design.spec.weights },
    value: largest,
    remedy: "Multiply all the weights by one number, which changes no estimate or standard error.",
  });
}

/** When the rows run out first, the later columns only look aliased. */
function checkRowCount(contents: SummaryContents, { kept, columns }: Solution): void {
  const { design, moments } = contents;
  const wanted = columns.predictors.length;
  if (moments.n >= wanted || (kept.length < moments.n && moments.n > 1)) return;
  const widest = columns.levels.findIndex((levels) => levels.length > Math.max(2, moments.n / 2));
  const remedy =
    widest < 0
      ? "Add rows, use fewer predictors, or add a ridge or lasso penalty."
      : `${quote(design.factors[widest].label)} has ${formatCount(columns.levels[widest].length)} levels, like an identifier: leave it out of the formula.`;
  const problem = `Too few rows: the model has ${countOf(wanted, "coefficient")} and only ${countOf(moments.n, "row")} to fit`;
  throw tooFewRows(contents, problem, remedy);
}

function tooFewRows(contents: SummaryContents, problem: string, remedy: string): LeastsqError {
  const { incomplete, zeroWeight } = contents.omitted;
  const missing =
    incomplete > 0 &&
    `${countOf(incomplete, "row")} dropped for missing values (${describeMissing(contents)})`;
  const weightless = zeroWeight > 0 && `${countOf(zeroWeight, "row")} of weight 0`;
  const causes = [missing, weightless].filter(Boolean).join(" and ");
  return new LeastsqError("TOO_FEW_ROWS", `${problem}${causes && `, after ${causes}`}.`, {
    value: contents.moments.n,
    remedy: missing ? `Leave the emptiest columns out of the formula. ${remedy}` : remedy,
  });
}
