import { execFileSync, spawn } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { selfSigned } from "./certificate.js";
import { freePorts, stopperOf, waitFor } from "./server.js";

const DEBIAN = "/usr/lib/postgresql";

/** From the folder in LEASTSQ_POSTGRES, else from Debian's newest version, else from the PATH. */
export function program(name) {
  if (process.env.LEASTSQ_POSTGRES) return join(process.env.LEASTSQ_POSTGRES, name);
  return existsSync(DEBIAN) ? join(DEBIAN, String(Math.max(...readdirSync(DEBIAN))), "bin", name) : name;
}

/** A new server on loopback, in a temporary folder. With `tls` it offers a self-signed certificate. */
export async function startPostgres({ tls = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "leastsq-postgres-"));
  const [data, secret] = [join(folder, "data"), join(folder, "password")];
  const password = `p@ss/${crypto.randomUUID()}`;
  const [port] = await freePorts(1);
  const pool = new pg.Pool({ host: "127.0.0.1", port, user: "tester", password, database: "postgres" });
  pool.on("error", () => {});
  const { cert, key } = tls ? selfSigned(folder, "server") : {};
  let stopServer;
  const stop = async () => {
    await pool.end();
    await stopServer?.();
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    // PostgreSQL refuses to run as root.
    const id = (flag) => Number(execFileSync("id", [flag, "postgres"]));
    const owner = process.getuid() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
    writeFileSync(secret, password);
    if (owner.uid)
      for (const path of [folder, secret, ...(tls ? [key] : [])]) chownSync(path, owner.uid, owner.gid);
    const setup = ["-U", "tester", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"];
    execFileSync(program("initdb"), [...setup, "--pwfile", secret, data], { ...owner, cwd: folder });
    const settings = ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-F"];
    if (tls) settings.push("-l", `--ssl_cert_file=${cert}`, `--ssl_key_file=${key}`);
    stopServer = stopperOf(
      spawn(program("postgres"), settings, { ...owner, cwd: folder, stdio: "ignore" }),
      "SIGQUIT",
    );
    await waitFor("PostgreSQL to start", () => pool.query("SELECT 1"));
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    dialect: "postgres",
    url: `postgres://tester@127.0.0.1:${port}/postgres`,
    password,
    environment: { PGPASSWORD: password },
    pool,
    folder,
    cert,
    query: async (sql) => (await pool.query(sql)).rows,
    stop,
  };
}
