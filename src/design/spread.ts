/** The count, range, mean and scatter of some finite values. */
export interface Spread {
  readonly count: number;
  /** How many values were missing or infinite. */
  readonly skipped: number;
  readonly min: number;
  readonly max: number;
  /** The mean is origin + offset. Apart, they keep the digits by which two means near 1e12 differ. */
  readonly origin: number;
  readonly offset: number;
  /** √Σ(x − mean)², which stays within the range of doubles where the sum would not. */
  readonly root: number;
}

/** `counts` gives the rows that each value stands for. Without `centred`, only the counts and the range are found. */
export function spreadOf(values: Float64Array, counts: Float64Array | undefined, centred: boolean): Spread {
  let count = 0;
  let skipped = 0;
  let total = 0;
  let min = Infinity;
  let max = -Infinity;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const times = counts ? counts[row] : 1;
    if (!Number.isFinite(value)) skipped++;
    else if (times > 0) {
      count += times;
      total += times * value;
      if (value < min) min = value;
      if (value > max) max = value;
    }
  }
  if (!(centred && min < max))
    return { count, skipped, min, max, origin: count > 0 ? min : 0, offset: 0, root: 0 };
  const origin = total / count;
  const unit = 2 ** Math.max(-1000, Math.floor(Math.log2(max - min)));
  const inverse = 1 / unit;
  let sum = 0;
  let squares = 0;
  for (let row = 0; row < values.length; row++) {
    const deviation = (values[row] - origin) * inverse;
    const times = counts ? counts[row] : 1;
    if (!Number.isFinite(deviation) || times === 0) continue;
    sum += times * deviation;
    squares += times * deviation * deviation;
  }
  const root = unit * Math.sqrt(Math.max(0, squares - (sum * sum) / count));
  return { count, skipped, min, max, origin, offset: (unit * sum) / count, root };
}

/** The squares of two parts add up, with δ²·n₁n₂ / (n₁ + n₂) for the difference δ of their means. */
export function addSpreads(a: Spread, b: Spread): Spread {
  const skipped = a.skipped + b.skipped;
  if (a.count === 0 || b.count === 0) return { ...(a.count === 0 ? b : a), skipped };
  const count = a.count + b.count;
  const difference = b.origin - a.origin + (b.offset - a.offset);
  return {
    count,
    skipped,
    min: Math.min(a.min, b.min),
    max: Math.max(a.max, b.max),
    origin: a.origin,
    offset: a.offset + difference * (b.count / count),
    root: Math.hypot(a.root, b.root, difference * Math.sqrt(a.count * (b.count / count))),
  };
}
