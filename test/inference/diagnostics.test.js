import { expect, test } from "vitest";
import { fit } from "../../dist/index.js";
import { expectNear, table } from "../support/engine.js";

const rows = table(90).map((row, day) => ({ ...row, day, price: row.a + row.b / 10 + Math.sin(day) }));
const diagnose = (data, formula, options) =>
  fit(data, formula, { ...options, diagnostics: true }).diagnostics;

test("Durbin–Watson is given only where neighbouring rows are neighbours in time", () => {
  const statistic = (data, options) => diagnose(data, "y ~ a", { time: "day", ...options }).durbinWatson;
  const { durbinWatson } = diagnose(rows, "y ~ a");
  expectNear([statistic(rows), statistic(rows.toReversed())], [durbinWatson, durbinWatson]);
  expect(statistic(rows.with(5, rows[6]).with(6, rows[5]))).toBeNull();
  expect(statistic(rows, { panel: "g" })).toBeNull();
});

test("the order of time is followed from one batch to the next", () => {
  const length = 2 ** 18;
  const y = Float64Array.from({ length }, (_, row) => Math.sin(row));
  const statistic = (dayOf) =>
    diagnose({ y, day: y.map((_, row) => dayOf(row)) }, "y ~ 1", { time: "day" }).durbinWatson;
  expectNear([statistic((row) => row)], [2 - 2 * Math.cos(1)], 1e-4);
  expect(statistic((row) => (row + length / 2) % length)).toBeNull();
});

test.each(["y ~ a | id", "y ~ a | price ~ b"])("%s has no Breusch–Pagan test", (formula) => {
  const model = fit(rows, formula, { diagnostics: true });
  expect(model.diagnostics.breuschPagan).toEqual({ statistic: null, df: 0, pValue: null });
  expect(String(model)).not.toContain("Breusch");
});

test.each(["", "| id"])("with instruments, the VIF is that of the second stage %s", (effects) => {
  const stage = fit(rows, `price ~ a + b ${effects}`).predict(rows);
  const second = fit(
    rows.map((row, index) => ({ ...row, price: stage[index] })),
    `y ~ price + a ${effects}`,
  );
  const figures = (model) => model.vif().map(({ vif }) => vif);
  expectNear(figures(fit(rows, `y ~ a ${effects} | price ~ b`)), figures(second));
});

test("a model with only effects prints no empty table", () => {
  expect(String(fit(rows, "y ~ 1 | id", { effects: true }))).not.toContain("Estimate");
});
