import type { Moments } from "../accumulate/moments.ts";
import { LeastsqError } from "../core/error.ts";
import { range } from "../core/numbers.ts";
import { formatNumber } from "../core/text.ts";
import { designColumns } from "../design/contrasts.ts";
import type { Design } from "../design/design.ts";
import { type Cholesky, choleskyWithin, solveCholesky } from "../wasm/cholesky.ts";
import { buildMatrix, congruence, entry } from "../wasm/matrix.ts";
import { CostFunction } from "./cost.ts";
import { Scaling, spreadsOf } from "./scaling.ts";

const PATH_LENGTH = 100;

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
  /** Of the standardised predictors. */
  readonly #covariance: Float64Array[];
  /** Slopes in units of the response's `unit`. */
  readonly #theta: Float64Array;
  /** Each predictor's covariance with the current residual. */
  readonly #pull: Float64Array;
  readonly #largestPull: number;
  readonly #tolerance: number;
  /** Along a lasso path the same predictors stay non-zero for many λ, and share this factorisation. */
  #newton?: { readonly key: string; readonly decomposition: Cholesky };

  constructor(design: Design, moments: Moments) {
    this.scaling = penaltyScaling(design, moments);
    const { response } = this.scaling.columns;
    const [{ mean, centred }] = spreadsOf(design, moments, [response]);
    this.#intercept = design.intercept ? [mean * response.unit] : [];
    const slopes = this.scaling.vectors.slice(this.#intercept.length);
    const size = slopes.length;
    const gram = congruence(moments.gram, [...slopes, design.intercept ? centred : response.vector]);
    const weight = entry(moments.gram, 0, 0);
    const rowOf = (row: number) =>
      new Float64Array(size).map((_, column) => entry(gram, row, column) / weight);
    this.#covariance = range(size).map(rowOf);
    this.#theta = new Float64Array(size);
    this.#pull = rowOf(size);
    this.#largestPull = Math.max(0, ...this.#pull.map(Math.abs)) * response.unit;
    this.#tolerance = 1e-13 * Math.sqrt(Math.max(0, entry(gram, size, size)) / weight);
  }

  /** From where the penalty leaves next to nothing, down to where it does next to nothing. */
  lambdas(l1Ratio: number): number[] {
    const largest = this.#largestPull || 1;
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
    const l1 = (lambda * l1Ratio) / unit;
    const l2 = lambda * (1 - l1Ratio);
    for (let round = 0; round < 2000; round++) {
      // A new factorisation costs about as much as this many sweeps.
      const sweeps = round === 0 && l2 === 0 ? 1 : 2 + this.#theta.length / 10;
      for (let sweep = 0; sweep < sweeps; sweep++) {
        if (this.#sweep(l1, l2) > this.#tolerance) continue;
        return [...this.#intercept, ...this.#theta.map((value) => value * unit)];
      }
      // Each cut-short step zeroes a coefficient. A sweep now would revive it, and the two would cycle.
      while (!this.#jump(l1, l2));
    }
    throw new LeastsqError(
      "NOT_CONVERGED",
      `The penalised fit does not settle at λ = ${formatNumber(lambda)}.`,
      {
        remedy: "Raise λ, lower the L1 ratio, or remove predictors that nearly repeat others.",
      },
    );
  }

  /** One round of coordinate descent. Returns the largest change that rounding does not explain. */
  #sweep(l1: number, l2: number): number {
    let largest = 0;
    for (let index = 0; index < this.#theta.length; index++) {
      const variance = this.#covariance[index][index];
      const old = this.#theta[index];
      const free = this.#pull[index] + variance * old;
      const next = (Math.sign(free) * Math.max(0, Math.abs(free) - l1)) / (variance + l2);
      if (next === old) continue;
      this.#move(index, next);
      largest = Math.max(largest, (Math.abs(next - old) - 1e-14 * Math.abs(old)) * Math.sqrt(variance));
    }
    return largest;
  }

  #move(index: number, next: number): void {
    const change = next - this.#theta[index];
    const row = this.#covariance[index];
    const pull = this.#pull;
    for (let other = 0; other < row.length; other++) pull[other] -= change * row[other];
    this.#theta[index] = next + 0;
  }

  /**
   * Coordinate descent crawls along correlated predictors, so this takes a Newton step on the non-zero ones. Returns
   * false if it had to stop where one of them changes sign.
   */
  #jump(l1: number, l2: number): boolean {
    const theta = this.#theta;
    const active = range(theta.length).filter((index) => theta[index] !== 0);
    const key = `${l2} ${active}`;
    if (this.#newton?.key !== key) {
      const hessian = buildMatrix(active.length, active.length, (row, column) => [
        this.#covariance[active[row]][active[column]] + (row === column ? l2 : 0),
        0,
      ]);
      this.#newton = { key, decomposition: choleskyWithin(hessian, 1e-7, false) };
    }
    const slope = active.map((index) => this.#pull[index] - l2 * theta[index] - l1 * Math.sign(theta[index]));
    const steps = solveCholesky(this.#newton.decomposition, slope);
    const reaches = active.map((index, position) => {
      const reach = -theta[index] / steps[position];
      return l1 > 0 && reach > 0 ? reach : Infinity;
    });
    const length = Math.min(1, ...reaches);
    active.forEach((index, position) => {
      this.#move(index, reaches[position] === length ? 0 : theta[index] + length * steps[position]);
    });
    return !(length < 1);
  }
}
