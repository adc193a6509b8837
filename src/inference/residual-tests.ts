import { mergeMoments } from "../accumulate/merge.ts";
import { type Moments, momentsOf } from "../accumulate/moments.ts";
import { dot } from "../core/numbers.ts";
import { designColumns, INTERCEPT } from "../design/contrasts.ts";
import type { Design } from "../design/design.ts";
import { type Rows, withResponse } from "../design/load-batch.ts";
import { solveNormalEquation } from "../estimate/normal-equation.ts";
import type { Arena } from "../wasm/algebra.ts";
import { chiSquareTail } from "./distributions.ts";
import type { Fitted, ModelState } from "./fitted.ts";
import { figure } from "./result.ts";

/** What the Durbin–Watson and Breusch–Pagan tests need of consecutive weighted residuals. */
export interface ResidualSums {
  readonly first: number;
  readonly last: number;
  /** Σ (eᵢ − eᵢ₋₁)². */
  readonly steps: number;
  /** The unweighted regression of squared residuals on the predictors. */
  readonly squares: Moments;
}

export function residualSums(
  arena: Arena,
  design: Design,
  rows: Rows,
  weighted: Float64Array,
  precise: boolean,
): ResidualSums {
  const squares = new Float64Array(weighted.length);
  let steps = 0;
  for (let row = 0; row < weighted.length; row++) {
    squares[row] = weighted[row] * weighted[row];
    if (row > 0) steps += (weighted[row] - weighted[row - 1]) ** 2;
  }
  return {
    first: weighted[0],
    last: weighted[weighted.length - 1],
    steps,
    squares: momentsOf(arena, design, withResponse(arena, design, rows, squares), precise),
  };
}

export function joinResidualSums(design: Design, a: ResidualSums, b: ResidualSums): ResidualSums {
  return {
    first: a.first,
    last: b.last,
    steps: a.steps + (b.first - a.last) ** 2 + b.steps,
    squares: mergeMoments(design, a.squares, b.squares),
  };
}

export function residualTests(
  { design, estimate, solution, hasInference }: Fitted,
  { steps, squares }: ResidualSums,
): ModelState["residualTests"] {
  const columns = designColumns(design, squares);
  const predictors = design.intercept ? columns.predictors : [INTERCEPT, ...columns.predictors];
  const { effects, rss, kept } = solveNormalEquation(design, squares, { ...columns, predictors });
  const explained = dot(effects, effects, 1);
  const df = kept.length - 1;
  const { rss: total } = hasInference ? solution : estimate;
  // Residuals that are all of one size differ only by rounding, which is no evidence.
  const varies = explained + rss > 1e-20 * effects[0] ** 2;
  const statistic =
    hasInference && total > 0 && df > 0 && varies ? (squares.n * explained) / (explained + rss) : Number.NaN;
  return {
    durbinWatson: figure(steps / total),
    breuschPagan: {
      statistic: figure(statistic),
      df,
      pValue: Number.isNaN(statistic) ? null : figure(chiSquareTail(statistic, df)),
    },
  };
}
