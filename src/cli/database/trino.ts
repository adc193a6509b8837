import { userInfo } from "node:os";
import type { QueryError, QueryResult } from "trino-client";
import { LeastsqError } from "../../core/error.ts";
import { quote } from "../../core/text.ts";
import { reasonOf } from "../../sql/table.ts";
import { type Address, badAddress } from "./address.ts";
import { type Connection, connectionFailed, loadDriver } from "./connection.ts";
import { replyOf, withRetries } from "./trino-retries.ts";

/** Trino's names for a worker that stopped answering, or came back without its work. */
const LOST_WORKER =
  /^(REMOTE_(TASK|HOST)_|TOO_MANY_REQUESTS_FAILED|PAGE_TRANSPORT_|SERVER_SHUTTING_DOWN|NO_NODES_AVAILABLE)/;

export async function connectTrino(address: Address): Promise<Connection> {
  const { url, password } = address;
  const [catalog, schema, ...extra] = url.pathname.split("/").filter(Boolean).map(decodeURIComponent);
  const settings = [...url.searchParams].filter(([name]) => name !== "password" && name !== "user");
  if (!url.hostname || extra.length > 0) throw badAddress("needs a host, and at most a catalog and a schema");
  if (settings.some(([name, value]) => name.toLowerCase() !== "ssl" || value !== "true")) {
    throw badAddress("has a setting other than user, password and ssl=true");
  }
  const { BasicAuth, Trino } = await loadDriver("trino-client", () => import("trino-client"));
  const user = url.searchParams.get("user") || decodeURIComponent(url.username) || userInfo().username;
  // A password is never sent in the clear.
  const secure = settings.length > 0 || Boolean(password);
  const trino = Trino.create({
    server: `${secure ? "https" : "http"}://${url.hostname}:${url.port || (secure ? 443 : 8080)}`,
    source: "leastsq",
    catalog,
    schema,
    auth: password ? new BasicAuth(user, password) : undefined,
    extraHeaders: { "X-Trino-User": user },
  });

  const closing = new AbortController();
  const ask = <Result>(send: () => Promise<Result>, place: () => unknown = () => {}) =>
    withRetries(send, place, closing.signal).catch((error) =>
      Promise.reject(unanswered(address, user, error)),
    );
  let running: ReturnType<typeof trino.query> | undefined;
  return {
    async *query(statement) {
      running = ask(() => trino.query(statement));
      const pages = await running;
      if (password && latest(pages).nextUri?.startsWith("http:")) {
        throw new LeastsqError(
          "DATABASE",
          "Trino asks to go on without TLS, which would send the password in the clear.",
          {
            remedy: "Behind a proxy, the coordinator needs http-server.process-forwarded=true.",
          },
        );
      }
      // A failure comes inside a successful response. The closing page repeats the last, or is the only one.
      for (;;) {
        const { value, done } = await ask(
          () => pages.next(),
          () => latest(pages).nextUri,
        );
        const { data = [], error }: QueryResult = value;
        if (done || error) running = undefined;
        if (error) throw failure(error);
        if (done) return;
        yield data;
      }
    },
    async close() {
      closing.abort();
      if (running) await trino.cancel(latest(await running).id);
    },
  };
}

/** The driver yields no page, and so no id, until there are rows, which for sums is when the query ends. */
function latest(pages: unknown): QueryResult {
  return (pages as { iter: { queryResult: QueryResult } }).iter.queryResult;
}

/** The error for a request that Trino did not take. */
function unanswered(address: Address, user: string, error: unknown): LeastsqError {
  if (error instanceof LeastsqError) return error;
  const status = replyOf(error)?.status;
  if (status === 401 || status === 403) {
    return new LeastsqError("DATABASE", `Trino refused the login of ${quote(user)} (HTTP ${status}).`, {
      remedy: `${address.password ? "Check the user, and the" : "Give a"} password in the address or in TRINO_PASSWORD.`,
    });
  }
  const remedy = /certificate/i.test(reasonOf(error))
    ? "Use the host name that is in the server's certificate, and name the file of its authority in NODE_EXTRA_CA_CERTS."
    : "Check the address, and that the coordinator is running. With a password, the port must be that of TLS.";
  return connectionFailed(address, error, remedy);
}

function failure(error: QueryError): Error {
  if (!LOST_WORKER.test(error.errorName)) return new Error(error.message);
  return new LeastsqError(
    "DATABASE",
    `Trino lost a worker during the fit (${error.errorName}: ${reasonOf(error)}).`,
    {
      remedy: "No partial result was used. Run the fit again once the cluster is well.",
    },
  );
}
