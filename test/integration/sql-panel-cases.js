// Errors, effects, instruments, time, groups and scores, on every engine. The answers are those of the same rows from
// a file or from memory.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { fit, fitBy, loadModel, loadSummary, summarize } from "../../dist/index.js";
import { fitFile } from "../../dist/node.js";
import { fitSql, fitSqlBy, fitSqlMany, scoreSql, summarizeSql } from "../../dist/sql.js";
import { DIALECTS } from "../../src/sql/dialects.ts";
import { fitSql as fitFromSource } from "../../src/sql/index.ts";
import { expectClose, thrownBy } from "../reference/support.js";
import { seeded } from "../support/random.js";
import { hasReferenceData, referencePath } from "../support/reference-data.js";
import { createTable, PANEL_TYPES, panelRows } from "../support/sql-tables.js";
import { expectSameFit, watched } from "./sql-cases.js";
import { runCommand } from "./sql-command.js";

const F = "I(fatal / pop * 10000)";
const BY_YEAR = { time: "year", panel: "firm" };

/** What `expectSameFit` compares, and the figures of effects, instruments and tests. */
function expectSameResult(actual, expected) {
  expectSameFit(actual, expected);
  const { absorbed, singletons, withinRSquared, firstStage, sargan, wuHausman, tests, effects } =
    expected.result;
  const wanted = { absorbed, singletons, withinRSquared, firstStage, sargan, wuHausman, tests, effects };
  // A p-value of 1e-100 has three digits fewer than its statistic.
  const figures = JSON.parse(JSON.stringify(wanted, (key, value) => (key === "pValue" ? undefined : value)));
  expectClose(actual.result, figures, 1e-9);
}

function expectSameGroups(actual, expected) {
  const table = (fits) =>
    [...fits].map(({ coefficients, ...rest }) => ({
      ...rest,
      coefficients: coefficients.map(({ pValue, ...own }) => own),
    }));
  expectClose(table(actual), table(expected), 1e-9);
  expect(actual.warnings).toEqual(expected.warnings);
}

export function panelCases(server) {
  const from = (table, where) => watched(server(), table, where).table;
  const written = panelRows(900, 20);
  const panel = written.map((row) => ({ ...row, day: new Date(row.day) }));
  beforeAll(async () => {
    await createTable(server(), "panel", written, PANEL_TYPES);
    await server().query(
      "CREATE VIEW twice_panel AS SELECT * FROM panel UNION ALL SELECT * FROM panel WHERE firm < 900",
    );
  });
  const expectAsInMemory = async (formula, options) =>
    expectSameResult(await fitSql(from("panel"), formula, options), fit(panel, formula, options));

  describe.skipIf(!hasReferenceData)("published panels", () => {
    const path = (name) => referencePath(`panel/${name.replace("_", "-")}.csv`);
    beforeAll(async () => {
      for (const name of ["fatalities", "petersen", "cigarettes", "orange_juice"]) {
        const rows = parse(readFileSync(path(name)), { columns: true });
        await createTable(server(), name, rows, { state: "varchar", year: "integer", firm: "integer" });
      }
    });

    // The last two figures are an estimate and its error, from fixest and sandwich.
    test.each([
      ["fatalities", `${F} ~ beertax | state + year`, {}, -0.63997998571, 0.19737678596],
      ["fatalities", `${F} ~ beertax | state + year`, { cluster: "state" }, -0.63997998571, 0.35707834555],
      [
        "fatalities",
        `${F} ~ beertax | state + year`,
        { cluster: "state", subset: "year %in% c(1982, 1988)" },
        -1.0409726946,
        0.35496550738,
      ],
      [
        "fatalities",
        `${F} ~ beertax + factor(year) | state`,
        { cluster: "state", test: "factor(year)" },
        -0.63997998571,
        0.35707834555,
      ],
      [
        "fatalities",
        `${F} ~ lag(beertax) | state`,
        { time: "year", panel: "state" },
        -0.63541253571,
        0.1815568453,
      ],
      [
        "fatalities",
        `${F} ~ i(year, beertax, ref = 1985) | state + year`,
        { cluster: "state" },
        -0.198723278376,
        0.081781506388,
      ],
      ["petersen", "y ~ x", { cluster: "firm + year" }, 1.0348334395, 0.055297390635],
      [
        "cigarettes",
        "log(packs) ~ log(income / population / cpi) | log(price / cpi) ~ I((taxs - tax) / cpi) + I(tax / cpi)",
        { se: "hc1", subset: "year == 1995" },
        -1.2774241334,
        0.2496100004,
      ],
      [
        "orange_juice",
        "I(100 * diff(log(price / ppi))) ~ fdd",
        { se: "newey-west", lags: 7, time: "t" },
        0.46723815477,
        0.13328086308,
      ],
    ])("%s: %s %j", async (name, formula, options, estimate, stdError) => {
      const model = await fitSql(from(name), formula, options);
      expectSameResult(model, await fitFile(path(name), formula, options));
      expectClose(
        model.coefficients.find(({ term }) => term !== "(Intercept)"),
        { estimate, stdError },
        1e-9,
      );
    });
  });

  describe("the same result as in memory", () => {
    test.each([
      ["y ~ x * size + u", { se: "hc1", weights: "w" }],
      ["y ~ x + size", { se: "hc3", weights: "1 / (1 + u)", frequency: "copies" }],
      ["y ~ x + listed", { cluster: "sector", frequency: "copies" }],
      ["y ~ x + size", { cluster: "firm + year + code", weights: "w" }],
      ["y ~ x + u | firm", { se: "hc2", weights: "w" }],
      ["y ~ x + u | firm + year", { cluster: "sector" }],
      ["y ~ x + u + z1 + z2 | firm + day", { se: "hc1", frequency: "copies" }],
      ["y ~ x + size | sector^year + firm + code", { cluster: "firm + listed" }],
      ["y ~ x:size + I(firm / 7) | firm", { weights: "w", cluster: "year" }],
      ["I(y + 1e5 * sin(firm)) ~ x | firm + year", {}],
      ["y ~ x | firm + year | p ~ z1 + z2", { cluster: "firm", weights: "w" }],
      ["y ~ size | p + x ~ z1 + z2 + year", { se: "hc0" }],
      ["y ~ x", { subset: 'sector %in% c("it\'s", "é") | (sector >= "h" & !is.na(size) & u > 2)' }],
      ["y ~ x", { subset: 'day < "2001-09-01" & listed & x > mean(x)' }],
      ["y ~ scale(x) + ns(u, df = 3) + cut(z1, 3)", { frequency: "copies" }],
      [
        'y ~ ifelse(is.na(u), 5, u) + ifelse(x > 200, "hi", size) + I(z1 > 0):z2 + factor(year %/% 5)',
        { se: "hc1" },
      ],
      [
        "y ~ sin(x) + cos(u) + asinh(p) + sign(z1) + pmin(z1, z2) + pmax(u, 3) + round(p, 1) + round(code) + I(u %% -0.3)",
        {},
      ],
      ["y ~ factor(month(day)) + weekday(day) + year(as.Date(stamp)) + floor(u) + cut(u, c(1, 3, 9))", {}],
      ["y ~ lag(x, 2) + lead(u) + diff(z1) + lag(size) | firm", { ...BY_YEAR, subset: "year > 2005" }],
      ["y ~ lag(x)", { time: "day", panel: "firm", se: "newey-west" }],
      ["y ~ x + size | firm + year", { ...BY_YEAR, se: "newey-west", lags: 3, weights: "w" }],
      ["y ~ log(u) * size + x | firm", { effects: true, weights: "w", cluster: "firm" }],
    ])("%s %j", expectAsInMemory);

    test.each([
      ["y ~ x | firm", { se: "hc3", weights: "w" }],
      ["y ~ x + size | firm + year", { cluster: "sector", frequency: "copies" }],
    ])("when the effects are too many to send: %s %j", async (formula, options) => {
      const dialect = DIALECTS[server().dialect];
      const { listed } = dialect;
      onTestFinished(() => void Object.assign(dialect, { listed }));
      dialect.listed = 5_000;
      const { log, table } = watched(server(), "panel");
      expectSameResult(await fitFromSource(table, formula, options), fit(panel, formula, options));
      expect(log.at(-1).sql).toContain("OVER (PARTITION BY");
      dialect.listed = 100;
      await expect(
        fitFromSource(table, "y ~ x | firm + year", options.se ? { se: "hc1" } : options),
      ).rejects.toMatchObject({ code: "LIMIT" });
    });

    test.each([
      ["y ~ x + u | firm + year", { cluster: "firm" }],
      ["y ~ x + u | firm + year + sector", { cluster: "year + sector", weights: "w", frequency: "copies" }],
      ["y ~ 1 | firm | p ~ z1", { cluster: "firm" }],
    ])("from two scans, where the clusters are effects: %s %j", async (formula, options) => {
      const { log, table } = watched(server(), "twice_panel");
      expectSameResult(
        await fitSql(table, formula, options),
        fit([...panel, ...panel.slice(0, -3)], formula, options),
      );
      expect(log).toHaveLength(3);
    });

    test("when the summary of some rows, with effects, is merged with that of the others", async () => {
      const formula = "y ~ x | firm + sector";
      const early = await summarizeSql(from("panel", "year < 2010"), formula);
      const late = summarize(
        panel.filter(({ year }) => year >= 2010),
        formula,
      );
      expectSameFit(fit(loadSummary(JSON.stringify(early)).merge(late)), fit(panel, formula));
    });

    test("for several formulas, of which a wrong one is named before any rows are read", async () => {
      const formulas = ["y ~ x", "y ~ x + u | firm"];
      const models = await fitSqlMany(from("panel"), formulas, { cluster: "firm" });
      for (const [at, formula] of formulas.entries())
        expectSameFit(models[at], fit(panel, formula, { cluster: "firm" }));
      const { log, table } = watched(server(), "panel");
      await expect(fitSqlMany(table, ["y ~ x", "y ~ xx"])).rejects.toThrow(/formula 2/);
      expect(log).toHaveLength(1);
    });

    test("where one level is far quieter than another", async () => {
      const { normal } = seeded(12);
      const rows = Array.from({ length: 30_000 }, (_, row) => ({
        id: row % 301,
        g: row % 2,
        y: normal() * (row % 2 ? 1e-5 : 1),
      }));
      await createTable(server(), "quiet", rows);
      const request = ["y ~ I(1 - g)", { cluster: "id" }];
      expectSameFit(await fitSql(from("quiet"), ...request), fit(rows, ...request));
    });

    test("identifiers that a double cannot tell apart stay apart", async () => {
      const rows = panel
        .slice(0, 200)
        .map(({ z1, p }, row) => ({ id: `900719925474099${20 + (row % 10)}`, z1, p }));
      await createTable(
        server(),
        "long_ids",
        rows.map((row) => ({ ...row, wide: row.id })),
        { id: "bigint", wide: "decimal(20, 0)" },
      );
      const expected = fit(
        rows.map((row) => ({ ...row, id: `n${row.id}` })),
        "p ~ z1 | id",
        { se: "hc1" },
      );
      for (const key of ["id", "wide"])
        expectSameFit(await fitSql(from("long_ids"), `p ~ z1 | ${key}`, { se: "hc1" }), expected);
    });

    test("a step of time that the first rows do not show is found", async () => {
      const rows = panel
        .slice(0, 2_600)
        .map(({ z1, p }, row) => ({ t: row < 2_100 ? 2 * row : row + 2_100, z1, p }));
      await createTable(server(), "quickening", rows);
      expectSameFit(
        await fitSql(from("quickening"), "p ~ lag(z1)", { time: "t" }),
        fit(rows, "p ~ lag(z1)", { time: "t" }),
      );
    });
  });

  test("clustered errors add nothing to the replies that grows with the rows or clusters", async () => {
    const { log, table } = watched(server(), "panel");
    await fitSql(table, "y ~ x", { cluster: "firm + year" });
    expect(log.slice(1).reduce((total, { values }) => total + values, 0)).toBeLessThan(100);
  });

  test("the command fits several formulas and groups, and scores a saved model", async () => {
    const folder = mkdtempSync(join(tmpdir(), "leastsq-sql-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const saved = join(folder, "model.json");
    const run = async (words, command) => {
      const { status, stdout, stderr } = await runCommand(
        server(),
        [...words, "--table", "panel", "--json"],
        command,
      ).finished;
      expect(status, stderr).toBe(0);
      return JSON.parse(stdout);
    };
    const [, both] = await run([
      "-f",
      "y ~ x",
      "-f",
      "y ~ x | firm + year",
      "--cluster",
      "firm",
      "--cluster",
      "year",
    ]);
    expectSameFit(both, fit(panel, "y ~ x | firm + year", { cluster: "firm + year" }));
    const [first] = await run(["-f", "y ~ x", "--by", "listed"]);
    expectSameFit(first, fitBy(panel, "y ~ x", { by: "listed" }).get(first.group.listed));
    await run(["-f", "y ~ x + size", "--subset", "listed", "--save", saved]);
    const expected = fit(panel, "y ~ x + size", { subset: "listed" }).score(panel, { subset: "!listed" });
    expectClose(await run([saved, "--subset", "!listed"], "score"), expected, 1e-9);
  });

  test("replies may come in pages", async () => {
    async function* query(sql) {
      const rows = await server().query(sql);
      for (let first = 0; first < rows.length; first += 100) yield rows.slice(first, first + 100);
    }
    const table = { ...from("panel"), query };
    expectSameFit(await fitSql(table, "y ~ x | firm + year"), fit(panel, "y ~ x | firm + year"));
    expectSameGroups(await fitSqlBy(table, "y ~ x", { by: "firm" }), fitBy(panel, "y ~ x", { by: "firm" }));
  });

  test.each([
    ["y ~ x", { subset: "log(z1) > 0" }],
    ["y ~ cut(log(z1), c(0, 1, 2))", {}],
    ["y ~ factor(floor(sqrt(z1)))", {}],
    ["y ~ x", { frequency: "code" }],
    ["y ~ x", { weights: "sqrt(z1)" }],
    ["y ~ I(exp(log(copies)))", {}],
    ["y ~ lag(x)", { time: "year" }],
    ["y ~ x", { cluster: "listed", subset: "listed" }],
    ["z1 ~ factor(year)", { se: "hc3" }],
    ["y ~ x | firm^year", {}],
    ["y ~ x | firm", { subset: "year > 3000" }],
  ])("%s %j is refused as it is in memory", async (formula, options) => {
    const { code, remedy } = thrownBy(() => fit(panel, formula, options));
    await expect(fitSql(from("panel"), formula, options)).rejects.toMatchObject({ code, remedy });
  });

  describe("groups", () => {
    test.each([
      ["y ~ z1 + u", { by: "firm" }],
      ["y ~ z1 * size", { by: ["sector", "listed"], weights: "w", subset: "year > 2002" }],
      ["y ~ z1 + log(u)", { by: "day", frequency: "copies" }],
      ["y ~ z1 + code", { by: "firm", subset: "firm < 5 | firm == 900" }],
      ["I(y * 10^(firm %% 9 - 4) + 1e3 * firm) ~ z1", { by: "firm", subset: "firm %% 9 > 3" }],
      ["I(y + 1e6 * (firm == 3)) ~ I(z1 / ifelse(firm == 5, 1e9, 1) + (firm == 5) * 1e-9)", { by: "code" }],
      ["y ~ scale(x) | year", { by: "listed", cluster: "firm", subset: "u > 1" }],
    ])("%s %j", async (formula, options) => {
      const [actual, expected] = [
        await fitSqlBy(from("panel"), formula, options),
        fitBy(panel, formula, options),
      ];
      expectSameGroups(actual, expected);
      const fitted = [...expected].find(({ problem }) => !problem);
      if (fitted)
        expectSameFit(actual.get(Object.values(fitted.group)), expected.get(Object.values(fitted.group)));
    });

    test("too many are refused where each needs its own queries", async () => {
      await expect(fitSqlBy(from("panel"), "y ~ x", { by: "firm", se: "hc1" })).rejects.toMatchObject({
        code: "LIMIT",
      });
    });
  });

  describe("scores", () => {
    test.each([
      [
        "y ~ ns(u, df = 3) + x * size + sector",
        { weights: "w", subset: "year < 2010" },
        "year >= 2010 & listed",
      ],
      ["y ~ x + I(2 * x) | sector + year | p ~ z1", {}, "firm < 900"],
      ["y ~ lag(x)", BY_YEAR, undefined],
      [
        "I(y + 1e7 * (year > 2009)) ~ x",
        { frequency: "copies", lasso: 0.1, subset: "year < 2010" },
        "year > 2009 & copies > 0",
      ],
    ])("%s %j on %s", async (formula, options, subset) => {
      const model = loadModel(JSON.stringify(fit(panel, formula, options)));
      expectClose(await scoreSql(model, from("panel"), { subset }), model.score(panel, { subset }), 1e-9);
    });

    test.each([
      ["y ~ x + factor(year)", "year < 2010", undefined],
      ["y ~ x | sector", 'sector != "é"', undefined],
      ["y ~ year + pmin(year, 2009)", "year < 2010", undefined],
      [
        "y ~ x | firm + year",
        "firm < 900 & year < 2020 & (firm < 400) == (year < 2010)",
        "firm < 900 & year < 2020",
      ],
    ])("%s, fitted where %s, refuses the rows that it cannot predict", async (formula, fitted, subset) => {
      const model = fit(panel, formula, { subset: fitted });
      const { code } = thrownBy(() => model.score(panel, { subset }));
      const error = await scoreSql(model, from("panel"), { subset }).catch((thrown) => thrown);
      expect(error).toMatchObject({ code, message: expect.stringMatching(/fitted (data|rows)/) });
    });
  });
}
