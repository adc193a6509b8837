import { EventEmitter, on, once } from "node:events";
import { connect, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client, ClientConfig } from "pg";
import type { Address } from "./address.ts";
import { type Connection, connectionFailed, loadDriver } from "./connection.ts";
import { tlsAttempts, withoutTlsSettings } from "./postgres-tls.ts";

const PAGE_ROWS = 4_096;
const CANCEL_REQUEST = 80_877_102;
/** A cancel that arrives just before its query does nothing, so it is repeated a few times. */
const CANCELS = { count: 8, milliseconds: 250 };
const WRONG_PASSWORD = "28P01";
const NO_TLS = /does not support SSL/;

/** Every query reads one snapshot, in a transaction that cannot write. */
export async function connectPostgres(address: Address): Promise<Connection> {
  const { default: pg } = await loadDriver("pg", () => import("pg"));
  const client = await open((config) => new pg.Client(config), address);
  await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY");
  // Compiling hundreds of aggregates takes far longer than running them.
  await client.query("SET LOCAL jit = off");
  // The server then stops a query whose client has gone. Those before version 14, and on Windows, cannot.
  await client
    .query("SAVEPOINT optional; SET LOCAL client_connection_check_interval = 1000")
    .catch(() => client.query("ROLLBACK TO optional"));

  let running: Promise<unknown> | undefined;
  return {
    async *query(text) {
      // The extended protocol takes one statement, so --where cannot end the transaction and start another.
      const request = { text, queryMode: "extended", rowMode: "array" };
      // A cursor would rule out a parallel plan. Rows that have a listener are passed on as they come, and not kept.
      const query = new pg.Query(request);
      const pages = new EventEmitter();
      let page: object[] = [];
      const flush = () => {
        pages.emit("page", page);
        page = [];
      };
      query.on("row", (row) => page.push(row) === PAGE_ROWS && flush());
      const ended = once(query, "end").finally(() => {
        running = undefined;
        flush();
        pages.emit("page");
      });
      running = ended.catch(() => {});
      client.query(query);
      for await (const [rows] of on(pages, "page")) {
        if (!rows) break;
        yield rows;
      }
      await ended;
    },
    async close() {
      for (let sent = 0; running && sent < CANCELS.count; sent++) {
        cancel(client);
        await Promise.race([running, sleep(CANCELS.milliseconds, undefined, { ref: false })]);
      }
      await client.end();
    },
  };
}

async function open(create: (config: ClientConfig) => Client, address: Address): Promise<Client> {
  const settings = {
    connectionString: withoutTlsSettings(address.text),
    fallback_application_name: "leastsq",
    connectionTimeoutMillis: 30_000,
    keepAlive: true,
  };
  // As in libpq, a socket is never encrypted.
  const isSocket = create({ ...settings, ssl: true }).host.startsWith("/");
  let failure: NodeJS.ErrnoException | undefined;
  for (const ssl of isSocket ? [false] : tlsAttempts(address)) {
    const client = create({ ...settings, ssl });
    // A lost connection also fails the query in hand, or the next, which is where it is reported.
    client.on("error", () => {});
    try {
      await client.connect();
      return client;
    } catch (thrown) {
      const error = thrown as NodeJS.ErrnoException;
      void client.end();
      // The other way would not mend these, and might send the password again in the clear.
      const isFinal =
        /password/.test(error.message) || error.code === WRONG_PASSWORD || /^timeout/.test(error.message);
      if (!failure || isFinal || NO_TLS.test(failure.message)) failure = error;
      if (isFinal) break;
    }
  }
  throw connectionFailed(address, failure, remedyFor(failure as NodeJS.ErrnoException));
}

function remedyFor({ message, code }: NodeJS.ErrnoException): string {
  if (code === WRONG_PASSWORD || /password/.test(message))
    return "Check the user, and the password in the address or in PGPASSWORD.";
  if (NO_TLS.test(message))
    return "Turn on TLS on the server, or allow a plain connection with sslmode=prefer.";
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID")
    return "Use the host name that is in the certificate, or sslmode=verify-ca.";
  if (/certificate/i.test(message))
    return "Name the file of the authority that signed the server's certificate, with sslrootcert or PGSSLROOTCERT.";
  return /encryption/.test(message)
    ? "Check the sslmode, and that the server admits this user from this host."
    : "Check the address.";
}

/** The protocol's own request. It holds a secret of our connection, so no server can take it for another's. */
function cancel(client: Client): void {
  const { processID, secretKey, connection } = client as unknown as {
    processID: number;
    secretKey: number;
    connection: { stream: Socket };
  };
  const request = Buffer.alloc(16);
  for (const [at, value] of [16, CANCEL_REQUEST, processID, secretKey].entries())
    request.writeInt32BE(value, 4 * at);
  // The name might now resolve to another server.
  const host = connection.stream.remoteAddress ?? client.host;
  const socket = client.host.startsWith("/")
    ? connect(`${client.host}/.s.PGSQL.${client.port}`)
    : connect(client.port, host);
  socket
    .on("error", () => {})
    .end(request)
    .unref();
}
