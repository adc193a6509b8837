import { dot } from "../core/numbers.ts";
import { gapBetween, measure, mergeFigures, type NumberFigures } from "./number-figures.ts";

/** Mergeable figures of two columns, on the rows where both are finite. */
export interface PairFigures {
  readonly x: NumberFigures;
  readonly y: NumberFigures;
  /** Pearson's r, or 0 while either column is constant. */
  readonly r: number;
}

/** Each column with every one before it, in the order (1, 0), (2, 0), (2, 1), (3, 0), … */
export function measurePairs(
  columns: readonly Float64Array[],
  figures: readonly NumberFigures[],
): PairFigures[] {
  const units = columns.map(
    (values, at) => figures[at].count === values.length && unitVector(values, figures[at]),
  );
  return columns.flatMap((values, first) =>
    columns.slice(0, first).map((others, second) => {
      const [u, v] = [units[first], units[second]];
      return u && v
        ? { x: figures[first], y: figures[second], r: dot(u, v) }
        : measureCommonRows(values, others);
    }),
  );
}

function measureCommonRows(first: Float64Array, second: Float64Array): PairFigures {
  const [xs, ys] = [new Float64Array(first.length), new Float64Array(first.length)];
  let count = 0;
  for (let row = 0; row < first.length; row++) {
    xs[count] = first[row];
    ys[count] = second[row];
    if (Number.isFinite(first[row]) && Number.isFinite(second[row])) count++;
  }
  const [x, y] = [measure(xs, count), measure(ys, count)];
  return { x, y, r: dot(unitVector(xs.subarray(0, count), x), unitVector(ys.subarray(0, count), y)) };
}

/** The deviations from the mean, scaled to length 1. */
function unitVector(values: Float64Array, { origin, offset, norm }: NumberFigures): Float64Array {
  const unit = new Float64Array(values.length);
  if (norm > 0)
    for (let row = 0; row < values.length; row++) unit[row] = (values[row] - origin - offset) / norm;
  return unit;
}

/** The sums of products add as S = S₁ + S₂ + ΔxΔy·n₁n₂/n. Each term is divided by the norms first, lest it overflow. */
export function mergePairs(first: PairFigures, second: PairFigures): PairFigures {
  if (first.x.count === 0 || second.x.count === 0) return first.x.count === 0 ? second : first;
  const x = mergeFigures(first.x, second.x);
  const y = mergeFigures(first.y, second.y);
  if (x.norm === 0 || y.norm === 0) return { x, y, r: 0 };
  const within = (part: PairFigures) => part.r * (part.x.norm / x.norm) * (part.y.norm / y.norm);
  const gaps = (gapBetween(first.x, second.x) / x.norm) * (gapBetween(first.y, second.y) / y.norm);
  return { x, y, r: within(first) + within(second) + (gaps * first.x.count * second.x.count) / x.count };
}

/** NaN where a column is constant. */
export function correlationOf({ x, y, r }: PairFigures): number {
  return x.norm > 0 && y.norm > 0 ? Math.max(-1, Math.min(1, r)) : NaN;
}
