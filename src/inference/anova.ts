import { LeastsqError } from "../core/error.ts";
import { sum } from "../core/numbers.ts";
import { type Fitted, requireInference } from "./fitted.ts";
import { type AnovaRow, figure } from "./result.ts";
import { testProjections } from "./wald.ts";

/** A sum of squares in the data's units, and its mean. */
export function squaresInUnits({ columns }: Fitted, squares: number, df: number) {
  const { unit } = columns.response;
  return { df, sumSq: figure(squares * unit * unit), meanSq: figure((squares / df) * unit * unit) };
}

export function requireSquares(fitted: Fitted, wanted: string): void {
  requireInference(fitted, wanted);
  if (fitted.estimator.kind !== "two-stage") return;
  throw new LeastsqError(
    "UNSUPPORTED",
    `With instruments, sums of squares do not add up, so there is no ${wanted}.`,
    {
      remedy: "Test the terms themselves, with a hypothesis.",
    },
  );
}

/** Each term's sum of squares after those before it, as R's `anova` gives them. The tests use the fit's covariance. */
export function anovaTable(fitted: Fitted): AnovaRow[] {
  requireSquares(fitted, "analysis of variance");
  const { kept, projections, columns, rss } = fitted.solution;
  const rows = fitted.design.terms.flatMap((parts, index) => {
    const own = kept.filter((column) => columns.predictors[column].term === index);
    if (own.length === 0) return [];
    const squares = sum(own.map((column) => projections[column] ** 2));
    const term = parts.map(({ label }) => label).join(":");
    return [{ term, ...squaresInUnits(fitted, squares, own.length), ...testProjections(fitted, own) }];
  });
  return [
    ...rows,
    { term: "Residuals", ...squaresInUnits(fitted, rss, fitted.dfResidual), statistic: null, pValue: null },
  ];
}
