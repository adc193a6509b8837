/** Figures for consecutive rows, one array a figure. They are NaN for a row that was left out. */
export interface RowFigures {
  /** The response as the formula defines it, so after any transform. */
  readonly observed: Float64Array;
  readonly fitted: Float64Array;
  readonly residual: Float64Array;
  readonly leverage: Float64Array;
  /** R's `rstandard`. */
  readonly standardized: Float64Array;
  /** R's `rstudent`. */
  readonly studentized: Float64Array;
  readonly cooksDistance: Float64Array;
}

/** The rows that a picture draws: all of a small table, or a random sample and the extremes of a large one. */
export interface RowSample extends RowFigures {
  /** How many rows were fitted. */
  readonly total: number;
  /** Row numbers from 1, ascending. */
  readonly row: Float64Array;
  /** 1 for a row kept only because it is extreme; the others are a uniform sample. */
  readonly extreme: Uint8Array;
  /** The share of all fitted rows whose standardised residual is lower, as R's `ppoints` gives it. */
  readonly quantile: Float64Array;
  /** The raw values of the model's predictor columns, in the order of `model.columns`. */
  readonly columns: readonly { readonly name: string; readonly values: Float64Array | readonly string[] }[];
}
