import { spaced } from "./axis.ts";
import { contains, type Point } from "./geometry.ts";
import type { Slice } from "./slice.ts";

const TURN = 2 * Math.PI;

/**
 * The arcs within the slice's bounds on which the cost is `excess` above its minimum. They are cut where they
 * meet the edges before they are sampled, so that a sliver of a vast ellipse is as smooth as a whole one.
 */
export function contourArcs({ a, b, c, center, bounds }: Slice, excess: number): Point[][] {
  const radius = Math.sqrt(excess);
  // Each coordinate is its centre + p cos t + q sin t.
  const waves = [
    [radius / a, (-radius * b) / (a * c)],
    [0, radius / c],
  ];
  const along = (side: number, t: number) =>
    center[side] + waves[side][0] * Math.cos(t) + waves[side][1] * Math.sin(t);
  const at = (t: number): Point => [along(0, t), along(1, t)];
  const crossings = waves
    .flatMap(([p, q], side) =>
      bounds[side].flatMap((edge) => {
        const swing = Math.acos((edge - center[side]) / Math.hypot(p, q));
        return Number.isNaN(swing) ? [] : [swing, -swing].map((t) => (Math.atan2(q, p) + t + TURN) % TURN);
      }),
    )
    .sort((one, other) => one - other);
  const starts = crossings.length > 0 ? crossings : [0];
  return starts.flatMap((from, index) => {
    const to = starts[index + 1] ?? starts[0] + TURN;
    const count = 12 + Math.ceil((to - from) * 14);
    return to > from && contains(bounds, at((from + to) / 2)) ? [spaced([from, to], count).map(at)] : [];
  });
}

/** The outline of the part of the bounds that lies inside a contour. It is convex, so angles give its order. */
export function contourRegion(slice: Slice, excess: number, arcs: readonly Point[][]): Point[] {
  const points = [...arcs.flat(), ...slice.corners.filter((corner) => slice.excess(corner) < excess)];
  const [middleX, middleY] = [0, 1].map(
    (side) => points.reduce((sum, point) => sum + point[side], 0) / points.length,
  );
  const [width, height] = slice.bounds.map(([from, to]) => to - from);
  const angle = ([x, y]: Point) => Math.atan2((y - middleY) / height, (x - middleX) / width);
  return points.sort((one, other) => angle(one) - angle(other));
}
