import { describe, expect, test } from "vitest";
import { panelColumns } from "../../../bench/panel-data.js";
import { fit, loadModel, loadSummary, summarize } from "../../../src/index.ts";
import { expectClose, thrownBy } from "../../reference/support.js";
import { panel, withoutSingletons } from "./support.js";

const rows = panel(21, { rows: 400, a: 60, islands: 2 });
const kept = withoutSingletons(rows, ["a", "b"]);
const slopesOf = (model, terms = ["x", "z"]) =>
  terms.map((name) => {
    const { estimate, stdError } = model.coefficients.find(({ term }) => term === name);
    return { estimate, stdError };
  });

describe.each([{}, { weights: "w" }])("with options %j", (options) => {
  const dummies = (more) => fit(kept, "y ~ factor(a) + b + x + z", { ...options, ...more });
  const model = fit(rows, "y ~ x + z | a + b", options);

  test("the figures are those of the fit with dummies", () => {
    const { n, dfResidual, sigma, rSquared, adjRSquared, logLik } = dummies();
    expect(kept.length).toBeLessThan(rows.length);
    expectClose(model, { n, dfResidual, sigma, rSquared, adjRSquared, logLik }, 1e-10);
    expectClose(slopesOf(model), slopesOf(dummies()), 1e-10);
  });

  test("so are robust errors, which use the effects themselves", () => {
    const robust = fit(rows, "y ~ x + z | a + b", { ...options, se: "hc1" });
    expectClose(slopesOf(robust), slopesOf(dummies({ se: "hc1" })), 1e-10);
  });

  test("so are errors that need leverages, with one effect", () => {
    const found = fit(rows, "y ~ x + z | a", { ...options, se: "hc3" });
    const expected = fit(withoutSingletons(rows, ["a"]), "y ~ factor(a) + x + z", { ...options, se: "hc3" });
    expectClose(slopesOf(found), slopesOf(expected), 1e-10);
  });

  test("predicting the training rows gives the fitted values, also once saved", () => {
    const fitted = [...dummies().predict(kept)];
    expectClose([...model.predict(kept)], fitted, 1e-10, { floor: 1 });
    expect(loadModel(JSON.stringify(model)).predict(kept)).toEqual(model.predict(kept));
  });

  test("saved shards merge into the same fit", () => {
    const [first, ...others] = [rows.slice(0, 150), rows.slice(150, 151), rows.slice(151)].map((part) =>
      loadSummary(JSON.stringify(summarize(part, "y ~ x + z | a + b", options))),
    );
    const merged = fit(first.merge(...others));
    expectClose(slopesOf(merged), slopesOf(model), 1e-12);
    expect([merged.n, merged.singletons]).toEqual([model.n, model.singletons]);
  });
});

test("a row with a frequency of 2 is no singleton", () => {
  const counted = rows.map((row, at) => ({ ...row, times: 1 + (at % 3) }));
  const expanded = fit(
    counted.flatMap((row) => Array(row.times).fill(row)),
    "y ~ x + z | a + b",
  );
  const found = fit(counted, "y ~ x + z | a + b", { frequency: "times" });
  expectClose(slopesOf(found), slopesOf(expanded), 1e-10);
  expect([found.n, found.singletons]).toEqual([expanded.n, expanded.singletons]);
});

describe("a prediction is refused, naming its row,", () => {
  const model = loadModel(JSON.stringify(fit(rows, "y ~ x | a + b")));
  const [left, right] = [kept.find(({ a }) => a < 60), kept.find(({ a }) => a >= 60)];
  const dropped = rows.find(({ a }) => !kept.some((row) => row.a === a));

  test.each([
    ["for a level that was not seen", { ...left, b: "new" }, /"new" was not in the fitted data/],
    ["for a level that was dropped", dropped, /only singleton rows/],
    ["across disconnected sets", { ...left, b: right.b }, /No chain of fitted rows connects/],
  ])("%s", (_, row, message) => {
    const error = thrownBy(() => model.predict([left, { ...right, x: null }, row]));
    expect(error).toMatchObject({ code: "UNKNOWN_LEVEL", place: { row: 3 } });
    expect(error.message).toMatch(message);
  });

  test("and the effects say which set each level is in", () => {
    const setOf = (term, level) =>
      [...model.fixedEffects()].find((one) => one.term === term && one.level === String(level)).set;
    expect(setOf("a", left.a)).toBe(setOf("b", left.b));
    expect(setOf("a", left.a)).not.toBe(setOf("b", right.b));
  });
});

describe("on a large, poorly connected panel", () => {
  const data = panelColumns({ workers: 20_000, firms: 900, moves: "near" });
  const column = (valueAt) => data.y.map((_, row) => valueAt(row));

  test("what the effects span is aliased, and what they nearly span is not", () => {
    const level = (row) => Math.sin(data.worker[row]) + Math.sqrt(data.firm[row]);
    const columns = {
      ...data,
      spanned: column(level),
      offset: column((row) => 1e9 + Math.cos(data.firm[row]) + data.worker[row] / 7),
      shifted: column((row) => data.x1[row] + level(row)),
      steep: column((row) => data.x2[row] + 1e12 * Math.cos(data.worker[row])),
    };
    const model = fit(columns, "y ~ x1 + spanned + offset + shifted + steep | worker + firm");
    expect(model.aliased).toEqual(["spanned", "offset", "shifted"]);
    const plain = fit(data, "y ~ x1 + x2 | worker + firm");
    expectClose(slopesOf(model, ["x1", "steep"]), slopesOf(plain, ["x1", "x2"]), 1e-3);
  });

  test("the effects themselves have 10 digits", () => {
    const y = column((row) => data.x1[row] + Math.cos(data.worker[row]) + Math.sin(data.firm[row] / 100));
    const firms = [...fit({ ...data, y }, "y ~ x1 | worker + firm").fixedEffects()].filter(
      ({ term, set }) => term === "firm" && set === 1,
    );
    const errors = firms.map(({ level, estimate }) => estimate - Math.sin(level / 100));
    expect(firms.length).toBeGreaterThan(800);
    expect(Math.max(...errors) - Math.min(...errors)).toBeLessThan(1e-10);
  });
});
