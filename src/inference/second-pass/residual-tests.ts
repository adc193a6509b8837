// The Durbin–Watson and Breusch–Pagan tests, on the weighted residuals √w·e.
import { mergeMoments } from "../../accumulate/merge.ts";
import { type Moments, momentsOf } from "../../accumulate/moments.ts";
import { dot } from "../../core/numbers.ts";
import { designColumns, INTERCEPT } from "../../design/contrasts.ts";
import { withResponse } from "../../design/load-batch.ts";
import { solveNormalEquation } from "../../estimate/normal-equation.ts";
import { chiSquareTail } from "../distributions.ts";
import { type Fitted, hasInference } from "../fitted.ts";
import { type Diagnostics, figure } from "../result.ts";
import type { Accumulator } from "./accumulator.ts";
import type { BatchView, Residual } from "./batch-view.ts";

/** What the tests need of consecutive residuals. */
interface ResidualSums {
  readonly first: number;
  readonly last: number;
  /** Σ (eᵢ − eᵢ₋₁)². */
  readonly steps: number;
  /** The unweighted regression of squared residuals on the predictors. */
  readonly squares: Moments;
}

export function residualTestAccumulator(
  fitted: Fitted,
  residual: Residual,
): Accumulator<Omit<Diagnostics, "vif">, ResidualSums | undefined> {
  const order = { kind: "residual-tests", residual };
  let sums: ResidualSums;
  return {
    order,
    add(part) {
      if (!part) return;
      sums = sums
        ? {
            first: sums.first,
            last: part.last,
            steps: sums.steps + (part.first - sums.last) ** 2 + part.steps,
            squares: mergeMoments(fitted.design, sums.squares, part.squares),
          }
        : part;
    },
    finish() {
      const { rss } = hasInference(fitted) ? fitted.solution : fitted.estimate;
      return { durbinWatson: figure(sums.steps / rss), breuschPagan: breuschPagan(fitted, sums.squares) };
    },
  };
}

export function residualSumsPart(
  view: BatchView,
  { residual }: { residual: Residual },
): ResidualSums | undefined {
  const { arena, design, rows } = view;
  if (rows.count === 0) return undefined;
  const weighted = view.weightedResiduals(residual);
  const squares = new Float64Array(weighted.length);
  let steps = 0;
  for (let row = 0; row < weighted.length; row++) {
    squares[row] = weighted[row] * weighted[row];
    if (row > 0) steps += (weighted[row] - weighted[row - 1]) ** 2;
  }
  const unweighted = { ...withResponse(arena, design, rows, squares), weights: rows.frequency };
  return {
    first: weighted[0],
    last: weighted[weighted.length - 1],
    steps,
    squares: momentsOf(arena, design, unweighted, view.setup.precise),
  };
}

/** Koenker's form: n R² of the regression of squared residuals on the predictors and a constant. */
function breuschPagan(fitted: Fitted, moments: Moments): Diagnostics["breuschPagan"] {
  const { design } = fitted;
  const columns = designColumns(design, moments);
  const predictors = design.intercept ? columns.predictors : [INTERCEPT, ...columns.predictors];
  const { projections, rss, kept } = solveNormalEquation({ design, moments }, { ...columns, predictors });
  const explained = dot(projections, projections, 1);
  const df = kept.length - 1;
  // Residuals that are all of one size differ only by rounding, which is no evidence.
  const varies = explained + rss > 1e-20 * projections[0] ** 2;
  if (!hasInference(fitted) || fitted.solution.rss === 0 || df === 0 || !varies) {
    return { statistic: null, df, pValue: null };
  }
  const statistic = (moments.n * explained) / (explained + rss);
  return { statistic: figure(statistic), df, pValue: figure(chiSquareTail(statistic, df)) };
}
