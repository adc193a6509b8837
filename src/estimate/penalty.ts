import type { Moments } from "../accumulate/moments.ts";
import { range } from "../core/numbers.ts";
import { designColumns } from "../design/contrasts.ts";
import type { Design } from "../design/design.ts";
import { entry } from "../wasm/matrix.ts";
import { CostFunction } from "./cost.ts";
import { ElasticNet } from "./elastic-net.ts";
import type { Estimate } from "./normal-equation.ts";
import { predictorCovariance } from "./predictor-covariance.ts";
import { Scaling, spreadsOf } from "./scaling.ts";
import { crossValidate, type HeldOutError } from "./validation.ts";

const PATH_LENGTH = 100;

export interface PenaltyRequest {
  /** "cv" takes the λ of least held-out error, and "1se" the largest within one standard error of that. */
  readonly lambda: number | "cv" | "1se";
  readonly l1Ratio: number;
}

export interface PathError {
  readonly lambda: number;
  readonly mse: number;
  readonly mseStdError: number;
}

export interface Penalty {
  readonly lambda: number;
  readonly l1Ratio: number;
  /** The held-out error of each λ that was tried, largest λ first. */
  readonly pathErrors?: readonly PathError[];
}

/** The places on a path of the least error, and of the largest λ whose error is within one standard error of it. */
export function chooseLambdas(path: readonly PathError[]): Record<"cv" | "1se", number> {
  const cv = path.reduce((least, { mse }, index) => (mse < path[least].mse ? index : least), 0);
  return { cv, "1se": path.findIndex(({ mse }) => mse <= path[cv].mse + path[cv].mseStdError) };
}

export function estimatePenalized(
  design: Design,
  moments: Moments,
  { lambda, l1Ratio }: PenaltyRequest,
  folds?: readonly Moments[],
): { penalty: Penalty; estimate: Estimate; heldOut?: HeldOutError } {
  const problem = new PenalizedProblem(design, moments);
  const lambdas = typeof lambda === "number" ? [lambda] : problem.lambdas(l1Ratio);
  const errors =
    folds &&
    crossValidate(design, moments, folds, (training) => {
      const trained = new PenalizedProblem(design, training);
      return lambdas.map((tried) => trained.scaling.residual(trained.solve(tried, l1Ratio)));
    });
  const pathErrors = (errors ?? []).map(({ mse, mseStdError }, at) => ({
    lambda: lambdas[at],
    mse,
    mseStdError,
  }));
  const chosen = typeof lambda === "number" ? 0 : chooseLambdas(pathErrors)[lambda];
  return {
    penalty: { lambda: lambdas[chosen], l1Ratio, ...(typeof lambda !== "number" && { pathErrors }) },
    estimate: problem.scaling.estimate(problem.solve(lambdas[chosen], l1Ratio)),
    heldOut: errors?.[chosen],
  };
}

/** The standardised predictors that a penalty applies to: all but the constant ones. */
export function penaltyScaling(design: Design, moments: Moments): Scaling {
  const columns = designColumns(design, moments);
  const spreads = spreadsOf(design, moments, columns.predictors);
  const varies = (column: number) => spreads[column].variance > 0;
  const chosen = range(spreads.length).filter((column) =>
    design.intercept ? column === 0 || varies(column) : varies(column) || spreads[column].mean !== 0,
  );
  return new Scaling(design, moments, columns, chosen, "population");
}

/**
 * Minimises RSS / 2n + λ(r‖θ‖₁ + (1 − r)‖θ‖² / 2) over standardised predictors, with a free intercept and the
 * weights scaled to a mean of 1. Each solution starts from the one before, so a falling path is cheap.
 */
export class PenalizedProblem {
  readonly scaling: Scaling;
  readonly #intercept: number[];
  readonly #net: ElasticNet;
  /** The lasso's λ at which every slope is 0. */
  readonly #largestLambda: number;

  constructor(design: Design, moments: Moments) {
    this.scaling = penaltyScaling(design, moments);
    const { response } = this.scaling.columns;
    const [{ mean, centred, variation }] = spreadsOf(design, moments, [response]);
    const weight = entry(moments.gram, 0, 0);
    const slopes = this.scaling.vectors.slice(design.intercept ? 1 : 0);
    const target = design.intercept ? centred : response.vector;
    const { covariance, pull } = predictorCovariance(moments.gram, weight, slopes, target);
    this.#intercept = design.intercept ? [mean * response.unit] : [];
    this.#largestLambda = Math.max(0, ...pull.map(Math.abs)) * response.unit;
    this.#net = new ElasticNet(covariance, pull, 1e-13 * Math.sqrt(variation));
  }

  /** From where the penalty leaves next to nothing, down to where it does next to nothing. */
  lambdas(l1Ratio: number): number[] {
    const largest = this.#largestLambda || 1;
    // A ridge penalty competes with correlations, which have no units; a lasso penalty with the response's scale.
    const top = l1Ratio > 0 ? largest / Math.max(l1Ratio, 1e-3) : 1e3;
    const bottom = Math.min(
      l1Ratio > 0 ? 1e-4 * top : Infinity,
      l1Ratio < 1 ? 1e-6 / (1 - l1Ratio) : Infinity,
    );
    return range(PATH_LENGTH).map((index) => top * (bottom / top) ** (index / (PATH_LENGTH - 1)));
  }

  /** θ for `scaling`, the intercept first. */
  solve(lambda: number, l1Ratio: number): number[] {
    // With no penalty to steady it, the covariance in doubles would lose digits.
    if (lambda === 0) return [...new CostFunction(this.scaling, "std").optimum];
    const { unit } = this.scaling.columns.response;
    const slopes = this.#net.minimize((lambda * l1Ratio) / unit, lambda * (1 - l1Ratio));
    return [...this.#intercept, ...slopes.map((value) => value * unit)];
  }
}
