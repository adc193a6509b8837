import { cleanText, findField, looseText } from "../data/fields.ts";
import type { Field } from "../data/source.ts";
import type { DesignSpec } from "./spec.ts";

/** Whether the text is a column's name, which comes before any other reading of it. */
export function isColumn(fields: readonly Field[], text: string): boolean {
  const clean = cleanText(text);
  return (
    fields.some(({ name }) => name === clean) ||
    fields.some(({ name }) => looseText(name) === looseText(text))
  );
}

/** The keys in "firm + year". */
export function keyTexts(fields: readonly Field[], text: string): string[] {
  return isColumn(fields, text) ? [text] : text.split("+");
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
  const { fields, weights, frequency, time, panel, cluster, clusters = [], by = [] } = spec;
  const values = [weights, frequency, time].filter((text) => text !== undefined && isColumn(fields, text));
  const keys = [...values, panel, cluster, ...clusters.flatMap((text) => keyTexts(fields, text)), ...by];
  return new Set(keys.flatMap((text) => (text === undefined ? [] : keyColumns(fields, text))));
}
