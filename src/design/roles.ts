import { cleanText, findField, looseText } from "../data/fields.ts";
import type { Field } from "../data/source.ts";
import { contextIn } from "../formula/compile.ts";
import type { Expression } from "../formula/expression.ts";
import { Scope } from "../formula/scope.ts";
import { parseExpression, quoteName, type Subject } from "../formula/syntax.ts";
import type { Labelled } from "../formula/terms.ts";
import { checkReads, toNumber } from "../formula/variables.ts";
import type { Inputs } from "./inputs.ts";
import type { DesignSpec } from "./spec.ts";

/** Whether the text is a column's name, which comes before any other reading of it. */
export function isColumn(fields: readonly Field[], text: string): boolean {
  const clean = cleanText(text);
  return (
    fields.some(({ name }) => name === clean) ||
    fields.some(({ name }) => looseText(name) === looseText(text))
  );
}

/** The keys in "firm + year" or "firm,year". */
export function keyTexts(fields: readonly Field[], text: string): string[] {
  return isColumn(fields, text) ? [text] : text.split(/[+,]/);
}

/** The columns in "state^year". */
export function keyColumns(fields: readonly Field[], text: string): string[] {
  const names = isColumn(fields, text)
    ? [text]
    : text.split("^").map((name) => name.trim().replace(/^`(.*)`$/, "$1"));
  return [...new Set(names.map((name) => fields[findField(fields, name)].name))];
}

/** The columns that options give a role to. `.` and the default formula leave them out. */
export function reservedColumns(spec: Omit<DesignSpec, "formula">): Set<string> {
  const { fields, weights, frequency, time, panel, clusters = [], by = [] } = spec;
  const values = [weights, frequency, time].filter((text) => text !== undefined && isColumn(fields, text));
  const keys = [...values, panel, ...clusters.flatMap((text) => keyTexts(fields, text)), ...by];
  return new Set(keys.flatMap((text) => (text === undefined ? [] : keyColumns(fields, text))));
}

/** The weights or the frequencies: a column, or else arithmetic. The label is what a spec keeps. */
export function valueOfRole(
  inputs: Inputs,
  text: string | undefined,
  subject: Subject,
): Labelled | undefined {
  if (text === undefined) return undefined;
  // Text without an operator can only be a name, and is then best told what it may be a misspelling of.
  if (isColumn(inputs.fields, text) || !/[-+*/^(`<>=!&|%]/.test(text)) {
    const name = inputs.resolve(text);
    return { label: name, expression: { kind: "column", name } };
  }
  const scope = new Scope(text, inputs, subject);
  return { label: text, expression: toNumber(parseExpression(text, scope.fail), scope).expression };
}

/** The condition of a subset. */
export function conditionOf(inputs: Inputs, text: string): Expression {
  const source = isColumn(inputs.fields, text) ? quoteName(inputs.resolve(text)) : text;
  const scope = new Scope(source, inputs, "subset");
  const tree = parseExpression(source, scope.fail);
  const { expression, type } = contextIn(scope).value(tree);
  // R would take numbers here as the positions of rows.
  if (type !== "boolean")
    scope.fail(0, "this is not a condition.", 'Compare it, as in x > 0, x == 1 or g == "a".');
  checkReads(expression, tree, scope);
  return expression;
}
