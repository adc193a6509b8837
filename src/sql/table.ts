import { LeastsqError } from "../core/error.ts";
import { checkOptions, isFunction, isOneOf, isText, type Rules } from "../core/options.ts";
import { printable, quote } from "../core/text.ts";
import { cleanText } from "../data/fields.ts";
import type { Field } from "../data/source.ts";
import { DIALECTS, type Dialect, quoteIdentifier, type Reading } from "./dialects.ts";
import { maskPasswords } from "./passwords.ts";

/** Rows as objects or arrays, bare or in a result's `rows`. */
export type SqlRows = readonly object[] | { readonly rows: readonly object[] };

/** A table in a database, and the way to ask it questions. */
export interface SqlTable {
  /** Runs one read-only statement and returns all of its rows. */
  readonly query: (sql: string) => SqlRows | PromiseLike<SqlRows>;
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

export interface OpenTable {
  readonly dialect: Dialect;
  /** What follows FROM: the table and the user's condition. */
  readonly from: string;
  readonly fields: readonly (Field & Reading & { readonly column: string })[];
  run(statement: string): Promise<unknown[][]>;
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
  const run = (statement: string) => runQuery(given, dialect, statement);
  const fields = (await run(dialect.columns(table))).map(([name, type]) => {
    const column = quoteIdentifier(String(name));
    return { name: cleanText(String(name)), column, ...dialect.read(column, String(type)) };
  });
  // The line break ends a comment in the condition.
  return { dialect, from: given.where?.trim() ? `${table} WHERE (${given.where}\n)` : table, fields, run };
}

function quoteTable(name: string): string {
  const parts = name.matchAll(/("(?:[^"]|"")+")(?=\.|$)|[^.]+/g);
  return Array.from(parts, ([part, quoted]) => quoted ?? quoteIdentifier(part)).join(".");
}

async function runQuery(given: SqlTable, dialect: Dialect, statement: string): Promise<unknown[][]> {
  let result: SqlRows;
  try {
    result = await given.query(statement);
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
  const rows: unknown = Array.isArray(result) ? result : (result as { rows?: unknown } | undefined)?.rows;
  if (!Array.isArray(rows) || rows.some((row) => typeof row !== "object" || row === null)) {
    throw new LeastsqError("BAD_USAGE", `The query function returned ${quote(result)}, and not rows.`, {
      remedy:
        "Return all of the rows as an array of objects or of arrays, or a result that has them in `rows`.",
    });
  }
  return rows.map(Object.values);
}

/** A driver's message, without the password of any address in it. */
export function reasonOf(error: unknown): string {
  const { message, code } = Object(error);
  const text = maskPasswords(String(message || code || error));
  return printable(text.replace(/\s+/g, " ").slice(0, 600)).replace(/[. ]+$/, "");
}
