// The command's side of Trino's protocol, against a stand-in that gives scripted replies.
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readAddress } from "../../src/cli/database/address.ts";
import { connectTrino } from "../../src/cli/database/trino.ts";
import { allRows } from "../../src/sql/table.ts";
import { runCommand } from "../integration/sql-command.js";
import { selfSigned } from "../support/certificate.js";

/** Each reply is a status with its headers, or a page that may name the next. */
async function standIn(replies, create = http.createServer) {
  const requests = [];
  const server = create((request, response) => {
    requests.push({
      line: `${request.method} ${request.url}`,
      at: performance.now(),
      user: request.headers["x-trino-user"],
    });
    const { status = 200, headers, next, data } = replies.shift() ?? { status: 204 };
    response.writeHead(status, { "content-type": "application/json", connection: "close", ...headers });
    response.end(
      JSON.stringify({ id: "ours", data, nextUri: next && `http://${request.headers.host}/${next}` }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const url = `trino://127.0.0.1:${server.address().port}?user=ana@corp`;
  return {
    requests,
    url,
    run: async () => allRows((await connectTrino(readAddress(url))).query("SELECT 1")),
  };
}

test("a request that a gateway turns away is repeated, and no page is lost or read twice", async () => {
  const { requests, run } = await standIn([
    { status: 503 },
    { next: "a" },
    { status: 502 },
    { next: "b", data: [[1]] },
    { next: "c" },
    { status: 504 },
    { status: 429, headers: { "retry-after": "1" } },
    { data: [[2]] },
  ]);
  expect(await run()).toEqual([[1], [2]]);
  const lines = [
    "POST /v1/statement",
    "POST /v1/statement",
    "GET /a",
    "GET /a",
    "GET /b",
    "GET /c",
    "GET /c",
    "GET /c",
  ];
  expect(requests.map(({ line }) => line)).toEqual(lines);
  expect(requests[7].at - requests[6].at).toBeGreaterThan(990);
  expect(requests[0].user).toBe("ana@corp");
});

test.each([
  [{ status: 401 }, /refused the login of "ana@corp" \(HTTP 401\)\. Give a password/],
  [{ status: 429, headers: { "retry-after": "3600" } }, /not taking requests \(HTTP 429\)/],
  [{ status: 503, headers: { "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" } }, /not taking requests/],
  [{ status: 500 }, /status code 500\. Check the address/],
])("%j ends the fit at once, with its own advice", async (reply, message) => {
  const { requests, run } = await standIn([reply]);
  await expect(run()).rejects.toThrow(message);
  expect(requests).toHaveLength(1);
});

test("the password does not follow a link to a page without TLS", async () => {
  const folder = mkdtempSync(join(tmpdir(), "leastsq-tls-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { cert, key } = selfSigned(folder, "gateway");
  const secure = (listener) =>
    https.createServer({ cert: readFileSync(cert), key: readFileSync(key) }, listener);
  const { requests, url } = await standIn([{ next: "a" }], secure);
  const environment = { TRINO_PASSWORD: "s3cret", NODE_EXTRA_CA_CERTS: cert };
  const { stderr } = await runCommand({ url, environment }, ["--table", "sales"]).finished;
  expect(stderr).toMatch(/without TLS.*process-forwarded/);
  expect(requests.map(({ line }) => line)).toEqual(["POST /v1/statement", "DELETE /v1/query/ours"]);
});
