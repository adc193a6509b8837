// Linear hypotheses about the coefficients, tested on the fit's own covariance.
import { LeastsqError } from "../core/error.ts";
import { addMultiple, ONE, type Sparse } from "../core/extended.ts";
import { range, sum } from "../core/numbers.ts";
import { quote, quoteList } from "../core/text.ts";
import { findTerm, parseHypothesis, type Restriction } from "../formula/hypothesis.ts";
import { combineRows, entry } from "../wasm/matrix.ts";
import { dependencyShares } from "./aliasing.ts";
import { testDf } from "./covariance.ts";
import { errorVector, lengthOf, loadingsOf } from "./errors.ts";
import { type Fitted, requireInference } from "./fitted.ts";
import { figure, type HypothesisTest } from "./result.ts";
import { testRestrictions } from "./wald.ts";

/** `hypothesis` is some restrictions, such as "a = b, c = 0", or a term, all of whose coefficients are then 0. */
export function testHypothesis(fitted: Fitted, hypothesis: string): HypothesisTest {
  requireInference(fitted, "tests");
  if (typeof hypothesis !== "string") {
    throw new LeastsqError("BAD_USAGE", `The hypothesis is ${quote(hypothesis)}.`, {
      remedy: 'Pass text, such as "a = b", or a term such as "factor(year)".',
    });
  }
  const { solution, columns } = fitted;
  const { predictors, response } = columns;
  const term = findTerm(hypothesis, fitted.design.terms);
  const own = range(predictors.length).filter((column) => term >= 0 && predictors[column].term === term);
  // A term's aliased columns add nothing to it, so only the others are tested.
  const kept = own.filter((column) => solution.kept.includes(column));
  const restrictions: Restriction[] =
    term < 0
      ? parseHypothesis(
          hypothesis,
          predictors.map(({ name }) => name),
        )
      : (kept.length > 0 ? kept : own).map((column) => ({
          text: predictors[column].name,
          weights: predictors.map((_, other) => Number(other === column)),
          value: 0,
        }));
  const rows = restrictions.map(({ weights, value }) => {
    const row: Sparse = new Map();
    for (const [column, weight] of [...weights, value].entries()) {
      addMultiple(row, new Map([[column, ONE]]), [weight / (predictors[column] ?? response).unit, 0]);
    }
    return row;
  });
  checkIdentified(fitted, restrictions, rows, kept.length > 0 ? own : []);

  const { statistic, df, pValue } = testRestrictions(fitted, rows);
  const test = { hypothesis, fStatistic: statistic, df, dfResidual: testDf(fitted), pValue };
  if (rows.length > 1) return test;
  const combined = combineRows(solution.inverse, rows);
  const error =
    statistic === null ? Number.NaN : lengthOf(errorVector(fitted, loadingsOf(solution, combined, 0)));
  const difference = -entry(combined, 0, predictors.length);
  return { ...test, estimate: figure(difference * response.unit), stdError: figure(error * response.unit) };
}

/** Refuses a restriction whose truth would change with the choice of which aliased column to leave out. */
function checkIdentified(
  fitted: Fitted,
  restrictions: readonly Restriction[],
  rows: readonly Sparse[],
  excused: readonly number[],
): void {
  for (const [aliased, shares] of dependencyShares(fitted, fitted.solution)) {
    if (excused.includes(aliased)) continue;
    rows.forEach((row, index) => {
      const moves = [...shares].map(([column, share]) => share * (row.get(column)?.[0] ?? 0));
      if (Math.abs(sum(moves)) <= 1e-6 * sum(moves.map(Math.abs))) return;
      const names = [...shares.keys()].map((column) => fitted.columns.predictors[column].name);
      const cause =
        names.length > 1 ? `it cannot tell ${quoteList(names)} apart` : `${quote(names[0])} is aliased`;
      throw new LeastsqError(
        "UNSUPPORTED",
        `The data cannot test ${quote(restrictions[index].text)}, as ${cause}.`,
        {
          remedy: "Remove the terms that repeat others, and fit again.",
        },
      );
    });
  }
}
