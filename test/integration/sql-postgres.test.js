import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { fit } from "../../dist/index.js";
import { fitSql } from "../../dist/sql.js";
import { startPostgres } from "../support/postgres.js";
import { seeded } from "../support/random.js";
import { waitFor } from "../support/server.js";
import { createTable } from "../support/sql-tables.js";
import { expectSameFit, SALES_FORMULA, sales, sharedCases, watched } from "./sql-cases.js";
import { runCommand } from "./sql-command.js";
import { panelCases } from "./sql-panel-cases.js";

let server;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server?.stop());

sharedCases(() => server);
panelCases(() => server);

describe("wide models", () => {
  const { normal, pick } = seeded(8);
  const named = (prefix, values) => Object.fromEntries(values.map((value, at) => [`${prefix}${at}`, value]));

  test("60 predictors, whose 1,953 sums do not fit in one result", async () => {
    const rows = Array.from({ length: 2_000 }, () => {
      const x = Array.from({ length: 60 }, (_, column) => column + normal());
      return { ...named("x", x), y: x.reduce((a, b) => a + b) + normal() };
    });
    await createTable(server, "wide", rows);
    for (const formula of ["y ~ .", "y ~ . + I(x1 + x2)", "I(x0 + x1) ~ . - y"]) {
      expectSameFit(await fitSql(watched(server, "wide").table, formula), fit(rows, formula));
    }
  });

  test("many categoricals are not grouped all at once", async () => {
    const rows = Array.from({ length: 30_000 }, () => {
      const levels = Array.from({ length: 8 }, () => pick([..."abcde"]));
      const [x, w] = [normal(), Math.exp(normal())];
      const effect = levels.reduce((total, level) => total + level.charCodeAt(0), 0);
      return {
        ...named("g", levels),
        coarse: levels[0] < "c" ? "low" : "high",
        x,
        w,
        y: effect + x + normal(),
      };
    });
    await createTable(server, "groups", rows, { ...named("g", Array(8).fill("text")), coarse: "text" });
    const { log, table } = watched(server, "groups");
    const model = await fitSql(table, "y ~ .", { weights: "w" });
    expectSameFit(model, fit(rows, "y ~ .", { weights: "w" }));
    expect(model.aliased).toEqual(["coarselow"]);
    expect(Math.max(...log.map(({ values }) => values))).toBeLessThan(10_000);
  });
});

test("the rounding of repeated values does not add up over millions of rows", async () => {
  await server.query(
    "CREATE VIEW repeated AS SELECT x, y FROM generate_series(1, 700000), (VALUES (0.1, 0.3), (0.7, 0.2), (0.3, 0.9)) t(x, y)",
  );
  const { coefficients } = await fitSql(watched(server, "repeated").table, "y ~ x");
  expect(Math.abs(coefficients[1].estimate / (-11 / 28) - 1)).toBeLessThan(1e-14);
});

test("a session's time zone, digits, escapes and collations change nothing", async () => {
  const client = await server.pool.connect();
  onTestFinished(() => client.release(true));
  await client.query(`
    CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
    CREATE DOMAIN instant AS timestamptz;
    CREATE VIEW "Zoned" AS SELECT total, sold, sold::date AS day, (sold AT TIME ZONE 'UTC')::instant AS zoned,
      (CASE WHEN member THEN upper(region) ELSE region END) COLLATE caseless AS region FROM sales;
    SET TIME ZONE 'Asia/Kathmandu'; SET extra_float_digits = -8; SET standard_conforming_strings = off`);
  const rows = sales.map(({ total, millis, member, region }) => ({
    total,
    sold: new Date(millis),
    zoned: new Date(millis),
    region: member ? region?.toUpperCase() : region,
  }));
  const table = {
    query: (text) => client.query({ text, rowMode: "array" }),
    dialect: "postgres",
    table: "public.Zoned",
  };
  for (const formula of ["total ~ sold + region", "total ~ zoned"]) {
    expectSameFit(await fitSql(table, formula), fit(rows, formula));
  }
});

test("money is a number", async () => {
  await createTable(
    server,
    "prices",
    [1, 3, 2, 5].map((y, x) => ({ x, y })),
    { y: "money" },
  );
  expect((await fitSql(watched(server, "prices").table)).coefficients[1].estimate).toBeCloseTo(1.1, 14);
});

test("an identifier is refused without reading the table", async () => {
  await server.query(
    "CREATE VIEW endless AS SELECT 'id' || n AS id, n FROM (SELECT generate_series(1, 1e15::bigint) AS n) t",
  );
  await expect(fitSql(watched(server, "endless").table, "n ~ id")).rejects.toMatchObject({ code: "LIMIT" });
});

describe("the command", () => {
  const busy = () =>
    server.query(
      "SELECT 1 FROM pg_stat_activity WHERE application_name = 'leastsq' AND query LIKE '%count(%'",
    );

  test("reads one snapshot while the table is written to", async () => {
    await createTable(
      server,
      "growing",
      [1, 3, 2, 5].map((y, x) => ({ x, y })),
    );
    const holder = await server.pool.connect();
    onTestFinished(() => holder.release(true));
    await holder.query("SELECT pg_advisory_lock(1)");
    const where = "pg_advisory_xact_lock_shared(1)::text = ''";
    const { finished } = runCommand(server, ["--table", "growing", "--where", where, "--json"]);
    await waitFor("the first scan", async () => (await busy()).length > 0);
    await holder.query("INSERT INTO growing VALUES (9, 100); SELECT pg_advisory_unlock(1)");
    const { n, coefficients } = JSON.parse((await finished).stdout);
    expect([n, coefficients[1].estimate]).toEqual([4, 1.1]);
  });

  test.each([
    ["nextval('counter') > 0", /read-only transaction/],
    [
      "true)) t) t) t; COMMIT; SELECT nextval('counter'); SELECT 1 FROM (SELECT 1 FROM (SELECT 1 FROM (SELECT 1 WHERE (true",
      /multiple commands/,
    ],
  ])("cannot write through --where %s", async (where, message) => {
    await server.query("CREATE SEQUENCE IF NOT EXISTS counter");
    const { status, stderr } = await runCommand(server, [
      "--table",
      "sales",
      "--where",
      where,
      "-f",
      "total ~ region",
    ]).finished;
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(await server.query("SELECT is_called FROM counter")).toEqual([{ is_called: false }]);
  });

  test("stops the server's query on Ctrl-C", async () => {
    const where = "pg_sleep(1)::text = ''";
    const { child, finished } = runCommand(server, [
      "--table",
      "sales",
      "--where",
      where,
      "-f",
      SALES_FORMULA,
    ]);
    await waitFor("the query", async () => (await busy()).length > 0);
    child.kill("SIGINT");
    expect(await finished).toMatchObject({ status: 130, stdout: "" });
    await waitFor("the query to stop", async () => (await busy()).length === 0, 10);
  });

  test("keeps the password out of output, errors and saved models", async () => {
    const folder = mkdtempSync(join(tmpdir(), "leastsq-sql-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const saved = join(folder, "model.json");
    const run = (password, ...words) => {
      const url = server.url.replace("@", `:${password}@`);
      return runCommand({ url }, ["-f", SALES_FORMULA, ...words]).finished;
    };
    const encoded = encodeURIComponent(server.password);
    const runs = [
      await run(encoded, "--table", "sales", "--save", saved),
      await run(encoded, "--table", "nowhere"),
      await run(`${encoded}x`, "--table", "sales"),
      await run(`1/${encoded}`, "--table", "sales"),
    ];
    expect(runs.map(({ status }) => status)).toEqual([0, 1, 1, 2]);
    expect(runs[2].stderr).toMatch(/password authentication failed.*PGPASSWORD/);
    expect(JSON.stringify(runs) + readFileSync(saved, "utf8")).not.toContain(server.password.slice(-12));
  });
});
