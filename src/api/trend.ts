import { firstPass } from "../accumulate/first-pass.ts";
import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { checkOptions, isOneOf, isWhole, type Rule, type Rules } from "../core/options.ts";
import { countOf } from "../core/text.ts";
import { DAY } from "../data/cells/dates.ts";
import { designFor } from "../design/choose.ts";
import { solveNormalEquation } from "../estimate/normal-equation.ts";
import { assemble } from "../inference/fitted.ts";
import { Model } from "../model/model.ts";
import { INTERVAL_RULES, type IntervalOptions } from "../model/predictor.ts";
import { carryOutSync } from "../run/pass.ts";
import { writeEquation } from "./trend-equation.ts";
import { type Accessor, pointSource } from "./trend-points.ts";

export type TrendType = "linear" | "polynomial" | "exponential" | "power" | "logarithmic";

export interface TrendOptions<Point> {
  /** A key, a position or a function. The defaults are 0 and 1 for pairs, and "x" and "y" for objects. */
  readonly x?: Accessor<Point>;
  readonly y?: Accessor<Point>;
  /** The default is "linear", or "polynomial" if a degree is given. */
  readonly type?: TrendType;
  /** Of a polynomial. The default is 2. */
  readonly degree?: number;
}

export interface CurveOptions extends IntervalOptions {
  /** How many evenly spaced points. The default is 100. */
  readonly n?: number;
  /** The defaults are the least and the greatest x that was fitted. */
  readonly from?: number | Date;
  readonly to?: number | Date;
}

/** `x` is a Date if the data's were dates. The band is NaN if the curve has as many coefficients as there were points. */
export interface CurvePoint {
  readonly x: number | Date;
  readonly y: number;
  readonly lower: number;
  readonly upper: number;
}

export interface Trend {
  /** Of the straight line through x or ln x, and y or ln y; for a polynomial, at x = 0. Dates count in days. */
  readonly slope: number;
  readonly intercept: number;
  /** Of y, or of ln y for the exponential and power curves. NaN if y is constant. */
  readonly rSquared: number;
  /** With enough digits to give the curve to within 1e-5 of its height. */
  readonly equation: string;
  /** The regression itself, whose columns are called x and y. */
  readonly model: Model;
  predict(x: number | Date): number;
  /** Points to draw, with a 95% confidence band unless the options ask for another. */
  curve(options?: CurveOptions): CurvePoint[];
}

const FORMULAS = {
  linear: "y ~ x",
  exponential: "log(y) ~ x",
  power: "log(y) ~ log(x)",
  logarithmic: "y ~ log(x)",
};

const isAccessor: Rule = [
  "a key, a position or a function",
  (value) => ["string", "number", "function"].includes(typeof value),
];
const isEnd: Rule = [
  "a number or a Date",
  (value) => typeof value !== "string" && Number.isFinite(Number(value)),
];

const TREND_RULES: Rules<TrendOptions<never>> = {
  x: isAccessor,
  y: isAccessor,
  type: isOneOf("linear", "polynomial", "exponential", "power", "logarithmic"),
  degree: isWhole(1, LIMITS.polynomialDegree),
};

/**
 * Fits a line or a curve to points, for a chart. Points with a missing value are left out.
 *
 * @example
 * trend([[1, 1], [2, 3], [3, 2], [4, 5]]).predict(5); // 5.5
 * trend(sales, { x: (row) => row.date, y: "units", type: "exponential" }).curve();
 */
export function trend<Point extends object>(
  points: readonly Point[],
  options: TrendOptions<Point> = {},
): Trend {
  checkOptions<TrendOptions<Point>>(options, TREND_RULES);
  const { degree = 2, type = options.degree ? "polynomial" : "linear" } = options;
  if (options.degree && type !== "polynomial") {
    throw new LeastsqError("BAD_OPTION", "Only a polynomial has a degree.", {
      remedy: advice`Leave it out, or give ${option("type", "polynomial")}.`,
    });
  }
  const source = pointSource(points, options.x, options.y);
  const formula = type === "polynomial" ? `y ~ poly(x, ${degree})` : FORMULAS[type];
  const design = designFor({ formula, fields: source.fields });
  const { moments, omitted } = carryOutSync(firstPass(design, source));
  const terms = type === "polynomial" ? degree + 1 : 2;
  const solution = moments.n < terms ? undefined : solveNormalEquation({ design, moments });
  if (!solution || solution.kept.length < terms) {
    const problem = `This trend needs ${terms} different values of x, and there are fewer among ${countOf(moments.n, "complete point")}.`;
    throw new LeastsqError("TOO_FEW_ROWS", problem, {
      remedy: "Add points, or check which values x and y name.",
    });
  }
  const contents = { design, moments, omitted, notes: source.warnings() };
  const model = Model.of(
    assemble(contents, solution, { estimator: { kind: "exact" }, estimate: solution }, 0.95),
  );

  const isDate = source.fields[0].type === "date";
  const [least, most] = [moments.extents.min, moments.extents.max].map((ends) => ends[design.atomOf("x")]);
  const toData = (x: number) => (isDate ? new Date(Math.round(x * DAY)) : x);
  const fromData = (x: number | Date) => Number(x) / (isDate ? DAY : 1);
  const toY = type === "exponential" || type === "power" ? Math.exp : (fit: number) => fit;
  const [intercept, slope] = solution.coefficients;
  return {
    slope,
    intercept,
    rSquared: model.rSquared ?? Number.NaN,
    model,
    get equation() {
      const fits = (xs: number[]) => model.predict({ x: xs.map(toData) });
      return writeEquation(type, solution.coefficients, [least, most], fits);
    },
    predict(x) {
      const cell = isDate && typeof x === "number" ? new Date(x) : x;
      return toY(model.predict({ x: [cell] })[0]);
    },
    curve(wanted = {}) {
      checkOptions(wanted, { ...INTERVAL_RULES, n: isWhole(2, 1e6), from: isEnd, to: isEnd });
      const { n = 100, from, to, ...interval } = wanted;
      const [first, last] = [
        from === undefined ? least : fromData(from),
        to === undefined ? most : fromData(to),
      ];
      const x = Array.from({ length: n }, (_, at) =>
        toData(at === n - 1 ? last : first + ((last - first) * at) / (n - 1)),
      );
      const fits =
        model.dfResidual > 0
          ? model.predictInterval({ x }, interval)
          : model.predict({ x }).map((fit) => ({ fit, lower: Number.NaN, upper: Number.NaN }));
      return fits.map(({ fit, lower, upper }, at) => ({
        x: x[at],
        y: toY(fit),
        lower: toY(lower),
        upper: toY(upper),
      }));
    },
  };
}
