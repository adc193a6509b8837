/** Mergeable figures of a column of numbers. Neither a large offset nor extreme units cost digits. */
export interface NumberFigures {
  /** Of finite values, as are the rest. */
  readonly count: number;
  /** One of the values. The mean is `origin + offset`, kept apart so that merging rounds only the offset. */
  readonly origin: number;
  readonly offset: number;
  /** The square root of the sum of squared deviations, which overflows far later than the sum. */
  readonly norm: number;
  readonly min: number;
  readonly max: number;
  readonly infinite: number;
}

export function measure(values: Float64Array, length: number): NumberFigures {
  let count = 0;
  let infinite = 0;
  let origin = 0;
  let sum = 0;
  let min = Infinity;
  let max = -Infinity;
  for (let row = 0; row < length; row++) {
    const value = values[row];
    if (Number.isFinite(value)) {
      if (count++ === 0) origin = value;
      sum += value - origin;
      if (value < min) min = value;
      if (value > max) max = value;
    } else if (!Number.isNaN(value)) infinite++;
  }
  const offset = count && sum / count;
  const range = max > min ? max - min : 1;
  let squares = 0;
  for (let row = 0; row < length; row++) {
    const deviation = (values[row] - origin - offset) / range;
    if (Number.isFinite(deviation)) squares += deviation * deviation;
  }
  return { count, origin, offset, norm: range * Math.sqrt(squares), min, max, infinite };
}

/** The pairwise update of Chan, Golub and LeVeque. */
export function mergeFigures(first: NumberFigures, second: NumberFigures): NumberFigures {
  const infinite = first.infinite + second.infinite;
  if (first.count === 0 || second.count === 0) return { ...(first.count === 0 ? second : first), infinite };
  const count = first.count + second.count;
  const gap = gapBetween(first, second);
  const share = second.count / count;
  return {
    count,
    origin: first.origin,
    offset: first.offset + gap * share,
    norm: Math.hypot(first.norm, second.norm, gap * Math.sqrt(first.count * share)),
    min: Math.min(first.min, second.min),
    max: Math.max(first.max, second.max),
    infinite,
  };
}

/** The second mean less the first. */
export function gapBetween(first: NumberFigures, second: NumberFigures): number {
  return second.origin - first.origin + (second.offset - first.offset);
}
