// Refusals of data that cannot support a fit, each with the likely cause.
import type { SummaryContents } from "../accumulate/summary.ts";
import { LeastsqError } from "../core/error.ts";
import { countOf, formatCount, quote } from "../core/text.ts";
import type { Solution } from "../estimate/normal-equation.ts";
import { describeMissing } from "../model/warnings.ts";

/** Robust errors square the weights, and extended arithmetic needs room on both sides of that. */
export function checkWeights({ design, moments }: SummaryContents): void {
  const largest = design.weights === undefined ? 1 : moments.extents.max[design.weights];
  if (largest >= 1e-100 && largest <= 1e100) return;
  throw new LeastsqError("BAD_VALUE", `The largest weight is ${largest}, outside 1e-100 to 1e100.`, {
    place: { column: design.spec.weights },
    value: largest,
    remedy: "Multiply all the weights by one number, which changes no estimate or standard error.",
  });
}

/** When the rows run out first, the later columns only look aliased. */
export function checkRowCount(contents: SummaryContents, { kept, columns }: Solution): void {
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

export function tooFewRows(contents: SummaryContents, problem: string, remedy: string): LeastsqError {
  const { incomplete, zeroWeight, excluded } = contents.omitted;
  const missing =
    incomplete > 0 &&
    `${countOf(incomplete, "row")} dropped for missing values (${describeMissing(contents)})`;
  const weightless = zeroWeight > 0 && `${countOf(zeroWeight, "row")} of weight 0`;
  const outside = excluded > 0 && `${countOf(excluded, "row")} outside the subset`;
  const causes = [outside, missing, weightless].filter(Boolean).join(" and ");
  return new LeastsqError("TOO_FEW_ROWS", `${problem}${causes && `, after ${causes}`}.`, {
    value: contents.moments.n,
    remedy: missing ? `Leave the emptiest columns out of the formula. ${remedy}` : remedy,
  });
}
