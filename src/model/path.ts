import { isListOf, isNumber, type Rules } from "../core/options.ts";
import { PenalizedProblem } from "../estimate/penalty.ts";
import { type Fitted, requirePlain } from "../inference/fitted.ts";
import { figure, type PathPoint } from "../inference/result.ts";

export interface PathOptions {
  /** The default is the model's own, or 1 (the lasso). */
  readonly l1Ratio?: number;
  /** The default is 100 values, log-spaced down from the one that leaves no predictor. */
  readonly lambdas?: ArrayLike<number>;
}

export const LAMBDA_RULE = isNumber("a number of 0 or more", (lambda) => lambda >= 0);

export const PATH_RULES: Rules<PathOptions> = {
  l1Ratio: isNumber("a number from 0 to 1", (ratio) => ratio >= 0 && ratio <= 1),
  lambdas: isListOf("a list of numbers of 0 or more", LAMBDA_RULE[1]),
};

export function penaltyPath({ design, moments, estimator }: Fitted, options: PathOptions): PathPoint[] {
  requirePlain({ design }, "path of penalties");
  const own = estimator.kind === "penalty" ? estimator : undefined;
  const problem = new PenalizedProblem(design, moments);
  const { scaling } = problem;
  const l1Ratio = options.l1Ratio ?? own?.l1Ratio ?? 1;
  const scored = l1Ratio === own?.l1Ratio ? own.pathErrors : undefined;
  const lambdas = options.lambdas ?? scored?.map(({ lambda }) => lambda) ?? problem.lambdas(l1Ratio);
  return Array.from(lambdas, (lambda) => {
    const theta = problem.solve(lambda, l1Ratio);
    return {
      lambda,
      estimates: scaling.place(scaling.unscale(theta)).map(figure),
      standardized: scaling.place(theta).map(figure),
      ...scored?.find((point) => point.lambda === lambda),
    };
  });
}
