import type { Solution } from "../estimate/normal-equation.ts";
import type { Problem } from "../estimate/problem.ts";
import { CLASSICAL, type Covariance } from "./covariance.ts";

/** One regression with its errors: a model's own, or a first stage. */
export interface Equation {
  readonly solution: Solution;
  readonly dfResidual: number;
  /** In units of the response's `unit`; NaN with no residual degrees of freedom. */
  readonly sigma: number;
  readonly covariance: Covariance;
}

/** An equation with classical errors. */
export function equationOf({ moments, within }: Problem, solution: Solution): Equation {
  const dfResidual = Math.max(0, moments.n - solution.kept.length - (within?.rank ?? 0));
  const sigma = dfResidual > 0 ? Math.sqrt(solution.rss / dfResidual) : Number.NaN;
  return { solution, dfResidual, sigma, covariance: CLASSICAL };
}
