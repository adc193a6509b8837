import { LeastsqError } from "../core/error.ts";
import { sum } from "../core/numbers.ts";
import { countOf, quote } from "../core/text.ts";
import { columnsOf } from "../formula/expand.ts";
import type { Expression } from "../formula/terms.ts";
import { requireInference } from "./coefficients.ts";
import { fTail } from "./distributions.ts";
import type { Fitted } from "./fitted.ts";
import { type AnovaRow, figure } from "./result.ts";

/** The F test of some sums of squares against a model's residuals. */
function testSquares({ solution, sigma, dfResidual }: Fitted, squares: number, df: number) {
  const { unit } = solution.columns.response;
  const statistic = squares / df / (sigma * sigma);
  return {
    df,
    sumSq: figure(squares * unit * unit),
    meanSq: figure((squares / df) * unit * unit),
    statistic: figure(statistic),
    pValue: Number.isNaN(statistic) ? null : figure(fTail(statistic, df, dfResidual)),
  };
}

/** Each term's sum of squares after those before it, as R's `anova` gives them. */
export function anovaTable(fitted: Fitted): AnovaRow[] {
  requireInference(fitted, "analysis of variance");
  const { kept, effects, columns, rss } = fitted.solution;
  const rows = fitted.design.terms.flatMap((parts, term) => {
    const own = kept.filter((column) => columns.predictors[column].term === term);
    if (own.length === 0) return [];
    const squares = sum(own.map((column) => effects[column] ** 2));
    return [{ term: parts.map(({ label }) => label).join(":"), ...testSquares(fitted, squares, own.length) }];
  });
  return [
    ...rows,
    { term: "Residuals", ...testSquares(fitted, rss, fitted.dfResidual), statistic: null, pValue: null },
  ];
}

export type Comparison = Omit<AnovaRow, "term"> & { readonly dfResidual: number };

export function compareFits(first: Fitted, second: Fitted): Comparison {
  const [smaller, larger] = first.dfResidual >= second.dfResidual ? [first, second] : [second, first];
  const refuse = (problem: string, remedy: string) => new LeastsqError("INCOMPATIBLE", problem, { remedy });
  for (const fitted of [smaller, larger]) requireInference(fitted, "F test");
  if (smaller.moments.n !== larger.moments.n) {
    throw refuse(
      `The models were fitted to ${countOf(smaller.moments.n, "row")} and ${countOf(larger.moments.n, "row")}.`,
      "Fit both to the same rows: remove those that either model drops for a missing value.",
    );
  }
  if (!sameResponse(smaller, larger)) {
    throw refuse(
      "The models differ in their response, weights or rows.",
      "Fit both to the same data and response.",
    );
  }
  const unit = smaller.solution.columns.response.unit / larger.solution.columns.response.unit;
  const squares = smaller.solution.rss * unit * unit - larger.solution.rss;
  const df = smaller.dfResidual - larger.dfResidual;
  if (df === 0 || squares < -1e-9 * larger.solution.rss || !nested(smaller, larger)) {
    throw refuse(
      `${quote(smaller.design.spec.formula)} is not nested in ${quote(larger.design.spec.formula)}.`,
      "The larger model must have every term of the smaller, and more. Compare other models by their AIC.",
    );
  }
  return { ...testSquares(larger, Math.max(0, squares), df), dfResidual: larger.dfResidual };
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

/** A design column as the columns of its factors and the values that it multiplies. */
interface Product {
  readonly factors: readonly string[];
  readonly values: readonly Expression[];
}

function columnProducts({ design, solution }: Fitted): Product[] {
  return solution.columns.predictors.map(({ term, atoms }) => ({
    factors: (design.terms[term] ?? []).flatMap((part) => ("factor" in part ? design.columnsOf(part) : [])),
    values: atoms.map((atom) => design.atoms[atom].expression),
  }));
}

/** Models hold no rows, so nesting is read from the formulas: x lies within factor(x), and I(a + b) within a + b. */
function nested(smaller: Fitted, larger: Fitted): boolean {
  const keyOf = (values: readonly Expression[]) =>
    String(values.map((value) => JSON.stringify(value)).sort());
  const candidates = columnProducts(larger).map(({ factors, values }) => ({ factors, key: keyOf(values) }));
  const covered = ({ factors, values }: Product): boolean => {
    const key = keyOf(values);
    const direct = candidates.some((other) => {
      const levelled = (name: string) => other.factors.includes(name);
      if (!factors.every(levelled)) return false;
      if (other.key === key || other.factors.length === 0) return other.key === key;
      return other.key === keyOf(values.filter((value) => !columnsOf(value).every(levelled)));
    });
    const position = values.findIndex((value) => summands(value));
    const parts = direct || position < 0 ? undefined : summands(values[position]);
    return (
      parts?.every((part) => covered({ factors, values: values.toSpliced(position, 1, ...part) })) ?? direct
    );
  };
  return columnProducts(smaller).every(covered);
}

/** The products that a linear expression is a combination of; the empty one is a constant. */
function summands(value: Expression): Expression[][] | undefined {
  const constant = (part: Expression) => columnsOf(part).length === 0;
  if (constant(value)) return [[]];
  if (value.kind === "negate") return [[value.argument]];
  if (value.kind !== "binary") return undefined;
  const { operator, left, right } = value;
  if (operator === "+" || operator === "-") return [[left], [right]];
  return operator === "*" || (operator === "/" && constant(right)) ? [[left, right]] : undefined;
}
