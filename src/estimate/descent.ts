import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { countOf, formatNumber } from "../core/text.ts";
import type { CostFunction, Descent } from "./cost.ts";
import type { Scale } from "./scaling.ts";

export interface DescentRecord {
  /** In the scaled space, one for each term that is not aliased. */
  readonly theta: readonly number[];
  /** Where the descent began, in the same space. */
  readonly start: readonly number[];
  readonly alpha: number;
  readonly iterations: number;
  /** θ agrees with the exact fit to nine digits. */
  readonly converged: boolean;
  /** `costHistory[0]` is the cost before the first step. */
  readonly costHistory: readonly number[];
  readonly scale: Scale;
}

export interface DescentRequest {
  readonly theta?: ArrayLike<number>;
  readonly alpha?: number;
  readonly iterations?: number;
  readonly scale: Scale;
}

const CONVERGED = 1e-9;
/** A run with no count of steps goes on until rounding would soon stop it. */
const FINISHED = 1e-13;

/** Runs the given number of steps or, without one, to the exact answer. */
export function runDescent(cost: CostFunction, request: DescentRequest): DescentRecord {
  const start = Array.from(request.theta ?? cost.terms.map(() => 0));
  const alpha = request.alpha ?? (Number.isFinite(cost.maxAlpha) ? cost.maxAlpha / 2 : 1);
  // About a second's work.
  const patience = Math.round(Math.max(2000, Math.min(1e6, 1e9 / cost.terms.length ** 2)));
  const until = request.iterations === undefined ? untilStill(cost) : undefined;
  const { theta, costHistory } = stableDescent(cost, {
    theta: start,
    alpha,
    iterations: request.iterations ?? patience,
    until,
  });
  const converged = cost.distance(theta) <= CONVERGED;
  const iterations = costHistory.length - 1;
  if (until && !converged) {
    const cause =
      cost.scale === "none"
        ? advice`Scale the predictors with ${option("scale", "std")}`
        : alpha < cost.maxAlpha / 4
          ? `Raise α towards ${formatNumber(cost.maxAlpha / 2, 3)}`
          : "The predictors are so correlated that the cost is a long, narrow valley. Remove some";
    const problem = `Gradient descent at α = ${formatNumber(alpha, 5)} has not reached the optimum after ${countOf(iterations, "step")}.`;
    throw new LeastsqError("NOT_CONVERGED", problem, { remedy: advice`${cause}, or use the exact method.` });
  }
  return { theta, start, alpha, iterations, converged, costHistory, scale: cost.scale };
}

/** `descend`, but a diverging α is an error. */
export function stableDescent(cost: CostFunction, options: Parameters<CostFunction["descend"]>[0]): Descent {
  const descent = cost.descend(options);
  if (!descent.diverged) return descent;
  const scale = cost.scale === "none" ? ", or scale the predictors" : "";
  throw new LeastsqError("DIVERGED", `Gradient descent diverges at α = ${formatNumber(options.alpha, 5)}.`, {
    value: options.alpha,
    remedy: `α must be under ${formatNumber(cost.stableAlpha)}${scale}.`,
  });
}

/** Holds once θ is at the optimum, or is near it and has come no nearer in a thousand steps. */
function untilStill(cost: CostFunction) {
  let steps = 0;
  let before = Infinity;
  return (theta: readonly number[]) => {
    const now = cost.distance(theta);
    if (now <= FINISHED) return true;
    if (++steps % 1000 !== 0) return false;
    const stalled = now <= CONVERGED && now >= before;
    before = now;
    return stalled;
  };
}
