import { LeastsqError } from "../core/error.ts";
import { ONE } from "../core/extended.ts";
import { countOf, quote } from "../core/text.ts";
import { requireSquares, squaresInUnits } from "./anova.ts";
import { standardErrorsOf, testDf } from "./covariance.ts";
import type { Fitted } from "./fitted.ts";
import { columnsOutside, isNested } from "./nesting.ts";
import type { AnovaRow, Test } from "./result.ts";
import { fTest, testRestrictions } from "./wald.ts";

/** `dfResidual` is that of the F test. */
export type Comparison = Omit<AnovaRow, "term"> & { readonly dfResidual: number };

function refuse(problem: string, remedy: string): LeastsqError {
  return new LeastsqError("INCOMPATIBLE", problem, { remedy });
}

/** Tests what the larger of two nested models adds, on its covariance. */
export function compareFits(first: Fitted, second: Fitted): Comparison {
  const [smaller, larger] = first.dfResidual >= second.dfResidual ? [first, second] : [second, first];
  for (const fitted of [smaller, larger]) requireSquares(fitted, "F test");
  if (smaller.moments.n !== larger.moments.n) {
    const [few, many] = [smaller, larger].map(({ absorption }) => absorption?.singletons ?? 0);
    const cause =
      few === many ? "for a missing value" : "as singletons of its absorbed effects, or for a missing value";
    throw refuse(
      `The models were fitted to ${countOf(smaller.moments.n, "row")} and ${countOf(larger.moments.n, "row")}.`,
      `Fit both to the same rows: remove those that either model drops ${cause}.`,
    );
  }
  if (!sameResponse(smaller, larger)) {
    throw refuse(
      "The models differ in their response, weights or rows.",
      "Fit both to the same data and response.",
    );
  }
  const unit = smaller.columns.response.unit / larger.columns.response.unit;
  const squares = smaller.estimate.rss * unit * unit - larger.estimate.rss;
  const df = smaller.dfResidual - larger.dfResidual;
  if (df === 0 || squares < -1e-9 * larger.estimate.rss || !isNested(smaller, larger)) {
    throw refuse(
      `${quote(smaller.design.spec.formula)} is not nested in ${quote(larger.design.spec.formula)}.`,
      "The larger model must have every term of the smaller, and more. Compare other models by their AIC.",
    );
  }
  const isClassical = [smaller, larger].every(({ covariance }) => covariance.kind === "classical");
  const test = isClassical
    ? fTest(Math.max(0, squares) / df / larger.sigma ** 2, df, larger.dfResidual)
    : testAddedColumns(smaller, larger, df);
  return { ...squaresInUnits(larger, Math.max(0, squares), df), ...test, dfResidual: testDf(larger) };
}

function testAddedColumns(smaller: Fitted, larger: Fitted, df: number): Test {
  if (larger.covariance.kind === "classical") {
    throw refuse(
      `The smaller model has ${standardErrorsOf(smaller.covariance)} errors, and the larger has classical ones.`,
      "The test uses the larger model's errors, so fit it with the same kind.",
    );
  }
  const added = columnsOutside(larger, smaller).filter((column) => larger.solution.kept.includes(column));
  if (added.length !== df) {
    throw refuse(
      "With robust errors, the test is of the coefficients that the larger model adds, and its terms do not show which they are.",
      "Write it as the smaller model plus further terms, as in y ~ x + factor(x), with the same absorbed effects.",
    );
  }
  return testRestrictions(
    larger,
    added.map((column) => new Map([[column, ONE]])),
  );
}

function sameResponse(a: Fitted, b: Fitted): boolean {
  const [first, second] = [a, b].map(({ design, moments: { extents, logWeights } }) => {
    const { atom } = design.response;
    return { min: extents.min[atom], max: extents.max[atom], mean: extents.mean[atom], logWeights };
  });
  const size = Math.max(Math.abs(first.min), Math.abs(first.max));
  return (
    first.min === second.min &&
    first.max === second.max &&
    Math.abs(first.mean - second.mean) <= 1e-10 * size &&
    Math.abs(first.logWeights - second.logWeights) <= 1e-9 * a.moments.n
  );
}
