import { dot } from "../core/numbers.ts";
import { sumsOfSquares } from "../estimate/normal-equation.ts";
import { spreadsOf } from "../estimate/scaling.ts";
import { entry } from "../wasm/matrix.ts";
import { type Fitted, hasInference } from "./fitted.ts";
import { figure } from "./result.ts";
import { testProjections } from "./wald.ts";

/** Sums of squares of the response: about its mean, or about zero where the model has no constant. */
export interface Squares {
  readonly total: number;
  /** The total less the solution's RSS. */
  readonly explained: number;
}

export function squaresOf({ design, moments, columns, solution, within, estimator }: Fitted): Squares {
  if (!within && estimator.kind !== "two-stage") {
    // Adding up the projections keeps the digits of a small R².
    const explained = dot(solution.projections, solution.projections, design.intercept ? 1 : 0);
    return { total: explained + solution.rss, explained };
  }
  const [{ variance, variation }] = spreadsOf(design, moments, [columns.response]);
  const total = (within ? variance : variation) * entry(moments.gram, 0, 0);
  return { total, explained: total - solution.rss };
}

/** The figures below the table. `errors` are those of `standardErrors`. */
export function fitStatistics(fitted: Fitted, { total, explained }: Squares, errors: readonly number[]) {
  const { design, moments, solution, estimate, dfResidual, sigma, within } = fitted;
  const { n, logWeights } = moments;
  const { unit } = fitted.columns.response;
  const isTested = hasInference(fitted);
  const ifTested = (value: number) => (isTested ? figure(value) : null);
  const slopes = solution.kept.slice(design.intercept ? 1 : 0);
  const hasErrors = isTested && solution.kept.every((column) => !Number.isNaN(errors[column]));
  const overall = hasErrors && slopes.length > 0 ? testProjections(fitted, slopes) : undefined;
  const parameters = n - dfResidual + 1;
  const logSquares = Math.log(solution.rss / n) + 2 * Math.log(unit);
  // Two-stage least squares maximises no likelihood.
  const logLik =
    fitted.estimator.kind === "two-stage"
      ? Number.NaN
      : (logWeights - n * (Math.log(2 * Math.PI) + 1 + logSquares)) / 2;
  return {
    cost: figure(((estimate.rss * unit) / (2 * n)) * unit),
    rSquared: figure(isTested ? explained / total : 1 - estimate.rss / total),
    adjRSquared: ifTested(
      1 - (solution.rss / total) * ((n - (design.intercept || within ? 1 : 0)) / dfResidual),
    ),
    sigma: ifTested(sigma * unit),
    fStatistic: overall?.statistic ?? null,
    fPValue: overall?.pValue ?? null,
    logLik: ifTested(logLik),
    aic: ifTested(2 * parameters - 2 * logLik),
    bic: ifTested(Math.log(n) * parameters - 2 * logLik),
    ...(within && {
      withinRSquared: figure(
        1 - solution.rss / sumsOfSquares(within.gram, [fitted.columns.response.vector])[0],
      ),
    }),
  };
}
