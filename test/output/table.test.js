import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { fit, fitMany, loadModel, modelTable } from "../../src/index.ts";
import { toDigits } from "../../src/output/table/layout.ts";
import { HOSTILE, hostileModel } from "../support/hostile-names.js";

const houses = parse(readFileSync(new URL("../../examples/houses.csv", import.meta.url)), { columns: true });
const FORMULAS = ["price ~ area", "price ~ area * district + poly(age, 2)", "log(price) ~ area | district"];
const models = fitMany(houses, FORMULAS);

/** The cells of the text table, without its rules and empty cells. */
const cellsOf = (...given) =>
  modelTable(...given)
    .split("\n")
    .filter((line) => /[^-]/.test(line))
    .map((line) => line.trim().split(/ {2,}/));
const csvOf = (list, options) => parse(modelTable(list, { ...options, format: "csv" }));
const termsOf = (list, options) =>
  csvOf(list, options).flatMap(([term, kind]) => (kind === "estimate" ? term : []));
const factOf = (list, label) =>
  csvOf(list)
    .find((line) => line[1] === label)
    ?.slice(2);

test("a small table, worked by hand", () => {
  // Slope 1.1 with variance 1.35 / 5, and mean 2.75 with variance 8.75 / 12.
  const small = fitMany({ x: [1, 2, 3, 4], y: [1, 3, 2, 5] }, ["y ~ 1", "y ~ x"]);
  expect(modelTable(small, { digits: 3, stars: [0.1, 0.2] })).toBe(`\
                       (1)          (2)
                         y            y
----------------------------------------
(Intercept)           2.75**          0
                    (0.854)       (1.42)
x                                  1.10*
                                 (0.520)
----------------------------------------
Standard errors  classical    classical
n                        4            4
R²                       0        0.691
----------------------------------------
* p < 0.2, ** p < 0.1
`);
});

test.each([
  [1.5, "1.500"],
  [-3e-7, "-3.000e-7"],
  [0.00099999, "0.001000"],
  [9999.6, "10000"],
  [1234567.8, "1234568"],
  [2e15, "2.000e+15"],
])("%d is written %s", (value, text) => expect(toDigits(value, 4)).toBe(text));

test("saved models give the same table", () => {
  const loaded = models.map((model) => loadModel(JSON.stringify(model)));
  const options = { stars: true, rename: { district: "District" }, drop: "poly(age, 2)" };
  expect(modelTable(loaded, options)).toBe(modelTable(models, options));
});

describe("terms", () => {
  test("are kept in the order given, and a factor or an interaction can be named whole", () => {
    expect(termsOf(models, { keep: ["district", "area"], drop: "districtwest" })).toEqual([
      "districtharbour",
      "districtnorth",
      "area",
    ]);
    expect(termsOf(models, { drop: ["area:district", "district", "poly(age, 2)"] })).toEqual([
      "(Intercept)",
      "area",
    ]);
    expect(termsOf(fit(houses, "price ~ area + factor(bedrooms)"), { drop: "bedrooms" })).toHaveLength(2);
  });

  test("are renamed in levels, interactions, responses and effects", () => {
    const rename = { area: "Size", district: "Zone", districtwest: "West", price: "Price" };
    expect(termsOf(models, { rename, keep: ["districtnorth", "area:districtwest"] })).toEqual([
      "Zone: north",
      "Size × West",
    ]);
    expect(cellsOf(models, { rename })).toEqual(
      expect.arrayContaining([
        ["Price", "Price", "log(price)"],
        ["Zone effects", "no", "as terms", "yes"],
      ]),
    );
  });

  test("share a row only if they are the same", () => {
    expect(termsOf(fitMany(houses, ["price ~ area:age - 1", "price ~ age:area - 1"]))).toEqual(["area:age"]);
    const data = { g: ["a", "b", "a", "b", "a"], gb: [1, 5, 2, 3, 9], y: [1, 2, 4, 3, 7] };
    expect(termsOf(fit(data, "y ~ g + gb"))).toEqual(["(Intercept)", "gb", "gb"]);
  });

  test.each([{ keep: "aera" }, { drop: ["aera"] }, { rename: { aera: "Area" } }])(
    "%j is refused",
    (options) => {
      expect(() => modelTable(models, options)).toThrow(/"aera"\. Did you mean "area"/);
    },
  );
});

test("aliased and unidentified coefficients say so, and get no stars", () => {
  const cells = cellsOf(fit(houses, "price ~ area + I(2 * area)"), { stars: true });
  expect(cells).toContainEqual(["area", "134.9†"]);
  expect(cells).toContainEqual(["I(2 * area)", "aliased"]);
  expect(cells.at(-1)[0]).toMatch(/^† Not identified/);
});

test("the lines below say how each model was fitted", () => {
  const list = [
    fit(houses, "price ~ area | district", { cluster: "age", weights: "bedrooms" }),
    fit(houses, "price ~ age | area ~ bedrooms", { se: "hc1", subset: "age > 3" }),
    fit(houses, "price ~ area", { lasso: 100 }),
    fit(houses, "price ~ area - 1", { se: "newey-west", lags: 2 }),
  ];
  expect(factOf(list, "Standard errors")).toEqual(["clustered by age", "HC1", "none", "Newey–West, 2 lags"]);
  expect(factOf(list, "Estimator")).toEqual(["OLS", "2SLS", "lasso, λ = 100", "OLS"]);
  expect(factOf(list, "Weights")).toEqual(["bedrooms", "", "", ""]);
  expect(factOf(list, "Subset")).toEqual(["", "age > 3", "", ""]);
  expect(factOf(list, "Within R²")).toEqual([`${list[0].withinRSquared}`, "", "", ""]);
  expect(factOf(list, "Uncentred R²")).toEqual(["", "", "", `${list[3].rSquared}`]);
  expect(factOf(list, "First-stage F, area")).toEqual(["", `${list[1].firstStage[0].fStatistic}`, "", ""]);
  expect(factOf(models, "Estimator")).toBeUndefined();
});

test("CSV holds plain numbers, since a spreadsheet would negate one in parentheses", () => {
  const { estimate, stdError } = models[0].coefficients[1];
  expect(csvOf(models[0], { keep: "area", stars: true }).slice(2, 5)).toEqual([
    ["area", "estimate", `${estimate}`],
    ["area", "stdError", `${stdError}`],
    ["area", "mark", "***"],
  ]);
});

describe("names stay text", () => {
  const { model, rename } = hostileModel();
  const write = (format) => modelTable(model, { format, rename, headings: ["<i>|=1"] });

  test("on a terminal", () => {
    expect(write("text")).toContain("\\u001b[31mred\\u000aline");
    expect(write("text")).not.toContain("\x1b");
  });

  test("in HTML", () => {
    const { document } = parseHTML(write("html"));
    const texts = [...document.querySelectorAll("th")].map(({ textContent }) => textContent);
    expect(texts).toEqual(expect.arrayContaining([...HOSTILE.slice(1), "<i>|=1"]));
    expect(document.querySelector("script, i, img")).toBeNull();
  });

  test("in Markdown", () => {
    const lines = write("markdown").trimEnd().split("\n");
    const bare = lines.map((line) => line.replace(/\\./g, ""));
    for (const line of bare) expect(line).toMatch(/^(\|[^|*_`<>[\]$&~]*){2}\|$/);
    expect(bare.join()).not.toMatch(/:\/\/|www\./);
    for (const name of HOSTILE.slice(1))
      expect(lines.join().replace(/\\(.)/g, "$1")).toContain(`| ${name} |`);
  });

  test("in a spreadsheet", () => {
    const terms = termsOf(model, { rename });
    expect(terms).toContain("'=cmd|' /C calc'!A0");
    expect(terms.filter((term) => /^[=+\-@]/.test(term))).toEqual([]);
  });
});

test.each([
  [[], {}, /list of models is empty/],
  [[models[0].result], {}, /A model is needed/],
  [models, { headings: ["A"] }, /3 models and 1 heading/],
  [models, { format: "tex" }, /one of text, markdown/],
  [models, { stars: [5] }, /between 0 and 1/],
  [models, { rename: new Map([["area", "A"]]) }, /an object of new names/],
])("bad arguments are refused: %#", (list, options, message) => {
  expect(() => modelTable(list, options)).toThrow(message);
});
