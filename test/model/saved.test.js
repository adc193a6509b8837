import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fit, loadModel, loadSummary, summarize } from "../../dist/index.js";
import { sealed } from "../../src/core/checksum.ts";
import { expectClose } from "../reference/support.js";
import { estimates, expectError, expectNear, stdErrors, table } from "../support/engine.js";
import { SAVED_CASES } from "../support/engine-cases.js";

const rows = table(60);
const fresh = table(3, 2);
const throughJson = (value) => JSON.parse(JSON.stringify(value));

describe.each(Object.entries(SAVED_CASES))("a saved %s model", (_, [formula, options]) => {
  const model = fit(rows, formula, options);

  test("loads with every figure identical", () => {
    const loaded = loadModel(JSON.stringify(model));
    expect(loaded.result).toEqual(model.result);
    expect(loaded.predict(fresh)).toEqual(model.predict(fresh));
    if (!formula.includes("|")) expect(loaded.penaltyPath()).toEqual(model.penaltyPath());
    expect(String(loaded)).toBe(String(model));
    expect(throughJson(loaded)).toEqual(throughJson(model));
    if (model.hasInference && !model.absorbed)
      expect(loaded.predictInterval(fresh)).toEqual(model.predictInterval(fresh));
  });
});

// These files were written by the first release and must never be regenerated.
describe("format version 1", () => {
  const saved = JSON.parse(readFileSync(new URL("fixtures/version-1.json", import.meta.url), "utf8"));

  test.each(Object.entries(saved.models))("the %s model opens whole", (_, { model, predictions }) => {
    const loaded = loadModel(model);
    expectNear(estimates(loaded), estimates(model));
    expectNear(stdErrors(loaded), stdErrors(model));
    expectNear(loaded.predict(saved.rows), predictions);
    for (const name of ["formula", "n", "level", "se", "cluster", "descent", "penalty", "crossValidation"]) {
      expect({ value: loaded[name] }).toMatchObject({ value: model[name] });
    }
  });

  const more = JSON.parse(readFileSync(new URL("fixtures/version-1-more.json", import.meta.url), "utf8"));

  test.each(Object.entries(more.models))("the %s model opens, and saves in the present format", (_, old) => {
    const { format, version, summary, state, checksum, warnings, ...result } = old.model;
    const opened = loadModel(old.model);
    for (const model of [opened, loadModel(throughJson(opened))]) {
      expectClose(model.result, result, 1e-9);
      expectClose(model.predict(more.rows), old.predictions, 1e-12);
      if (old.intervals) expectClose(model.predictInterval(more.rows), old.intervals, 1e-12);
    }
  });

  test("a summary merges with a new one, but not with one of its own rows", () => {
    const [own, other] = [rows, fresh].map((data) => summarize(data, "y ~ a * g", { weights: "w" }));
    expect(loadSummary(more.summary).merge(other).n).toBe(63);
    expectError(() => loadSummary(more.summary).merge(own), "INCOMPATIBLE", /twice/);
  });

  test("a summary opens and takes more rows", () => {
    const summary = loadSummary(saved.summary).add(saved.rows);
    expectNear(estimates(fit(summary)), saved.estimatesWithRows);
  });
});

describe("loading", () => {
  const saved = () => throughJson(fit(rows, "y ~ a + g"));

  test("does not depend on the order of keys", () => {
    const reverse = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    expect(loadModel(JSON.parse(JSON.stringify(saved()), reverse)).n).toBe(60);
  });

  test("finds features by their names, not by their order", () => {
    const { checksum: _, ...summary } = throughJson(summarize(rows, "y ~ a * g + b"));
    const last = summary.features.length - 1;
    const products = summary.products.map((row, index) =>
      row.map((_, at) => summary.products[last - (at >> 1)][2 * (last - index) + (at % 2)]),
    );
    const reversed = {
      ...summary,
      values: summary.values.toReversed(),
      features: summary.features.toReversed(),
      products,
    };
    expect(fit(loadSummary(sealed(reversed))).result).toEqual(fit(rows, "y ~ a * g + b").result);
  });

  test("takes the estimates as stated, and states their covariance", () => {
    const { checksum: _, ...model } = saved();
    expectNear(
      model.covariance.matrix.map((row) => Math.sqrt(row.at(-1))),
      stdErrors(model),
    );
    model.coefficients[1].estimate = 7;
    expect(loadModel(sealed(model)).coefficients[1].estimate).toBe(7);
  });

  test("a formula whose dot leaves no term opens again", () => {
    const model = fit(rows, "y ~ a - .:b:g");
    const narrow = fit(
      rows.map(({ a, b, y }) => ({ a, b, y })),
      "I(y - a) ~ a - . * y:y",
    );
    for (const original of [model, narrow])
      expect(loadModel(throughJson(original)).result).toEqual(original.result);
  });

  test("a model's size does not grow with its rows", () => {
    const size = (count) => JSON.stringify(fit(table(count), "y ~ a + g")).length;
    expect(size(20_000)).toBeLessThan(1.2 * size(60));
  });

  test.each([
    ["half a file", () => JSON.stringify(saved()).slice(0, 900), /not complete JSON/],
    ["other JSON", () => ({ a: 1 }), /not a saved leastsq model/],
    ["null", () => null, /not a saved leastsq model/],
    ["a summary", () => throughJson(summarize(rows, "y ~ a")), /a saved summary, not a model/],
    ["a newer version", () => ({ ...saved(), version: 3 }), /version 3.*Upgrade/],
    [
      "a missing part",
      () => sealed({ ...saved(), checksum: undefined, residual: undefined }),
      /residual is missing/,
    ],
    ["an edited figure", () => ({ ...saved(), sigma: 1 }), /changed after it was saved/],
  ])("refuses %s", (_, make, message) => expectError(() => loadModel(make()), "BAD_MODEL", message));

  test("refuses a summary whose parts disagree, even under a right checksum", () => {
    const { checksum: _, ...summary } = throughJson(summarize(rows, "y ~ a + g"));
    expectError(
      () => loadSummary(sealed({ ...summary, features: summary.features.slice(1) })),
      "BAD_MODEL",
      /do not match/,
    );
  });
});
