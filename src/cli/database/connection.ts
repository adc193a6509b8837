import { LeastsqError } from "../../core/error.ts";
import { reasonOf, type SqlRows } from "../../sql/table.ts";
import type { Address } from "./address.ts";

export interface Connection {
  /** The statement's rows, a page at a time. */
  query(statement: string): AsyncIterable<SqlRows>;
  /** Also stops a query that is still running on the server. */
  close(): Promise<void>;
}

/** Drivers are optional peers, so that only those who use a database install one. */
export async function loadDriver<Driver>(name: string, load: () => Promise<Driver>): Promise<Driver> {
  try {
    return await load();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    throw new LeastsqError(
      "UNSUPPORTED",
      `This database needs the ${name} package, which is not installed.`,
      {
        remedy: `Run "npm install ${name}" where leastsq is installed, with -g if that is global.`,
      },
    );
  }
}

/** A driver's message, without the password. */
export function explain({ password }: Address, error: unknown): string {
  const reason = reasonOf(error);
  // Masking a very short password would garble the message, and show by the gaps what it is.
  return password && password.length > 3 ? reason.replaceAll(password, "***") : reason;
}

export function connectionFailed(address: Address, error: unknown, remedy: string): LeastsqError {
  return new LeastsqError("DATABASE", `The connection to the database failed: ${explain(address, error)}.`, {
    remedy,
  });
}
