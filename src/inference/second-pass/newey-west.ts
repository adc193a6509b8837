// Newey–West errors, with fixest's small-sample rule: that of clusters, with the periods in their place.
import { type SerialMeat, type SerialScores, SerialTotals, serialScores } from "../../accumulate/serial.ts";
import type { Problem } from "../../estimate/problem.ts";
import type { AnySource } from "../../run/pass.ts";
import type { Covariance } from "../covariance.ts";
import type { Equation } from "../equation.ts";
import { orthogonalMeat, rootOf } from "../sandwich.ts";
import type { Accumulator } from "./accumulator.ts";
import { type BatchView, type Residual, residualOf } from "./batch-view.ts";

export function neweyWestAccumulator(
  problem: Problem,
  equation: Equation,
  wantedLags: number | undefined,
  source: AnySource,
): Accumulator<Covariance, SerialScores> {
  const { design, moments } = problem;
  const { solution } = equation;
  const totals = new SerialTotals(
    design,
    moments.gram.width,
    "createStore" in source ? source.createStore : undefined,
  );
  const order = { kind: "newey-west", residual: residualOf(problem, solution) };
  return {
    order,
    add: (part) => totals.add(part),
    finish() {
      const found = totals.finish(wantedLags);
      return neweyWestCovariance(problem, equation, {
        ...found,
        meat: orthogonalMeat(problem, solution, found.meat),
      });
    },
  };
}

/** `meat` is that of the orthogonal columns. */
export function neweyWestCovariance(
  { design, moments }: Problem,
  { solution, dfResidual }: Equation,
  { meat, lags, periods, warnings }: SerialMeat,
): Covariance {
  const correction = (periods / (periods - 1)) * ((moments.n - 1) / dfResidual);
  const root = rootOf(solution, meat, correction);
  return { kind: "newey-west", root, lags, ...(design.panel && { periods }), notes: warnings };
}

export function neweyWestPart(view: BatchView, { residual }: { residual: Residual }): SerialScores {
  const scores = view.scores(residual);
  return serialScores(view.arena, view.design, view.rows, view.block(), scores);
}
