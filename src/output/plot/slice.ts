import { LeastsqError } from "../../core/error.ts";
import type { Rules } from "../../core/options.ts";
import { quote, suggest } from "../../core/text.ts";
import type { CostFunction } from "../../estimate/cost.ts";
import { type Axis, extent, linearAxis } from "./axis.ts";
import {
  checkTheta,
  chooseDescent,
  type DescentOptions,
  describeDescent,
  describeScale,
  keptSteps,
  RUN_RULES,
  tracePath,
} from "./descent.ts";
import type { Bounds, Box, Point } from "./geometry.ts";
import { isNumbers, isRange, PICTURE_RULES, type PictureOptions, type Range } from "./options.ts";
import type { Subject } from "./subject.ts";

/** Each θ has a value for every term, in the scaled space. */
export interface SliceState {
  /** The path to draw instead of running the descent; `[]` draws none. */
  readonly path?: readonly (readonly number[])[];
  /** The point to mark; the end of the path unless given. */
  readonly theta?: readonly number[];
}

export interface SliceOptions extends PictureOptions, DescentOptions, SliceState {
  /** The two coefficients that vary; the first two slopes unless given, or the intercept and the only slope. */
  readonly terms?: readonly [string, string];
  readonly xRange?: Range;
  readonly yRange?: Range;
}

export const SLICE_STATE_RULES: Rules<SliceState> = {
  path: ["a list of lists of numbers", (value) => Array.isArray(value) && value.every(Array.isArray)],
  theta: ["a list of numbers", isNumbers],
};

export const SLICE_RULES: Rules<SliceOptions> = {
  ...PICTURE_RULES,
  ...RUN_RULES,
  ...SLICE_STATE_RULES,
  terms: [
    "the names of two different terms",
    (value) =>
      Array.isArray(value) &&
      value.length === 2 &&
      value[0] !== value[1] &&
      value.every((name) => typeof name === "string"),
  ],
  xRange: isRange,
  yRange: isRange,
};

/**
 * The cost as two coefficients vary and the others stay at the optimum. At a distance (u, v) from the optimum
 * it is exactly minimum + (a u + b v)² + (c v)². Unlike the expanded form, this holds in the narrowest valley.
 */
export class Slice {
  readonly cost: CostFunction;
  readonly center: Point;
  readonly a: number;
  readonly b: number;
  readonly c: number;
  bounds: Bounds;
  readonly subtitle: string;
  readonly footnote: string | undefined;
  readonly #indices: readonly [number, number];
  readonly #path: readonly (readonly number[])[];

  constructor(subject: Subject, options: SliceOptions) {
    const descent = chooseDescent(subject, options, { scale: "none", iterations: 1500 });
    const { cost } = descent;
    this.cost = cost;
    this.#indices = chooseTerms(cost.terms, options.terms);
    this.#path = options.path ?? tracePath(descent);
    this.center = this.#project(cost.optimum);
    this.subtitle = options.path ? describeScale(cost) : describeDescent(descent);
    this.footnote = cost.terms.length > 2 ? "Drawn with the other θ at the optimum" : undefined;

    const across = this.#climb([1, 0]);
    const [pullX, pullY] = this.#project(cost.gradient(across.theta));
    this.a = across.steepness;
    this.b = (this.a * pullY) / pullX;
    this.c = this.#climb([-pullY / pullX, 1]).steepness;

    // The box around the contour through the start, or through the whole of a path that does not diverge.
    const { path, theta } = this.points(options);
    const first = path[0] ?? this.#project(descent.theta);
    const [start = descent.theta, end = start] = [this.#path[0], this.#path.at(-1)];
    const stable = [...start, ...end].every(Number.isFinite) && cost.cost(end) <= cost.cost(start);
    const shown = [first, ...(stable ? [...path, ...theta] : [])];
    const radius =
      Math.sqrt(
        Math.max(...shown.map((point) => this.excess(point)).filter(Number.isFinite), cost.minimum / 100),
      ) || 1;
    const reach = [(radius * Math.hypot(this.b, this.c)) / (this.a * this.c), radius / this.c];
    // In a narrow valley that contour runs on far past the path, so the box shrinks until the path is plain.
    const filled = Math.max(
      ...shown.flatMap((point) =>
        point.map((value, side) => Math.abs(value - this.center[side]) / reach[side]),
      ),
    );
    const zoom = radius ** 2 > cost.minimum / 50 ? Math.min(1.8 * filled, 1) || 1 : 1;
    const [x, y] = this.center.map((middle, side) =>
      extent([middle - zoom * reach[side], middle + zoom * reach[side]], 0.05),
    );
    this.bounds = [options.xRange ?? x, options.yRange ?? y];
  }

  get axes(): [Axis, Axis] {
    const axis = (side: number) => {
      const index = this.#indices[side];
      const number = String(index).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]);
      const space = this.cost.scale === "none" ? "" : "Scaled ";
      return linearAxis(`${space}θ${number} ${this.cost.terms[index]}`, this.bounds[side]);
    };
    return [axis(0), axis(1)];
  }

  /** Widens one of the ranges about the optimum until they have the proportions of `box`. */
  widenTo({ left, right, top, bottom }: Box): void {
    const pixels = [right - left, bottom - top];
    const unit = Math.max(...this.bounds.map(([from, to], side) => (to - from) / pixels[side]));
    const [x, y] = this.center.map(
      (middle, side): Range => [middle - (unit * pixels[side]) / 2, middle + (unit * pixels[side]) / 2],
    );
    this.bounds = [x, y];
  }

  /** How far the cost is above its minimum. */
  excess([x, y]: Point): number {
    const [u, v] = [x - this.center[0], y - this.center[1]];
    return (this.a * u + this.b * v) ** 2 + (this.c * v) ** 2;
  }

  get corners(): Point[] {
    return this.bounds[0].flatMap((x) => this.bounds[1].map((y): Point => [x, y]));
  }

  /** The whole θ at a point of the slice. */
  thetaAt(point: Point): number[] {
    return this.cost.optimum.map((value, index) => point[this.#indices.indexOf(index)] ?? value);
  }

  /** The path, thinned, and the marked θ if there is one, as points of the slice. */
  points({ path = this.#path, theta = path.at(-1) }: SliceState): { path: Point[]; theta: Point[] } {
    const steps = path === this.#path && path.length < 1000 ? [...path.keys()] : keptSteps(path.length - 1);
    return {
      path: steps.map((step) => this.#project(checkTheta(this.cost, "path", path[step]))),
      theta: theta ? [this.#project(checkTheta(this.cost, "theta", theta))] : [],
    };
  }

  #project(theta: readonly number[]): Point {
    return [theta[this.#indices[0]], theta[this.#indices[1]]];
  }

  /** Goes far enough from the optimum that the rise in cost is not lost in rounding. */
  #climb([u, v]: Point): { theta: number[]; steepness: number } {
    const { center, cost } = this;
    for (let distance = Math.max(...center.map(Math.abs), 1e-100); ; distance *= 1000) {
      const theta = this.thetaAt([center[0] + u * distance, center[1] + v * distance]);
      const rise = cost.cost(theta) - cost.minimum;
      if (!(rise <= cost.minimum * 1e6)) return { theta, steepness: Math.sqrt(rise) / distance };
    }
  }
}

function chooseTerms(terms: readonly string[], names: SliceOptions["terms"]): [number, number] {
  if (terms.length < 2) {
    throw new LeastsqError("UNSUPPORTED", "This picture needs two coefficients, and the model has fewer.", {
      remedy: "Add a term to the formula, or draw the cost picture instead.",
    });
  }
  if (!names) return terms.length > 2 && terms[0] === "(Intercept)" ? [1, 2] : [0, 1];
  const find = (name: string) => {
    if (terms.includes(name)) return terms.indexOf(name);
    throw new LeastsqError("BAD_OPTION", `The model has no coefficient ${quote(name)}.`, {
      remedy: suggest(name, terms),
      value: name,
    });
  };
  return [find(names[0]), find(names[1])];
}
