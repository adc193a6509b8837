import { type SavedSummary, saveTriangle } from "../../accumulate/save-summary.ts";
import { Summary } from "../../accumulate/summary.ts";
import { sealed } from "../../core/checksum.ts";
import type { Extended } from "../../core/extended.ts";
import { range } from "../../core/numbers.ts";
import { type SavedFixedEffects, saveFixedEffects } from "../../estimate/absorb/fixed-effects.ts";
import type { Estimator } from "../../estimate/estimator.ts";
import { covarianceMatrix } from "../../inference/coefficients.ts";
import type { Covariance } from "../../inference/covariance.ts";
import { type Fitted, hasInference } from "../../inference/fitted.ts";
import { type Figure, type FitResult, figure } from "../../inference/result.ts";

/** A model as JSON: its result, and what predictions and tests need. docs/saved-files.md describes it. */
export interface SavedModel extends FitResult {
  readonly format: "leastsq-model";
  readonly version: 2;
  /** A descent's record is in the result. */
  readonly estimator: Exclude<Estimator, { kind: "descent" }> | { readonly kind: "descent" };
  /** `matrix` is the lower triangle, by rows, of the covariance of `terms`. */
  readonly covariance: Covariance & {
    readonly terms?: readonly string[];
    readonly matrix?: readonly Figure[][];
  };
  /** The residual as a coefficient for each of the summary's features, and its sum of squares. */
  readonly residual: { readonly coefficients: readonly Extended[]; readonly squares: number };
  readonly dependencies: readonly {
    readonly term: string;
    readonly coefficients: readonly number[];
    readonly effects?: readonly Figure[][];
  }[];
  readonly fixedEffects?: SavedFixedEffects;
  /** What is left of the summary's products once the effects are absorbed. */
  readonly within?: {
    readonly products: readonly number[][];
    readonly floors: readonly number[];
    readonly rank: number;
  };
  readonly summary: SavedSummary;
  readonly checksum: string;
}

export function saveModel(fitted: Fitted, result: FitResult): SavedModel {
  const { estimator, estimate, columns, dependencies, absorption, within } = fitted;
  const stated = hasInference(fitted) ? covarianceMatrix(fitted) : undefined;
  const matrix = stated?.matrix.map((row, index) => row.slice(0, index + 1).map(figure));
  return sealed({
    format: "leastsq-model",
    version: 2,
    ...result,
    estimator: estimator.kind === "descent" ? { kind: estimator.kind } : structuredClone(estimator),
    covariance: { ...structuredClone(fitted.covariance), ...(stated && { terms: stated.terms, matrix }) },
    residual: {
      coefficients: range(fitted.moments.gram.width).map(
        (feature): Extended => [...(estimate.residual.get(feature) ?? [0, 0])],
      ),
      squares: estimate.rss,
    },
    dependencies: dependencies.map(({ column, vector, effects }) => ({
      term: columns.predictors[column].name,
      coefficients: [...vector],
      ...(effects && { effects: effects.effects.map(({ values }) => Array.from(values, figure)) }),
    })),
    ...(absorption && { fixedEffects: saveFixedEffects(absorption.effects) }),
    ...(within && {
      within: { products: saveTriangle(within.gram), floors: [...within.floors], rank: within.rank },
    }),
    summary: new Summary(fitted).toJSON(),
  });
}
