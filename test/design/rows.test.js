import { describe, expect, test } from "vitest";
import { tableSource } from "../../src/data/memory.ts";
import { EXCLUDED, INCOMPLETE, WEIGHTLESS } from "../../src/design/marks.ts";
import { Subset } from "../../src/design/subset.ts";
import { modelMatrix, refusal } from "./support.js";

const data = {
  y: [1, 3, 2, 5, 4, 7],
  x: [1, 2, 0, 4, null, 6],
  u: [null, 1, 2, null, 3, 4],
  g: ["a", "b", "a", null, "b", "a"],
  w: [1, 2, 1, 1, 3, 0],
  id: [1, 1, 2, 2, 3, null],
};

describe("a subset", () => {
  test("counts its rows apart from the missing ones, whose cells it does not count", () => {
    const found = modelMatrix(data, "y ~ x + u", { subset: 'g == "a"', weights: "w", by: ["w"] });
    expect(found).toMatchObject({
      count: 1,
      excluded: 2,
      dropped: 2,
      zeroWeight: 1,
      missing: { u: 1, g: 1 },
    });
    expect(found.missing).not.toHaveProperty("x");
    expect([...found.kept]).toEqual([2]);
    expect([...found.reasons]).toEqual([INCOMPLETE, EXCLUDED, 0, INCOMPLETE, EXCLUDED, WEIGHTLESS]);
  });

  const rows = 1500;
  const flawed = (cell) => ({
    y: Array.from({ length: rows }, (_, row) => row % 7),
    x: Array.from({ length: rows }, (_, row) => (row === 1203 ? cell : 1 + (row % 5))),
    row: Array.from({ length: rows }, (_, row) => row + 1),
  });

  test.each([
    ["y ~ x", "12o3", {}],
    ["y ~ x", Infinity, {}],
    ["y ~ log(x)", 0, {}],
    ["y ~ scale(log(x))", 0, {}],
    ["y ~ ns(x, 2)", "12o3", {}],
    ["y ~ I(row - mean(log(x)))", 0, {}],
    ["y ~ factor(log(x))", -1, {}],
    ["y ~ row", -1, { weights: "x" }],
    ["y ~ scale(row)", 0.5, { frequency: "x" }],
  ])("%s fails on %s only in a row that is kept", (formula, cell, options) => {
    expect(modelMatrix(flawed(cell), formula, { ...options, subset: "row != 1204" }).count).toBe(rows - 1);
    const error = refusal(flawed(cell), formula, { ...options, subset: "row > 3" });
    expect(error).toMatchObject({ code: "BAD_VALUE", place: { row: 1204 } });
  });

  test("cannot be decided by a cell that is unreadable, or by an undefined value", () => {
    expect(refusal(flawed("12o3"), "y ~ row", { subset: "x > 2" }).place).toMatchObject({
      row: 1204,
      column: "x",
    });
    expect(refusal(flawed(-1), "y ~ row", { subset: "sqrt(x) > 1" }).message).toContain(
      "undefined at x = -1",
    );
    expect(modelMatrix(flawed("12o3"), "y ~ row", { subset: "row < 9 & x > 0" }).count).toBe(8);
  });

  test("that needs a mean takes it from sound cells only, and then excuses the rows that it leaves out", () => {
    expect(refusal(flawed("12o3"), "y ~ row", { subset: "row < mean(x)" }).place.row).toBe(1204);
    expect(modelMatrix(flawed("12o3"), "y ~ scale(x)", { subset: "row < mean(row)" }).count).toBe(750);
  });

  test("works without a formula, on each row's own values", () => {
    const source = tableSource(data);
    const subset = new Subset("x > 1 & !is.na(u)", source.fields);
    const run = (batch) => subset.select(batch, batch.columns);
    const [{ picks, excluded }] = source.run(
      { columns: subset.request(source.fields), batchRows: 10 },
      { run },
    );
    expect([[...picks], excluded]).toEqual([[1, 5], 3]);
    expect(() => new Subset("x > mean(x)", source.fields)).toThrow(/"mean\(x\)"/);
  });

  test.each([
    ["x", "not a condition"],
    ["g = 'a'", '"=="'],
    ["x > 1 && u > 1", 'Write "&"'],
    ["x > 1 and u > 1", 'Write "&"'],
    ["g in ('a')", "%in%"],
    ["1 < x < 3", "1 < x & x < 2"],
    ["u != NA", "is.na"],
    ["g == 'a' | 'b'", "%in%"],
    ["g == a", 'no column "a"'],
    ["g > 1", "in quotes"],
    ["x == 'a'", "is not one"],
    ["TRUE", "uses no column"],
  ])("%s is told what to write", (subset, advice) => {
    expect(refusal(data, "y ~ x", { subset }).message).toContain(advice);
  });
});

describe("weights", () => {
  test("may be arithmetic, unless a column has that name", () => {
    expect(modelMatrix(data, "y ~ 1", { weights: "1 / y^2" }).weights).toEqual(data.y.map((y) => 1 / y ** 2));
    const named = modelMatrix({ y: data.y, "1/y": data.y, u: data.w }, "y ~ .", { weights: "1/y" });
    expect([named.weights, named.names]).toEqual([data.y, ["(Intercept)", "u"]]);
    expect(refusal(data, "y ~ x", { weights: "the w" }).code).toBe("UNKNOWN_COLUMN");
  });

  test("that are undefined or negative name their row", () => {
    expect(refusal(data, "y ~ 1", { weights: "1 / x" })).toMatchObject({ place: { row: 3 }, value: 0 });
    expect(refusal(data, "y ~ 1", { weights: "sqrt(x - 1)" })).toMatchObject({ place: { row: 3 }, value: 0 });
    expect(refusal(data, "y ~ 1", { weights: "x - 1" })).toMatchObject({ place: { row: 3 }, value: -1 });
  });

  test("are multiplied by the frequencies", () => {
    const found = modelMatrix(data, "y ~ 1", { weights: "y", frequency: "w" });
    expect(found).toMatchObject({ weights: [1, 6, 2, 5, 12], frequency: [1, 2, 1, 1, 3], zeroWeight: 1 });
    expect(refusal(data, "y ~ 1", { frequency: "y / 2" }).message).toContain("whole number");
    expect(refusal(data, "y ~ lag(x)", { frequency: "w" }).code).toBe("BAD_OPTION");
  });
});

describe("a value that is missing is told from one that is undefined", () => {
  test("a missing one drops the row, and is counted against its column", () => {
    expect(modelMatrix(data, "y ~ ifelse(y > 4, u, x)")).toMatchObject({
      dropped: 2,
      missing: { u: 1, x: 1 },
    });
    expect(modelMatrix(data, "x ~ I(x^2) + cut(y, c(1, 9))").missing).toEqual({ x: 1, y: 1 });
  });

  test.each([
    "ifelse(is.na(u), 0, log(x))",
    "I(sqrt(x - 1) > 0)",
    "I(sqrt(x - 1) > 0 | u > 5)",
    "cut(sqrt(x - 1), c(-1, 9))",
    "factor(1 / x)",
    "exp(log(x))",
    "I(1 / (1 / x))",
    "I(2^log(x))",
  ])("%s is an error", (term) => {
    expect(refusal(data, `y ~ ${term}`)).toMatchObject({ code: "BAD_VALUE", place: { row: 3 } });
  });

  test("text that is no date is an error", () => {
    expect(refusal(data, "y ~ as.Date(g)").message).toMatch(/row 1.*g = "a".*2020-01/);
  });
});
