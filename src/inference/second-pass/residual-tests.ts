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

/** Some consecutive times. `direction` is 1 if they only rise, −1 if they only fall, 0 for one time, and else NaN. */
interface Run {
  readonly first: number;
  readonly last: number;
  readonly direction: number;
}

/** What the tests need of consecutive residuals. */
interface ResidualSums {
  readonly first: number;
  readonly last: number;
  /** Σ (eᵢ − eᵢ₋₁)². */
  readonly steps: number;
  /** Where a time is given. */
  readonly times?: Run;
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
            times: sums.times && part.times && joinRuns(sums.times, part.times),
            squares: mergeMoments(fitted.design, sums.squares, part.squares),
          }
        : part;
    },
    finish() {
      const { rss } = hasInference(fitted) ? fitted.solution : fitted.estimate;
      // Neighbours in the file are neighbours in time only for one series, in order.
      const isSeries = !fitted.design.panel && !Number.isNaN(sums.times?.direction);
      return {
        durbinWatson: isSeries ? figure(sums.steps / rss) : null,
        breuschPagan: breuschPagan(fitted, sums.squares),
      };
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
    times: design.time === undefined ? undefined : runOf(arena.view(rows.atoms[design.time], rows.count)),
    squares: momentsOf(arena, design, unweighted, view.setup.precise),
  };
}

function runOf(times: Float64Array): Run {
  const [first, last] = [times[0], times[times.length - 1]];
  const direction = Math.sign(last - first);
  const isSteady = times.every((time, row) => row === 0 || direction * (time - times[row - 1]) > 0);
  return { first, last, direction: isSteady ? direction : Number.NaN };
}

function joinRuns(a: Run, b: Run): Run {
  const direction = Math.sign(b.first - a.last);
  const isSteady =
    direction !== 0 && [a, b].every((run) => run.direction === 0 || run.direction === direction);
  return { first: a.first, last: b.last, direction: isSteady ? direction : Number.NaN };
}

/**
 * Koenker's form: n R² of the regression of squared residuals on the predictors and a constant. It is not χ² with
 * instruments, nor with absorbed effects, whose small levels shrink their own residuals.
 */
function breuschPagan(fitted: Fitted, moments: Moments): Diagnostics["breuschPagan"] {
  const { design } = fitted;
  if (design.absorbed.length + design.endogenous.length > 0) return { statistic: null, df: 0, pValue: null };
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
