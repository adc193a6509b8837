import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { dot, range } from "../core/numbers.ts";
import {
  checkOptions,
  isFlag,
  isFunction,
  isList,
  isListOf,
  isNumber,
  isWhole,
  type Rule,
} from "../core/options.ts";
import { countOf, quote, quoteList } from "../core/text.ts";
import { checkSquarable } from "../design/contrasts.ts";
import { withKernel } from "../wasm/algebra.ts";
import { cholesky, triangle } from "../wasm/cholesky.ts";
import { congruence, type ExtendedMatrix, entry, gapOf } from "../wasm/matrix.ts";
import { largestEigenvalue } from "./eigenvalue.ts";
import { gradientStep } from "./gradient-step.ts";
import type { Scale, Scaling } from "./scaling.ts";

export const DESCENT_RULES = {
  theta: isListOf("a list of numbers", Number.isFinite),
  alpha: isNumber("a number above 0", (alpha) => alpha > 0),
  iterations: isWhole(0, LIMITS.iterations),
} satisfies Record<string, Rule>;

export interface Descent {
  readonly theta: number[];
  /** The cost before the first step and after each. */
  readonly costHistory: number[];
  /** θ at the same moments, if asked for. */
  readonly path?: number[][];
  /** α is past the largest stable one. The run then ends before its figures overflow. */
  readonly diverged: boolean;
}

export interface RateComparison {
  readonly rates: { readonly alpha: number; readonly costHistory: number[]; readonly diverged: boolean }[];
  /** The α that first comes within a billionth of the way to the least cost, or else that ends lowest. */
  readonly fastest: number | null;
}

/**
 * The cost function: J(θ) = Σ (h(x) − y)² / 2n = ‖Xθ − y‖² / 2n.
 *
 * With X = QR and z = Qᵀy, ‖Xθ − y‖² = ‖Rθ − z‖² + ρ², where ρ² is the least sum of squares that any θ has. R, z and
 * ρ come from the summary, so J takes the same time for any number of rows. Every θ is in the scaled space, with one
 * entry for each of `terms`.
 *
 * @example
 * const cost = fit(houses, "price ~ area").costFunction({ scale: "std" });
 * cost.descend({ alpha: cost.maxAlpha / 2, iterations: 100 }).theta;
 */
export class CostFunction {
  readonly terms: readonly string[];
  readonly n: number;
  /** A scaled column is (column − center) / spread. */
  readonly center: readonly number[];
  readonly spread: readonly number[];
  /** The root mean square of each scaled column. */
  readonly columnSizes: readonly number[];
  readonly optimum: readonly number[];
  readonly minimum: number;
  readonly #scaling: Scaling;
  readonly #gram: ExtendedMatrix;
  /** The rows of R, end to end, as the kernel's `evaluate` takes them. */
  readonly #rows: Float64Array;
  readonly #z: number[];
  /** What the error in each θ is measured against. */
  readonly #yardsticks: number[];
  #maxAlpha?: number;

  /** @internal */
  constructor(
    scaling: Scaling,
    readonly scale: Scale,
  ) {
    const { moments, columns, chosen, vectors } = scaling;
    const { unit, vector } = columns.response;
    const size = chosen.length;
    checkSquarable(columns.response);
    if (scale === "none") for (const column of chosen) checkSquarable(columns.predictors[column]);
    const gram = congruence(moments.gram, [...vectors, vector]);
    const floors = range(size + 1).map((index) =>
      index < size ? 1e-14 * Math.sqrt(entry(gram, index, index)) : 0,
    );
    const decomposition = cholesky(gram, floors, floors);
    const rows = triangle(decomposition).slice(0, size);
    this.terms = chosen.map((column) => columns.predictors[column].name);
    this.n = moments.n;
    this.center = scaling.center;
    this.spread = scaling.spread;
    this.columnSizes = range(size).map((index) => Math.sqrt(entry(gram, index, index) / this.n));
    this.optimum = range(size).map((index) => 0 - entry(decomposition.lower, size, index) * unit);
    this.minimum = (decomposition.pivots[size] * unit * unit) / (2 * this.n);
    const parts = this.optimum.map((value, index) => Math.abs(value) * this.columnSizes[index]);
    const slopes = this.terms[0] === "(Intercept)" ? parts.slice(1) : parts;
    const signal = Math.hypot(Math.sqrt(2 * this.minimum), ...slopes) || parts[0] || 1;
    this.#yardsticks = this.optimum.map((value, index) => Math.abs(value) + signal / this.columnSizes[index]);
    this.#scaling = scaling;
    this.#gram = gram;
    this.#rows = new Float64Array(size * gapOf(size));
    for (const [index, row] of rows.entries()) this.#rows.set(row.subarray(0, size), index * gapOf(size));
    this.#z = rows.map((row) => row[size] * unit);
  }

  /** Descent is stable at any α under this: 2 over the largest eigenvalue of XᵀX / n. */
  get maxAlpha(): number {
    this.#maxAlpha ??= (2 * this.n) / largestEigenvalue(this.#gram, this.terms.length);
    return this.#maxAlpha;
  }

  /** The largest α of five digits that is stable. It is the one to print, since `maxAlpha` may round upwards. */
  get stableAlpha(): number {
    const { maxAlpha } = this;
    if (!Number.isFinite(maxAlpha)) return maxAlpha;
    const [digits, exponent] = (maxAlpha * (1 - 1e-12)).toExponential(15).split("e");
    return Number(`${digits.slice(0, 6)}e${exponent}`);
  }

  /** The largest error in θ, relative to that coefficient's size or to a size that would matter for the fit. */
  distance(theta: ArrayLike<number>): number {
    let largest = 0;
    for (let index = 0; index < this.optimum.length; index++) {
      largest = Math.max(largest, Math.abs(theta[index] - this.optimum[index]) / this.#yardsticks[index]);
    }
    return largest;
  }

  cost(theta: ArrayLike<number>): number {
    return this.#evaluating((evaluate) => evaluate(this.#checked(theta)));
  }

  gradient(theta: ArrayLike<number>): number[] {
    return this.#evaluating((evaluate, gradient) => {
      evaluate(this.#checked(theta));
      return this.terms.map((_, index) => gradient(index));
    });
  }

  /** One simultaneous update of every θ. */
  step(theta: ArrayLike<number>, alpha: number): number[] {
    checkOptions({ alpha: alpha ?? null }, { alpha: DESCENT_RULES.alpha });
    const gradient = this.gradient(theta);
    return gradientStep(Array.from(theta), (index) => gradient[index], alpha);
  }

  /** θ as coefficients in the data's units. */
  toEstimates(theta: ArrayLike<number>): number[] {
    return this.#scaling.unscale(this.#checked(theta));
  }

  fromEstimates(estimates: ArrayLike<number>): number[] {
    return this.#scaling.rescale(this.#checked(estimates));
  }

  /** Batch gradient descent from `theta`, or from zeros. It stops early once `until` holds. */
  descend(options: {
    theta?: ArrayLike<number>;
    alpha: number;
    iterations: number;
    path?: boolean;
    until?: (theta: readonly number[]) => boolean;
  }): Descent {
    const { alpha, iterations, until, theta: start = this.terms.map(() => 0) } = options ?? {};
    checkOptions(
      { ...options, alpha: alpha ?? null, iterations: iterations ?? null },
      { ...DESCENT_RULES, path: isFlag, until: isFunction },
    );
    let theta = this.#checked(start);
    // The trace is at least the largest eigenvalue, and is far quicker to find.
    const diverged = alpha * dot(this.columnSizes, this.columnSizes) > 1.99 && alpha >= this.maxAlpha;
    const costHistory: number[] = [];
    const path: number[][] | undefined = options.path ? [] : undefined;
    this.#evaluating((evaluate, gradient) => {
      let before = theta;
      for (let step = 0; ; step++) {
        const cost = evaluate(theta);
        if (diverged && step > 0 && !Number.isFinite(cost)) {
          // An enormous α overflows in a single step, which is then taken back.
          theta = before;
          break;
        }
        costHistory.push(cost);
        path?.push([...theta]);
        if (step === iterations || (diverged && !(cost <= 1e100 * costHistory[0])) || until?.(theta)) break;
        if (diverged) before = [...theta];
        gradientStep(theta, gradient, alpha);
      }
    });
    return { theta, costHistory, ...(path && { path }), diverged };
  }

  /** The same descent at several learning rates. */
  compareRates(options: { alphas?: ArrayLike<number>; iterations?: number; theta?: ArrayLike<number> } = {}) {
    const { theta: thetaRule, iterations: iterationsRule, alpha: alphaRule } = DESCENT_RULES;
    checkOptions(options, {
      theta: thetaRule,
      iterations: iterationsRule,
      alphas: isListOf("a list of numbers above 0", alphaRule[1]),
    });
    const { alphas = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1], iterations = 50, theta } = options;
    const rates = Array.from(alphas, (alpha) => {
      const { costHistory, diverged } = this.descend({ theta, alpha, iterations });
      return { alpha, costHistory, diverged };
    });
    const ranked = rates
      .filter(({ diverged }) => !diverged)
      .map(({ alpha, costHistory }) => {
        const goal = this.minimum + 1e-9 * (costHistory[0] - this.minimum);
        const arrival = costHistory.findIndex((cost) => cost <= goal);
        return { alpha, arrival: arrival < 0 ? iterations + 1 : arrival, cost: costHistory[iterations] };
      })
      .sort((a, b) => a.arrival - b.arrival || a.cost - b.cost);
    return { rates, fastest: ranked[0]?.alpha ?? null } as RateComparison;
  }

  /** Lends `work` the function J, and the gradient Rᵀ(Rθ − z) / n at the last θ that J was given. */
  #evaluating<Result>(
    work: (evaluate: (theta: readonly number[]) => number, gradient: (index: number) => number) => Result,
  ): Result {
    const size = this.terms.length;
    return withKernel((arena) => {
      const [rows, z] = [arena.put(this.#rows), arena.put(this.#z)];
      const [point, gradient] = [arena.zeros(gapOf(size)), arena.reserve(size)];
      const evaluate = (theta: readonly number[]) => {
        for (let index = 0; index < size; index++) arena.doubles[point / 8 + index] = theta[index];
        return arena.kernel.evaluate(rows, z, size, this.n, point, gradient) / (2 * this.n) + this.minimum;
      };
      return work(evaluate, (index) => arena.doubles[gradient / 8 + index]);
    });
  }

  #checked(theta: ArrayLike<number>): number[] {
    const values = isList(theta) ? Array.from(theta) : [];
    if (isList(theta) && values.length === this.terms.length && values.every(Number.isFinite)) return values;
    const stray = values.find((value) => !Number.isFinite(value));
    const found = isList(theta) ? `has ${countOf(values.length, "value")}` : `is ${quote(theta)}`;
    const problem = `θ ${found}${values.every(Number.isFinite) ? "" : `, among them ${quote(stray)}`}, and the model has ${countOf(this.terms.length, "coefficient")}.`;
    throw new LeastsqError("BAD_SHAPE", problem, {
      value: theta,
      remedy: `Give a flat list with one number for each of ${quoteList(this.terms)}.`,
    });
  }
}
