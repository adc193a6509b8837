// Identifier columns in SQL. Two rows have equal values exactly where a file's cells would have one label.

import { identity } from "../accumulate/levels/records.ts";
import { formatDate } from "../data/cells/dates.ts";
import { type KeyPart, keyPart } from "../data/keys.ts";
import { dateOf } from "../formula/calendar.ts";
import type { Dialect, ListType } from "./dialects.ts";
import { allOf, type Sql, sql } from "./statement.ts";
import type { TableField } from "./table.ts";

export interface KeyReading {
  readonly form: ListType;
  /** From the table's column; NULL where it is missing. */
  readonly value: string;
  /** That value in a form that reaches the client whole, and the label of what arrives. */
  send(value: Sql): Sql;
  label(cell: unknown): string;
  /** A label as an item of a list of this form. Nothing if the column cannot hold it. */
  item(label: string): string | undefined;
}

export function keyReading(dialect: Dialect, { type, column, number, key }: TableField): KeyReading {
  if (key?.form === "integer") {
    const item = (label: string) =>
      /^-?\d+$/.test(label) && BigInt.asIntN(64, BigInt(label)) === BigInt(label) ? label : undefined;
    return { ...key, send: (value) => sql`CAST(${value} AS varchar)`, label: String, item };
  }
  if (key || type === "text" || type === "boolean") {
    const text = dialect.label(key?.value ?? column);
    const value = key ? text : type === "text" ? dialect.clean(text) : `upper(${text})`;
    return { form: "text", value, send: (sent) => sent, label: String, item: String };
  }
  const [spell, read] = type === "date" ? [formatDate, dateOf] : [String, Number];
  return {
    form: "double",
    value: number,
    send: dialect.send,
    label: (cell) => spell(dialect.receive(cell)),
    item: (label) => (Number.isFinite(read(label)) ? String(read(label)) : undefined),
  };
}

/** The keys of a page's rows, from the cells at some places. */
export function readKeys(
  page: readonly unknown[][],
  readings: readonly KeyReading[],
  places: readonly number[],
): KeyPart {
  const codes = identity(page.length);
  return keyPart(
    readings.map(({ label }, column) => ({ codes, labels: page.map((row) => label(row[places[column]])) })),
  );
}

/** Whether a row has the key with these labels, which were read from the same columns. */
export function hasKey(
  dialect: Dialect,
  readings: readonly KeyReading[],
  columns: readonly (Sql | string)[],
  labels: readonly string[],
): Sql {
  const matches = readings.map(({ form, item }, at) => {
    const value = item(labels[at]) ?? labels[at];
    return sql`${columns[at]} = ${form === "text" ? dialect.text(value) : form === "double" ? dialect.number(Number(value)) : String(BigInt(value))}`;
  });
  return allOf(matches);
}
