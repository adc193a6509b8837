// Arithmetic gives NaN or an infinity where JavaScript's does. PostgreSQL would stop, and name no value.
import { LeastsqError } from "../core/error.ts";
import { quote } from "../core/text.ts";
import type { Design } from "../design/design.ts";
import type { Expression, FunctionName, Operator } from "../formula/expression.ts";
import type { Dialect } from "./dialects.ts";
import { type Sql, sql } from "./statement.ts";

/** Past these, e to the power is infinite or zero as a double. */
const LARGEST_EXPONENT = 709.782712893384;
const LEAST_EXPONENT = -745;

/** Each of a design's atoms, from its inputs. */
export function translateAtoms(design: Design, dialect: Dialect, inputs: readonly Sql[]): Sql[] {
  const translate = (expression: Expression, label: string): Sql =>
    translateOne(expression, (operand) => translate(operand, label)) ?? unsupported(label);
  const translateOne = (expression: Expression, translate: (operand: Expression) => Sql): Sql | undefined => {
    switch (expression.kind) {
      case "number":
        return sql`${dialect.number(expression.value)}`;
      case "column":
        return inputs[design.inputs.findIndex(({ name, as }) => name === expression.name && as === "number")];
      case "negate":
        return sql`(0 - ${translate(expression.argument)})`;
      case "call":
        return call(dialect, expression.name, translate(expression.argument));
      case "binary":
        return combine(dialect, expression.operator, translate(expression.left), translate(expression.right));
      default:
        return undefined;
    }
  };
  for (const { label, expression } of design.factors) if (expression) unsupported(label);
  return design.atoms.map(({ expression, label }) => translate(expression, label));
}

function unsupported(label: string): never {
  throw new LeastsqError("UNSUPPORTED", `${quote(label)} cannot be computed in a database.`, {
    remedy: "Make it a column of a view, or export the rows and fit the file.",
  });
}

function call({ number }: Dialect, name: FunctionName, x: Sql): Sql | undefined {
  const logarithm = (of: Sql, value: Sql) =>
    sql`CASE WHEN ${of} < 0 THEN ${number(NaN)} WHEN ${of} = 0 THEN ${number(-Infinity)} ELSE ${value} END`;
  switch (name) {
    case "abs":
      return sql`abs(${x})`;
    case "sqrt":
      return sql`CASE WHEN ${x} < 0 THEN ${number(NaN)} ELSE sqrt(${x}) END`;
    case "exp":
      return sql`CASE ${outOfRange(number, x)} ELSE exp(${x}) END`;
    case "log":
      return logarithm(x, sql`ln(${x})`);
    case "log2":
      return logarithm(x, sql`ln(${x}) / ${number(Math.LN2)}`);
    case "log10":
      return logarithm(x, sql`log10(${x})`);
    case "log1p": {
      // Neither engine has it. The ratio undoes the rounding of 1 + x.
      const sum = sql`(1 + ${x})`;
      return logarithm(sum, sql`CASE WHEN ${sum} = 1 THEN ${x} ELSE ln(${sum}) * (${x} / (${sum} - 1)) END`);
    }
    default:
      return undefined;
  }
}

function combine({ number }: Dialect, operator: Operator, a: Sql, b: Sql): Sql | undefined {
  if (operator === "/") return sql`CASE WHEN ${b} = 0 THEN ${a} * ${number(Infinity)} ELSE ${a} / ${b} END`;
  if (operator === "+" || operator === "-" || operator === "*") return sql`(${a} ${operator} ${b})`;
  if (operator !== "^") return undefined;
  const exponent = sql`(${b} * ln(abs(NULLIF(${a}, 0))))`;
  const pole = sql`WHEN ${a} = 0 AND ${b} < 0 THEN ${number(Infinity)}`;
  const complex = sql`WHEN ${a} < 0 AND ${b} <> floor(${b}) THEN ${number(NaN)}`;
  return sql`CASE ${pole} ${complex} ${outOfRange(number, exponent)} ELSE power(${a}, ${b}) END`;
}

/** PostgreSQL's NaN is above every number, so a product with the exponent keeps it NaN. */
function outOfRange(number: Dialect["number"], exponent: Sql): Sql {
  const above = sql`WHEN ${exponent} > ${number(LARGEST_EXPONENT)} THEN ${exponent} * ${number(Infinity)}`;
  return sql`${above} WHEN ${exponent} < ${number(LEAST_EXPONENT)} THEN ${number(0)}`;
}
