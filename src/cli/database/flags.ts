import type { Command } from "commander";
import { usage } from "../failure.ts";
import { inputPaths } from "../inputs.ts";

export interface DatabaseFlags {
  readonly db?: string;
  readonly table?: string;
  readonly where?: string;
}

export function addDatabaseFlags(command: Command): Command {
  return command
    .optionsGroup("Inside a database, instead of files:")
    .option("--db <url>", "postgres://user@host/database or trino://user@host:port/catalog/schema")
    .option("--table <name>", "the table or view")
    .option("--where <sql>", "a condition on its rows, in SQL");
}

/** The files to read. Without a database, none means standard input. */
export function pathsUnlessDatabase(
  files: readonly string[],
  { db, table, where }: DatabaseFlags,
): readonly string[] {
  if (db !== undefined) return files;
  if ((table ?? where) !== undefined)
    throw usage("--table and --where are for a database.", "Add --db, or leave them out.");
  return inputPaths(files);
}
