import { LIMITS } from "../core/limits.ts";
import { formatDate } from "../data/cells/dates.ts";
import { Arguments, isNamed, listOf, numberOf, truthOf } from "./arguments.ts";
import { columnValue, contextIn } from "./compile.ts";
import { columnsOf, type Expression } from "./expression.ts";
import { SHIFTS } from "./functions.ts";
import { asNumber, asText, type Context, type Scope, type Value } from "./scope.ts";
import { NATURAL_SPLINE, naturalSpline } from "./spline.ts";
import type { Syntax } from "./syntax.ts";
import type { Labelled, Variable } from "./terms.ts";

const FACTOR = { example: 'factor(x, ref = "b")', parameters: ["x", "*", "ref"] };
const RELEVEL = { example: 'relevel(x, ref = "b")', parameters: ["x", "ref"] };
const POLY = { example: "poly(x, 2)", parameters: ["x", "degree", "*", "raw"] };
const INDICATORS = { example: "i(year, x, ref = 1985)", parameters: ["factor_var", "var", "ref"] };

/** A number that reads at least one column, with its label. */
export function toNumber(node: Syntax, scope: Scope): Labelled {
  const expression = asNumber(contextIn(scope).value(node), node, scope);
  checkReads(expression, node, scope);
  return { expression, label: scope.label(node) };
}

export function checkReads(expression: Expression, node: Syntax, scope: Scope): void {
  if (columnsOf(expression).length > 0) return;
  const remedy = "Name one, in backticks if it has spaces or is a number: `floor area`, `2020`.";
  scope.fail(node.at, "this uses no column.", remedy);
}

export function columnVariable(name: string, scope: Scope): Variable {
  return plainVariable(columnValue(name, scope), name);
}

/** A name or a call, as ingredients of terms. There is one, except for a list of lags such as lag(x, 1:3). */
export function toVariables(node: Syntax, scope: Scope): Variable[] {
  const context = contextIn(scope);
  return eachLag(node, context).map((one) => {
    const variable = toVariable(one, context);
    checkReads(expressionsOf(variable)[0], one, scope);
    return variable;
  });
}

export function expressionsOf(variable: Variable): readonly Expression[] {
  if (variable.kind === "basis") return variable.columns;
  const slope = variable.kind === "factor" && variable.indicators?.slope;
  return slope ? [variable.expression, slope.expression] : [variable.expression];
}

function eachLag(node: Syntax, context: Context): Syntax[] {
  const [subject, setting] = node.operands;
  if (node.kind !== "call" || !SHIFTS.has(node.text) || node.operands.length !== 2) return [node];
  const list = isNamed(setting) ? setting.operands[1] : setting;
  if (isNamed(subject) || (list.text !== ":" && list.text !== "c")) return [node];
  return listOf(list, context).map((item) => {
    const text = String(numberOf(item, list, context));
    return { ...node, operands: [subject, { kind: "number", text, at: list.at, operands: [] }] };
  });
}

function toVariable(node: Syntax, context: Context): Variable {
  const name = node.kind === "call" ? node.text : "";
  if (isFactorCall(node)) return factor(new Arguments(node, FACTOR, context));
  if (name === "relevel") return relevel(new Arguments(node, RELEVEL, context));
  if (name === "poly") return poly(new Arguments(node, POLY, context));
  if (name === "i") return indicators(new Arguments(node, INDICATORS, context));
  if (name === "ns") {
    const columns = naturalSpline(new Arguments(node, NATURAL_SPLINE, context));
    return { label: context.scope.label(node), kind: "basis", columns };
  }
  const value = context.value(node);
  return plainVariable(value, context.scope.label(node));
}

/** Text and conditions are factors as they stand. */
function plainVariable(value: Value, label: string): Variable {
  const { expression, type } = value;
  if (type !== "text" && type !== "boolean") return { label, kind: "value", expression };
  return {
    label,
    kind: "factor",
    expression: asText(value),
    ...(expression.kind === "labels" && { guessed: true }),
  };
}

export function isFactorCall({ kind, text }: Syntax): boolean {
  return kind === "call" && ["factor", "as.factor", "C"].includes(text);
}

function factor(given: Arguments): Variable {
  const expression = asText(given.value("x"));
  const label = `${given.call.text}(${given.context.scope.label(given.syntax("x"))})`;
  return { label, kind: "factor", expression, ...(given.has("ref") && { reference: referenceOf(given) }) };
}

/** The levels of a value, whether or not it is wrapped in factor(). */
function levelsOf(node: Syntax, context: Context): Expression {
  return asText(context.value(isFactorCall(node) && node.operands.length === 1 ? node.operands[0] : node));
}

function relevel(given: Arguments): Variable {
  const expression = levelsOf(given.syntax("x"), given.context);
  if (!given.has("ref")) given.misuse(given.syntax("x"));
  return {
    label: given.context.scope.label(given.call),
    kind: "factor",
    expression,
    reference: referenceOf(given),
  };
}

function referenceOf(given: Arguments): string {
  const levels = referencesOf(given);
  return levels.length === 1 ? levels[0] : given.misuse(given.syntax("ref"));
}

/** The levels that `ref` names. A number is spelt as a numeric column's levels are. */
function referencesOf(given: Arguments): string[] {
  const node = given.syntax("ref");
  const truth = truthOf(node);
  if (truth !== undefined) return [truth ? "TRUE" : "FALSE"];
  if (node.kind === "name") given.misuse(node);
  return listOf(node, given.context).map((item) => {
    if (item.expression.kind === "text") return item.expression.value;
    const value = numberOf(item, node, given.context);
    return item.type === "date" ? formatDate(value) : String(value);
  });
}

function poly(given: Arguments): Variable {
  const { call, context } = given;
  const expression = given.number("x");
  const degree = given.constant("degree");
  if (!Number.isInteger(degree) || degree < 1 || degree > LIMITS.polynomialDegree) {
    const remedy = `Use a whole number from 1 to ${LIMITS.polynomialDegree}.`;
    context.scope.fail(
      call.at,
      "the degree is out of range.",
      remedy,
      degree > LIMITS.polynomialDegree ? "LIMIT" : undefined,
    );
  }
  if (!given.flag("raw", true)) {
    context.scope.fail(
      call.at,
      "poly() always reports raw powers.",
      "Leave out raw: the fitted values are the same.",
    );
  }
  return { label: context.scope.label(call), kind: "poly", expression, degree };
}

/** fixest's `i`: an indicator of each level, or a value times each indicator. */
function indicators(given: Arguments): Variable {
  const { call, context } = given;
  const { scope } = context;
  const subject = given.syntax("factor_var");
  const expression = levelsOf(subject, context);
  if (given.has("var") && (isFactorCall(given.syntax("var")) || given.value("var").type === "text")) {
    scope.fail(
      given.syntax("var").at,
      "i() needs a number or a condition here.",
      'Write i(year, g == "a"), or factor(year):g.',
    );
  }
  const slope = given.has("var") ? toNumber(given.syntax("var"), scope) : undefined;
  const omitted = given.has("ref") ? referencesOf(given) : [];
  return {
    label: scope.label(call),
    kind: "factor",
    expression,
    reference: omitted[0],
    indicators: { prefix: `${scope.label(subject)}::`, omitted, slope },
  };
}
