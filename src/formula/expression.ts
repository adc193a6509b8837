export type FunctionName =
  | ("log" | "log1p" | "log2" | "log10" | "exp" | "sqrt" | "abs" | "sign" | "sin" | "cos" | "asinh")
  | ("floor" | "ceiling" | "year" | "quarter" | "month" | "day" | "weekday" | "hour");
export type Arithmetic = "+" | "-" | "*" | "/" | "^";
export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type Operator = Arithmetic | Comparison | "&" | "|" | "%%" | "%/%" | "pmin" | "pmax" | "round";

/** A number on each row, as plain data. Conditions are 0 or 1, and dates are days since 1970. */
export type NumberExpression =
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "column"; readonly name: string }
  | { readonly kind: "negate"; readonly argument: Expression }
  | { readonly kind: "call"; readonly name: FunctionName; readonly argument: Expression }
  | ({ readonly kind: "binary"; readonly operator: Operator } & Pair)
  | ({ readonly kind: "compareText"; readonly operator: Comparison } & Pair)
  | ({ readonly kind: "choose"; readonly test: Expression } & Pair)
  | { readonly kind: "absent" }
  | { readonly kind: "isMissing"; readonly argument: Expression }
  | { readonly kind: "among"; readonly argument: Expression; readonly values: readonly (number | string)[] }
  | { readonly kind: "readDate"; readonly argument: Expression }
  | Piecewise;

/** A label on each row. */
export type TextExpression =
  | { readonly kind: "text"; readonly value: string }
  | { readonly kind: "labels"; readonly name: string }
  | ({ readonly kind: "chooseText"; readonly test: Expression } & Pair)
  | { readonly kind: "spell"; readonly argument: Expression; readonly type: "number" | "date" | "boolean" }
  | Cut;

export type Expression = NumberExpression | TextExpression;

interface Pair {
  readonly left: Expression;
  readonly right: Expression;
}

/**
 * A cubic on each side of each knot: piece j holds the values that have passed j knots. It is Σ c[4j + p]·uᵖ, where
 * u = (x − the last knot passed, or else the first) / (last knot − first knot).
 */
export interface Piecewise {
  readonly kind: "piecewise";
  readonly name: string;
  readonly argument: Expression;
  readonly knots: readonly number[];
  readonly coefficients: readonly number[];
}

/** The interval that a number lies in. A number outside them all is missing. */
export interface Cut {
  readonly kind: "cut";
  readonly argument: Expression;
  readonly breaks: readonly number[];
  readonly labels: readonly string[];
  readonly closed: "left" | "right";
  /** The one outer break that would be left open belongs to its interval too. */
  readonly bothEnds: boolean;
}

/** A column, and the form in which an expression needs it. */
export interface Read {
  readonly name: string;
  readonly as: "number" | "label";
}

export function constant(value: number): Expression {
  return { kind: "number", value };
}

export function binary(operator: Operator, left: Expression, right: Expression): Expression {
  return { kind: "binary", operator, left, right };
}

export function isText(expression: Expression): expression is TextExpression {
  return ["text", "labels", "chooseText", "spell", "cut"].includes(expression.kind);
}

export function operandsOf(expression: Expression): Expression[] {
  if ("argument" in expression) return [expression.argument];
  if ("test" in expression) return [expression.test, expression.left, expression.right];
  return "left" in expression ? [expression.left, expression.right] : [];
}

/** What an expression reads, from left to right, with repeats. */
export function readsOf(expression: Expression): Read[] {
  if (expression.kind === "column") return [{ name: expression.name, as: "number" }];
  if (expression.kind === "labels") return [{ name: expression.name, as: "label" }];
  return operandsOf(expression).flatMap(readsOf);
}

/**
 * The columns that an expression reads, each once, from left to right.
 *
 * @example
 * columnsOf(expandFormula("log(price / area) ~ age", columns).response.expression); // ["price", "area"]
 */
export function columnsOf(expression: Expression): string[] {
  return [...new Set(readsOf(expression).map(({ name }) => name))];
}

/** Whether the value is certainly missing on a row where the chosen columns are. `NA & FALSE` is not, for one. */
export function isMissingWith(expression: Expression, lacks: (column: string) => boolean): boolean {
  const missing = (operand: Expression) => isMissingWith(operand, lacks);
  if (expression.kind === "column" || expression.kind === "labels") return lacks(expression.name);
  if (expression.kind === "absent") return true;
  if (expression.kind === "isMissing" || expression.kind === "among") return false;
  if ("test" in expression)
    return missing(expression.test) || (missing(expression.left) && missing(expression.right));
  const logical =
    expression.kind === "binary" && (expression.operator === "&" || expression.operator === "|");
  return logical ? operandsOf(expression).every(missing) : operandsOf(expression).some(missing);
}

/** Whether the value can be missing on a row where no column is. */
export function makesMissing(expression: Expression): boolean {
  return (
    expression.kind === "absent" || expression.kind === "cut" || operandsOf(expression).some(makesMissing)
  );
}
