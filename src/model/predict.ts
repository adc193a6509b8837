import type { CellOptions } from "../data/read-options.ts";
import type { Batch, ColumnRequest, Field } from "../data/source.ts";
import { Model } from "./model.ts";
import type { IntervalOptions, Predictions } from "./predictor.ts";

/** The columns to request of a source, to predict from it batch by batch. */
export function predictionColumns(model: Model, fields: readonly Field[]): ColumnRequest[] {
  return Model.predictor(model).request(fields);
}

/** Predictions for a batch whose first columns are those requested, with intervals only if a kind is given. */
export function predictBatch(model: Model, batch: Batch, options?: IntervalOptions): Predictions {
  return Model.predictor(model).predict(batch, options);
}

/** The options to open that source with. */
export function predictionCellOptions(model: Model, given: CellOptions): CellOptions {
  const { design, moments } = Model.fitted(model);
  return design.cellOptions(moments.strata, given);
}
