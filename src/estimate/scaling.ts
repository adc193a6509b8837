import type { Moments } from "../accumulate/moments.ts";
import { add, addMultiple, divide, type Extended, multiply, negate, type Sparse } from "../core/extended.ts";
import { sum } from "../core/numbers.ts";
import type { DesignColumn, DesignColumns } from "../design/contrasts.ts";
import type { Design } from "../design/design.ts";
import { entry, extendedEntry } from "../wasm/matrix.ts";
import { ALIAS_TOLERANCE, Noise } from "./noise.ts";
import { type Estimate, sumsOfSquares } from "./normal-equation.ts";

export type Scale = "std" | "range" | "none";

/** A column's weighted mean and variance (over n), in units of its `unit`. A constant column has variance 0. */
export interface ColumnSpread {
  readonly mean: number;
  readonly variance: number;
  /** What R² compares with: the variance beside an intercept, and else the mean square. */
  readonly variation: number;
  readonly centred: Sparse;
}

export function spreadsOf(
  design: Design,
  moments: Moments,
  columns: readonly DesignColumn[],
): ColumnSpread[] {
  const { gram } = moments;
  const noise = new Noise({ design, moments });
  const centred = columns.map(({ vector }) => {
    let total: Extended = [0, 0];
    for (const [feature, value] of vector) {
      if (feature > 0) total = add(total, multiply(value, extendedEntry(gram, 0, feature)));
    }
    return new Map(vector).set(0, negate(divide(total, extendedEntry(gram, 0, 0))));
  });
  const weight = entry(gram, 0, 0);
  return sumsOfSquares(gram, centred).map((squares, index) => {
    const offset = centred[index].get(0) ?? [0, 0];
    const floor = noise.of(centred[index]) + ALIAS_TOLERANCE * Math.abs(offset[0]) * Math.sqrt(weight);
    const mean = add(columns[index].vector.get(0) ?? [0, 0], negate(offset))[0];
    const variance = squares > floor ** 2 ? squares / weight : 0;
    return {
      mean,
      variance,
      variation: design.intercept ? variance : variance + mean * mean,
      centred: centred[index],
    };
  });
}

/**
 * Some of a design's columns as (column − center) / spread. They are centred only beside an intercept, and a
 * constant column is left as it is. "population" is the standard deviation over n, not n − 1.
 */
export class Scaling {
  readonly vectors: Sparse[] = [];
  readonly center: number[] = [];
  readonly spread: number[] = [];
  readonly #centred: boolean;

  constructor(
    design: Design,
    readonly moments: Moments,
    readonly columns: DesignColumns,
    /** Indices into the predictors. */
    readonly chosen: readonly number[],
    scale: Scale | "population",
  ) {
    const predictors = chosen.map((index) => columns.predictors[index]);
    const spreads = scale === "none" ? [] : spreadsOf(design, moments, predictors);
    this.#centred = design.intercept && scale !== "none";
    predictors.forEach((column, index) => {
      const { mean = 0, variance = 0, centred = column.vector } = spreads[index] ?? {};
      const { n } = moments;
      const deviation = Math.sqrt(scale === "std" ? (variance * n) / (n - 1) : variance);
      const width =
        variance === 0 ? 1 / column.unit : scale === "range" ? rangeOf(column, moments) : deviation;
      const shifted = this.#centred && variance > 0;
      const vector: Sparse = new Map();
      addMultiple(vector, shifted ? centred : column.vector, [1 / width, 0]);
      this.vectors.push(vector);
      this.center.push(shifted ? mean * column.unit : 0);
      this.spread.push(width * column.unit);
    });
  }

  /** Coefficients of the scaled columns, as coefficients of the columns themselves. */
  unscale(theta: readonly number[]): number[] {
    const estimates = theta.map((value, index) => value / this.spread[index]);
    if (this.#centred) estimates[0] -= sum(estimates.map((value, index) => value * this.center[index]));
    return estimates;
  }

  rescale(estimates: readonly number[]): number[] {
    const theta = estimates.map((value, index) => value * this.spread[index]);
    if (this.#centred) theta[0] += sum(estimates.map((value, index) => value * this.center[index]));
    return theta;
  }

  residual(theta: readonly number[]): Sparse {
    const { vector, unit } = this.columns.response;
    const residual = new Map(vector);
    for (const [index, value] of theta.entries())
      addMultiple(residual, this.vectors[index], [-value / unit, 0]);
    return residual;
  }

  /** Values for the chosen columns, at their places among all the predictors. */
  place(values: readonly number[]): number[] {
    const all = this.columns.predictors.map(() => Number.NaN);
    for (const [index, column] of this.chosen.entries()) all[column] = values[index];
    return all;
  }

  estimate(theta: readonly number[]): Estimate {
    const residual = this.residual(theta);
    const [rss] = sumsOfSquares(this.moments.gram, [residual]);
    return { coefficients: this.place(this.unscale(theta)), residual, rss };
  }
}

/** Exact for a single value, power or indicator; for a product, the widest that its factors' ranges allow. */
function rangeOf({ atoms, hasIndicator }: DesignColumn, { extents, frame }: Moments): number {
  let ends = hasIndicator ? [0, 1] : [1];
  for (const atom of new Set(atoms)) {
    const power = atoms.filter((other) => other === atom).length;
    const [least, most] = [extents.min[atom] / frame.scale[atom], extents.max[atom] / frame.scale[atom]];
    const values = [least, most, Math.max(least, Math.min(most, 0))].map((value) => value ** power);
    const products = ends.flatMap((end) => values.map((value) => end * value));
    ends = [Math.min(...products), Math.max(...products)];
  }
  return ends[1] - ends[0];
}
