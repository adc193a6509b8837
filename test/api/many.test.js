import { join } from "node:path";
import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { findNesting } from "../../src/accumulate/shared-features.ts";
import { fit, fitMany, fitSourceMany, Model } from "../../src/index.ts";
import { openFiles } from "../../src/node/files.ts";
import { fitFile, fitFileMany } from "../../src/node/fit.ts";
import { workspace } from "../cli/run.js";
import { seeded } from "../support/random.js";

/** A synthetic panel, with gaps in most columns. */
function panel(count, seed = 1) {
  const { normal, uniform, pick } = seeded(seed);
  const gappy = (value) => (uniform() < 0.03 ? null : value);
  return Array.from({ length: count }, (_, row) => {
    const [a, b, z] = [normal(), 1000 + normal(), normal()];
    const c = gappy(z + normal());
    return {
      firm: `f${row % 40}`,
      year: Math.floor(row / 40),
      a: gappy(a),
      b: gappy(b),
      c,
      z: gappy(z),
      // One level occurs only in rows that the models with c drop.
      g: gappy(c === null ? pick(["p", "rare"]) : pick(["p", "q", "r"])),
      h: pick(["u", "v"]),
      w: pick([0, 1, 2, 3, 5]),
      y: gappy(a + b + (c ?? 0) + normal()),
    };
  });
}

const toCsv = (rows) => `${[Object.keys(rows[0]), ...rows.map(Object.values)].join("\n")}\n`;

function expectSame(found, wanted, path = "") {
  if (typeof wanted === "number" && !Number.isInteger(wanted)) {
    // A tiny p-value magnifies the rounding of its statistic.
    const tolerance = /pValue/i.test(path) ? 1e-7 : 1e-10;
    expect(Math.abs(found - wanted), path).toBeLessThanOrEqual(tolerance * Math.abs(wanted) + 1e-13);
  } else if (typeof wanted === "object" && wanted !== null) {
    expect(Object.keys(found), path).toEqual(Object.keys(wanted));
    for (const key in wanted) expectSame(found[key], wanted[key], `${path}.${key}`);
  } else expect(found, path).toBe(wanted);
}

const PLAIN = [
  "y ~ 1",
  "y ~ a",
  "y ~ b + a - 1",
  "y ~ g",
  "y ~ h * g",
  "y ~ poly(a, 2) + a:h",
  "y ~ g * h + poly(a, 2) + a:h + b + c + is.na(z)",
  "y ~ is.na(z)",
  "a ~ b",
  "y ~ ns(a, df = 3)",
  "y ~ ns(a, df = 3) + scale(b) + c",
];
const ALL = [...PLAIN, "y ~ a | firm + year", "y ~ a + g | firm", "y ~ a | c ~ z", "y ~ a + b | c ~ z"];
const LAGGED = [
  "y ~ a",
  "y ~ lag(a)",
  "y ~ a + lag(a) + lag(b, 2)",
  "y ~ diff(b) | firm",
  "y ~ ns(c, df = 2)",
];
const TIME = { time: "year", panel: "firm" };

describe("each model is its own fit", () => {
  const rows = panel(1200);
  test.each([
    [{}, ALL],
    [{ weights: "w", subset: "a > -1" }, ALL],
    [{ subset: "year > 3", frequency: "w", se: "hc1" }, ALL],
    [{ subset: "a > mean(a)" }, PLAIN],
    [{ cluster: "firm + year" }, ALL],
    [{ cv: 3, diagnostics: true, anova: true }, PLAIN],
    [{ ...TIME, se: "newey-west", lags: 2, subset: "year > 2" }, LAGGED],
  ])("with %j", (options, formulas) => {
    fitMany(rows, formulas, options).forEach((model, at) => {
      expectSame(model.result, fit(rows, formulas[at], options).result, formulas[at]);
    });
  });

  test("over many batches, of which only some have gaps", () => {
    const long = panel(40_000).map((row, at) =>
      at < 35_000 ? { ...row, a: at % 7, c: at % 11, y: at % 5 } : row,
    );
    const formulas = ["y ~ a", "y ~ a * c * w * year"];
    const options = { subset: 'h == "u"' };
    fitMany(long, formulas, options).forEach((model, at) => {
      expectSame(model.result, fit(long, formulas[at], options).result);
    });
  });

  test("from several files, each of which its summary knows again", async () => {
    const { cwd } = workspace({ "a.csv": toCsv(rows), "b.csv": toCsv(panel(400, 2)) });
    const files = ["a.csv", "b.csv"].map((name) => join(cwd, name));
    const [small] = await fitFileMany(files, ["y ~ a + g", "y ~ a + g + c"]);
    expectSame(small.result, (await fitFile(files, "y ~ a + g")).result);
    for (const file of files) {
      const { summary } = await fitFile(file, "y ~ a + g");
      expect(() => small.summary.merge(summary)).toThrow(/same rows|twice|already/);
    }
  });

  test("from a stream, with several passes", async () => {
    const options = { ...TIME, cluster: "firm" };
    const models = await fitFileMany(Readable.from([Buffer.from(toCsv(rows))]), LAGGED, options);
    for (const [at, model] of models.entries())
      expectSame(model.result, fit(rows, LAGGED[at], options).result);
  });
});

test("the source is read no more often than the most demanding model needs", async () => {
  const source = await openFiles(Readable.from([Buffer.from(toCsv(panel(400)))]));
  const requests = [];
  const counting = {
    ...source,
    run(request, task) {
      requests.push(request);
      return source.run(request, task);
    },
  };
  await fitSourceMany(counting, ["y ~ a", "y ~ a + b", "y ~ b | firm", "a ~ g"], { se: "hc1" });
  await source.close();
  expect(requests.map(({ columns }) => columns.length)).toEqual([5, 5]);
});

test.each([
  ["y ~ a", "y ~ b + a", true],
  ["y ~ h:g", "y ~ a + g * h", true],
  ["y ~ a + I(a^2)", "y ~ poly(a, 3)", true],
  ["y ~ a:b", "y ~ a + b", false],
  ["y ~ a:g", "y ~ a + g", false],
  ["a ~ b", "y ~ a + b", false],
  ["y ~ a", "y ~ is.na(a)", false],
])("the products of %s are among those of %s: %s", (smaller, larger, isNested) => {
  const designs = [smaller, larger].map((formula) => Model.fitted(fit(panel(200), formula)).design);
  expect(findNesting(...designs) !== undefined).toBe(isNested);
});

test("a model has only the warnings about its own columns", async () => {
  const rows = panel(90).map(({ a, y }, at) => ({
    a,
    y,
    city: ["Oslo", "oslo", "Bergen"][at % 3],
    site: ["Åre", "åre"][at % 2],
    region: ["EU", "NA", "US", "EU"][at % 4],
    month: `2020-0${1 + (at % 5)}`,
  }));
  const file = join(workspace({ "a.csv": toCsv(rows) }).cwd, "a.csv");
  const formulas = [
    "y ~ a",
    "y ~ city",
    "y ~ region",
    "y ~ month",
    "y ~ factor(month)",
    "y ~ a | city + site",
  ];
  const models = await fitFileMany(file, formulas);
  for (const [at, { warnings }] of models.entries())
    expect(warnings).toEqual((await fitFile(file, formulas[at])).warnings);
  expect(models.map(({ warnings }) => warnings.length)).toEqual([1, 2, 2, 2, 1, 2]);
});

describe("an error says which formula it belongs to", () => {
  const text = "x,u,v,y\n1,1,1,1\n2,3,4,3\n3,2,2,2\n-4,,3,5\n5,1,7,4\n6,7,8,9\n";
  const lateText = `x,u,y\n${"1,2,3\n2,5,4\n".repeat(600)}3,1e999,5\n`;
  test.each([
    [text, ["y ~ x", "y ~ xx"], /"xx".* formula 2, "y ~ xx"\.$/s],
    [text, ["y ~ log(x) + u", "y ~ log(x)"], /line 5.* formula 2, "y ~ log\(x\)"\.$/s],
    [text, ["y ~ x", "y ~ x * u * v"], /formula 2, "y ~ x \* u \* v"\.$/s],
    [lateText, ["y ~ x", "y ~ u"], /line 1202.* formula 2, "y ~ u"\.$/s],
    [lateText.replace("1e999", "oops"), ["y ~ x", "y ~ u"], /"oops".* formula 2, "y ~ u"\.$/s],
  ])("%#", async (csv, formulas, message) => {
    const file = join(workspace({ "a.csv": csv }).cwd, "a.csv");
    await expect(fitFileMany(file, formulas)).rejects.toThrow(message);
  });

  test("a bad cell outside the subset fails only a model that lags it", () => {
    const rows = panel(200).map((row, at) => (at === 100 ? { ...row, a: "oops", h: "out" } : row));
    const options = { subset: 'h != "out"' };
    expect(fitMany(rows, ["y ~ a", "y ~ a + b"], options)[0].excluded).toBe(1);
    expect(() => fitMany(rows, ["y ~ scale(a)", "y ~ lag(a)"], options)).toThrow(/"oops".* formula 2/);
  });

  test("and a fault in the arguments to none", () => {
    const rows = panel(50);
    for (const formulas of [[], "y ~ a", ["y ~ a", undefined]])
      expect(() => fitMany(rows, formulas)).toThrow(/list of one or more/);
    expect(() => fitMany(rows, ["y ~ a"], { onRows() {} })).toThrow(/no option "onRows"/);
    expect(() => fitMany(rows, ["y ~ a"], { lags: 2 })).toThrow(/in the formula\.$/);
  });
});
