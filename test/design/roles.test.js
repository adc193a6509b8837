import { describe, expect, test } from "vitest";
import { tableSource } from "../../src/data/memory.ts";
import { designFor } from "../../src/design/choose.ts";
import { prepareDesign } from "../../src/design/prepare.ts";
import { carryOutSync } from "../../src/run/pass.ts";
import { modelMatrix, refusal, table } from "./support.js";

const only = (...names) => Object.fromEntries(names.map((name) => [name, table[name]]));
const labels = (keys) => keys.map(({ label }) => label);

describe("the parts of a formula", () => {
  test("absorbed effects take the intercept's place", () => {
    const { design, names } = modelMatrix(table, "y ~ 0 + g + x | id + k^t + t:k + factor(id)");
    expect([design.intercept, names, labels(design.absorbed)]).toEqual([
      false,
      ["ga", "gb", "x"],
      ["id", "k^t"],
    ]);
  });

  test("endogenous terms come first, and take contrasts after the exogenous ones", () => {
    const { design, names, instruments } = modelMatrix(
      table,
      "y ~ g + t | x + x:g + t:flag ~ z + z:g + factor(k)",
    );
    expect(names).toEqual(["(Intercept)", "x", "x:ga", "x:gb", "t:flagTRUE", "ga", "gb", "t"]);
    expect(instruments).toEqual(["z", "factor(k)2", "factor(k)3", "factor(k)10", "z:ga", "z:gb"]);
    expect(design.endogenous).toEqual([0, 1, 2]);
    expect(modelMatrix(table, "y ~ 1 | id | x ~ z").names).toEqual(["x"]);
  });

  test("a dot leaves out every column with a role", () => {
    const data = only("y", "x", "z", "pos", "id", "t", "k", "g", "count", "half");
    const roles = { clusters: ["k"], by: ["g"], time: "t", frequency: "count" };
    expect(modelMatrix(data, "y ~ . | id | x ~ z", roles).names).toEqual(["x", "pos", "half"]);
  });

  test("a missing key drops its row", () => {
    expect(modelMatrix(table, "y ~ x | h", { clusters: ["u"] })).toMatchObject({
      dropped: 5,
      missing: { h: 2, u: 4 },
    });
  });

  test("a column's own name comes before a combination", () => {
    const data = { ...only("y", "id", "t"), "id^t": table.k };
    const { design } = modelMatrix(data, "y ~ 1", { clusters: ["id^t", "t ^ id", "id + t"] });
    expect(design.clusters.map(({ inputs }) => inputs.length)).toEqual([1, 2, 1, 1]);
  });

  test("a summary's design drops the roles that it has no use for, and moves nothing", () => {
    const data = only("y", "x", "g", "id", "t", "k");
    const { design } = modelMatrix(data, "y ~ .", { clusters: ["k"], time: "t", panel: "id" });
    const bare = design.forSummary();
    expect(bare.inputs).toEqual(design.inputs.slice(0, 3));
    expect(bare.atoms).toEqual(design.atoms.slice(0, 2));
    const lagged = modelMatrix(data, "y ~ lag(x)", {
      clusters: ["k"],
      time: "t",
      panel: "id",
    }).design.forSummary();
    expect([lagged.spec.time, lagged.spec.panel, lagged.spec.clusters]).toEqual(["t", "id", undefined]);
  });

  test.each([
    ["y ~ 1 | x + pos ~ z", "2 endogenous columns and only 1 instrument"],
    ["y ~ 1 | factor(k) ~ g", "3 endogenous columns and only 2 instruments"],
    ["y ~ x | x ~ z", "cannot be an exogenous predictor"],
    ["y ~ x:g | x ~ z", "cannot be an exogenous predictor"],
    ["y ~ 1 | x ~ x + z", "cannot be an instrument"],
    ["y ~ t | x ~ t + z", "already its own instrument"],
    ["y ~ 1 | x ~ y", "also a predictor"],
    ["y ~ 1 | x ~ .", "must name its terms"],
    ["y ~ x | id | t", "in that order"],
    ["y ~ 1 | x ~ z | id", "in that order"],
    ["y ~ x | log(t)", "an absorbed effect is a column"],
    ["y ~ x | id[x]", "i(g, x)"],
    ["y ~ x + (x | id)", "no random effects"],
    ["y ~ i(t, ref = c(2001, 1999))", '"1999" is in none'],
  ])("%s is refused", (formula, reason) => expect(refusal(table, formula).message).toContain(reason));
});

describe("lags", () => {
  const series = { y: [1, 2, 3, 4, 5], x: [1, 4, 9, 16, 25], g: ["a", "b", "b", "a", "b"] };

  test("of an expression are that expression of lagged columns", () => {
    const { design, columns } = modelMatrix(
      series,
      "y ~ 0 + diff(diff(x)) + lead(lag(sqrt(x), 2)) + lag(lead(x))",
    );
    expect(columns).toEqual([
      [2, 2, 2],
      [2, 3, 4],
      [9, 16, 25],
    ]);
    expect(design.lags.map(({ name, steps }) => [name, steps])).toEqual([
      ["lag(x, 2)", 2],
      ["lag(x)", 1],
    ]);
  });

  test("of text are factors, and are taken before the subset", () => {
    const { names, columns } = modelMatrix(series, "y ~ lag(g)", { subset: "y > 2" });
    expect([names[1], columns[1]]).toEqual(["lag(g)b", [1, 1, 0]]);
  });

  test("of a scaled column use that column's mean, and a scaled lag its own", () => {
    const centred = (term) => modelMatrix(series, `y ~ 0 + ${term}`).columns[0][0];
    expect([centred("lag(scale(x, scale = F))"), centred("scale(lag(x), scale = F)")]).toEqual([
      1 - 11,
      1 - 7.5,
    ]);
  });

  test("never make up a value for the first row", () => {
    expect(refusal(series, "y ~ lag(ifelse(is.na(x), 0, x))").remedy).toContain("is.na(lag(x))");
  });
});

describe("constants", () => {
  const passes = (formula, constants) => {
    const plan = prepareDesign(tableSource(table), { formula, constants });
    let count = 0;
    for (const { source, request, task, take } of plan) {
      for (const result of source.run(request, task)) take(result);
      count++;
    }
    return count;
  };

  test("take as few passes as their nesting allows", () => {
    const formulas = ["y ~ x + I(z > 0)", "y ~ ns(x, 4) + scale(z) + cut(pos, 3)", "y ~ ns(scale(x), 4)"];
    expect(formulas.map((formula) => passes(formula))).toEqual([0, 1, 2]);
  });

  test("are kept in the spec, and then serve for other rows", () => {
    const { design, columns } = modelMatrix(table, "y ~ ns(x, 3) + scale(z)");
    const { formula, constants } = JSON.parse(JSON.stringify(design.spec));
    const first = { y: [0], x: [table.x[0]], z: [table.z[0]] };
    expect(modelMatrix(first, formula, { constants }).columns).toEqual(columns.map(([value]) => [value]));
    expect(passes(formula, constants)).toBe(0);
    expect(() => designFor({ ...design.spec, constants: undefined })).toThrow(/needs "range\(x\)"/);
  });

  test.each([
    [1e12, 1],
    [0, 1e200],
    [0, 1e-200],
  ])("lose no digits at the offset %d and the size %d", (offset, size) => {
    const steps = Array.from({ length: 100_001 }, (_, row) => (row % 11) + Math.floor(row / 40_000));
    const deviation = (x) => {
      const plan = prepareDesign(tableSource({ y: steps, x }), { formula: "y ~ scale(x)" });
      return carryOutSync(plan).design.spec.constants["sd(x)"][0];
    };
    const moved = deviation(steps.map((step) => offset + size * step));
    expect(moved / size / deviation(steps)).toBeCloseTo(1, 11);
  });

  test.each([
    ["scale(x)", [2, 2, 2], "do not vary"],
    ["scale(x)", [2, null, null], "too few values"],
    ["ns(x, 2)", [1, 1, 2], "too often equal"],
    ["ns(x, knots = 7)", [1, 2, 3], "between 1 and 3"],
    ["cut(x, quantile(x))", [1, 1, 2], "breaks are equal"],
  ])("%s of %j is refused", (term, x, reason) => {
    expect(refusal({ y: [1, 2, 3], x }, `y ~ ${term}`).message).toContain(reason);
  });
});
