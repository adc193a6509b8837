import type { SummaryContents } from "../accumulate/summary.ts";
import { range } from "../core/numbers.ts";
import type { DescentRecord } from "../estimate/descent.ts";
import type { Estimate, Solution } from "../estimate/normal-equation.ts";
import { penaltyScaling } from "../estimate/penalty.ts";
import { Scaling } from "../estimate/scaling.ts";
import type { CrossValidation, Diagnostics, PenaltyRecord, StandardErrors } from "./result.ts";

/** What a model holds beyond its summary: the choices made, and what a search or a second pass found. */
export interface ModelState {
  readonly level: number;
  readonly se: StandardErrors;
  readonly anova: boolean;
  readonly descent?: DescentRecord;
  readonly penalty?: PenaltyRecord & { readonly theta: readonly number[] };
  /** The rows of a triangular S, with SᵀS the robust covariance of the kept effects. Classical errors have σI. */
  readonly effectRoot?: readonly (readonly number[])[];
  readonly clusters?: number;
  readonly crossValidation?: CrossValidation;
  readonly pathErrors?: readonly {
    readonly lambda: number;
    readonly mse: number;
    readonly mseStdError: number;
  }[];
  readonly residualTests?: Omit<Diagnostics, "vif">;
}

/** A model's insides. */
export interface Fitted extends SummaryContents {
  readonly state: ModelState;
  readonly solution: Solution;
  /** The solution itself, unless it was found by descent or under a penalty. */
  readonly estimate: Estimate;
  readonly hasInference: boolean;
  readonly dfResidual: number;
  /** In units of the response's `unit`; NaN with no residual degrees of freedom. */
  readonly sigma: number;
  /** The degrees of freedom of t and F. */
  readonly dfTest: number;
}

export function assemble(contents: SummaryContents, solution: Solution, state: ModelState): Fitted {
  const { design, moments, omitted, notes, parts } = contents;
  const { descent, penalty, clusters } = state;
  let estimate: Estimate = solution;
  if (descent) {
    estimate = new Scaling(design, moments, solution.columns, solution.kept, descent.scale).estimate(
      descent.theta,
    );
  }
  if (penalty) estimate = penaltyScaling(design, moments).estimate(penalty.theta);
  const dfResidual = moments.n - solution.kept.length;
  return {
    design,
    moments,
    omitted,
    notes,
    parts,
    state,
    solution,
    estimate,
    hasInference: !penalty && (descent?.converged ?? true),
    dfResidual,
    sigma: dfResidual > 0 ? Math.sqrt(solution.rss / dfResidual) : Number.NaN,
    dfTest: clusters === undefined ? dfResidual : clusters - 1,
  };
}

/** The predictors that have a coefficient. */
export function estimated({ estimate }: Fitted): number[] {
  return range(estimate.coefficients.length).filter((column) => !Number.isNaN(estimate.coefficients[column]));
}
