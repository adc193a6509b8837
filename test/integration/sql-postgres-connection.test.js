// The command's connections. What psql does with the same address is the answer.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { readAddress } from "../../src/cli/database/address.ts";
import { connectPostgres } from "../../src/cli/database/postgres.ts";
import { allRows } from "../../src/sql/table.ts";
import { selfSigned } from "../support/certificate.js";
import { program, startPostgres } from "../support/postgres.js";
import { waitFor } from "../support/server.js";
import { runCommand } from "./sql-command.js";

const MODES = ["", "disable", "allow", "prefer", "require", "verify-ca", "verify-full"];
const ENCRYPTION =
  "SELECT CASE WHEN ssl THEN 'tls' ELSE 'plain' END FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

const servers = {};
beforeAll(async () => {
  servers.plain = await startPostgres();
  servers.tls = await startPostgres({ tls: true });
  const { folder, query, password } = servers.tls;
  const rules = [
    "hostnossl all tls_only all reject",
    "hostssl all plain_only all reject",
    "host all all all scram-sha-256",
  ];
  writeFileSync(join(folder, "data/pg_hba.conf"), rules.join("\n"));
  for (const user of ["tls_only", "plain_only", '"ana@corp"'])
    await query(`CREATE USER ${user} PASSWORD '${password}'`);
  await query("SELECT pg_reload_conf()");
  await query("CREATE VIEW line AS SELECT x, x % 3 AS y FROM generate_series(1, 100) x");
});
afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

async function ours(url, environment) {
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  try {
    const connection = await connectPostgres(readAddress(url));
    const [[outcome]] = await allRows(connection.query(ENCRYPTION));
    await connection.close();
    return outcome;
  } catch (error) {
    if (error.name !== "LeastsqError") throw error;
    return "refused";
  } finally {
    vi.unstubAllEnvs();
  }
}

function psql(url, env) {
  const { stdout, error } = spawnSync(program("psql"), ["-XAtwc", ENCRYPTION, url], {
    encoding: "utf8",
    env: { PATH: process.env.PATH, ...env },
  });
  if (error) throw error;
  return stdout.trim() || "refused";
}

test.each([
  ["a server without TLS", "plain", {}, "plain"],
  ["a self-signed certificate", "tls", {}, "tls"],
  ["its authority", "tls", { authority: "own" }, "tls"],
  ["another authority", "tls", { authority: "other" }, "plain"],
  ["another host name", "tls", { authority: "own", host: "localhost" }, "tls"],
  ["a user who must use TLS", "tls", { user: "tls_only" }, "tls"],
  ["a user who must not", "tls", { user: "plain_only" }, "plain"],
  ["a user with an @", "tls", { user: "ana@corp" }, "tls"],
])(
  "each sslmode does as psql does, with %s",
  async (_, kind, { authority, host = "127.0.0.1", user = "tester" }, byDefault) => {
    const server = servers[kind];
    const root = authority === "own" ? server.cert : authority && selfSigned(server.folder, "other").cert;
    const base = `${server.url.replace("tester@127.0.0.1", host)}?user=${user}${root ? `&sslrootcert=${root}` : ""}`;
    const environment = { ...server.environment, HOME: server.folder };
    expect(await ours(base, environment)).toBe(byDefault);
    for (const mode of MODES) {
      const url = mode ? `${base}&sslmode=${mode}` : base;
      const expected = psql(url, environment);
      expect([mode, await ours(url, { ...environment, PGSSLMODE: mode && "disable" })]).toEqual([
        mode,
        expected,
      ]);
      expect([mode, await ours(base, { ...environment, PGSSLMODE: mode })]).toEqual([mode, expected]);
    }
  },
);

test.each([
  ["tls", "require", 0, /^$/],
  ["tls", "verify-full", 1, /^error: .*self.signed certificate\. Name the file of the authority[^\n]*\n$/],
  ["plain", "require", 1, /^error: .*does not support SSL.*sslmode=prefer\.\n$/],
  ["tls", "required", 2, /must be one of disable, allow/],
])("on the %s server, sslmode=%s says only what matters", async (kind, mode, status, message) => {
  const { url, environment } = servers[kind];
  const run = await runCommand({ url: `${url}?sslmode=${mode}`, environment }, ["--table", "line"]).finished;
  expect([run.status, run.stderr]).toEqual([status, expect.stringMatching(message)]);
});

test.each([
  ["the same server", true],
  ["another server", false],
])("Ctrl-C stops only our own query, when a load balancer leads to %s", async (_, isSame) => {
  const server = servers.tls;
  const { port } = new URL(server.url);
  const later = [];
  let connections = 0;
  const balancer = createServer((socket) => {
    socket.on("error", () => {});
    const isFirst = connections++ === 0;
    if (!isFirst) socket.on("data", (bytes) => later.push(bytes));
    if (!isFirst && !isSame) return;
    const upstream = connect(port, "127.0.0.1").on("error", () => {});
    // Where the cancel can do its work, the server is not told that the client has gone.
    socket.pipe(upstream, { end: !isSame }).pipe(socket);
    onTestFinished(() => upstream.destroy());
  });
  await once(balancer.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void balancer.close());
  const url = server.url.replace(port, balancer.address().port);
  const busy = () =>
    server.query(
      "SELECT pid FROM pg_stat_activity WHERE application_name = 'leastsq' AND wait_event = 'PgSleep'",
    );
  const { child, finished } = runCommand({ ...server, url }, [
    "--table",
    "line",
    "--where",
    "pg_sleep(60)::text = ''",
  ]);
  const { pid } = await waitFor("the query", async () => (await busy())[0]);
  child.kill("SIGINT");
  expect(await finished).toMatchObject({ status: 130, stdout: "" });
  await waitFor("the query to stop", async () => (await busy()).length === 0, 20);
  // All that went over any later connection was the protocol's request to cancel, which holds our secret key.
  const requests = new Set(
    later.map((bytes) => [bytes.length, bytes.readInt32BE(4), bytes.readInt32BE(8)].join()),
  );
  expect([...requests]).toEqual([[16, 80_877_102, pid].join()]);
});
