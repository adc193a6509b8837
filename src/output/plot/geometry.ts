import type { Range } from "./options.ts";

export type Point = readonly [x: number, y: number];

/** A rectangle in pixels, which count downwards. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** The ranges of x and of y. */
export type Bounds = readonly [Range, Range];

export function overlaps(one: Box, other: Box): boolean {
  return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
}

export function contains(bounds: Bounds, point: readonly number[]): boolean {
  return isWithin(bounds[0], point[0]) && isWithin(bounds[1], point[1]);
}

export function clamp(value: number, range: Range): number {
  return Math.min(Math.max(value, Math.min(range[0], range[1])), Math.max(range[0], range[1]));
}

function isWithin(range: Range, value: number): boolean {
  return clamp(value, range) === value;
}

/**
 * The runs of a line that lie within the bounds (Liang and Barsky's method). An SVG clip path would need an
 * id, which can collide in a page, and would leave the renderer with a diverged descent's coordinates.
 */
export function clipLine(points: readonly Point[], bounds: Bounds): Point[][] {
  const runs: Point[][] = [];
  let joined = false;
  for (let index = 1; index < points.length; index++) {
    const [from, to] = [points[index - 1], points[index]];
    let [enter, leave] = [0, 1];
    for (const side of [0, 1]) {
      const change = to[side] - from[side];
      const [low, high] = bounds[side].map((edge) => edge - from[side]);
      if (!Number.isFinite(change) || (change === 0 && low * high > 0)) leave = -1;
      // Between two distant ends, where the line crosses is lost in rounding.
      const distance = Math.min(Math.abs(low), Math.abs(low - change));
      if (distance > 1e9 * Math.abs(bounds[side][1] - bounds[side][0])) leave = -1;
      if (change === 0) continue;
      enter = Math.max(enter, Math.min(low / change, high / change));
      leave = Math.min(leave, Math.max(low / change, high / change));
    }
    // Far from the bounds, rounding alone could put a crossing outside them.
    const along = (side: number, share: number) =>
      clamp(share < 1 ? from[side] + (to[side] - from[side]) * share : to[side], bounds[side]);
    const at = (share: number): Point => [along(0, share), along(1, share)];
    if (enter < leave) {
      if (!joined) runs.push([at(enter)]);
      runs[runs.length - 1].push(at(leave));
    }
    joined = enter < leave && leave === 1;
  }
  return runs;
}
