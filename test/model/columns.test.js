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

test("scoring needs the lags of the predictors and the response, and no others", () => {
  const model = fit(rows, "diff(y) ~ 1 | a ~ lag(b)", panel);
  expect(model.score(rows.map(({ b, ...row }) => row)).n).toBe(85);
  expectError(() => model.score([]), "TOO_FEW_ROWS", /no rows to score/);
});

test("a time of text is told how times are written", () => {
  expectError(() => fit(rows, "y ~ lag(a)", { time: "g" }), "BAD_VALUE", /"g".*2020-04-01/);
});

test.each([{ weights: "count" }, { weights: "1 / count" }, { frequency: "count" }])(
  "with %j, a predictor may take any value in new rows",
  (options) => {
    const model = fit(
      rows.map((row) => ({ ...row, count: 1 + (row.id % 4) })),
      "y ~ count + a | g",
      options,
    );
    const [one, ...others] = model.predict([1, 0, -1, 0.5].map((count) => ({ count, a: 0, g: "p" })));
    const slope = model.coefficients[0].estimate;
    expectNear(others, [one - slope, one - 2 * slope, one - slope / 2]);
  },
);

test("in a score, a row of frequency 0 is neither counted nor missing", () => {
  const counted = rows.map((row) => ({ ...row, count: row.id % 3 }));
  const model = fit(counted, "y ~ a", { frequency: "count" });
  expect(model.score([...counted, { ...counted[0], count: null }])).toMatchObject({ n: model.n, dropped: 1 });
  expectError(() => model.score([{ ...counted[0], count: 0.5 }]), "BAD_VALUE", /"count".*frequency is 0.5/);
});
