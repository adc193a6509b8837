import type { SummaryContents } from "../accumulate/summary.ts";
import type { Warning } from "../core/error.ts";
import { countOf, formatCount, formatNumber, quote, quoteList } from "../core/text.ts";
import { explainedSquares } from "../inference/coefficients.ts";
import type { Fitted } from "../inference/fitted.ts";

/** Where values were missing, the worst columns first, as in `11 in "sex", 2 in "mass"`. */
export function describeMissing({ design, omitted }: SummaryContents): string {
  const counts = new Map(design.inputs.map(({ name }, input) => [name, omitted.missing[input]]));
  const worst = [...counts].filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]);
  const listed = worst.slice(0, 8).map(([name, count]) => `${formatCount(count)} in ${quote(name)}`);
  return listed.join(", ") + (worst.length > 8 ? ", …" : "");
}

export function warningsOf(
  fitted: Fitted,
  aliased: readonly string[],
  unknown: readonly number[],
): Warning[] {
  const { design, omitted, solution, estimate, state, dfResidual, moments } = fitted;
  const warnings: Warning[] = [];
  const warn = (code: string, message: string) => warnings.push({ code, message });
  const { unit } = solution.columns.response;
  const explained = explainedSquares(fitted);

  if (omitted.incomplete > 0) {
    warn(
      "ROWS_DROPPED",
      `${countOf(omitted.incomplete, "row")} dropped for missing values (${describeMissing(fitted)}).`,
    );
  }
  warnings.push(...fitted.notes);
  if (omitted.zeroWeight > 0)
    warn("ZERO_WEIGHTS", `${countOf(omitted.zeroWeight, "row")} of weight 0 left out.`);
  if (aliased.length > 0) {
    warn(
      "ALIASED",
      `Aliased, so not estimated: ${quoteList(aliased)}. Each is constant or repeats earlier terms.`,
    );
  }
  if (solution.fragile.length > 0 && !state.penalty) {
    const names = quoteList(solution.fragile.map((column) => solution.columns.predictors[column].name));
    warn(
      "NEARLY_ALIASED",
      `Nearly aliased: ${names}. The last digits of the data decide these coefficients.`,
    );
  }
  if (explained + solution.rss === 0) {
    warn(
      "CONSTANT_RESPONSE",
      `R² is undefined: ${quote(design.response.label)} is constant, so there is no variation to explain.`,
    );
  } else if (!design.intercept) {
    warn(
      "UNCENTRED_R_SQUARED",
      "With no intercept, R² is uncentred: it compares the fit with 0, not with the mean.",
    );
  }
  if (fitted.hasInference && dfResidual === 0) {
    warn(
      "NO_RESIDUALS",
      "There are as many coefficients as rows, so the fit is exact and its errors are unknown.",
    );
  } else if (fitted.hasInference && solution.rss < 1e-26 * explained) {
    warn("PERFECT_FIT", "The fit is exact to within rounding, so standard errors and p-values mean little.");
  }
  if (unknown.length > 0) {
    const names = quoteList(unknown.map((column) => solution.columns.predictors[column].name));
    warn(
      "NO_SCORES",
      `No robust errors for ${names}: each rests on single rows or clusters, which it fits exactly.`,
    );
  } else if (
    state.clusters !== undefined &&
    state.clusters <= solution.kept.length - (design.intercept ? 1 : 0)
  ) {
    warn("FEW_CLUSTERS", "There are no more clusters than coefficients to test, so there is no F test.");
  }
  if (state.descent && !state.descent.converged) {
    const least = (solution.rss * unit * unit) / (2 * moments.n);
    const excess = Math.max(0, ((estimate.rss - solution.rss) * unit * unit) / (2 * moments.n));
    const gaps = solution.kept.map((column) =>
      Math.abs(estimate.coefficients[column] / solution.coefficients[column] - 1),
    );
    const furthest =
      solution.kept[gaps.reduce((worst, gap, index) => (gap > gaps[worst] ? index : worst), 0)];
    warn(
      "NOT_CONVERGED",
      `Descent stopped after ${countOf(state.descent.iterations, "step")}, short of the optimum: the cost is ` +
        `${formatNumber(excess, 3)} above its minimum of ${formatNumber(least)}, and ` +
        `${quote(solution.columns.predictors[furthest].name)} is ${formatNumber(estimate.coefficients[furthest], 9)} where ` +
        `the exact fit has ${formatNumber(solution.coefficients[furthest], 9)}. No inference is shown.`,
    );
  }
  return warnings;
}
