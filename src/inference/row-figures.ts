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
  /** How many rows of the table were fitted, whatever their frequencies. */
  readonly total: number;
  /** Row numbers from 1, ascending. */
  readonly row: Float64Array;
  /** 1 for a row kept only because it is extreme; the others are a uniform sample. */
  readonly extreme: Uint8Array;
  /** With frequencies, how many fitted rows each row of the uniform sample stands for. */
  readonly weight?: Float64Array;
  /** The share of all fitted rows whose standardised residual is lower, as R's `ppoints` gives it. */
  readonly quantile: Float64Array;
  /** The raw values of the model's predictor columns, in the order of `model.columns`. */
  readonly columns: readonly { readonly name: string; readonly values: Float64Array | readonly string[] }[];
}

/** Past this a row is fitted by a coefficient of its own, and its residual says nothing. */
export const FULL_LEVERAGE = 1 - 1e-11;

export interface FitScale {
  /** The response is `unit` times what residuals and `sigma` are measured in. */
  readonly unit: number;
  readonly sigma: number;
  readonly rank: number;
  readonly dfResidual: number;
}

/**
 * The figures of R's `influence.measures`, from weighted residuals √w·e.
 * Where the leverages are not known, residuals are standardised by the mean one.
 */
export function rowFigures(
  observed: Float64Array,
  residuals: Float64Array,
  weighted: Float64Array,
  known: Float64Array | undefined,
  { unit, sigma, rank, dfResidual }: FitScale,
): RowFigures {
  const column = () => new Float64Array(observed.length);
  const [fitted, residual, standardized, studentized, cooksDistance] = [
    column(),
    column(),
    column(),
    column(),
    column(),
  ];
  const leverage = known ?? column().fill(Number.NaN);
  for (let row = 0; row < observed.length; row++) {
    const own = known ? known[row] : rank / (rank + dfResidual);
    const free = own < FULL_LEVERAGE && sigma > 0 ? 1 - own : Number.NaN;
    const standard = weighted[row] / (sigma * Math.sqrt(free));
    const square = standard * standard;
    residual[row] = residuals[row] * unit;
    fitted[row] = observed[row] - residual[row];
    standardized[row] = standard;
    // Where the other rows fit exactly, what is left of the variance is rounding.
    const others = dfResidual - square < 1e-13 * dfResidual ? 0 : dfResidual - square;
    studentized[row] = dfResidual > 1 ? standard * Math.sqrt((dfResidual - 1) / others) : Number.NaN;
    cooksDistance[row] = (square * leverage[row]) / (rank * free);
  }
  return { observed, fitted, residual, leverage, standardized, studentized, cooksDistance };
}

export function mapFigures(
  figures: RowFigures,
  change: (values: Float64Array, name: keyof RowFigures) => Float64Array,
) {
  const entries = Object.entries(figures).map(([name, values]) => [
    name,
    change(values, name as keyof RowFigures),
  ]);
  return Object.fromEntries(entries) as RowFigures;
}
