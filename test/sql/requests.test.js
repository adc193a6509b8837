// What needs no database. The fits themselves are tested on real ones, in test/integration.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { readAddress } from "../../src/cli/database/address.ts";
import { DIALECTS } from "../../src/sql/dialects.ts";
import { fitSql, summarizeSql } from "../../src/sql/index.ts";
import { maskPasswords } from "../../src/sql/passwords.ts";
import { sql, writeSelect } from "../../src/sql/statement.ts";
import { CLI } from "../cli/run.js";
import { runCommand } from "../integration/sql-command.js";

const unreachable = () => expect.unreachable("no query should be sent");
const table = { query: unreachable, dialect: "postgres", table: "sales" };

describe("a request is checked before any query", () => {
  test.each([
    [{ dialect: "oracle" }, {}, "BAD_OPTION", /one of postgres, trino/],
    [{ query: undefined }, {}, "BAD_OPTION", /query is missing/],
    [{ table: "shop." }, {}, "BAD_OPTION", /table's name/],
    [{ wher: "x > 1" }, {}, "BAD_OPTION", /Did you mean "where"/],
    [{}, { diagnostics: true }, "NEEDS_ROWS", /order of the rows/],
    [{}, { lasso: "cv" }, "NEEDS_ROWS", /lasso needs to see the rows/],
  ])("%j %j", async (changes, options, code, message) => {
    await expect(fitSql({ ...table, ...changes }, "y ~ x", options)).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  test("a summary takes no options of a fit", async () => {
    await expect(summarizeSql(table, "y ~ x", { ridge: 1 })).rejects.toMatchObject({ code: "BAD_OPTION" });
  });
});

describe("the query function", () => {
  test("must return rows", async () => {
    await expect(fitSql({ ...table, query: () => ({ data: [] }) })).rejects.toThrow(/and not rows/);
  });

  test("must return every page", async () => {
    const replies = [
      [
        ["x", "int4out"],
        ["y", "int4out"],
      ],
      [],
    ];
    await expect(fitSql({ ...table, query: () => replies.shift() })).rejects.toThrow(/every page/);
  });

  test.each([
    "postgres://ana:s3cret@db/shop",
    "postgres://ana:my s3cret@db/shop",
    "postgres://ana@db/shop?password=s3cret",
  ])("may fail without the password of %s being passed on", async (address) => {
    const failure = Object.assign(new Error(`no route to ${address}`), {
      config: { password: "s3cret" },
    });
    const error = await fitSql({ ...table, query: () => Promise.reject(failure) }).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "DATABASE", message: expect.stringContaining("no route to") });
    expect(inspect(error, { depth: 9 })).not.toContain("s3cret");
  });

  test("is not given a model of too many categoricals", async () => {
    const columns = Array.from({ length: 201 }, (_, index) => [`flag${index}`, "boolout"]);
    await expect(fitSql({ ...table, query: () => [...columns, ["y", "int4out"]] })).rejects.toMatchObject({
      code: "LIMIT",
    });
  });
});

describe("SQL text", () => {
  test("levels are quoted", () => {
    expect(DIALECTS.postgres.text("it's \\")).toBe("E'it''s \\\\'");
    expect(DIALECTS.trino.text("it's \\")).toBe("'it''s \\'");
  });

  test("a shared value is computed once, and carried only as far as it is read", () => {
    const [x, y] = ["x", "y"].map((name) => ({ name, parts: [] }));
    const shifted = sql`(${x} - 1)`;
    expect(writeSelect([sql`sum(${shifted} * ${shifted})`, sql`max(${y})`], "rows", sql``, "")).toBe(
      "SELECT sum(v1 * v1) AS r0, max(y) AS r1 FROM (SELECT (x - 1) AS v1, y FROM (rows) t) t",
    );
  });
});

describe("the password mask", () => {
  test.each([
    "Write postgres://user@host:5432/database or trino://user@host:8080/catalog/schema.",
    "postgres://db:5432/shop?user=ana@corp",
    "see https://example.com:8443/help",
  ])("leaves %s alone", (text) => {
    expect(maskPasswords(text)).toBe(text);
  });

  test.each([
    ["postgres://ana@corp:s3cret@db/shop", "postgres://ana@corp:***@db/shop"],
    ["postgres://ana:s3@cr et@db:5432/shop?user=a@b", "postgres://ana:***@db:5432/shop?user=a@b"],
    ["postgres://a:one@db and trino://b:two@db", "postgres://a:***@db and trino://b:***@db"],
    ["postgres://db/shop?password=s3@cret&sslpassword=x", "postgres://db/shop?password=***&sslpassword=***"],
  ])("hides that of %s", (text, masked) => {
    expect(maskPasswords(text)).toBe(masked);
  });
});

describe("the command", () => {
  test("takes a user with an @ as a setting", () => {
    expect(readAddress("postgres://db/shop?user=ana@corp").url.searchParams.get("user")).toBe("ana@corp");
  });

  test.each([
    "mysql://ana:s3cret@db/shop",
    "postgres://ana:1/s3cret@db/shop",
    "trino://ana:s3cret@db:port",
    "trino://ana:s3cret%@db",
  ])("refuses the address %s without repeating it", (address) => {
    expect(() => readAddress(address)).toThrow(/^The address given to --db (?!.*s3cret)/);
  });

  test.each([
    ["postgres", "pg"],
    ["trino", "trino-client"],
  ])("says how to install the driver for %s", (scheme, driver) => {
    const folder = mkdtempSync(join(tmpdir(), "leastsq-bare-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    cpSync(dirname(CLI), folder, { recursive: true });
    const words = [
      join(folder, basename(CLI)),
      "fit",
      "--db",
      `${scheme}://127.0.0.1/shop`,
      "--table",
      "sales",
    ];
    const { status, stderr } = spawnSync(process.execPath, words, { encoding: "utf8", env: {} });
    expect([status, stderr]).toEqual([1, expect.stringContaining(`npm install ${driver}"`)]);
  });

  test("never sends Trino a password in the clear", async () => {
    const received = [];
    const server = createServer((socket) =>
      socket.once("data", (bytes) => {
        received.push(bytes[0]);
        socket.destroy();
      }),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close());
    const url = `trino://ana@127.0.0.1:${server.address().port}`;
    const { status, stderr } = await runCommand({ url, environment: { TRINO_PASSWORD: "s3cret" } }, [
      "--table",
      "sales",
    ]).finished;
    const TLS_HANDSHAKE = 22;
    expect([status, received]).toEqual([1, [TLS_HANDSHAKE]]);
    expect(stderr).not.toContain("s3cret");
  });
});
