import type { CostFunction } from "leastsq";

export const MOST_STEPS = 100_000;

/** What decides a descent. */
export interface Course {
  readonly cost: CostFunction;
  readonly start: readonly number[];
  readonly alpha: number;
  /** The steps asked for. A run that diverges ends sooner, before its figures overflow. */
  readonly steps: number;
}

/** A descent, worked out to its end so that any step can be shown at once. */
export interface Run extends Course {
  readonly path: number[][];
  readonly costHistory: number[];
  readonly diverged: boolean;
}

export function makeRun({ cost, start, alpha, steps }: Course): Run {
  const {
    path = [],
    costHistory,
    diverged,
  } = cost.descend({ theta: start, alpha, iterations: steps, path: true });
  return { cost, start, alpha, steps, path, costHistory, diverged };
}

/** From zeros, at a round, stable rate that is slow enough to watch. It is 0.01 for the course's first file. */
export function usualRun(cost: CostFunction): Run {
  const [digits, exponent] = (cost.maxAlpha / 2).toExponential().split("e");
  const safe = Number(`${digits[0]}e${exponent}`) || 1;
  const start = cost.terms.map(() => 0);
  return makeRun(
    cost.scale === "none"
      ? { cost, start, alpha: safe, steps: 1500 }
      : { cost, start, alpha: Math.min(safe, 0.1), steps: 400 },
  );
}

/** Six rates of the series 1, 3, 10, 30…, ending with the first that diverges. */
export function ratesToCompare({ maxAlpha }: CostFunction): number[] {
  const exponent = Math.floor(Math.log10(maxAlpha));
  const series = [-3, -2, -1, 0, 1].flatMap((shift) =>
    [1, 3].map((digit) => Number(`${digit}e${exponent + shift}`)),
  );
  const end = series.findIndex((alpha) => alpha >= maxAlpha) + 1;
  return series.slice(end - 6, end);
}
