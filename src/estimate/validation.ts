import { mergeMoments, restate } from "../accumulate/merge.ts";
import type { Moments } from "../accumulate/moments.ts";
import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import type { Sparse } from "../core/extended.ts";
import { sum } from "../core/numbers.ts";
import { countOf } from "../core/text.ts";
import type { Design } from "../design/design.ts";
import { entry } from "../wasm/matrix.ts";
import { sumsOfSquares } from "./normal-equation.ts";

/** Held-out mean squared errors, in the data's units. */
export interface HeldOutError {
  readonly mse: number;
  /** Of the mean over the folds. */
  readonly mseStdError: number;
  readonly foldMse: number[];
}

/**
 * Judges candidates by k-fold cross-validation. `train` gets the moments of all folds but one, and returns each
 * candidate's residual as a combination of features.
 */
export function crossValidate(
  design: Design,
  total: Moments,
  folds: readonly Moments[],
  train: (moments: Moments) => Sparse[],
): HeldOutError[] {
  if (folds.some(({ n }) => n === 0)) {
    throw new LeastsqError("TOO_FEW_ROWS", `${countOf(total.n, "row")} cannot fill ${folds.length} folds.`, {
      remedy: advice`Ask for fewer folds with ${option("cv")}.`,
    });
  }
  const results = Array.from(complements(design, folds), (rest, fold) => {
    // Each training set keeps its own frame: a wild held-out value must not make its columns look constant.
    const [training, held] = [rest, folds[fold]].map((moments) =>
      restate(design, moments, rest.frame, total.strata),
    );
    const residuals = train({ ...rest, strata: total.strata, gram: training });
    const unit = rest.frame.scale[design.response.atom];
    const weight = entry(held, 0, 0);
    const errors = sumsOfSquares(held, residuals).map((squares) => (squares / weight) * unit * unit);
    return { share: weight / entry(total.gram, 0, 0), errors };
  });
  return results[0].errors.map((_, candidate) => {
    const foldMse = results.map(({ errors }) => errors[candidate]);
    const mse = sum(results.map(({ share }, fold) => share * foldMse[fold]));
    const spread = Math.hypot(...results.map(({ share }, fold) => Math.sqrt(share) * (foldMse[fold] - mse)));
    return { mse, mseStdError: spread / Math.sqrt(folds.length - 1), foldMse };
  });
}

/** For each fold in turn, all the others merged. Halving takes k log k merges, and holds only log k at once. */
function* complements(design: Design, folds: readonly Moments[], outside?: Moments): Generator<Moments> {
  if (folds.length === 1 && outside) return yield outside;
  const halves = [folds.slice(0, folds.length >> 1), folds.slice(folds.length >> 1)];
  for (const [index, half] of halves.entries()) {
    const others = [...halves[1 - index], ...(outside ? [outside] : [])];
    yield* complements(
      design,
      half,
      others.reduce((a, b) => mergeMoments(design, a, b)),
    );
  }
}
