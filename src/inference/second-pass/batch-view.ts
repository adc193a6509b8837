import type { Batch } from "../../data/source.ts";
import { type Block, describeBlock } from "../../design/block.ts";
import type { Design } from "../../design/design.ts";
import type { Strata } from "../../design/features.ts";
import type { Frame } from "../../design/frame.ts";
import { loadRows, type UsableRows } from "../../design/load-batch.ts";
import type { DesignSpec } from "../../design/spec.ts";
import { findStrata, type RowStrata } from "../../design/strata.ts";
import type { SolvedEffect } from "../../estimate/absorb/absorb.ts";
import type { WithinBatch } from "../../estimate/absorb/within-rows.ts";
import type { Estimate } from "../../estimate/normal-equation.ts";
import { onRows, type Problem } from "../../estimate/problem.ts";
import type { Arena } from "../../wasm/algebra.ts";
import type { ExtendedMatrix } from "../../wasm/matrix.ts";
import { combineFeatures, denseVector, type Projection, projectFeatures } from "../row-math.ts";

/** What any thread needs to rebuild a fit's features from the rows. */
export interface ViewSetup {
  readonly spec: DesignSpec;
  readonly frame: Frame;
  readonly strata: Strata;
  /** The table is so small that everything is done in extended precision. */
  readonly precise: boolean;
  /** The absorbed effects of each feature. */
  readonly solved?: readonly SolvedEffect[];
}

/** The coefficient of each feature in the residual. */
export type Residual = ExtendedMatrix;

export function residualOf(problem: Problem, { residual }: Estimate): Residual {
  return denseVector(onRows(problem, residual), problem.moments.gram.width);
}

/** One batch as the second pass sees it. What several accumulators need is worked out once. */
export class BatchView {
  readonly rows: UsableRows;
  /** Each row's weight times its frequency, where there are any. */
  readonly weights?: Float64Array;
  readonly frequencies?: Float64Array;
  readonly #within?: WithinBatch;
  #strata?: RowStrata;
  readonly #found = new Map<object, unknown>();

  constructor(
    readonly arena: Arena,
    readonly design: Design,
    readonly setup: ViewSetup,
    readonly batch: Batch,
    takeOutEffects?: (arena: Arena, rows: UsableRows) => WithinBatch,
  ) {
    const loaded = loadRows(arena, design, batch);
    this.#within = takeOutEffects?.(arena, loaded);
    const rows = this.#within?.rows ?? loaded;
    this.rows = rows;
    this.weights = rows.weights ? arena.take(rows.weights, rows.count) : undefined;
    this.frequencies = rows.frequency ? arena.take(rows.frequency, rows.count) : undefined;
  }

  /** Sets the kernel to these rows' features, less any effects. Call it just before use, since other work sets it to others. */
  block(): Block {
    if (this.#within) return this.#within.block();
    this.#strata ??= findStrata(this.design, this.rows, this.setup.strata);
    return describeBlock(this.arena, this.design, this.rows, this.setup.frame, this.#strata);
  }

  /** What `find` gives, worked out once for each `key`. */
  once<Value>(key: object, find: () => Value): Value {
    if (!this.#found.has(key)) this.#found.set(key, find());
    return this.#found.get(key) as Value;
  }

  residuals(residual: Residual): Float64Array {
    return this.once(residual, () => combineFeatures(this.arena, this.block(), residual));
  }

  /** w·e, which times a row's features is its score. */
  scores(residual: Residual): Float64Array {
    return times(this.residuals(residual), this.weights);
  }

  /** The weight of one copy of each row. */
  singleWeights(): Float64Array | undefined {
    const { weights, frequencies } = this;
    return frequencies ? weights?.map((weight, row) => weight / frequencies[row]) : weights;
  }

  /** √w·e. */
  weightedResiduals(residual: Residual): Float64Array {
    return times(this.residuals(residual), this.singleWeights()?.map(Math.sqrt));
  }

  /** h = w (‖Qᵀx‖² + 1 / the weight of the row's level), where `loadings` turns a row's features into Qᵀx. */
  leverage(loadings: Projection): Float64Array {
    return this.once(loadings, () => {
      const squares = projectFeatures(this.arena, this.block(), loadings);
      const ofLevels = this.#within?.leverage();
      return times(
        ofLevels ? squares.map((square, row) => square + ofLevels[row]) : squares,
        this.singleWeights(),
      );
    });
  }
}

function times(values: Float64Array, multipliers: Float64Array | undefined): Float64Array {
  if (!multipliers) return values;
  const products = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) products[row] = values[row] * multipliers[row];
  return products;
}
