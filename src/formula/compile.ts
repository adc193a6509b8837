import { cleanText } from "../data/fields.ts";
import { among, compare, condition } from "./conditions.ts";
import { binary, constant, type Operator } from "./expression.ts";
import { compileCall } from "./functions.ts";
import { asCondition, asNumber, type Context, type Scope, type Value } from "./scope.ts";
import { checkDepth, isComparison, type Syntax } from "./syntax.ts";

/** R's constants. A column of the same name comes first. */
const CONSTANTS = new Map<string, Value>([
  ["pi", { expression: constant(Math.PI), type: "number" }],
  ["Inf", { expression: constant(Infinity), type: "number" }],
  ["NA", { expression: { kind: "absent" }, type: "empty" }],
  ...["TRUE", "T"].map((name) => [name, { expression: constant(1), type: "boolean" }] as const),
  ...["FALSE", "F"].map((name) => [name, { expression: constant(0), type: "boolean" }] as const),
]);

/** The context of a whole variable, or of a piece nested `depth` deep in one. */
export function contextIn(scope: Scope, steps = 0, depth = 0): Context {
  return {
    scope,
    steps,
    value(node, shift = steps) {
      checkDepth(depth, node, scope.fail);
      scope.count(node);
      return compile(node, contextIn(scope, shift, depth + 1));
    },
  };
}

export function columnValue(column: string, { columns }: Scope, steps = 0): Value {
  const type = columns.typeOf(column);
  const name = steps === 0 ? column : columns.lagged(column, steps);
  return { expression: { kind: type === "text" ? "labels" : "column", name }, type };
}

function compile(node: Syntax, context: Context): Value {
  const { kind, text, at } = node;
  const { scope } = context;
  if (kind === "name") {
    const known = CONSTANTS.get(text);
    return known && !scope.hasColumn(text) ? known : columnValue(scope.column(node), scope, context.steps);
  }
  if (kind === "number") {
    if (Number(text) === Infinity) scope.fail(at, "the number is too large.", "Keep it under 1e308.");
    return { expression: constant(Number(text)), type: "number" };
  }
  if (kind === "string") return { expression: { kind: "text", value: cleanText(text) }, type: "text" };
  return kind === "call" ? compileCall(node, context) : compileOperator(node, context);
}

function compileOperator(node: Syntax, context: Context): Value {
  const { text, at, operands } = node;
  const { scope } = context;
  if (text === "=") scope.fail(at, '"=" is not a comparison.', 'Write "==".');
  if (text === "." || text === ":") {
    scope.fail(at, `"${text}" is not arithmetic.`, "Use columns, numbers, functions and + - * / ^ here.");
  }
  if (isComparison(node)) return compare(node, context);
  if (text === "%in%") return among(node, context);

  const values = operands.map((operand) => context.value(operand));
  if (text === "(" || (text === "+" && operands.length === 1)) return values[0];
  if (text === "!" || text === "&" || text === "|") {
    const [left, right] = values.map((value, index) => asCondition(value, operands[index], scope));
    return condition(text === "!" ? binary("==", left, constant(0)) : binary(text, left, right));
  }
  const [left, right] = values.map((value, index) => asNumber(value, operands[index], scope));
  if (!right) return { expression: { kind: "negate", argument: left }, type: "number" };
  const dates = values.filter(({ type }) => type === "date").length;
  const moved = dates === 1 && (text === "+" || (text === "-" && values[0].type === "date"));
  return { expression: binary(text as Operator, left, right), type: moved ? "date" : "number" };
}
