import type { RowFigures } from "./row-figures.ts";

/** Past this a row is fitted by a coefficient of its own, and its residual says nothing. */
export const FULL_LEVERAGE = 1 - 1e-11;

export interface FitScale {
  /** The response is `unit` times what residuals and `sigma` are measured in. */
  readonly unit: number;
  readonly sigma: number;
  readonly rank: number;
  readonly dfResidual: number;
}

/** The figures of R's `influence.measures`, from weighted residuals √w·e. */
export function rowFigures(
  observed: Float64Array,
  residuals: Float64Array,
  weighted: Float64Array,
  leverage: Float64Array,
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
  for (let row = 0; row < observed.length; row++) {
    const free = leverage[row] < FULL_LEVERAGE && sigma > 0 ? 1 - leverage[row] : Number.NaN;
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
