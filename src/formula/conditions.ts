import { quote } from "../core/text.ts";
import { PLAIN_NUMBER } from "../data/cells/numbers.ts";
import { listOf, numberOf } from "./arguments.ts";
import { dateOf } from "./calendar.ts";
import { binary, type Comparison, constant, type Expression } from "./expression.ts";
import { asText, type Context, type Scope, type Value } from "./scope.ts";
import type { Syntax } from "./syntax.ts";

export function condition(expression: Expression): Value {
  return { expression, type: "boolean" };
}

export function compare(node: Syntax, context: Context): Value {
  const { scope } = context;
  const operator = node.text as Comparison;
  const sides = node.operands.map((operand) => context.value(operand));
  if (sides.some(({ expression }) => expression.kind === "absent")) {
    scope.fail(node.at, "a comparison with NA is never true.", "Write is.na(x), or !is.na(x).");
  }
  const exact = operator === "==" || operator === "!=";
  const [left, right] = sides.map((side, index) => toMatch(side, sides[1 - index], exact, node, scope));
  if (left.type !== "text" && right.type !== "text")
    return condition(binary(operator, left.expression, right.expression));
  if (!exact && sides.some(({ expression }) => expression.kind === "cut")) {
    scope.fail(node.at, "intervals cannot be put in order.", "Compare the number itself.");
  }
  return condition({ kind: "compareText", operator, left: asText(left), right: asText(right) });
}

/** `x %in% c(…)`, which is FALSE where x is missing. */
export function among(node: Syntax, context: Context): Value {
  const { scope } = context;
  const [subject, list] = node.operands;
  const value = context.value(subject);
  const items = listOf(list, context).map((item) => toMatch(item, value, true, node, scope));
  const textual = value.type === "text" || items.some(({ type }) => type === "text");
  const values = items.map(({ expression, type }) => {
    if (expression.kind === "text") return expression.value;
    if (expression.kind === "absent") scope.fail(list.at, "NA cannot be listed.", "Add | is.na(x).");
    const number = numberOf({ expression, type }, list, context);
    return textual ? String(number) : number;
  });
  return condition({ kind: "among", argument: textual ? asText(value) : value.expression, values });
}

/** A value as the type of the one that it is compared with. Only a written value is converted. */
export function toMatch(value: Value, other: Value, exact: boolean, { at }: Syntax, { fail }: Scope): Value {
  const { expression, type } = value;
  if (type === other.type || type === "empty" || other.type === "empty") return value;
  if (expression.kind === "text") {
    const { value: text } = expression;
    const truth = /^(true|false)$/i.test(text) ? Number(text.toLowerCase() === "true") : Number.NaN;
    const numeral = PLAIN_NUMBER.test(text) ? Number(text) : Number.NaN;
    const number = other.type === "date" ? dateOf(text) : other.type === "boolean" ? truth : numeral;
    if (!Number.isNaN(number)) return { expression: constant(number), type: other.type };
    const example = { date: '"2020-01-31"', boolean: "TRUE", number: "2", text: "" }[other.type];
    fail(at, `${quote(text)} is set against a ${other.type}, and is not one.`, `Write it as in ${example}.`);
  }
  if (other.expression.kind === "text") return value;
  // A number may be looked for among labels, as in zip == 10001.
  const isNumeral = (side: Value) => exact && side.type === "number" && side.expression.kind === "number";
  if ((other.type === "text" && isNumeral(value)) || (type === "text" && isNumeral(other))) return value;
  if (type === "text" || other.type === "text") {
    const remedy = 'Put the value in quotes, as in g == "a". If the text is dates, write as.Date(x).';
    fail(at, `text is set against a ${type === "text" ? other.type : type}.`, remedy);
  }
  if (type === "date" || other.type === "date") {
    fail(
      at,
      "a date is set against a number.",
      'Put a date in quotes, as in date < "2020-01-31", or write year(date) < 2020.',
    );
  }
  return value;
}
