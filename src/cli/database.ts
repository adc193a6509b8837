import type { FitOptions } from "../api/options.ts";
import { settleWithoutRows } from "../api/settings.ts";
import { LeastsqError } from "../core/error.ts";
import type { Model } from "../model/model.ts";
import { SIGNALS } from "../node/drafts.ts";
import { fitSql } from "../sql/index.ts";
import { reasonOf } from "../sql/table.ts";
import { readAddress } from "./database/address.ts";
import type { Connection } from "./database/connection.ts";
import { connectPostgres } from "./database/postgres.ts";
import { connectTrino } from "./database/trino.ts";

/** How long a server that does not answer may hold up the exit. */
const PARTING_MILLISECONDS = 5_000;

export interface DatabaseFlags {
  readonly db: string;
  readonly table?: string;
  readonly where?: string;
}

/** `fit --db`: connects, fits in the database, and stops the server's work if the command is interrupted. */
export async function fitDatabase(
  { db, table, where }: DatabaseFlags,
  formula: string | undefined,
  options: FitOptions,
): Promise<Model> {
  const address = readAddress(db);
  if (table === undefined) {
    throw new LeastsqError("BAD_USAGE", "--db needs a table.", { remedy: "Name one with --table." });
  }
  settleWithoutRows(options, "a fit in a database");
  const { dialect, password } = address;
  const explain = (error: unknown) => {
    const reason = reasonOf(error);
    // Masking a very short password would garble the message, and show by the gaps what it is.
    return password && password.length > 3 ? reason.replaceAll(password, "***") : reason;
  };

  let connection: Connection;
  try {
    connection = await (dialect === "postgres" ? connectPostgres(address) : connectTrino(address));
  } catch (error) {
    if (error instanceof LeastsqError) throw error;
    throw new LeastsqError("DATABASE", `The database could not be opened: ${explain(error)}.`, {
      remedy: `Check the address, and the password in it or in ${address.passwordVariable}.`,
    });
  }

  const stop = new AbortController();
  const interrupt = () =>
    stop.abort(new LeastsqError("ABORTED", "The fit was interrupted.", { remedy: "Nothing was changed." }));
  const interrupted = new Promise<never>((_, reject) => {
    stop.signal.addEventListener("abort", () => reject(stop.signal.reason));
  });
  const query = (statement: string) => {
    stop.signal.throwIfAborted();
    return connection.query(statement).catch((error) => {
      throw error instanceof LeastsqError ? error : new Error(explain(error));
    });
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    return await Promise.race([fitSql({ query, dialect, table, where }, formula, options), interrupted]);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    const patience = new Promise((resolve) => setTimeout(resolve, PARTING_MILLISECONDS).unref());
    await Promise.race([Promise.allSettled([connection.close()]), patience]);
  }
}
