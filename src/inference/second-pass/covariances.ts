import type { CovarianceRequest } from "../covariance.ts";
import type { Equation } from "../equation.ts";
import { clusterAccumulator } from "./clustered.ts";
import { neweyWestAccumulator } from "./newey-west.ts";
import type { SecondPass } from "./plan.ts";
import { robustAccumulator } from "./robust.ts";

/** Asks the pass for an equation's errors. The function that it returns gives the equation with them. */
export function includeCovariance(
  pass: SecondPass,
  equation: Equation,
  request: CovarianceRequest,
): () => Equation {
  // With no residuals there are no errors of any kind.
  if (request.kind === "classical" || equation.dfResidual === 0) return () => equation;
  const covariance = pass.include(accumulatorFor(pass, equation, request));
  return () => ({ ...equation, covariance: covariance() });
}

function accumulatorFor(
  { fitted: problem, source }: SecondPass,
  equation: Equation,
  request: Exclude<CovarianceRequest, { kind: "classical" }>,
) {
  switch (request.kind) {
    case "robust":
      return robustAccumulator(problem, equation, request.se);
    case "clustered":
      return clusterAccumulator(problem, equation, request.se);
    case "newey-west":
      return neweyWestAccumulator(problem, equation, request.lags, source);
  }
}
