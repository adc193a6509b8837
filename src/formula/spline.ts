import { dot, range } from "../core/numbers.ts";
import type { Arguments, Signature } from "./arguments.ts";
import { binary, constant, type Expression } from "./expression.ts";
import { spellExpression } from "./spelling.ts";

export const NATURAL_SPLINE: Signature = {
  example: "ns(x, df = 4), or ns(x, knots = c(10, 20), Boundary.knots = c(0, 50))",
  parameters: ["x", "df", "knots", "*", "Boundary.knots"],
};

const MOST_COLUMNS = 100;

/** The columns of R's `splines::ns`: cubics joined smoothly at the knots, and straight beyond the outer two. */
export function naturalSpline(given: Arguments): Expression[] {
  const { call, context } = given;
  const argument = given.number("x");
  const bounded = given.has("Boundary.knots");
  const ends = bounded
    ? given.numbers("Boundary.knots").sort((a, b) => a - b)
    : context.scope.statistic(argument, "range");
  if (ends.length !== 2) given.misuse(given.syntax("Boundary.knots"));
  const [low, high] = ends;
  const listed = given.has("knots") ? given.numbers("knots").sort((a, b) => a - b) : undefined;
  const df = listed ? listed.length + 1 : given.wholeNumber("df");
  if (df < 1 || df > MOST_COLUMNS) {
    context.scope.fail(
      call.at,
      "df is out of range.",
      `Use a whole number from 1 to ${MOST_COLUMNS}.`,
      df < 1 ? undefined : "LIMIT",
    );
  }
  const shares = range(df - 1).map((index) => (index + 1) * (1 / df));
  const inner =
    listed ??
    (df > 1
      ? movedInside(
          context.scope.statistic(bounded ? within(argument, low, high) : argument, shares),
          low,
          high,
        )
      : []);
  const all = [low, ...inner, high];
  const pending = all.some(Number.isNaN);
  if (!pending && !(Number.isFinite(high - low) && low < all[1] && all[df - 1] < high)) {
    const [problem, remedy] = listed
      ? [`the knots must lie between ${low} and ${high}.`, "Move them, or widen Boundary.knots."]
      : [
          "the values are too few or too often equal to place the knots.",
          "Give the knots, or use factor() or poly().",
        ];
    context.scope.fail(call.at, problem, remedy, "BAD_VALUE");
  }
  const knots = [...new Set(all)];
  const name = `ns(${spellExpression(argument)}, c(${all.join(", ")}))`;
  return (pending ? range(df).map(() => []) : naturalBasis(all)).map((coefficients, index) => ({
    kind: "piecewise",
    name: name + (index + 1),
    argument,
    knots,
    coefficients,
  }));
}

function within(argument: Expression, low: number, high: number): Expression {
  const test = binary("&", binary(">=", argument, constant(low)), binary("<=", argument, constant(high)));
  return { kind: "choose", test, left: argument, right: { kind: "absent" } };
}

/** A quantile that falls on an end moves an eighth of the way to the next knot, as in R. */
function movedInside(knots: readonly number[], low: number, high: number): number[] {
  const above = knots.find((knot) => knot > low) ?? low;
  const raised = knots.map((knot) => (knot === low ? low + (above - low) / 8 : knot));
  const below = raised.findLast((knot) => knot < high) ?? high;
  return raised.map((knot) => (knot === high ? high - (high - below) / 8 : knot));
}

/** A cubic, as its four coefficients from the constant up. */
type Cubic = readonly number[];

/** The coefficients of each column, piece by piece. `knots` has the two ends, and may have repeats between them. */
function naturalBasis(knots: readonly number[]): number[][] {
  const [low, high] = [knots[0], knots[knots.length - 1]];
  const padded = [low, low, low, ...knots, high, high, high];
  const count = padded.length - 4;
  const spans = range(count).filter((span) => padded[span] < padded[span + 1]);
  // Each piece lists its cubics by B-spline, without the first, whose place the intercept takes.
  const inner = spans.map((span) => bSplines(padded, span, padded[span]).slice(1, count));
  const atEnd = bSplines(padded, spans[spans.length - 1], high).slice(1, count);
  const straight = (piece: readonly Cubic[]) => piece.map(([value, slope]) => [value, slope, 0, 0]);
  const pieces = [straight(inner[0]), ...inner, straight(atEnd)];

  // A natural spline has no curvature at either end. The combinations of B-splines with none are the columns after the
  // second of Q, in the QR decomposition of their curvatures. Only the last three bend at the upper end.
  const first = reflection(
    inner[0].map((cubic) => cubic[2]),
    0,
  );
  const second = reflection(
    first(atEnd.map((cubic, index) => (index >= atEnd.length - 3 ? cubic[2] : 0))),
    1,
  );
  const combined = pieces.flatMap((piece) =>
    range(4).map((power) => second(first(piece.map((cubic) => cubic[power])))),
  );
  return range(count - 3).map((column) => combined.map((values) => values[column + 2]));
}

/**
 * The cubic B-splines between knots `span` and `span + 1`, in powers of (x − origin) / (the range of the knots), by
 * the Cox–de Boor recurrence: B[i, d] = (x − t[i]) / (t[i + d] − t[i]) · B[i, d − 1]
 * + (t[i + d + 1] − x) / (t[i + d + 1] − t[i + 1]) · B[i + 1, d − 1].
 */
function bSplines(knots: readonly number[], span: number, origin: number): Cubic[] {
  const width = knots[knots.length - 1] - knots[0];
  /** The cubic times the line that is 0 at one knot and 1 at another. */
  const ramp = (cubic: Cubic, zero: number, one: number) =>
    cubic.map((coefficient, power) =>
      zero === one ? 0 : ((origin - zero) * coefficient + width * (cubic[power - 1] ?? 0)) / (one - zero),
    );
  let splines: Cubic[] = range(knots.length - 1).map((index) => [Number(index === span), 0, 0, 0]);
  for (let degree = 1; degree <= 3; degree++) {
    const lower = splines;
    splines = range(lower.length - 1).map((index) => {
      const falling = ramp(lower[index + 1], knots[index + degree + 1], knots[index + 1]);
      return ramp(lower[index], knots[index], knots[index + degree]).map(
        (rising, power) => rising + falling[power],
      );
    });
  }
  return splines;
}

/** The Householder reflection that clears a vector below `pivot`, with the sign that R's `qr` chooses. */
function reflection(vector: readonly number[], pivot: number): (values: readonly number[]) => number[] {
  const length = Math.hypot(...vector.slice(pivot)) * (vector[pivot] < 0 ? -1 : 1);
  const normal = vector.map((value, index) => (index < pivot ? 0 : value / length + Number(index === pivot)));
  return (values) => {
    const along = dot(normal, values) / normal[pivot];
    return values.map((value, index) => value - along * normal[index]);
  };
}
