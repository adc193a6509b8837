import { type ClusterScores, clusterScores, clustersOf } from "../accumulate/clusters.ts";
import type { Batch, LabelColumn, Task } from "../data/source.ts";
import { describeBlock } from "../design/block.ts";
import { designFor } from "../design/choose.ts";
import type { Design } from "../design/design.ts";
import type { Strata } from "../design/features.ts";
import type { Frame } from "../design/frame.ts";
import { loadRows, spread, type UsableRows } from "../design/load-batch.ts";
import type { DesignSpec } from "../design/spec.ts";
import { findStrata } from "../design/strata.ts";
import { type Arena, withKernel } from "../wasm/algebra.ts";
import type { ExtendedMatrix } from "../wasm/matrix.ts";
import { type FitScale, mapFigures, rowFigures } from "./figures.ts";
import { type ResidualSums, residualSums } from "./residual-tests.ts";
import type { StandardErrors } from "./result.ts";
import type { RowFigures } from "./row-figures.ts";
import { combineFeatures, type Projection, projectFeatures } from "./row-math.ts";
import { pick, type SamplePart, samplePart } from "./sample.ts";
import { rowMeat } from "./sandwich.ts";

export interface RowInput extends FitScale {
  readonly spec: DesignSpec;
  readonly frame: Frame;
  readonly strata: Strata;
  readonly n: number;
  readonly precise: boolean;
  readonly residual: ExtendedMatrix;
  /** The residual is a small difference of large terms. */
  readonly cancels: boolean;
  /** Gives leverages, where they are needed and the fit is least squares. */
  readonly whitening?: Projection;
  readonly se: StandardErrors;
  readonly tests: boolean;
  readonly figures: boolean;
  /** The inputs whose values a sample of rows should carry. */
  readonly sample?: readonly number[];
}

export interface RowResult {
  /** Rows read, and rows used. */
  readonly length: number;
  readonly n: number;
  readonly meat?: ExtendedMatrix;
  readonly scores?: ClusterScores;
  readonly sums?: ResidualSums;
  readonly figures?: RowFigures;
  readonly sample?: SamplePart;
}

/** The second pass: whatever was asked for that needs each row's residual. */
export function rowTask(input: RowInput, design = designFor(input.spec)): Task<RowResult> {
  return {
    portable: { name: "rows", input },
    run: (batch) => withKernel((arena) => examine(arena, design, input, batch)),
  };
}

function examine(arena: Arena, design: Design, input: RowInput, batch: Batch): RowResult {
  const rows = loadRows(arena, design, batch);
  const block = describeBlock(arena, design, rows, input.frame, findStrata(design, rows, input.strata));
  const residuals = combineFeatures(arena, block, input.residual, input.precise || input.cancels);
  const weights = rows.weights ? arena.take(rows.weights, rows.count) : undefined;
  const leverage = input.whitening && times(projectFeatures(arena, block, input.whitening), weights);
  const result: { -readonly [Name in keyof RowResult]: RowResult[Name] } = {
    length: batch.length,
    n: rows.count,
  };

  if (input.se !== "classical") {
    const scores = times(residuals, weights);
    if (design.cluster !== undefined) {
      result.scores = clusterScores(arena, block, clustersOf(arena, design, rows, design.cluster), scores);
    } else result.meat = rowMeat(arena, block, rows, scores, leverage, input);
  }
  if (!input.tests && !input.figures && !input.sample) return result;
  const weighted = times(residuals, weights?.map(Math.sqrt));
  if (input.tests && rows.count > 0) result.sums = residualSums(arena, design, rows, weighted, input.precise);
  if (!input.figures && !input.sample) return result;
  const observed = arena.take(rows.atoms[design.response.atom], rows.count);
  const figures = rowFigures(
    observed,
    residuals,
    weighted,
    leverage ?? observed.map(() => Number.NaN),
    input,
  );
  if (input.figures) result.figures = mapFigures(figures, (values) => spread(values, rows, batch.length));
  if (input.sample)
    result.sample = sampleRows(arena, design, rows, figures, input.sample, batch.index, input.n);
  return result;
}

function sampleRows(
  arena: Arena,
  design: Design,
  rows: UsableRows,
  figures: RowFigures,
  inputs: readonly number[],
  batch: number,
  total: number,
): SamplePart {
  const columns = inputs.map(
    (input): LabelColumn | Float64Array =>
      rows.labels[input] ?? arena.view(rows.atoms[design.atomOf(design.inputs[input].name)], rows.count),
  );
  const read = (picks: number[]) => ({
    row: Float64Array.from(picks, (row) => (rows.kept?.[row] ?? row) + 1),
    columns: columns.map((column) =>
      "codes" in column ? picks.map((row) => column.labels[column.codes[row]]) : pick(column, picks),
    ),
  });
  const numeric = columns.filter((column) => column instanceof Float64Array);
  return samplePart(figures, numeric, read, batch, total);
}

function times(values: Float64Array, factors: Float64Array | undefined): Float64Array {
  if (!factors) return values;
  const products = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) products[row] = values[row] * factors[row];
  return products;
}
