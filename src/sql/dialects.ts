import type { FieldType } from "../data/source.ts";
import { joinSql, type Sql, sql } from "./statement.ts";

/** How a column of some SQL type is read. */
export interface Reading {
  readonly type: Exclude<FieldType, "empty">;
  /** The column as a double, and NULL where it is missing. */
  readonly number: string;
}

/** All that differs between engines. */
export interface Dialect {
  readonly name: string;
  /** The most aggregates that one query is given. */
  readonly aggregates: number;
  /** The most columns that are combined in one expression. */
  readonly combined: number;
  /** Ends a subquery whose columns should be computed once a row. */
  readonly fence: string;
  /** A query for each column's name and type. */
  columns(table: string): string;
  read(column: string, type: string): Reading;
  /** A value as text that is compared by its bytes. */
  label(value: string): string;
  number(value: number): string;
  text(value: string): string;
  /** A small integer that depends on all of a row's values. */
  hash(numbers: readonly Sql[], labels: readonly Sql[]): Sql;
  /** A double in a form that reaches the client with every bit, and the way back. */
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

const postgres: Dialect = {
  name: "PostgreSQL",
  // A result, or a subquery, has at most 1,664 columns; some are needed for levels and intermediate values.
  aggregates: 1_200,
  combined: 300,
  // Without it the planner copies a column's expression into every aggregate that uses it. A bare 0 would
  // need a cast, and so rule out a parallel plan.
  fence: " OFFSET '0'",
  // A domain has the output function of its base type.
  columns: (table) =>
    "SELECT a.attname::text AS name, t.typoutput::text AS type FROM pg_catalog.pg_attribute a " +
    `JOIN pg_catalog.pg_type t ON t.oid = a.atttypid WHERE a.attrelid = ${postgres.text(table)}::regclass ` +
    "AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum",
  read(column, type) {
    if (/^int[248]out$/.test(type)) return { type: "number", number: `${column}::float8` };
    if (/^(float[48]|numeric_)out$/.test(type)) {
      return { type: "number", number: `NULLIF(${column}::float8, 'NaN')` };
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
  hash(numbers, labels) {
    const values = [...numbers, ...labels.map((label) => sql`hashtext(${label})`)];
    return sql`hashint4(hash_array(ARRAY[${joinSql(values, ", ")}]))`;
  },
  // As text, a double has only as many digits as the session's extra_float_digits allows.
  send: (value) => sql`encode(float8send(${value}), 'hex')`,
  receive(cell) {
    const view = new DataView(new ArrayBuffer(8));
    view.setBigUint64(0, BigInt(`0x${cell}`));
    return view.getFloat64(0);
  },
};

const trino: Dialect = {
  name: "Trino",
  // Planning time grows faster than the width.
  aggregates: 200,
  combined: 64,
  fence: "",
  columns: (table) => `SHOW COLUMNS FROM ${table}`,
  read(column, type) {
    const double = `CAST(${column} AS double)`;
    if (/^(tinyint|smallint|integer|bigint|decimal)/.test(type)) return { type: "number", number: double };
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
  hash(numbers, labels) {
    let parts = [
      ...numbers.map((number) => sql`to_ieee754_64(${number})`),
      ...labels.map((label) => sql`to_utf8(${label})`),
    ];
    // A function takes at most 127 arguments.
    do parts = [...parts.slice(100), sql`xxhash64(concat(X'', ${joinSql(parts.slice(0, 100), ", ")}))`];
    while (parts.length > 1);
    return sql`from_big_endian_64(${parts[0]}) % 16777216`;
  },
  send: (value) => value,
  receive: Number,
};

export const DIALECTS = { postgres, trino };
