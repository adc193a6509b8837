import type { GroupOptions } from "../api/groups.ts";
import type { FitOptions } from "../api/options.ts";
import { LeastsqError } from "../core/error.ts";
import { READ_RULES } from "../data/read-options.ts";
import type { GroupFits } from "../model/group-fits.ts";
import type { Model } from "../model/model.ts";
import type { Score, ScoreOptions } from "../model/score.ts";
import { SIGNALS } from "../node/drafts.ts";
import { fitSql, fitSqlBy, fitSqlMany, type SqlTable, scoreSql } from "../sql/index.ts";
import { readAddress } from "./database/address.ts";
import { type Connection, connectionFailed, explain } from "./database/connection.ts";
import type { DatabaseFlags } from "./database/flags.ts";
import { connectPostgres } from "./database/postgres.ts";
import { connectTrino } from "./database/trino.ts";
import { usage } from "./failure.ts";

/** How long a server that does not answer may hold up the exit. */
const PARTING_MILLISECONDS = 5_000;

type Flags = DatabaseFlags & { readonly formula?: string };

export function fitDatabase(paths: readonly string[], flags: Flags, options: FitOptions): Promise<Model> {
  return withTable(paths, flags, (table) => fitSql(table, flags.formula, options));
}

export function fitDatabaseMany(
  paths: readonly string[],
  flags: Flags,
  formulas: readonly string[],
  options: FitOptions,
): Promise<Model[]> {
  return withTable(paths, flags, (table) => fitSqlMany(table, formulas, options));
}

export function fitDatabaseBy(
  paths: readonly string[],
  flags: Flags,
  options: GroupOptions,
): Promise<GroupFits> {
  return withTable(paths, flags, (table) => fitSqlBy(table, flags.formula, options));
}

export function scoreDatabase(
  paths: readonly string[],
  flags: Flags,
  model: Model,
  options: ScoreOptions,
): Promise<Score> {
  return withTable(paths, flags, (table) => scoreSql(model, table, options));
}

/** Connects at the first query, so that a fault in the options is found before, and stops the server's work on an interrupt. */
async function withTable<Result>(
  paths: readonly string[],
  flags: DatabaseFlags,
  work: (table: SqlTable) => Promise<Result>,
): Promise<Result> {
  const { db = "", table, where } = flags;
  if (paths.length > 0 || Object.keys(flags).some((name) => name in READ_RULES || name === "threads")) {
    throw usage("--db takes no files, and no flags for reading them.", "Leave out those, or --db.");
  }
  const address = readAddress(db);
  if (table === undefined) throw usage("--db needs a table.", "Name one with --table.");
  const { dialect } = address;

  const stop = new AbortController();
  const interrupt = () =>
    stop.abort(
      new LeastsqError("ABORTED", "The command was interrupted.", { remedy: "Nothing was changed." }),
    );
  const interrupted = new Promise<never>((_, reject) => {
    stop.signal.addEventListener("abort", () => reject(stop.signal.reason));
  });
  let connection: Connection | undefined;
  const connect = () =>
    (dialect === "postgres" ? connectPostgres : connectTrino)(address).catch((error) => {
      throw error instanceof LeastsqError ? error : connectionFailed(address, error, "Check the address.");
    });
  async function* query(statement: string) {
    connection ??= await connect();
    // Until now there was nothing to stop, and an interrupt ended the process by itself.
    for (const signal of SIGNALS) process.off(signal, interrupt).once(signal, interrupt);
    stop.signal.throwIfAborted();
    try {
      yield* connection.query(statement);
    } catch (error) {
      throw error instanceof LeastsqError ? error : new Error(explain(address, error));
    }
  }
  try {
    return await Promise.race([work({ query, dialect, table, where }), interrupted]);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    const patience = new Promise((resolve) => setTimeout(resolve, PARTING_MILLISECONDS).unref());
    await Promise.race([Promise.allSettled([connection?.close()]), patience]);
  }
}
