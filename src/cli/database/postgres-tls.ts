// What libpq makes of sslmode and its companions, which the driver reads differently.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { LeastsqError } from "../../core/error.ts";
import { quote } from "../../core/text.ts";
import type { Address } from "./address.ts";

const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];
/** The modes that the driver's own setting `ssl` stands for. */
const FROM_SSL: Record<string, string> = {
  true: "verify-full",
  1: "verify-full",
  false: "disable",
  0: "disable",
};

/** The address without these settings, which the driver would put before ours. */
export function withoutTlsSettings(text: string): string {
  const [base, ...query] = text.split("?");
  const kept = query
    .join("?")
    .split("&")
    .filter((setting) => !/^ssl(mode|rootcert|cert|key|crl|password)?=/.test(setting));
  return `${base}?${kept.join("&")}`;
}

/** The ways to connect, in the order to try them. `false` is without TLS. */
export function tlsAttempts({ url }: Address): (ConnectionOptions | false)[] {
  const setting = (name: string) =>
    url.searchParams.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined;
  const trustsSystem = setting("sslrootcert") === "system";
  const ssl = url.searchParams.get("ssl");
  const mode =
    url.searchParams.get("sslmode") ||
    (ssl && (FROM_SSL[ssl] ?? ssl)) ||
    process.env.PGSSLMODE ||
    (trustsSystem ? "verify-full" : "prefer");
  if (!MODES.includes(mode))
    throw refusal(`The sslmode is ${quote(mode)}.`, `It must be one of ${MODES.join(", ")}.`);
  if (trustsSystem && mode !== "verify-full") {
    throw refusal(
      `sslrootcert=system does not go with sslmode=${mode}.`,
      "Anyone can get a certificate from those authorities, so use verify-full.",
    );
  }
  if (mode === "disable") return [false];

  const folder =
    process.platform === "win32"
      ? join(process.env.APPDATA ?? "", "postgresql")
      : join(homedir(), ".postgresql");
  const file = (name: string, usual: string) => {
    const path = setting(name) ?? join(folder, usual);
    if (existsSync(path)) return readFileSync(path);
    if (setting(name))
      throw refusal(`The file of ${name}, ${quote(path)}, does not exist.`, "Correct its path.");
    return undefined;
  };
  const ca = trustsSystem ? undefined : file("sslrootcert", "root.crt");
  if (mode === "verify-ca" && !ca)
    throw refusal(
      "sslmode=verify-ca needs the authority's certificate.",
      "Name its file with sslrootcert or PGSSLROOTCERT.",
    );
  const cert = file("sslcert", "postgresql.crt");
  const tls: ConnectionOptions = {
    ca,
    crl: ca && file("sslcrl", "root.crl"),
    cert,
    key: cert && file("sslkey", "postgresql.key"),
    passphrase: url.searchParams.get("sslpassword") ?? undefined,
    // Where an authority's file is present, every mode checks the certificate against it.
    rejectUnauthorized: mode === "verify-full" || ca !== undefined,
    ...(mode !== "verify-full" && { checkServerIdentity: () => undefined }),
  };
  return mode === "allow" ? [false, tls] : mode === "prefer" ? [tls, false] : [tls];
}

function refusal(problem: string, remedy: string): LeastsqError {
  return new LeastsqError("BAD_USAGE", problem, { remedy });
}
