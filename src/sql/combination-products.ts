// Errors are most often clustered by an absorbed effect. A combination of levels then lies within one cluster, and its
// products give its scores, so one scan gives the moments, the level sums and the errors.
import { identity } from "../accumulate/levels/records.ts";
import { add, type Extended } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import type { Design } from "../design/design.ts";
import type { SolvedEffect } from "../estimate/absorb/absorb.ts";
import type { Covariance } from "../inference/covariance.ts";
import type { Equation } from "../inference/equation.ts";
import type { Fitted } from "../inference/fitted.ts";
import { clusterAccumulator } from "../inference/second-pass/clustered.ts";
import { buildMatrix, type ExtendedMatrix } from "../wasm/matrix.ts";

/** For each way of clustering, the effect that has the same columns, or −1. */
export function effectsOfClusters({ clusters, absorbed }: Design): number[] {
  return clusters.map(({ label }) => absorbed.findIndex((effect) => effect.label === label));
}

/** Σ w·a·b for each two monomials, in each combination of levels. */
export class CombinationProducts {
  /** The two monomials of each of a combination's values. The products with the constant come first. */
  readonly pairs: readonly (readonly [number, number])[];
  readonly values: number[] = [];
  readonly #places: number[][];

  constructor(readonly size: number) {
    this.pairs = range(size).flatMap((a) =>
      range(size)
        .slice(a)
        .map((b) => [a, b] as const),
    );
    this.#places = range(size).map((a) =>
      range(size).map((b) =>
        this.pairs.findIndex(([low, high]) => low === Math.min(a, b) && high === Math.max(a, b)),
      ),
    );
  }

  gram(): ExtendedMatrix {
    const totals = this.pairs.map((): Extended => [0, 0]);
    for (const [at, value] of this.values.entries())
      totals[at % totals.length] = add(totals[at % totals.length], [value, 0]);
    return buildMatrix(this.size, this.size, (a, b) => totals[this.#places[a][b]]);
  }

  /** Each combination takes the place of a row in the clustered errors of a file. */
  covariance(fitted: Fitted, equation: Equation, se: "hc0" | "hc1"): Covariance {
    const { size } = this;
    const solved = fitted.absorption?.solved as readonly SolvedEffect[];
    const codes = fitted.absorption?.summary?.levels?.combinations.codes as readonly Int32Array[];
    const kept = identity(codes[0].length).filter((at) =>
      solved.every(({ weights }, effect) => weights[codes[effect][at]] > 0),
    );
    const shares = range(size).map((feature) => equation.solution.residual.get(feature)?.[0] ?? 0);
    const sums = new Float64Array(kept.length * size);
    const effects = new Float64Array(size);
    for (const [bin, at] of kept.entries()) {
      effects.fill(0);
      for (const [effect, { values }] of solved.entries()) {
        if (values)
          for (let a = 1; a < size; a++) effects[a] += values[codes[effect][at] * (size - 1) + a - 1];
      }
      const product = (a: number, b: number) => this.values[at * this.pairs.length + this.#places[a][b]];
      // With α the effects and e = Σ r(b − α_b) the residual, the score of a is Σ w (a − α_a) e.
      for (let a = 0; a < size; a++) {
        for (let b = 1; b < size; b++) {
          const within =
            product(a, b) -
            effects[b] * product(a, 0) -
            effects[a] * (product(0, b) - effects[b] * product(0, 0));
          sums[bin * size + a] += shares[b] * within;
        }
      }
    }
    const keys = codes.map((levels) => [Float64Array.from(kept, (at) => levels[at])]);
    const clusters = effectsOfClusters(fitted.design).map((effect) => keys[effect]);
    const part = {
      clusters,
      effects: keys,
      sums,
      bins: identity(kept.length),
      offsets: [size],
      features: new Int32Array(),
      values: new Float64Array(),
    };
    const accumulator = clusterAccumulator(fitted, equation, se);
    for (;;) {
      accumulator.add(part, 0);
      const covariance = accumulator.finish();
      if (covariance) return covariance;
    }
  }
}
