import { spawn } from "node:child_process";
import { pbkdf2Sync, randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Trino } from "trino-client";
import { selfSigned } from "./certificate.js";
import { freePorts, stopperOf, waitFor } from "./server.js";

/** A conda prefix that holds conda-forge's trino-server, which brings its Java. */
const prefix = process.env.LEASTSQ_TRINO;
export const hasTrino = Boolean(prefix);

const NODES = ["coordinator", "worker1", "worker2"];
const CATALOGS = {
  tpch: { "connector.name": "tpch", "tpch.splits-per-node": 4 },
  memory: { "connector.name": "memory" },
};

function writeProperties(path, properties) {
  writeFileSync(
    path,
    Object.entries(properties)
      .map(([name, value]) => `${name}=${value}\n`)
      .join(""),
  );
}

/** Sets up a login with a password on a port with TLS, and gives the coordinator's properties for it. */
function offerLogin(folder, { port, password, cert, key }) {
  symlinkSync(
    join(prefix, "opt/trino-server/plugin/password-authenticators"),
    join(folder, "plugin/passwords"),
  );
  const salt = randomBytes(16);
  const hash = pbkdf2Sync(password, salt, 1000, 32, "sha1");
  writeFileSync(
    join(folder, "etc/passwords"),
    `tester:1000:${salt.toString("hex")}:${hash.toString("hex")}\n`,
  );
  writeProperties(join(folder, "etc/password-authenticator.properties"), {
    "password-authenticator.name": "file",
    "file.password-file": "etc/passwords",
  });
  writeFileSync(join(folder, "etc/server.pem"), Buffer.concat([key, cert].map((path) => readFileSync(path))));
  return {
    "http-server.https.enabled": true,
    "http-server.https.port": port,
    "http-server.https.keystore.path": "etc/server.pem",
    "http-server.authentication.type": "PASSWORD",
    "http-server.authentication.allow-insecure-over-http": true,
  };
}

function startNode(folder, name, port, coordinatorPort, login) {
  const home = join(prefix, "opt/trino-server");
  mkdirSync(join(folder, "etc/catalog"), { recursive: true });
  mkdirSync(join(folder, "plugin"));
  for (const [catalog, properties] of Object.entries(CATALOGS)) {
    symlinkSync(join(home, "plugin", catalog), join(folder, "plugin", catalog));
    writeProperties(join(folder, `etc/catalog/${catalog}.properties`), properties);
  }
  const coordinator = port === coordinatorPort;
  writeProperties(join(folder, "etc/config.properties"), {
    coordinator,
    ...(coordinator && { "node-scheduler.include-coordinator": false, ...offerLogin(folder, login) }),
    "internal-communication.shared-secret": login.secret,
    "node.id": name,
    "node.environment": "test",
    "node.bind-ip": "127.0.0.1",
    "node.internal-address": "127.0.0.1",
    "http-server.http.port": port,
    "http-server.log.enabled": false,
    "discovery.uri": `http://127.0.0.1:${coordinatorPort}`,
    // By default a lost worker is waited for, for minutes.
    "query.remote-task.max-error-duration": "15s",
    "exchange.max-error-duration": "15s",
  });
  const java = ["-Xmx2G", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError", "-Djdk.attach.allowAttachSelf=true"];
  const server = [
    "-Dconfig=etc/config.properties",
    "-cp",
    join(home, "lib/*"),
    "io.trino.server.TrinoServer",
  ];
  return stopperOf(
    spawn(join(prefix, "bin/java"), [...java, ...server], { cwd: folder, stdio: "ignore" }),
    "SIGKILL",
  );
}

/** A new cluster of one coordinator and two workers, on loopback, in a temporary folder. */
export async function startTrino() {
  const folder = mkdtempSync(join(tmpdir(), "leastsq-trino-"));
  const ports = await freePorts(NODES.length + 1);
  const [password, secret] = [0, 1].map(() => randomBytes(32).toString("hex"));
  const login = { port: ports[NODES.length], password, secret, ...selfSigned(folder, "coordinator") };
  const stoppers = NODES.map((name, node) =>
    startNode(join(folder, name), name, ports[node], ports[0], login),
  );
  const stop = async () => {
    await Promise.all(stoppers.map((stopNode) => stopNode()));
    rmSync(folder, { recursive: true, force: true });
  };
  const client = Trino.create({
    server: `http://127.0.0.1:${ports[0]}`,
    catalog: "memory",
    schema: "default",
    extraHeaders: { "X-Trino-User": "tester" },
  });
  const query = async (sql, extraHeaders) => {
    const rows = [];
    for await (const page of await client.query({ query: sql, extraHeaders })) {
      if (page.error) throw new Error(page.error.message);
      for (const row of page.data ?? []) rows.push(row);
    }
    return rows;
  };
  try {
    const active = "SELECT node_id FROM system.runtime.nodes WHERE state = 'active'";
    await waitFor("Trino's workers", async () => (await query(active)).length === NODES.length, 240);
    await waitFor("Trino's catalogs", () => query("SELECT count(*) FROM tpch.tiny.nation"));
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    dialect: "trino",
    url: `trino://tester@127.0.0.1:${ports[0]}/memory/default`,
    environment: {},
    login: { url: `trino://tester@127.0.0.1:${login.port}/memory/default`, password, cert: login.cert },
    client,
    query,
    killWorker: stoppers[2],
    stop,
  };
}
