import { LeastsqError } from "../../core/error.ts";
import { SETTING_WITH_AT } from "../../sql/passwords.ts";

export interface Address {
  readonly dialect: "postgres" | "trino";
  /** As it was given. It may hold the password, so it is never shown. */
  readonly text: string;
  readonly url: URL;
  readonly password?: string;
}

export function readAddress(text: string): Address {
  const scheme = /^(postgres|postgresql|trino):\/\//.exec(text)?.[1];
  if (!scheme) throw badAddress("does not start with postgres:// or trino://");
  const dialect = scheme === "trino" ? "trino" : "postgres";
  const passwordVariable = dialect === "trino" ? "TRINO_PASSWORD" : "PGPASSWORD";
  // Otherwise a part of the password would be taken for a host or a database, and be named in an error.
  if (/:\/\/[^/?#]*[/?#].*@/s.test(text.replace(SETTING_WITH_AT, ""))) {
    throw badAddress("has an @ after a /, ? or #, which a password must spell as %2F, %3F and %23");
  }
  try {
    // PostgreSQL's own form for a socket has a user and no host.
    const url = new URL(dialect === "postgres" ? text.replace("@/", "@localhost/") : text);
    const password =
      url.searchParams.get("password") || decodeURIComponent(url.password) || process.env[passwordVariable];
    return { dialect, text, url, password };
  } catch {
    throw badAddress("is not a valid URL");
  }
}

export function badAddress(problem: string): LeastsqError {
  return new LeastsqError("BAD_USAGE", `The address given to --db ${problem}.`, {
    remedy: "Write postgres://user@host:5432/database or trino://user@host:8080/catalog/schema.",
  });
}
