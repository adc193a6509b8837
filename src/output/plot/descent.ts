import { LeastsqError } from "../../core/error.ts";
import type { Rules } from "../../core/options.ts";
import { countOf, quoteList } from "../../core/text.ts";
import { type CostFunction, DESCENT_RULES } from "../../estimate/cost.ts";
import type { DescentRecord, Scale } from "../../inference/result.ts";
import { SCALE_RULE } from "../../model/model.ts";
import { figureText } from "./axis.ts";
import { isCostFunction, modelOf, type Subject } from "./subject.ts";

/** The descent to draw. What is left out comes from the model's own descent, if it was fitted by one. */
export interface DescentOptions {
  readonly scale?: Scale;
  /** In the scaled space. */
  readonly start?: readonly number[];
  readonly iterations?: number;
  readonly alpha?: number;
}

export const RUN_RULES: Rules<DescentOptions> = {
  scale: SCALE_RULE,
  start: DESCENT_RULES.theta,
  iterations: DESCENT_RULES.iterations,
  alpha: DESCENT_RULES.alpha,
};

export interface Descent {
  readonly cost: CostFunction;
  readonly theta: number[];
  readonly alpha: number;
  readonly iterations: number;
}

export function chooseDescent(
  subject: Subject,
  options: DescentOptions,
  usual: Pick<Required<DescentOptions>, "scale" | "iterations">,
): Descent {
  let cost: CostFunction;
  let own: DescentRecord | undefined;
  if (isCostFunction(subject)) {
    cost = subject;
    if (options.scale !== undefined && options.scale !== cost.scale) {
      throw new LeastsqError("BAD_OPTION", "A cost function's scale cannot be changed.", {
        remedy: "Pass the model instead, or give the scale to costFunction.",
      });
    }
  } else {
    const model = modelOf(subject);
    cost = model.costFunction({ scale: options.scale ?? model.descent?.scale ?? usual.scale });
    // A start and a rate mean nothing on another scale.
    if (model.descent?.scale === cost.scale) own = model.descent;
  }
  return {
    cost,
    theta: [...checkTheta(cost, "start", options.start ?? own?.start ?? cost.terms.map(() => 0))],
    alpha: options.alpha ?? own?.alpha ?? Number((cost.maxAlpha / 4).toPrecision(1)),
    iterations: options.iterations ?? own?.iterations ?? usual.iterations,
  };
}

export function checkTheta(
  { terms }: CostFunction,
  option: string,
  theta: readonly number[],
): readonly number[] {
  if (theta.length === terms.length) return theta;
  throw new LeastsqError("BAD_SHAPE", `A θ in the option ${option} has ${countOf(theta.length, "value")}.`, {
    remedy: `Give ${terms.length}, for ${quoteList(terms)}.`,
  });
}

/** The steps from 0 to `last` worth drawing: each early one, where θ moves most, then ever fewer. */
export function keptSteps(last: number): number[] {
  const steps: number[] = [];
  // Odd strides keep both sides of a zigzag.
  for (let step = 0; step < last; step += 1 + 2 * Math.floor(step / 80)) steps.push(step);
  return last < 0 ? [] : [...steps, last];
}

/** θ at the kept steps alone, so that millions of steps take no memory. It ends where θ overflows. */
export function tracePath({ cost, theta, alpha, iterations }: Descent): number[][] {
  const steps = keptSteps(iterations);
  const path = [theta];
  for (let index = 1; index < steps.length; index++) {
    const next = cost.descend({
      theta: path[index - 1],
      alpha,
      iterations: steps[index] - steps[index - 1],
    }).theta;
    if (!next.every(Number.isFinite)) break;
    path.push(next);
  }
  return path;
}

export function describeScale({ scale }: CostFunction): string {
  return { std: "standardised predictors", range: "predictors scaled by range", none: "unscaled" }[scale];
}

export function describeDescent({ cost, alpha, iterations }: Descent): string {
  const fate =
    alpha >= cost.maxAlpha ? ` · diverges: α must be under ${figureText(cost.stableAlpha, 5)}` : "";
  return `${countOf(iterations, "step")} at α = ${figureText(alpha, 4)} · ${describeScale(cost)}${fate}`;
}
