// The functions that give one value on each row.
import { quote, suggest } from "../core/text.ts";
import { Arguments, isNamed, listOf, type Signature, truthOf } from "./arguments.ts";
import { DATE_PARTS, dateOf } from "./calendar.ts";
import { condition, toMatch } from "./conditions.ts";
import { CUT, cut } from "./cut.ts";
import { binary, constant, type Expression, type FunctionName, isMissingWith } from "./expression.ts";
import { functionRemedy } from "./habits.ts";
import { asCondition, asNumber, asText, type Context, type Value } from "./scope.ts";
import type { Syntax } from "./syntax.ts";

type Definition = (call: Syntax, context: Context) => Value;

/** The functions that make a whole variable, and cannot stand within another. */
export const WHOLE_VARIABLES = ["factor", "as.factor", "C", "relevel", "i", "poly", "ns"];

/** The functions that move in time, with the direction of each. `diff` looks back too. */
export const SHIFTS = new Map([
  ["lag", 1],
  ["l", 1],
  ["lead", -1],
  ["f", -1],
]);

const MATH = [
  "log",
  "log1p",
  "log2",
  "log10",
  "exp",
  "sqrt",
  "abs",
  "sign",
  "sin",
  "cos",
  "asinh",
  "floor",
  "ceiling",
] as const;

const number = (expression: Expression): Value => ({ expression, type: "number" });

function taking(signature: Signature, build: (given: Arguments) => Value): Definition {
  return (call, context) => build(new Arguments(call, signature, context));
}

function unary(build: (value: Value, node: Syntax, context: Context) => Value): Definition {
  return ({ text, at, operands }, context) => {
    if (operands.length > 1) {
      const base = text === "log" ? " For another base, write log2(x), log10(x) or I(log(x) / log(3))." : "";
      context.scope.fail(at, `${text}() takes one argument.`, `Write ${text}(x).${base}`);
    }
    return build(context.value(operands[0]), operands[0], context);
  };
}

function math(name: FunctionName): Definition {
  return unary((value, node, { scope }) =>
    number({ kind: "call", name, argument: asNumber(value, node, scope) }),
  );
}

function asDate({ expression, type }: Value, { at }: Syntax, { scope }: Context): Expression {
  if (type === "date" || type === "empty") return expression;
  if (type !== "text")
    scope.fail(
      at,
      "this holds numbers, and not dates.",
      'Use a column of dates, or of text such as "2020-01".',
    );
  if (expression.kind !== "text") return { kind: "readDate", argument: expression };
  const days = dateOf(expression.value);
  if (Number.isNaN(days))
    scope.fail(at, `${quote(expression.value)} is not a date.`, 'Write it as in "2020-01-31".');
  return constant(days);
}

function extreme(operator: "pmin" | "pmax"): Definition {
  return (call, context) => {
    const { operands, at } = call;
    if (operands.length < 2 || operands.length > 20 || operands.some(isNamed)) {
      context.scope.fail(at, `${operator}() takes from 2 to 20 values.`, `Write it as in ${operator}(x, 0).`);
    }
    const values = operands.map((operand) => context.value(operand));
    const date = values.find(({ type }) => type === "date");
    const numbers = values.map((value, index) =>
      asNumber(
        date && value.type === "text" ? toMatch(value, date, false, call, context.scope) : value,
        operands[index],
        context.scope,
      ),
    );
    return {
      expression: numbers.reduce((left, right) => binary(operator, left, right)),
      type: date ? "date" : "number",
    };
  };
}

function ifelse(given: Arguments): Value {
  const { call, context } = given;
  const test = asCondition(given.value("test"), given.syntax("test"), context.scope);
  const sides = [given.value("yes"), given.value("no")];
  const types = new Set(sides.map(({ type }) => type).filter((type) => type !== "empty"));
  if (!types.has("text")) {
    const [type = "number"] = types.size === 1 ? types : [];
    return {
      expression: { kind: "choose", test, left: sides[0].expression, right: sides[1].expression },
      type,
    };
  }
  if (types.size > 1)
    context.scope.fail(
      call.at,
      "ifelse() gives text on one side only.",
      "Put both values in quotes, or neither.",
    );
  return {
    expression: { kind: "chooseText", test, left: asText(sides[0]), right: asText(sides[1]) },
    type: "text",
  };
}

/** Missing values are always left out, so `na.rm` changes nothing. */
function statistic(name: string, figure: "mean" | "sd" | "range" | number[], index = 0): Definition {
  const example = `${name}(x)${figure === "range" ? `, or p${name}(a, b) for each row's own` : ""}`;
  return taking({ example, parameters: ["x", "*", "na.rm"] }, (given) => {
    const value = given.value("x", 0);
    const values = given.context.scope.statistic(
      asNumber(value, given.syntax("x"), given.context.scope),
      figure,
    );
    return {
      expression: constant(values[index]),
      type: value.type === "date" && figure !== "sd" ? "date" : "number",
    };
  });
}

function scale(given: Arguments): Value {
  const { scope } = given.context;
  const setting = (name: string) =>
    given.has(name) ? (truthOf(given.syntax(name)) ?? given.constant(name)) : true;
  const [center, spread] = [setting("center"), setting("scale")];
  // R would then divide by the root mean square about the chosen centre, which is seldom what is meant.
  if (spread === true && center !== true) {
    scope.fail(
      given.call.at,
      "scale() needs the mean as its centre.",
      "Write I((x - 2) / sd(x)), or I(x / sd(x)).",
    );
  }
  const of = (chosen: number | true, figure: "mean" | "sd") =>
    chosen === true ? scope.statistic(given.number("x", 0), figure)[0] : chosen;
  const value = given.number("x");
  const centred = center === false ? value : binary("-", value, constant(of(center, "mean")));
  const divisor = spread === false ? undefined : of(spread, "sd");
  if (divisor === 0)
    scope.fail(
      given.call.at,
      "the values do not vary, so they cannot be scaled.",
      "Leave this term out.",
      "BAD_VALUE",
    );
  return number(divisor === undefined ? centred : binary("/", centred, constant(divisor)));
}

/** A lag of an expression is that expression of lagged columns. */
function shifted(given: Arguments, direction: number): Value {
  const { steps, scope } = given.context;
  const value = given.value("x", steps + direction * given.wholeNumber(given.has("n") ? "n" : "k", 1));
  if (!isMissingWith(value.expression, () => true)) {
    const problem = "this has a value even where there is no earlier row, so it cannot be lagged.";
    scope.fail(given.call.at, problem, "Move the lag inside, as in is.na(lag(x)).");
  }
  return value;
}

function diff(given: Arguments): Value {
  const earlier = asNumber(shifted(given, 1), given.syntax("x"), given.context.scope);
  return number(binary("-", given.number("x"), earlier));
}

function oneQuantile(call: Syntax, context: Context): Value {
  const values = listOf(call, context);
  return values.length === 1
    ? values[0]
    : context.scope.fail(call.at, "one value is needed here.", "Write it as in quantile(x, 0.9).");
}

function definitions(): Map<string, Definition> {
  const inTime = (name: string) => ({ example: `${name}(x, 2)`, parameters: ["x", "k", "*", "n"] });
  return new Map<string, Definition>([
    ...MATH.map((name) => [name, math(name)] as const),
    ...DATE_PARTS.map(
      (name) => [name, unary((...of) => number({ kind: "call", name, argument: asDate(...of) }))] as const,
    ),
    ...Array.from(
      SHIFTS,
      ([name, direction]) => [name, taking(inTime(name), (given) => shifted(given, direction))] as const,
    ),
    ...["diff", "d"].map((name) => [name, taking(inTime(name), diff)] as const),
    ["I", unary((value) => value)],
    ["as.numeric", unary((value, node, { scope }) => number(asNumber(value, node, scope)))],
    [
      "as.Date",
      unary((...of) => ({
        expression: { kind: "call", name: "floor", argument: asDate(...of) },
        type: "date",
      })),
    ],
    ["is.na", unary(({ expression }) => condition({ kind: "isMissing", argument: expression }))],
    ["ifelse", taking({ example: "ifelse(x > 0, a, b)", parameters: ["test", "yes", "no"] }, ifelse)],
    ["pmin", extreme("pmin")],
    ["pmax", extreme("pmax")],
    [
      "round",
      taking({ example: "round(x, 2)", parameters: ["x", "digits"] }, (given) =>
        number(binary("round", given.number("x"), constant(given.wholeNumber("digits", 0)))),
      ),
    ],
    ["mean", statistic("mean", "mean")],
    ["sd", statistic("sd", "sd")],
    ["min", statistic("min", "range")],
    ["max", statistic("max", "range", 1)],
    ["median", statistic("median", [0.5])],
    ["quantile", oneQuantile],
    ["scale", taking({ example: "scale(x, scale = FALSE)", parameters: ["x", "center", "scale"] }, scale)],
    ["cut", taking(CUT, cut)],
  ]);
}

const FUNCTIONS = /* @__PURE__ */ definitions();

export function compileCall(call: Syntax, context: Context): Value {
  const { text, at } = call;
  const definition = FUNCTIONS.get(text);
  if (definition) return definition(call, context);
  if (WHOLE_VARIABLES.includes(text)) {
    context.scope.fail(
      at,
      `${text}() cannot be a response or a part of arithmetic.`,
      'Write it as a term, after "~".',
    );
  }
  const known = [...FUNCTIONS.keys(), ...WHOLE_VARIABLES];
  return context.scope.fail(
    at,
    `there is no function ${quote(text)}.`,
    functionRemedy(text, known) ?? suggest(text, known),
  );
}
