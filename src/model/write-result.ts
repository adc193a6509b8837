import { chooseLambdas, type Penalty } from "../estimate/penalty.ts";
import { entangledColumns } from "../inference/aliasing.ts";
import { anovaTable } from "../inference/anova.ts";
import { coefficientTable, digitsNeeded } from "../inference/coefficients.ts";
import { standardErrorsOf, testDf } from "../inference/covariance.ts";
import { standardErrors } from "../inference/errors.ts";
import type { Fitted } from "../inference/fitted.ts";
import { testHypothesis } from "../inference/hypothesis-test.ts";
import type { FitResult, PenaltyRecord } from "../inference/result.ts";
import { fitStatistics, squaresOf } from "../inference/statistics.ts";
import { warningsOf } from "./warnings.ts";

/** The parts of a result that were asked for beside the fit itself. */
export interface Findings
  extends Pick<
    FitResult,
    "crossValidation" | "diagnostics" | "firstStage" | "sargan" | "wuHausman" | "effects"
  > {
  readonly anova?: boolean;
  readonly hypotheses?: readonly string[];
}

type Draft = { -readonly [Name in keyof FitResult]: FitResult[Name] };

export function writeResult(fitted: Fitted, { anova, hypotheses, ...findings }: Findings): FitResult {
  const { design, moments, omitted, estimator, estimate, solution, dfResidual } = fitted;
  const errors = standardErrors(fitted);
  const entangled = estimator.kind === "penalty" ? new Set<number>() : entangledColumns(fitted, solution);
  const coefficients = coefficientTable(fitted, errors, entangled);
  const squares = squaresOf(fitted);
  const result: Draft = {
    formula: design.spec.formula,
    n: moments.n,
    dropped: omitted.incomplete,
    dfResidual,
    coefficients,
    aliased: coefficients
      .filter((_, column) => Number.isNaN(estimate.coefficients[column]))
      .map(({ term }) => term),
    ...fitStatistics(fitted, squares, errors),
    level: fitted.level,
    se: standardErrorsOf(fitted.covariance),
    warnings: [],
  };
  const digits = digitsNeeded(fitted, squares.total);
  if (digits > 6) result.digits = digits;
  if (design.spec.subset !== undefined) result.excluded = omitted.excluded;
  if (fitted.within) {
    result.absorbed = fitted.within.levels.map((levels, effect) => ({
      term: design.absorbed[effect].label,
      levels,
    }));
    result.singletons = fitted.absorption?.singletons;
  }
  if (estimator.kind === "descent") result.descent = estimator.descent;
  if (estimator.kind === "penalty") result.penalty = penaltyRecord(estimator);
  writeCovariance(result, fitted);
  if (anova) result.anova = anovaTable(fitted);
  if (hypotheses) result.tests = hypotheses.map((hypothesis) => testHypothesis(fitted, hypothesis));
  for (const [name, value] of Object.entries(findings)) if (value) Object.assign(result, { [name]: value });
  result.warnings = warningsOf(fitted, result, squares);
  return result;
}

function penaltyRecord({ lambda, l1Ratio, pathErrors }: Penalty): PenaltyRecord {
  if (!pathErrors) return { lambda, l1Ratio };
  const chosen = chooseLambdas(pathErrors);
  return {
    lambda,
    l1Ratio,
    lambdaMin: pathErrors[chosen.cv].lambda,
    lambda1se: pathErrors[chosen["1se"]].lambda,
  };
}

function writeCovariance(result: Draft, fitted: Fitted): void {
  const { covariance, design } = fitted;
  if (testDf(fitted) !== fitted.dfResidual) result.dfTest = testDf(fitted);
  if (covariance.kind === "newey-west") result.lags = covariance.lags;
  if (covariance.kind !== "clustered") return;
  const ways = covariance.counts.map((count, way) => ({ column: design.clusters[way].label, count }));
  result.cluster = {
    column: ways.map(({ column }) => column).join(" + "),
    count: Math.min(...covariance.counts),
  };
  if (ways.length > 1) result.clusters = ways;
}
