// Tails of t, F and χ² from one continued fraction. docs/architecture.md says why no library is used.

/** By 2z: degrees of freedom are whole, so the same few values are asked for again and again. */
const smallErrors: number[] = [];

/** log Γ(z) less its Stirling approximation (z − ½) log z − z + ½ log 2π. */
function stirlingError(z: number): number {
  if (z < 20) {
    smallErrors[2 * z] ??= stirlingError(z + 1) + (z + 0.5) * Math.log1p(1 / z) - 1;
    return smallErrors[2 * z];
  }
  const w = 1 / (z * z);
  return (1 / 12 - w * (1 / 360 - w * (1 / 1260 - w * (1 / 1680 - w / 1188)))) / z;
}

/** I_x(a, b) for x at most the mean, with y = 1 − x and λ = a − (a + b)x given to full precision. */
function lowerBeta(x: number, y: number, a: number, b: number, lambda: number): number {
  const logRatio = (share: number, excess: number) => (excess > -0.5 ? Math.log1p(excess) : Math.log(share));
  const front =
    Math.sqrt((a * b) / (a + b) / (2 * Math.PI)) *
    Math.exp(
      a * logRatio((x * (a + b)) / a, -lambda / a) +
        b * logRatio((y * (a + b)) / b, lambda / b) +
        stirlingError(a + b) -
        stirlingError(a) -
        stirlingError(b),
    );
  // The continued fraction of DiDonato and Morris (1992), by Lentz's method. It has no cancellation for large a.
  let value = (a * (lambda + 1)) / (a + 1);
  for (let m = 1, c = value, d = 0; m < 10_000; m++) {
    const k = a + 2 * m - 1;
    const top = ((a + m - 1) / k) * ((a + b + m - 1) / k) * m * (b - m) * x * x;
    const bottom = m + (m * (b - m) * x) / k + ((a + m) / (k + 2)) * (lambda + 1 + m * (1 + y));
    d = 1 / (bottom + top * d);
    c = bottom + top / c;
    value *= c * d;
    if (Math.abs(c * d - 1) < 1e-15) break;
  }
  return front / value;
}

/** Degrees of freedom at which t is normal and F is χ²/df, to the last digit. */
const ENDLESS = 1e24;

/** P(F > f) on `df1` and `df2` degrees of freedom. */
export function fTail(f: number, df1: number, df2: number): number {
  if (!(f >= 0 && df1 > 0 && df2 > 0)) return Number.NaN;
  const ratio = f * (df1 / df2);
  if (ratio === Infinity) return 0;
  const [x, y] = [1 / (1 + ratio), ratio / (1 + ratio)];
  const lambda = (df1 / 2) * (f - 1) * x;
  return f >= 1 ? lowerBeta(x, y, df2 / 2, df1 / 2, lambda) : 1 - lowerBeta(y, x, df1 / 2, df2 / 2, -lambda);
}

/** P(|T| > |t|): the two-sided p-value. */
export function tTail(t: number, df: number): number {
  // On one degree of freedom the tail is still a double where t² no longer is.
  return df === 1 ? Math.atan2(1, Math.abs(t)) / (Math.PI / 2) : fTail(t * t, 1, df);
}

/** P(χ² > x). */
export function chiSquareTail(x: number, df: number): number {
  return fTail(x / df, df, ENDLESS);
}

let last = { level: 0, df: 0, t: Number.NaN };

/** The t with P(|T| ≤ t) = `level`: the half-width of an interval, in standard errors. */
export function tCritical(level: number, df: number): number {
  if (!(level > 0 && level < 1 && df > 0)) return Number.NaN;
  if (level !== last.level || df !== last.df) last = { level, df, t: invertTail(Math.log1p(-level), df) };
  return last.t;
}

/** The z with P(Z ≤ z) = `p`, for 0 < p < 1. */
export function normalQuantile(p: number): number {
  return p === 0.5 ? 0 : Math.sign(p - 0.5) * invertTail(Math.log(2 * Math.min(p, 1 - p)), ENDLESS);
}

/** The t whose two-sided tail has the log `target`: the secant method on log t, in which that log is concave. */
function invertTail(target: number, df: number): number {
  const gap = (logT: number) => Math.log(tTail(Math.exp(logT), df)) - target;
  // Near 0 the tail falls in a line; further out, roughly as (1 + t²/df)^(−df/2).
  const guess = target > -0.7 ? -1.3 * target : Math.sqrt(df * Math.expm1((-1.5 * target) / df));
  let [previous, current] = [Math.log(guess), Math.log(guess) + 0.05];
  let previousGap = gap(previous);
  for (let step = 0; step < 50; step++) {
    const currentGap = gap(current);
    const move = (currentGap * (current - previous)) / (previousGap - currentGap);
    if (!Number.isFinite(move)) break;
    [previous, previousGap, current] = [current, currentGap, current + move];
    // Convergence is superlinear: the error left is far smaller than the last move.
    if (Math.abs(move) < 1e-10) break;
  }
  return Math.exp(current);
}
