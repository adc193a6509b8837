import type { FieldType } from "../data/source.ts";
import { joinSql, type Sql, sql } from "./statement.ts";

/** How a column of some SQL type is read. */
export interface Reading {
  readonly type: Exclude<FieldType, "empty">;
  /** The column as a double, and NULL where it is missing. */
  readonly number: string;
  /** As an identifier, where the double or the text would not do: a double cannot hold every long number. */
  readonly key?: { readonly form: "integer" | "text"; readonly value: string };
}

export type ListType = "integer" | "double" | "text";

/** All that differs between engines. */
export interface Dialect {
  readonly name: string;
  /** The most aggregates that one query is given. */
  readonly aggregates: number;
  /** The most columns that are combined in one expression. */
  readonly combined: number;
  /** The most characters of levels and their effects that one query is given. */
  readonly listed: number;
  /** Ends a subquery whose columns should be computed once a row. */
  readonly fence: string;
  /** A query for each column's name and type. */
  columns(table: string): string;
  read(column: string, type: string): Reading;
  /** A value as text that is compared by its bytes. */
  label(value: string): string;
  number(value: number): string;
  text(value: string): string;
  /** A label as `cleanText` spells it, and NULL if it is blank. */
  clean(label: string): string;
  /** An array of any length, from its items as text. */
  list(items: readonly string[], type: ListType): string;
  isNaN(value: Sql): Sql;
  /** The date of a whole number of days since 1970. */
  date(days: Sql): Sql;
  matches(text: Sql, pattern: string): Sql;
  daysOf(date: Sql): Sql;
  /** A small integer that depends on all of a row's values. */
  hash(numbers: readonly Sql[], labels: readonly Sql[]): Sql;
  /** A double in a form that reaches the client with every bit, and the way back, where NULL is NaN. */
  send(value: Sql): Sql;
  receive(cell: unknown): number;
}

export function quoteIdentifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** By way of whole microseconds, so that the days are rounded once, as a file's are. */
function days(seconds: string): Reading {
  return { type: "date", number: `round(${seconds} * 1000000) / 1000 / 86400000` };
}

/** What JavaScript's `trim` takes off, and the spaces that `cleanText` makes plain, as regular expressions. */
const SPACE = String.raw`[\u0009-\u000d \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]`;
const PADDING = `^${SPACE}+|${SPACE}+$`;
const HARD_SPACE = String.raw`[\u00a0\u202f]`;

const BITS = new DataView(new ArrayBuffer(8));

const postgres: Dialect = {
  name: "PostgreSQL",
  // A result, or a subquery, has at most 1,664 columns; some are needed for levels and intermediate values.
  aggregates: 1_200,
  combined: 300,
  listed: 50_000_000,
  // Without it the planner copies a column's expression into every aggregate that uses it. A bare 0 would
  // need a cast, and so rule out a parallel plan.
  fence: " OFFSET '0'",
  // A domain has the output function of its base type.
  columns: (table) =>
    "SELECT a.attname::text AS name, t.typoutput::text AS type FROM pg_catalog.pg_attribute a " +
    `JOIN pg_catalog.pg_type t ON t.oid = a.atttypid WHERE a.attrelid = ${postgres.text(table)}::regclass ` +
    "AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum",
  read(column, type) {
    if (/^int[248]out$/.test(type))
      return { type: "number", number: `${column}::float8`, key: { form: "integer", value: column } };
    const number = `NULLIF(${column}::float8, 'NaN')`;
    if (/^float[48]out$/.test(type)) return { type: "number", number };
    if (type === "numeric_out") {
      return { type: "number", number, key: { form: "text", value: `trim_scale(NULLIF(${column}, 'NaN'))` } };
    }
    if (type === "cash_out") return { type: "number", number: `${column}::numeric::float8` };
    if (type === "boolout") return { type: "boolean", number: `${column}::boolean::int::float8` };
    const seconds = `date_part('epoch', ${column})`;
    if (type === "interval_out") return { type: "number", number: seconds };
    return /^(date|timestamp|timestamptz)_out$/.test(type) ? days(seconds) : { type: "text", number: "NULL" };
  },
  label: (value) => `(${value})::text COLLATE "C"`,
  number: (value) => `float8 '${value}'`,
  // An escape string means the same whatever standard_conforming_strings is.
  text: (value) => `E'${value.replace(/['\\]/g, "$&$&")}'`,
  clean(label) {
    const trimmed = `regexp_replace(${label}, ${postgres.text(PADDING)}, '', 'g')`;
    const whole = `regexp_replace(normalize(${trimmed}), ${postgres.text(HARD_SPACE)}, ' ', 'g')`;
    // Most text is ASCII, which needs no regular expression.
    const plain = String.raw`btrim(${label}, E' \t\n\x0b\f\r')`;
    return `NULLIF(CASE WHEN octet_length(${label}) = length(${label}) THEN ${plain} ELSE ${whole} END, '')`;
  },
  list(items, type) {
    const cells = type === "text" ? items.map((item) => `"${item.replace(/["\\]/g, "\\$&")}"`) : items;
    return `(${postgres.text(`{${cells}}`)}::${{ integer: "int8", double: "float8", text: "text" }[type]}[])`;
  },
  isNaN: (value) => sql`${value} = float8 'NaN'`,
  date: (days) => sql`DATE '1970-01-01' + CAST(${days} AS integer)`,
  matches: (text, pattern) => sql`${text} ~ ${postgres.text(pattern)}`,
  daysOf: (date) => sql`(${date} - DATE '1970-01-01')`,
  hash(numbers, labels) {
    const values = [...numbers, ...labels.map((label) => sql`hashtext(${label})`)];
    return sql`hashint4(hash_array(ARRAY[${joinSql(values, ", ")}]))`;
  },
  // As text, a double has only as many digits as the session's extra_float_digits allows.
  send: (value) => sql`encode(float8send(${value}), 'hex')`,
  receive(cell) {
    if (cell === null) return Number.NaN;
    BITS.setUint32(0, Number.parseInt(String(cell).slice(0, 8), 16));
    BITS.setUint32(4, Number.parseInt(String(cell).slice(8), 16));
    return BITS.getFloat64(0);
  },
};

const trino: Dialect = {
  name: "Trino",
  // Planning time grows faster than the width.
  aggregates: 200,
  combined: 64,
  // By default a query has at most a million characters.
  listed: 800_000,
  fence: "",
  columns: (table) => `SHOW COLUMNS FROM ${table}`,
  read(column, type) {
    const double = `CAST(${column} AS double)`;
    if (/^(tinyint|smallint|integer|bigint)/.test(type))
      return { type: "number", number: double, key: { form: "integer", value: column } };
    if (/^decimal/.test(type)) {
      const value = String.raw`regexp_replace(CAST(${column} AS varchar), '\.0*$|(\.\d*[1-9])0+$', '$1')`;
      return { type: "number", number: double, key: { form: "text", value } };
    }
    if (/^(real|double)/.test(type))
      return { type: "number", number: `IF(NOT is_nan(${double}), ${double})` };
    if (type === "boolean") return { type: "boolean", number: double };
    if (type === "interval day to second")
      return { type: "number", number: `to_milliseconds(${column}) / 1e3` };
    if (/^timestamp.* with time zone$/.test(type)) return days(`to_unixtime(${column})`);
    if (!/^(date|timestamp)/.test(type)) return { type: "text", number: "NULL" };
    return days(`to_unixtime(with_timezone(CAST(${column} AS timestamp(6)), 'UTC'))`);
  },
  label: (value) => `CAST(${value} AS varchar)`,
  number: (value) => `DOUBLE '${value}'`,
  text: (value) => `'${value.replaceAll("'", "''")}'`,
  clean: (label) =>
    `NULLIF(regexp_replace(normalize(regexp_replace(${label}, '${PADDING}')), '${HARD_SPACE}', ' '), '')`,
  // An ARRAY[…] is slow to plan, and a function takes at most 127 arguments.
  list(items, type) {
    const json = type === "text" ? JSON.stringify(items) : `[${items}]`;
    return `CAST(JSON ${trino.text(json)} AS array(${{ integer: "bigint", double: "double", text: "varchar" }[type]}))`;
  },
  isNaN: (value) => sql`is_nan(${value})`,
  date: (days) => sql`date_add('day', CAST(${days} AS bigint), DATE '1970-01-01')`,
  matches: (text, pattern) => sql`regexp_like(${text}, ${trino.text(pattern)})`,
  daysOf: (date) => sql`date_diff('day', DATE '1970-01-01', ${date})`,
  hash(numbers, labels) {
    let parts = [
      ...numbers.map((number) => sql`coalesce(to_ieee754_64(${number}), X'')`),
      ...labels.map((label) => sql`coalesce(to_utf8(${label}), X'')`),
    ];
    // A function takes at most 127 arguments.
    do parts = [...parts.slice(100), sql`xxhash64(concat(X'', ${joinSql(parts.slice(0, 100), ", ")}))`];
    while (parts.length > 1);
    return sql`from_big_endian_64(${parts[0]}) % 16777216`;
  },
  send: (value) => value,
  receive: (cell) => Number(cell ?? Number.NaN),
};

export const DIALECTS = { postgres, trino };
