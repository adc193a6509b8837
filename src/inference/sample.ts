import { range, scramble } from "../core/numbers.ts";
import { mapFigures, type RowFigures, type RowSample } from "./row-figures.ts";

/** Tables up to this size are drawn whole. */
const WHOLE = 3000;
const SAMPLED = 2500;
/** Rows kept from each end of the standardised residuals, and from each end of any other figure. */
const TAIL = 100;
const EDGE = 10;
const BINS = 4096;

type Values = Float64Array | readonly string[];

/** Rows with their figures and the predictors' raw values. */
export interface RowTable {
  readonly row: Float64Array;
  readonly figures: RowFigures;
  readonly columns: readonly Values[];
}

export interface SamplePart extends RowTable {
  /** How many fitted rows a row of the uniform sample stands for, and 0 for any other. */
  readonly drawn: Float64Array;
  /** Counts of all the standardised residuals, which place the sampled ones among them. */
  readonly histogram: Float64Array;
  /** How many rows of the table it was drawn from. */
  readonly seen: number;
}

/**
 * A batch's share of the sample of `total` rows. `read` gives the predictors' values at chosen rows. A row's chance of
 * being drawn is in proportion to its frequency.
 */
export function drawSample(
  figures: RowFigures,
  axes: readonly Float64Array[],
  read: (picks: number[]) => Pick<RowTable, "row" | "columns">,
  batch: number,
  total: number,
  frequencies?: Float64Array,
): SamplePart {
  const { standardized } = figures;
  const drawn = new Set<number>();
  const histogram = new Float64Array(BINS);
  const spacing = total <= WHOLE ? 1 : total / SAMPLED;
  const cutoff = 2 ** 32 / spacing;
  const key = scramble(batch + 1);
  for (let row = 0; row < standardized.length; row++) {
    const copies = frequencies ? frequencies[row] : 1;
    if (scramble(key + Math.imul(row, 0x9e3779b9)) < cutoff * copies) drawn.add(row);
    if (!Number.isNaN(standardized[row])) histogram[Math.floor(binOf(standardized[row]))] += copies;
  }
  const picks = withExtremes(drawn, figures, axes);
  return {
    ...read(picks),
    figures: mapFigures(figures, (values) => pick(values, picks)),
    drawn: Float64Array.from(picks, (row) =>
      drawn.has(row) ? Math.max(spacing, frequencies?.[row] ?? 1) : 0,
    ),
    histogram,
    seen: standardized.length,
  };
}

/** Two parts as one. Only the extremes of both together stay, so the size does not grow with the rows. */
export function joinParts(a: SamplePart, b: SamplePart, offset: number): SamplePart {
  const figures = mapFigures(a.figures, (values, name) => concat(values, b.figures[name]));
  const columns = a.columns.map((values, index) => concat(values, b.columns[index]));
  const drawn = concat(a.drawn, b.drawn);
  const picks = withExtremes(
    new Set(range(drawn.length).filter((row) => drawn[row])),
    figures,
    axesAmong(columns),
  );
  const row = concat(
    a.row,
    b.row.map((number) => number + offset),
  );
  return {
    row: pick(row, picks),
    figures: mapFigures(figures, (values) => pick(values, picks)),
    columns: columns.map((values) => pick(values, picks)),
    drawn: pick(drawn, picks),
    histogram: a.histogram.map((count, bin) => count + b.histogram[bin]),
    seen: a.seen + b.seen,
  };
}

export function finishSample(part: SamplePart, names: readonly string[], hasFrequencies: boolean): RowSample {
  const { standardized } = part.figures;
  const order = range(standardized.length)
    .filter((row) => !Number.isNaN(standardized[row]))
    .sort((a, b) => standardized[a] - standardized[b]);
  const below = [0];
  for (const count of part.histogram) below.push(below[below.length - 1] + count);
  const ranked = below[BINS];
  const inset = ranked <= 10 ? 3 / 8 : 1 / 2;
  const quantile = new Float64Array(standardized.length).fill(Number.NaN);
  order.forEach((row, position) => {
    const place = binOf(standardized[row]);
    if (hasFrequencies) {
      // The copies of a row tie, so it stands in the middle of them.
      quantile[row] = (below[Math.floor(place)] + part.histogram[Math.floor(place)] / 2) / ranked;
      return;
    }
    const estimate = below[Math.floor(place)] + (place % 1) * part.histogram[Math.floor(place)];
    // Both tails are held whole, so their ranks are exact.
    const most = ranked - (order.length - 1 - position);
    const rank = position < TAIL ? position + 1 : order.length - position <= TAIL ? most : estimate;
    quantile[row] = (Math.max(position + 1, Math.min(most, rank)) - inset) / (ranked + 1 - 2 * inset);
  });
  return {
    total: part.seen,
    row: part.row,
    ...part.figures,
    extreme: Uint8Array.from(part.drawn, (drawn) => Number(drawn === 0)),
    ...(hasFrequencies && { weight: part.drawn }),
    quantile,
    columns: names.map((name, index) => ({ name, values: part.columns[index] })),
  };
}

/** The predictors whose extremes a picture needs. One is an axis only when there are few of them. */
export function axesAmong(columns: readonly unknown[]): Float64Array[] {
  const numeric = columns.filter((values) => values instanceof Float64Array);
  return numeric.length <= 3 ? numeric : [];
}

function binOf(value: number): number {
  return ((value / (2 + Math.abs(value)) + 1) / 2) * (BINS - 1);
}

function withExtremes(
  drawn: ReadonlySet<number>,
  figures: RowFigures,
  axes: readonly Float64Array[],
): number[] {
  const { standardized, observed, fitted, residual, leverage, cooksDistance } = figures;
  const bothEnds = [observed, fitted, residual, ...axes];
  const extremes = [
    ...[1, -1].flatMap((sign) => largest(standardized, sign, TAIL)),
    ...[1, -1].flatMap((sign) => bothEnds.flatMap((values) => largest(values, sign, EDGE))),
    ...[leverage, cooksDistance].flatMap((values) => largest(values, 1, EDGE)),
  ];
  return Array.from(Int32Array.from(new Set([...drawn, ...extremes])).sort());
}

/** The rows of the `count` largest values times `sign`. */
function largest(values: Float64Array, sign: number, count: number): number[] {
  let rows: number[] = [];
  let floor = -Infinity;
  const prune = () => {
    rows = rows.sort((a, b) => sign * (values[b] - values[a])).slice(0, count);
    if (rows.length === count) floor = sign * values[rows[count - 1]];
  };
  // Sorted data has its extremes at an end; starting from both ends raises the floor at once.
  for (let low = 0, high = values.length - 1; low <= high; low++, high--) {
    if (sign * values[low] > floor) rows.push(low);
    if (high > low && sign * values[high] > floor) rows.push(high);
    if (rows.length >= 2 * count) prune();
  }
  prune();
  return rows;
}

export function pick<List extends Values>(values: List, picks: readonly number[]): List {
  const picked = picks.map((row) => values[row]);
  return (values instanceof Float64Array ? Float64Array.from(picked) : picked) as List;
}

function concat<List extends Values>(a: List, b: List): List {
  if (!(a instanceof Float64Array)) return [...a, ...b] as unknown as List;
  const both = new Float64Array(a.length + b.length);
  both.set(a);
  both.set(b as Float64Array, a.length);
  return both as List;
}
