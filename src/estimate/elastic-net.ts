import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { dot, range, sum } from "../core/numbers.ts";
import { type Cholesky, choleskyWithin, solveCholesky } from "../wasm/cholesky.ts";
import { buildMatrix, entry } from "../wasm/matrix.ts";
import { addRow, multiplyAmong, type PredictorCovariance } from "./predictor-covariance.ts";

/**
 * Minimises θᵀCθ / 2 − bᵀθ + l1 ‖θ‖₁ + l2 ‖θ‖² / 2. Coordinate descent finds which θ are not zero. It crawls along
 * correlated predictors, so Newton steps on those θ finish the work.
 */
export class ElasticNet {
  readonly #covariance: PredictorCovariance;
  readonly #theta: Float64Array;
  /** b − Sθ, and mᵀθ, for C = S − m mᵀ. */
  readonly #sparsePull: Float64Array;
  #meanPull = 0;
  readonly #tolerance: number;
  /** Along a lasso path the same predictors stay non-zero for many λ, and share this decomposition. */
  #hessian?: { readonly key: string; readonly decomposition: Cholesky };

  constructor(covariance: PredictorCovariance, b: Float64Array, tolerance: number) {
    this.#covariance = covariance;
    this.#theta = new Float64Array(b.length);
    this.#sparsePull = b.slice();
    this.#tolerance = tolerance;
  }

  /** It starts from the last answer, whose array it reuses. */
  minimize(l1: number, l2: number): Float64Array {
    for (let round = 0; round < 2000; round++) {
      // A new decomposition costs about as much as this many sweeps.
      const sweeps = round === 0 && l2 === 0 ? 1 : 2 + Math.min(10, this.#theta.length / 10);
      for (let sweep = 0; sweep < sweeps; sweep++)
        if (this.#sweep(l1, l2) <= this.#tolerance) return this.#theta;
      // Each cut-short step zeroes a coefficient. A sweep now would revive it, and the two would cycle.
      while (!this.#newtonStep(l1, l2));
    }
    throw new LeastsqError("NOT_CONVERGED", "The penalised fit does not settle.", {
      remedy: advice`Raise λ, lower ${option("l1Ratio")}, or remove predictors that nearly repeat others.`,
    });
  }

  /** A predictor's covariance with the current residual: its entry of b − Cθ. */
  #pull(index: number): number {
    return this.#sparsePull[index] + this.#covariance.means[index] * this.#meanPull;
  }

  #move(index: number, next: number): void {
    const change = next - this.#theta[index];
    addRow(this.#sparsePull, this.#covariance, index, -change);
    this.#meanPull += change * this.#covariance.means[index];
    this.#theta[index] = next + 0;
  }

  /** One round of coordinate descent. Returns the largest change that rounding does not explain. */
  #sweep(l1: number, l2: number): number {
    let largest = 0;
    for (let index = 0; index < this.#theta.length; index++) {
      const variance = this.#covariance.variances[index];
      const old = this.#theta[index];
      const free = this.#pull(index) + variance * old;
      const next = (Math.sign(free) * Math.max(0, Math.abs(free) - l1)) / (variance + l2);
      if (next === old) continue;
      this.#move(index, next);
      largest = Math.max(largest, (Math.abs(next - old) - 1e-14 * Math.abs(old)) * Math.sqrt(variance));
    }
    return largest;
  }

  /** Moves the non-zero θ to their optimum. Returns false if it had to stop where one of them changes sign. */
  #newtonStep(l1: number, l2: number): boolean {
    const theta = this.#theta;
    const active = range(theta.length).filter((index) => theta[index] !== 0);
    const downhill = () =>
      active.map((index) => this.#pull(index) - l2 * theta[index] - l1 * Math.sign(theta[index]));
    const iterated = this.#solveIteratively(active, l2, downhill());
    if (iterated) return this.#advance(active, iterated, l1 > 0, 1);
    const decomposition = this.#decompose(active, l2);
    if (!this.#advance(active, solveCholesky(decomposition, downhill()), l1 > 0, 1)) return false;

    // Along a predictor that repeats others, such as one length in two units, the cost has a slope and no curve.
    // Its least value there is where one of them reaches zero.
    const slopes = downhill();
    return active.every((_, row) => {
      if (l1 === 0 || decomposition.pivots[row] > 0) return true;
      const direction = active.map((_, column) => entry(decomposition.lower, row, column));
      const slope = dot(direction, slopes);
      const way = direction.map((value) => value * Math.sign(slope));
      return Math.abs(slope) <= this.#tolerance / 2 || this.#advance(active, way, true, Infinity);
    });
  }

  /** Goes up to `most` times `steps`. Returns false if it stopped at a zero. */
  #advance(active: readonly number[], steps: ArrayLike<number>, stopsAtZero: boolean, most: number): boolean {
    const theta = this.#theta;
    const reaches = active.map((index, at) => {
      const reach = -theta[index] / steps[at];
      return stopsAtZero && reach > 0 ? reach : Infinity;
    });
    const length = Math.min(most, ...reaches);
    if (length === Infinity) return true;
    active.forEach((index, at) => {
      this.#move(index, reaches[at] === length ? 0 : theta[index] + length * steps[at]);
    });
    return !(length < most);
  }

  /** Conjugate gradients, given up once they have cost as much as a decomposition would. */
  #solveIteratively(
    active: readonly number[],
    l2: number,
    slopes: readonly number[],
  ): Float64Array | undefined {
    const entries = sum(active.map((index) => this.#covariance.rows[index].columns.length + 10));
    const patience = Math.min(active.length, active.length ** 3 / (20 * entries));
    if (patience < 10) return undefined;
    const steps = new Float64Array(active.length);
    const left = Float64Array.from(slopes);
    const direction = left.slice();
    let squares = dot(left, left);
    for (let iteration = 0; iteration < patience; iteration++) {
      if (squares <= (this.#tolerance / 10) ** 2) return steps;
      const product = multiplyAmong(this.#covariance, active, direction);
      for (let at = 0; at < product.length; at++) product[at] += l2 * direction[at];
      const curvature = dot(direction, product);
      if (!(curvature > 1e-10 * dot(direction, direction))) return undefined;
      for (let at = 0; at < steps.length; at++) {
        steps[at] += (squares / curvature) * direction[at];
        left[at] -= (squares / curvature) * product[at];
      }
      const before = squares;
      squares = dot(left, left);
      for (let at = 0; at < steps.length; at++) direction[at] = left[at] + (squares / before) * direction[at];
    }
    return undefined;
  }

  #decompose(active: readonly number[], l2: number): Cholesky {
    const key = `${l2} ${active}`;
    if (this.#hessian?.key === key) return this.#hessian.decomposition;
    const rows = active.map((_, row) =>
      multiplyAmong(this.#covariance, active, new Float64Array(active.length).fill(1, row, row + 1)),
    );
    const hessian = buildMatrix(active.length, active.length, (row, column) => [
      rows[row][column] + (row === column ? l2 : 0),
      0,
    ]);
    this.#hessian = { key, decomposition: choleskyWithin(hessian, 1e-7, false) };
    return this.#hessian.decomposition;
  }
}
