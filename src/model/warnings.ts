import type { SummaryContents } from "../accumulate/summary.ts";
import { type Warning, warning } from "../core/error.ts";
import { countOf, formatCount, formatNumber, quote, quoteList } from "../core/text.ts";
import type { DescentRecord } from "../estimate/descent.ts";
import { featureLengths } from "../estimate/noise.ts";
import { type Fitted, hasInference } from "../inference/fitted.ts";
import type { FitResult } from "../inference/result.ts";
import type { Squares } from "../inference/statistics.ts";

/** Below this first-stage F, two-stage estimates lean towards least squares (Staiger and Stock 1997). */
const WEAK = 10;

/** Where values were missing, the worst columns first, as in `11 in "sex", 2 in "mass"`. */
export function describeMissing({ design, omitted }: SummaryContents): string {
  const counts = new Map(design.inputs.map(({ name }, input) => [name, omitted.missing[input]]));
  const worst = [...counts].filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]);
  const listed = worst.slice(0, 8).map(([name, count]) => `${formatCount(count)} in ${quote(name)}`);
  return listed.join(", ") + (worst.length > 8 ? ", …" : "");
}

export function warningsOf(fitted: Fitted, result: Omit<FitResult, "warnings">, squares: Squares): Warning[] {
  const { estimator } = fitted;
  return [
    ...rowWarnings(fitted),
    ...aliasWarnings(fitted, result),
    ...absorbingWarnings(fitted),
    ...fitWarnings(fitted, squares),
    ...errorWarnings(fitted, result),
    ...instrumentWarnings(result),
    ...(estimator.kind === "descent" ? descentWarnings(fitted, estimator.descent) : []),
  ];
}

function* rowWarnings(fitted: Fitted): Iterable<Warning> {
  const { incomplete, zeroWeight } = fitted.omitted;
  if (incomplete > 0) {
    yield warning(
      "ROWS_DROPPED",
      `${countOf(incomplete, "row")} dropped for missing values (${describeMissing(fitted)}).`,
    );
  }
  yield* fitted.notes;
  if (zeroWeight > 0) yield warning("ZERO_WEIGHTS", `${countOf(zeroWeight, "row")} of weight 0 left out.`);
}

function* aliasWarnings(
  { solution, estimator, within }: Fitted,
  { aliased, coefficients }: Pick<FitResult, "aliased" | "coefficients">,
): Iterable<Warning> {
  if (aliased.length > 0) {
    const cause = `Each is constant or repeats earlier terms${within ? " or the absorbed effects" : ""}.`;
    const entangled = coefficients.filter(({ identified }) => identified === false).map(({ term }) => term);
    const consequence =
      entangled.length > 0
        ? ` Not identified by themselves: ${quoteList(entangled)}. Their figures would change if another term were left out instead.`
        : "";
    yield warning("ALIASED", `Aliased, so not estimated: ${quoteList(aliased)}. ${cause}${consequence}`);
  }
  if (solution.fragile.length > 0 && estimator.kind !== "penalty") {
    const names = quoteList(solution.fragile.map((column) => coefficients[column].term));
    yield warning(
      "NEARLY_ALIASED",
      `Nearly aliased: ${names}. The last digits of the data decide these coefficients.`,
    );
  }
}

/** What the effects leave of a column has a relative error of about (its floor / its length)². */
function* absorbingWarnings({ design, within }: Fitted): Iterable<Warning> {
  if (!within) return;
  const lengths = featureLengths(within.gram);
  const faint = design.features.monomials.flatMap(({ atoms }, feature) => {
    const share = within.floors[feature] / lengths[feature];
    return atoms.length === 1 && share > 1e-4 && share < 0.1 ? [design.atoms[atoms[0]].label] : [];
  });
  if (faint.length === 0) return;
  const message = `Nearly aliased: ${quoteList(faint)}. The effects leave so little of each that its last digits decide the fit.`;
  yield warning("NEARLY_ALIASED", message);
}

function* fitWarnings(fitted: Fitted, { total, explained }: Squares): Iterable<Warning> {
  const { design, solution, dfResidual, within } = fitted;
  if (total === 0) {
    const message = `R² is undefined: ${quote(design.response.label)} is constant, so there is no variation to explain.`;
    yield warning("CONSTANT_RESPONSE", message);
  } else if (!design.intercept && !within) {
    yield warning(
      "UNCENTRED_R_SQUARED",
      "With no intercept, R² is uncentred: it compares the fit with 0, not with the mean.",
    );
  }
  if (!hasInference(fitted)) return;
  if (dfResidual === 0) {
    yield warning(
      "NO_RESIDUALS",
      "There are as many coefficients as rows, so the fit is exact and its errors are unknown.",
    );
  } else if (solution.rss < 1e-26 * explained) {
    yield warning(
      "PERFECT_FIT",
      "The fit is exact to within rounding, so standard errors and p-values mean little.",
    );
  }
}

function* errorWarnings(
  { covariance, solution, design, notes }: Fitted,
  { coefficients }: Pick<FitResult, "coefficients">,
): Iterable<Warning> {
  if (covariance.kind === "classical") return;
  // Lags have already told of the steps of time.
  if (covariance.kind === "newey-west")
    yield* covariance.notes.filter(({ message }) => !notes.some((note) => note.message === message));
  const unknown = coefficients.filter(({ estimate, stdError }) => estimate !== null && stdError === null);
  const isClustered = covariance.kind === "clustered";
  if (isClustered && covariance.repaired) {
    const message =
      "The clusters' covariance gave some combination of the coefficients a negative variance, and was repaired by raising " +
      "that to 0. Its errors are unreliable: some way has too few clusters.";
    yield warning("COVARIANCE_REPAIRED", message);
  } else if (unknown.length > 0) {
    const names = quoteList(unknown.map(({ term }) => term));
    yield warning(
      "NO_SCORES",
      `No robust errors for ${names}: each rests on single rows or clusters, which it fits exactly.`,
    );
  } else if (
    isClustered &&
    Math.min(...covariance.counts) <= solution.kept.length - Number(design.intercept)
  ) {
    yield warning(
      "FEW_CLUSTERS",
      "There are no more clusters than coefficients to test, so there is no F test.",
    );
  }
}

function* instrumentWarnings({ firstStage = [] }: Pick<FitResult, "firstStage">): Iterable<Warning> {
  for (const { term, fStatistic, conditionalF } of firstStage) {
    const strength = conditionalF ?? fStatistic;
    if (strength === null || strength >= WEAK) continue;
    const kind =
      conditionalF === undefined ? "first-stage F" : "first-stage F, apart from the other endogenous terms,";
    yield warning(
      "WEAK_INSTRUMENTS",
      `The instruments are weak for ${quote(term)}: its ${kind} is ${formatNumber(strength, 3)}, under ${WEAK}. ` +
        "The estimate may be biased, and its error too small.",
    );
  }
}

function* descentWarnings(
  { solution, estimate, moments }: Fitted,
  descent: DescentRecord,
): Iterable<Warning> {
  if (descent.converged) return;
  const { unit } = solution.columns.response;
  const least = (solution.rss * unit * unit) / (2 * moments.n);
  const excess = Math.max(0, ((estimate.rss - solution.rss) * unit * unit) / (2 * moments.n));
  const gaps = solution.kept.map((column) =>
    Math.abs(estimate.coefficients[column] / solution.coefficients[column] - 1),
  );
  const furthest = solution.kept[gaps.reduce((worst, gap, index) => (gap > gaps[worst] ? index : worst), 0)];
  yield warning(
    "NOT_CONVERGED",
    `Descent stopped after ${countOf(descent.iterations, "step")}, short of the optimum: the cost is ` +
      `${formatNumber(excess, 3)} above its minimum of ${formatNumber(least)}, and ` +
      `${quote(solution.columns.predictors[furthest].name)} is ${formatNumber(estimate.coefficients[furthest], 9)} where ` +
      `the exact fit has ${formatNumber(solution.coefficients[furthest], 9)}. No inference is shown.`,
  );
}
