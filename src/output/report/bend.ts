// Whether the residuals bend against the fitted values, and which term would straighten them.
import { fit } from "../../api/memory.ts";
import type { Analysis } from "../../api/plan.ts";
import { LeastsqError } from "../../core/error.ts";
import { sum } from "../../core/numbers.ts";
import { quoteName } from "../../formula/expand.ts";
import type { RowSample } from "../../inference/row-figures.ts";
import { Model } from "../../model/model.ts";
import { countsOf } from "../plot/points.ts";

const LEAST_ROWS = 20;
/** A bend must be beyond doubt, and account for this share of the residuals' variation. */
const LEAST_SHARE = 0.02;
const MOST_COLUMNS = 8;

export interface Bend {
  /** The residuals are high at both ends and low in the middle. Otherwise it is the reverse. */
  readonly isValley: boolean;
  /** The square or product that accounts for most of the residuals, as a formula writes it. */
  readonly remedy?: string;
}

export function findBend({ model, sample }: Analysis): Bend | undefined {
  // An endogenous term is related to the errors by assumption, and so are the fitted values.
  if (model.firstStage) return undefined;
  const bend = curvature(sample, sample.fitted, sample.fitted);
  if (!bend) return undefined;
  const numeric = sample.columns
    .flatMap(({ name, values }) => (values instanceof Float64Array ? [{ name, values }] : []))
    .slice(0, MOST_COLUMNS);
  // A lag is a column whose name is its call, and must not be quoted.
  const { fields } = Model.fitted(model).design.spec;
  const spell = (name: string) => (fields.some((field) => field.name === name) ? quoteName(name) : name);
  const candidates = numeric.flatMap((a, index) =>
    numeric.slice(index).map((b) => ({
      term: a === b ? `I(${spell(a.name)}^2)` : `${spell(a.name)}:${spell(b.name)}`,
      share: curvature(sample, a.values, b.values)?.share ?? 0,
    })),
  );
  const [best] = candidates.sort((a, b) => b.share - a.share);
  return { isValley: bend.sign > 0, remedy: best?.share >= bend.share / 2 ? best.term : undefined };
}

/** Regresses the standardised residuals on a, b and a·b, and gives what the product adds if that is beyond doubt. */
function curvature(sample: RowSample, a: Float64Array, b: Float64Array) {
  const table = { e: sample.standardized, a, b, count: countsOf(sample) };
  try {
    const model = fit(table, "e ~ a * b", { weights: "count", se: "hc1" });
    const { estimate, pValue } = model.coefficients[3];
    if (model.n < LEAST_ROWS || estimate === null || pValue === null || pValue >= 0.001) return undefined;
    const squares = model.anovaTable().map(({ sumSq }) => sumSq ?? 0);
    const share = squares[squares.length - 2] / sum(squares);
    return share >= LEAST_SHARE ? { sign: Math.sign(estimate), share } : undefined;
  } catch (error) {
    // Too few rows have a standardised residual to show anything.
    if (error instanceof LeastsqError) return undefined;
    throw error;
  }
}
