import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fit } from "../../dist/index.js";
import { fitSql } from "../../dist/sql.js";
import { expectClose } from "../reference/support.js";
import { seeded } from "../support/random.js";
import { waitFor } from "../support/server.js";
import { createTable } from "../support/sql-tables.js";
import { hasTrino, startTrino } from "../support/trino.js";
import { expectSameFit, sales, sharedCases, watched } from "./sql-cases.js";
import { runCommand } from "./sql-command.js";

describe.skipIf(!hasTrino)("Trino (set LEASTSQ_TRINO to run)", () => {
  let server;
  beforeAll(async () => {
    server = await startTrino();
  });
  afterAll(() => server?.stop());

  sharedCases(() => server);

  test("a wide model is split into narrow queries", async () => {
    const { normal } = seeded(9);
    const rows = Array.from({ length: 1_000 }, () => {
      const x = Array.from({ length: 24 }, normal);
      return {
        ...Object.fromEntries(x.map((value, at) => [`x${at}`, value])),
        y: x.reduce((a, b) => a + b) + normal(),
      };
    });
    await createTable(server, "wide", rows);
    const { log, table } = watched(server, "wide");
    expectSameFit(await fitSql(table), fit(rows));
    expect(Math.max(...log.map(({ values }) => values))).toBeLessThan(210);
  });

  test("a session's time zone changes nothing", async () => {
    await server.query(
      "CREATE VIEW zoned AS SELECT total, sold, with_timezone(sold, 'UTC') AT TIME ZONE 'Asia/Tokyo' AS zoned FROM sales",
    );
    const query = (sql) => server.query(sql, { "X-Trino-Time-Zone": "Asia/Kathmandu" });
    const rows = sales.map(({ total, millis }) => ({
      total,
      sold: new Date(millis),
      zoned: new Date(millis),
    }));
    for (const formula of ["total ~ sold", "total ~ zoned"]) {
      expectSameFit(await fitSql({ query, dialect: "trino", table: "zoned" }, formula), fit(rows, formula));
    }
  });

  test("a login with TLS and a password", async () => {
    const { url, password, cert } = server.login;
    const run = (environment) =>
      runCommand({ url, environment }, ["--table", "sales", "-f", "total ~ price", "--json"]).finished;
    const right = await run({ TRINO_PASSWORD: password, NODE_EXTRA_CA_CERTS: cert });
    expect(right.status, right.stderr).toBe(0);
    expectSameFit(JSON.parse(right.stdout), fit(sales, "total ~ price"));
    const wrong = await run({ TRINO_PASSWORD: `${password}x`, NODE_EXTRA_CA_CERTS: cert });
    expect(wrong.stderr).toMatch(/refused the login of "tester" \(HTTP 401\).*TRINO_PASSWORD/);
    const untrusted = await run({ TRINO_PASSWORD: password });
    expect(untrusted.stderr).toMatch(/certificate.*NODE_EXTRA_CA_CERTS/);
    expect(JSON.stringify([right, wrong, untrusted])).not.toContain(password);
  });

  describe("lineitem", () => {
    const lineitem = (scale) => [
      "--table",
      `tpch.${scale}.lineitem`,
      "-f",
      "extendedprice ~ quantity + discount",
      "--json",
    ];
    const queries = (table, state) =>
      server.query(
        `SELECT query_id FROM system.runtime.queries WHERE source = 'leastsq' AND state = '${state}' ` +
          `AND query LIKE 'SELECT%"${table}"%' ORDER BY created`,
      );
    const workersOf = async (id) =>
      (
        await server.query(
          `SELECT DISTINCT node_id FROM system.runtime.tasks WHERE query_id = '${id}' AND raw_input_rows > 100000 ORDER BY 1`,
        )
      ).flat();
    const underWay = (table) =>
      waitFor("both workers to be reading", async () => {
        const [[id]] = await queries(table, "RUNNING");
        return (await workersOf(id)).length === 2 && id;
      });

    test("6 million rows are fitted, on both workers", async () => {
      const { status, stdout, stderr } = await runCommand(server, lineitem("sf1")).finished;
      expect(status, stderr).toBe(0);
      const [id] = (await queries("sf1", "FINISHED")).at(-1);
      expect(await workersOf(id)).toEqual(["worker1", "worker2"]);

      // The predictors take 550 pairs of values, so the groups' exact means, weighted, have the same coefficients.
      const groups = await server.query(
        "SELECT quantity, discount, count(*), sum(CAST(extendedprice AS decimal(18, 2))) FROM tpch.sf1.lineitem GROUP BY 1, 2",
      );
      const rows = groups.map(([quantity, discount, count, sum]) => ({
        quantity,
        discount,
        count,
        mean: sum / count,
      }));
      const expected = fit(rows, "mean ~ quantity + discount", { weights: "count" }).coefficients;
      const { n, coefficients } = JSON.parse(stdout);
      expect(n).toBe(6_001_215);
      expectClose(
        coefficients,
        expected.map(({ estimate }) => ({ estimate })),
        1e-9,
      );
    });

    test("Ctrl-C cancels the query", async () => {
      const { child, finished } = runCommand(server, lineitem("sf100"));
      const id = await underWay("sf100");
      child.kill("SIGINT");
      expect(await finished).toMatchObject({ status: 130, stdout: "" });
      await waitFor(
        "the query to stop",
        async () => (await server.client.queryInfo(id)).errorCode.name === "USER_CANCELED",
        20,
      );
    });

    // The cluster is short of a worker from here on.
    test("losing a worker in the middle of a query is a clear error", async () => {
      const { finished } = runCommand(server, lineitem("sf300"));
      await underWay("sf300");
      await server.killWorker();
      expect(await finished).toEqual({
        status: 1,
        stdout: "",
        stderr: expect.stringMatching(/^error: Trino lost a worker/),
      });
    });
  });
});
