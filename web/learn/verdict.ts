// Says whether a descent has converged, is still going, has stalled or diverges, and why.
import { formatNumber } from "leastsq";
import { formatCount } from "../shared/numbers.ts";
import { brief, thetaName } from "./notation.ts";
import { MOST_STEPS, type Run } from "./run.ts";

export interface Verdict {
  readonly name: "Converged" | "Still going" | "Stalled" | "Diverges";
  readonly reason: string;
}

/** The distance from the optimum at which θ has the five digits that the page shows. */
const CONVERGED = 1e-5;
/** The curve looks flat once this share of the run's fall in cost is left. */
const FLAT = 1e-3;

export function verdictOn(run: Run, step: number): Verdict {
  const { cost, alpha, path, costHistory } = run;
  if (run.diverged) {
    const cure = cost.scale === "none" ? ", or scale the predictors" : "";
    const reason = `α = ${formatNumber(alpha)} is too large: each step overshoots by more than it corrects, so the cost grows. Use ${formatNumber(cost.stableAlpha)} or less${cure}.`;
    return { name: "Diverges", reason };
  }
  const arrival = path.findLastIndex((theta) => cost.distance(theta) > CONVERGED) + 1;
  if (arrival <= step) {
    const reason = `From step ${formatCount(arrival)} on, θ is the exact solution to about five digits. The gradient is nearly 0 there, so the steps no longer move it.`;
    return { name: "Converged", reason };
  }
  const gap = describeGap(run, path[step]);
  if (arrival < path.length)
    return { name: "Still going", reason: `${gap} It converges at step ${formatCount(arrival)}.` };

  const { steps, zigzags } = outlook(run);
  const need = Number.isFinite(steps)
    ? `${formatCount(roundDown(steps))} or more steps beyond the last`
    : "more steps than can be counted";
  const cause = causeOfDelay(run, zigzags);
  if (steps <= MOST_STEPS) return { name: "Still going", reason: `${gap} It needs ${need}. ${cause}` };
  const end = costHistory[run.steps];
  const isFlat = costHistory[step] - end <= FLAT * (costHistory[0] - end);
  return isFlat
    ? { name: "Stalled", reason: `${gap} It would need ${need}. ${cause}` }
    : { name: "Still going", reason: `${gap} The cost is falling, but θ will stall. ${cause}` };
}

/** Names the coefficient that has furthest to go. */
function describeGap({ cost }: Run, theta: readonly number[]): string {
  const gaps = theta.map((value, index) => Math.abs(value - cost.optimum[index]));
  const worst = gaps.indexOf(Math.max(...gaps));
  const [now, exact] = [theta, cost.optimum].map((values) => brief(values[worst]));
  return now === exact ? "θ is nearly there." : `${thetaName(worst)} is ${now}, and should reach ${exact}.`;
}

/**
 * The least number of steps still needed at the end of a run. A step takes the error e to e − α∇J, and no later step
 * shrinks it by a greater share than this one: ‖e − α∇J‖² / ‖e‖² = 1 − (2α e·∇J − α² ∇J·∇J) / e·e.
 */
function outlook({ cost, alpha, path, steps }: Run): { steps: number; zigzags: boolean } {
  const theta = path[steps];
  const error = theta.map((value, index) => value - cost.optimum[index]);
  const move = cost.gradient(theta).map((slope) => alpha * slope);
  const dot = (one: number[], other: number[]) =>
    one.reduce((sum, value, index) => sum + value * other[index], 0);
  const share = (2 * dot(error, move) - dot(move, move)) / dot(error, error);
  const needed = (2 * Math.log(CONVERGED / cost.distance(theta))) / Math.log1p(-Math.min(share, 1));
  return { steps: share > 0 ? Math.max(needed, 1) : Infinity, zigzags: dot(error, move) > dot(error, error) };
}

function causeOfDelay({ cost, alpha }: Run, zigzags: boolean): string {
  if (zigzags) return "α is so near its limit that each step jumps across the valley. Lower it.";
  if (alpha < cost.maxAlpha / 20)
    return `α is far below its limit of ${formatNumber(cost.stableAlpha)}. Raise it.`;
  if (cost.scale !== "none")
    return "The predictors are correlated, which makes the cost a long, narrow valley.";
  const { terms, columnSizes: sizes } = cost;
  const [largest, least] = [Math.max(...sizes), Math.min(...sizes)].map((size) => sizes.indexOf(size));
  if (sizes[largest] < 5 * sizes[least])
    return "The cost is a long, narrow valley. Scaling the predictors may round it.";
  const size = (index: number) => formatNumber(sizes[index], 2);
  const [large, small] = [largest, least].map((index) =>
    terms[index] === "(Intercept)" ? "the constant" : terms[index],
  );
  return `Values of ${large} are about ${size(largest)}, and of ${small} about ${size(least)}. An α that is stable for the first hardly moves ${thetaName(least)}. Scale the predictors to even them out.`;
}

/** To two digits. */
function roundDown(count: number): number {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(count)) - 1);
  return Math.floor(count / unit) * unit;
}
