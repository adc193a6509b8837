import { spaced } from "./axis.ts";
import type { Point } from "./geometry.ts";

const SPAN = 2 / 3;
const LEAST_POINTS = 8;

/**
 * A smooth line through the points: at each x, a straight line fitted to the nearest two thirds of them with
 * tricube weights (Cleveland's lowess, without its passes against outliers). Too few points give none.
 * `counts` says how many rows each point stands for; one that stands for none is passed over.
 */
export function trend(points: readonly Point[], counts?: ArrayLike<number>): Point[] {
  const sorted = points
    .map(([x, y], index) => [x, y, counts?.[index] ?? 1])
    .filter(([x, y, count]) => Number.isFinite(x + y) && count > 0)
    .sort((one, other) => one[0] - other[0]);
  if (sorted.length < LEAST_POINTS) return [];
  const [xs, ys, copies] = [0, 1, 2].map((side) => Float64Array.from(sorted, (point) => point[side]));
  const size = Math.ceil(xs.length * SPAN);
  let first = 0;
  // At the very ends the line would follow a few rows.
  const trimmed = Math.floor(xs.length / 200);
  return spaced([xs[trimmed], xs[xs.length - 1 - trimmed]], 40).map((x) => {
    while (first + size < xs.length && xs[first + size] - x < x - xs[first]) first++;
    // Slightly more than the window, so that rows tied at its edge count, and all alike.
    const reach = Math.max(x - xs[first], xs[first + size - 1] - x) * 1.001 || Infinity;
    let [total, sumU, sumY, sumUU, sumUY] = [0, 0, 0, 0, 0];
    for (let index = 0; index < xs.length; index++) {
      const u = (xs[index] - x) / reach;
      const closeness = 1 - Math.abs(u * u * u);
      if (closeness <= 0) continue;
      const weight = copies[index] * closeness * closeness * closeness;
      total += weight;
      sumU += weight * u;
      sumY += weight * ys[index];
      sumUU += weight * u * u;
      sumUY += weight * u * ys[index];
    }
    const spread = sumUU - (sumU * sumU) / total;
    const slope = spread > total * 1e-6 ? (sumUY - (sumU * sumY) / total) / spread : 0;
    return [x, (sumY - slope * sumU) / total];
  });
}
