import { expect, test } from "vitest";
import { fit, fitBy, fitMany, loadModel, summarize } from "../../dist/index.js";
import { estimates, expectError, expectNear, table } from "../support/engine.js";

const rows = table(102).map((row, index) => ({
  ...row,
  year: 2000 + Math.floor(index / 17),
  gappy: index % 5 === 0 ? null : index - 40,
}));
const panel = { time: "year", panel: "id" };

test.each(["I(gappy > 0 & a > 0)", "is.na(gappy)", "ifelse(is.na(gappy), 0, gappy)"])(
  "a column that may be missing has the range of its values: %s",
  (term) => {
    const formula = `y ~ ${term}`;
    const model = fit(rows, formula, { weights: "w" });
    const copies = [...rows, ...rows.slice(0, 50)].map((row, index) => ({ ...row, first: index < 102 }));
    for (const { columns } of [
      model,
      loadModel(JSON.stringify(model)),
      fit(summarize(rows.slice(0, 9), formula).add(rows.slice(9))),
      fitMany(rows, [formula, `${formula} + b`])[0],
      fitBy(copies, formula, { by: "first" }).get(true),
    ])
      expect(columns[0]).toEqual({ name: "gappy", type: "number", min: -39, max: 61 });
    expect(model.checkRange([{ gappy: 62, a: 0 }])).toHaveLength(1);
  },
);

test("text that only conditions read has the levels that they name", () => {
  const { columns } = fit(rows, 'y ~ I(g == "r") + I(g %in% c("p", "r"))');
  expect(columns).toEqual([{ name: "g", type: "levels", levels: ["p", "r"], partial: true }]);
});

test("an absorbed column has the levels that can be predicted", () => {
  const model = fit([...rows, { ...rows[0], id: 99 }], "y ~ a | id + g^year");
  const [, id, g] = loadModel(JSON.stringify(model)).columns;
  expect(id.levels).toEqual(Array.from({ length: 17 }, (_, level) => String(level)));
  expect(g.levels.toSorted()).toEqual(["p", "q", "r"]);
});

test("a lag can be given as the column that the model lists", () => {
  const model = fit(rows, "y ~ lag(a) + b", panel);
  expect(model.columns.map(({ name }) => name)).toEqual(["lag(a)", "b"]);
  expectNear(model.predict([{ "lag(a)": rows[3].a, b: rows[20].b }]), [model.predict(rows)[20]]);
  expectError(
    () => model.predict([{ a: 1, b: 1 }]),
    "UNKNOWN_COLUMN",
    /"id".*from "a", "id", "year".*"lag\(a\)"/,
  );
});

test("predicting needs no lag that only the response or the subset has", () => {
  const model = fit(rows, "diff(y) ~ a", { ...panel, subset: "lag(b) > 40" });
  expectNear(model.predict([{ a: 2 }]), [model.intercept + 2 * model.coefficients[1].estimate]);
});

test("a condition that is never true is aliased under R's name, and leaves the rest identified", () => {
  const model = fit(rows, "y ~ a * I(b > 1000)", { effects: true, se: "hc1" });
  expect(model.aliased).toEqual(["I(b > 1000)TRUE", "a:I(b > 1000)TRUE"]);
  expect(model.coefficients.filter(({ identified }) => identified === false)).toEqual([]);
  expectNear(estimates(model).slice(0, 2), estimates(fit(rows, "y ~ a")));
  expect(model.effects.filter(({ estimate }) => estimate !== null).map(({ term }) => term)).not.toContain(
    "I(b > 1000)TRUE",
  );
  expectError(() => model.predict([{ a: 0, b: 2000 }]), "UNKNOWN_LEVEL", /"TRUE" was not in the fitted data/);
  expect([...fitBy(rows, "y ~ a + I(b > 1000)", { by: "g" })][0].problem).toMatch(/I\(b > 1000\)TRUE/);
});

test("clusters in several ways may be a list of names, or be joined by commas", () => {
  const { coefficients } = fit(rows, "y ~ a", { cluster: "id + year" });
  for (const cluster of [["id", "year"], "id,year"])
    expect(fit(rows, "y ~ a", { cluster }).coefficients).toEqual(coefficients);
});

test.each(["g == p", 'g %in% c("q", p)', "a > 0 & g != p"])(
  "a level without quotes is named as one: %s",
  (subset) => {
    expectError(() => fit(rows, "y ~ a", { subset }), "UNKNOWN_COLUMN", /put it in quotes: "p"/);
    expectError(() => fit(rows, "y ~ a", { subset: "a == p" }), "UNKNOWN_COLUMN", /^(?!.*quotes)/);
  },
);
