import { LeastsqError } from "../core/error.ts";
import { checkOptions, isFunction, isOneOf, isText, type Rules } from "../core/options.ts";
import { printable, quote } from "../core/text.ts";
import { cleanText, findField } from "../data/fields.ts";
import type { Field } from "../data/source.ts";
import { DIALECTS, type Dialect, quoteIdentifier, type Reading } from "./dialects.ts";
import { maskPasswords } from "./passwords.ts";

/** Rows as objects or arrays, bare or in a result's `rows`. */
export type SqlRows = readonly object[] | { readonly rows: readonly object[] };

/** A table in a database, and the way to ask it questions. */
export interface SqlTable {
  /** Runs one read-only statement. It returns all of the rows, or yields them a page at a time. */
  readonly query: (sql: string) => SqlRows | PromiseLike<SqlRows> | AsyncIterable<SqlRows>;
  readonly dialect: "postgres" | "trino";
  /** A table or view, as in "sales" or "shop.sales". A part that holds a dot goes in double quotes. */
  readonly table: string;
  /** A condition in SQL, sent as it is. Never build it from text that you do not trust. */
  readonly where?: string;
}

const TABLE_RULES: Rules<SqlTable> = {
  query: isFunction,
  dialect: isOneOf(...Object.keys(DIALECTS)),
  table: ["a table's name", (value) => typeof value === "string" && /^[^.\0]+(\.[^.\0]+)*$/.test(value)],
  where: isText,
};

/** A column, by its quoted name and its type in SQL. */
export interface TableField extends Omit<Field, "type">, Reading {
  readonly column: string;
  readonly declared: string;
}

export interface OpenTable {
  readonly dialect: Dialect;
  /** What follows FROM: a table, or a subquery with its alias. */
  readonly relation: string;
  /** What its rows must meet. */
  readonly conditions: readonly string[];
  readonly fields: readonly TableField[];
  pages(statement: string): AsyncIterable<unknown[][]>;
}

export function tableField(dialect: Dialect, name: string, column: string, declared: string): TableField {
  return { name, column, declared, ...dialect.read(column, declared) };
}

export function fieldOf({ fields }: OpenTable, name: string): TableField {
  return fields[findField(fields, name)];
}

/** The fields as a design knows them. */
export function designFields({ fields }: OpenTable): Field[] {
  return fields.map(({ name, type, incidental }) => ({ name, type, ...(incidental && { incidental }) }));
}

export async function allRows(pages: AsyncIterable<unknown[][]>): Promise<unknown[][]> {
  const rows: unknown[][] = [];
  for await (const page of pages) for (const row of page) rows.push(row);
  return rows;
}

export async function openTable(given: SqlTable): Promise<OpenTable> {
  checkOptions(given, TABLE_RULES);
  for (const name of ["query", "dialect", "table"] as const) {
    if (given[name] !== undefined) continue;
    throw new LeastsqError("BAD_OPTION", `The option ${name} is missing.`, {
      remedy: `It must be ${TABLE_RULES[name][0]}.`,
    });
  }
  const dialect = DIALECTS[given.dialect];
  const table = quoteTable(given.table);
  const pages = (statement: string) => runQuery(given, dialect, statement);
  const fields = (await allRows(pages(dialect.columns(table)))).map(([name, type]) =>
    tableField(dialect, cleanText(String(name)), quoteIdentifier(String(name)), String(type)),
  );
  // The line break ends a comment in the condition.
  return {
    dialect,
    relation: table,
    conditions: given.where?.trim() ? [`(${given.where}\n)`] : [],
    fields,
    pages,
  };
}

function quoteTable(name: string): string {
  const parts = name.matchAll(/("(?:[^"]|"")+")(?=\.|$)|[^.]+/g);
  return Array.from(parts, ([part, quoted]) => quoted ?? quoteIdentifier(part)).join(".");
}

async function* runQuery(given: SqlTable, dialect: Dialect, statement: string): AsyncIterable<unknown[][]> {
  try {
    const result = await given.query(statement);
    if (Symbol.asyncIterator in Object(result))
      for await (const page of result as AsyncIterable<SqlRows>) yield rowsOf(page);
    else yield rowsOf(result as SqlRows);
  } catch (error) {
    if (error instanceof LeastsqError) throw error;
    // A driver's error is not kept as the cause, because it may hold the connection's password.
    throw new LeastsqError(
      "DATABASE",
      `A query on ${quote(given.table)} failed in ${dialect.name}: ${reasonOf(error)}.`,
      {
        remedy: "Check the table's name, whose case matters, the condition, your rights and the connection.",
      },
    );
  }
}

function rowsOf(result: SqlRows): unknown[][] {
  const rows: unknown = Array.isArray(result) ? result : (result as { rows?: unknown } | undefined)?.rows;
  if (!Array.isArray(rows) || rows.some((row) => typeof row !== "object" || row === null)) {
    throw new LeastsqError("BAD_USAGE", `The query function returned ${quote(result)}, and not rows.`, {
      remedy:
        "Return all of the rows as an array of objects or of arrays, or a result that has them in `rows`.",
    });
  }
  return rows.map((row) => (Array.isArray(row) ? row : Object.values(row)));
}

/** A driver's message, without the password of any address in it. */
export function reasonOf(error: unknown): string {
  const { message, code } = Object(error);
  const text = maskPasswords(String(message || code || error));
  return printable(text.replace(/\s+/g, " ").slice(0, 600)).replace(/[. ]+$/, "");
}
