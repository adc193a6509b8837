import type { Moments } from "../accumulate/moments.ts";
import type { DesignColumns } from "../design/contrasts.ts";
import { CostFunction } from "./cost.ts";
import { type DescentRecord, type DescentRequest, runDescent } from "./descent.ts";
import { type Estimate, type Solution, solveNormalEquation } from "./normal-equation.ts";
import { estimatePenalized, type Penalty, type PenaltyRequest } from "./penalty.ts";
import type { Problem } from "./problem.ts";
import { Scaling } from "./scaling.ts";
import { solveTwoStage } from "./two-stage.ts";
import { crossValidate, type HeldOutError } from "./validation.ts";

export type EstimatorRequest =
  | { readonly kind: "exact" }
  | { readonly kind: "two-stage" }
  | ({ readonly kind: "descent" } & DescentRequest)
  | ({ readonly kind: "penalty" } & PenaltyRequest);

/** How a model's coefficients were found. */
export type Estimator =
  | { readonly kind: "exact" }
  | { readonly kind: "two-stage" }
  | { readonly kind: "descent"; readonly descent: DescentRecord }
  | ({ readonly kind: "penalty" } & Penalty);

export interface Estimation {
  readonly estimator: Estimator;
  readonly estimate: Estimate;
  /** Where folds were given. */
  readonly heldOut?: HeldOutError;
}

/** The solution that inference rests on: by two stages if the design has instruments, and else by least squares. */
export function solve(problem: Problem, columns?: DesignColumns, aliased?: ReadonlySet<number>): Solution {
  const ordinary = solveNormalEquation(problem, columns, aliased);
  return problem.design.endogenous.length > 0 ? solveTwoStage(problem, ordinary) : ordinary;
}

/** `folds` are those of a cross-validation, if one was asked for. */
export function runEstimator(
  request: EstimatorRequest,
  problem: Problem,
  solution: Solution,
  folds?: readonly Moments[],
): Estimation {
  const { design, moments } = problem;
  switch (request.kind) {
    case "exact": {
      const train = (training: Moments) => [solveNormalEquation({ design, moments: training }).residual];
      const heldOut = folds && crossValidate(design, moments, folds, train)[0];
      return { estimator: request, estimate: solution, heldOut };
    }
    case "two-stage":
      return { estimator: request, estimate: solution };
    case "descent": {
      const scaling = new Scaling(design, moments, solution.columns, solution.kept, request.scale);
      const descent = runDescent(new CostFunction(scaling, request.scale), request);
      return { estimator: { kind: "descent", descent }, estimate: scaling.estimate(descent.theta) };
    }
    case "penalty": {
      const { penalty, ...found } = estimatePenalized(design, moments, request, folds);
      return { estimator: { kind: "penalty", ...penalty }, ...found };
    }
  }
}

/** Why an estimator has no errors, tests or intervals, if it has none. */
export function whyNoInference(estimator: Estimator): { cause: string; remedy: string } | undefined {
  if (estimator.kind === "penalty") {
    return { cause: "A penalised fit is biased on purpose", remedy: "Fit without a penalty." };
  }
  if (estimator.kind !== "descent" || estimator.descent.converged) return undefined;
  const remedy = "Run more iterations, or use the exact method.";
  return { cause: "This descent stopped short of the optimum", remedy };
}
