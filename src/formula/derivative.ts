import {
  binary,
  columnsOf,
  constant,
  type Expression,
  type FunctionName,
  type Operator,
  type Piecewise,
} from "./expression.ts";

const [ZERO, ONE] = [constant(0), constant(1)];

const is = (expression: Expression, value: number) =>
  expression.kind === "number" && expression.value === value;
const call = (name: FunctionName, argument: Expression): Expression => ({ kind: "call", name, argument });
const plus = (a: Expression, b: Expression) => (is(a, 0) ? b : is(b, 0) ? a : binary("+", a, b));
const minus = (a: Expression, b: Expression) => (is(b, 0) ? a : binary("-", a, b));
const over = (a: Expression, b: Expression) => (is(a, 0) ? ZERO : binary("/", a, b));

function times(a: Expression, b: Expression): Expression {
  if (is(a, 0) || is(b, 0)) return ZERO;
  return is(a, 1) ? b : is(b, 1) ? a : binary("*", a, b);
}

function choose(test: Expression, left: Expression, right: Expression): Expression {
  return is(left, 0) && is(right, 0) ? ZERO : { kind: "choose", test, left, right };
}

/**
 * The derivative of a number with respect to a column. Means and knots are held fixed, and a lag is another column.
 * A step, such as a condition or `floor`, has the slope 0. Where there is no slope at all the result is the number 0.
 *
 * @example
 * spellExpression(derivative(logOfX, "x")); // "1 / x"
 */
export function derivative(expression: Expression, column: string): Expression {
  if (!columnsOf(expression).includes(column)) return ZERO;
  const slope = (operand: Expression) => derivative(operand, column);
  switch (expression.kind) {
    case "column":
      return ONE;
    case "negate":
      return minus(ZERO, slope(expression.argument));
    case "call":
      return times(functionSlope(expression.name, expression.argument), slope(expression.argument));
    case "binary":
      return operatorSlope(expression.operator, expression.left, expression.right, slope);
    case "choose":
      return choose(expression.test, slope(expression.left), slope(expression.right));
    case "piecewise":
      return times(piecewiseSlope(expression), slope(expression.argument));
    default:
      return ZERO;
  }
}

function functionSlope(name: FunctionName, x: Expression): Expression {
  const slopes: Partial<Record<FunctionName, Expression>> = {
    log: over(ONE, x),
    log1p: over(ONE, plus(ONE, x)),
    log2: over(constant(Math.LOG2E), x),
    log10: over(constant(Math.LOG10E), x),
    exp: call("exp", x),
    sqrt: over(constant(0.5), call("sqrt", x)),
    abs: call("sign", x),
    sin: call("cos", x),
    cos: minus(ZERO, call("sin", x)),
    asinh: over(ONE, call("sqrt", plus(ONE, times(x, x)))),
  };
  return slopes[name] ?? ZERO;
}

function operatorSlope(
  operator: Operator,
  a: Expression,
  b: Expression,
  slope: (operand: Expression) => Expression,
): Expression {
  const [da, db] = [slope(a), slope(b)];
  switch (operator) {
    case "+":
      return plus(da, db);
    case "-":
      return minus(da, db);
    case "*":
      return plus(times(da, b), times(a, db));
    case "/":
      return over(minus(da, times(over(a, b), db)), b);
    case "^": {
      const lower = b.kind === "number" ? constant(b.value - 1) : minus(b, ONE);
      return plus(
        times(times(b, binary("^", a, lower)), da),
        times(times(binary("^", a, b), call("log", a)), db),
      );
    }
    case "%%":
      return minus(da, times(binary("%/%", a, b), db));
    case "pmin":
    case "pmax":
      return choose(binary(operator === "pmin" ? "<=" : ">=", a, b), da, db);
    default:
      return ZERO;
  }
}

function piecewiseSlope(spline: Piecewise): Piecewise {
  const { name, knots, coefficients } = spline;
  const width = knots[knots.length - 1] - knots[0];
  const slopes = coefficients.map((_, at) =>
    at % 4 === 3 ? 0 : (((at % 4) + 1) * coefficients[at + 1]) / width,
  );
  return { ...spline, name: `${name}'`, coefficients: slopes };
}
