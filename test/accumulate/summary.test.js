import { expect, test } from "vitest";
import { fit, loadSummary, summarize } from "../../dist/index.js";
import { workspace } from "../cli/run.js";
import { estimates, expectError, expectNear, stdErrors, table } from "../support/engine.js";

const [first, second] = [table(40, 1), table(50, 2)];

test("new rows can be added to a stored summary, whatever the order of their columns", () => {
  const stored = JSON.stringify(summarize(first, "y ~ a * g", { weights: "w" }));
  const reordered = second.map(({ y, w, g, a }) => ({ y, w, g, a }));
  const whole = fit([...first, ...second], "y ~ a * g", { weights: "w" });
  expectNear(stdErrors(fit(loadSummary(stored).add(reordered))), stdErrors(whole), 1e-13);
});

test("parts far apart, each with its own level, merge to the fit of all their rows", () => {
  const parts = [0, 1e6, -1e7].map((offset, part) =>
    table(30, part).map(({ a, y }) => ({ a: a + offset, y, site: `s${part}` })),
  );
  const [one, ...others] = parts.map((rows) => summarize(rows, "y ~ a + site"));
  const centred = parts.flatMap((rows) => rows.map((row) => ({ ...row, a: row.a - rows[0].a })));
  expectNear([estimates(fit(one.merge(...others)))[1]], [estimates(fit(centred, "y ~ a + site"))[1]], 1e-12);
});

test("spacing in the formula does not matter, and a part with no usable rows adds only its count", () => {
  const empty = summarize([{ a: 1, g: null, y: 2 }], "y ~ a + g");
  const merged = fit(empty.merge(summarize(first, "y~a+g")));
  expect([merged.n, merged.dropped]).toEqual([40, 1]);
  expect(estimates(merged)).toEqual(estimates(fit(first, "y ~ a + g")));
});

test("different formulas, weights or column types do not merge", () => {
  const base = summarize(first, "y ~ a + g");
  const numbered = second.map((row) => ({ ...row, g: row.id }));
  for (const other of [
    summarize(second, "y ~ a"),
    summarize(second, "y ~ 0 + a + g"),
    summarize(second, "y ~ a + g", { weights: "w" }),
    summarize(numbered, "y ~ a + g"),
  ]) {
    expectError(() => base.merge(other), "INCOMPATIBLE", /different models/);
  }
});

test("the same part twice is refused, also inside a saved merge", () => {
  const [a, b] = [first, second].map((rows) => summarize(rows, "y ~ a"));
  expectError(() => a.merge(summarize(first, "y ~ a")), "INCOMPATIBLE", /twice/);
  expectError(() => loadSummary(JSON.stringify(a.merge(b))).merge(b), "INCOMPATIBLE", /twice/);
});

test.each([
  { se: "hc1" },
  { cluster: "id" },
  { diagnostics: true },
  { cv: 5 },
  { lasso: "cv" },
  { weights: "w" },
])("a summary cannot answer %j", (options) =>
  expectError(() => fit(summarize(first, "y ~ a"), options), "NEEDS_ROWS", /summary/),
);

test("a summary gives descent, penalties and ANOVA", () => {
  for (const options of [{ method: "descent" }, { ridge: 0.1 }, { anova: true }]) {
    expect(fit(summarize(first, "y ~ a + g"), options).result).toEqual(
      fit(first, "y ~ a + g", options).result,
    );
  }
});

test("rows can be added one at a time, repeated or not at all, and the summary does not grow", () => {
  const added = [first[0], first[0], ...second];
  const start = summarize(first, "y ~ a + g");
  const grown = added.reduce((summary, row) => summary.add([row]).add([]), start);
  expectNear(estimates(fit(grown)), estimates(fit([...first, ...added], "y ~ a + g")));
  expect(grown.toJSON().parts).toHaveLength(1);
  expectError(() => grown.merge(start), "INCOMPATIBLE", /twice/);
});

test("further rows take the first part's knots, and parts with their own do not merge", () => {
  const [a, b] = [first, second].map((rows) => summarize(rows, "y ~ ns(a, df = 3)"));
  expect(a.add(second).toJSON().design.constants).toEqual(a.toJSON().design.constants);
  expectError(() => a.merge(b), "INCOMPATIBLE", /knots/);
});

test("a summary given with its own data is refused, whatever other files are beside either", () => {
  const csv = (rows) => `a,y\n${rows.map(({ a, y }) => `${a},${y}\n`).join("")}`;
  const { output, failure, json } = workspace({
    "1.csv": csv(first),
    "2.csv": csv(second),
    "3.csv": csv(table(9, 3)),
  });
  output("summarize 1.csv -o one.json");
  output("summarize 1.csv 2.csv -o two.json");
  for (const files of ["one.json 2.csv 1.csv", "one.json 1.csv 2.csv", "two.json 2.csv"])
    expect(failure(1, `fit ${files}`)).toMatch(/twice/);
  expect(json("fit two.json 3.csv").n).toBe(99);
});

test("parts with lags are refused, since the second part's first row would be lost", () => {
  const [early, late] = [first, second].map((rows) => summarize(rows, "y ~ lag(a)"));
  expectError(() => early.merge(late), "INCOMPATIBLE", /lag may be in the other part/);
  expectError(() => early.add(second), "INCOMPATIBLE", /lag may be in the other part/);
  expect(fit(early).n).toBe(39);
});

test("parts merge however their subsets are spaced, and parts with other frequencies are told apart", () => {
  const [tight, spaced] = [
    summarize(first, "y ~ a", { subset: "w>0" }),
    summarize(second, "y ~ a", { subset: "w > 0" }),
  ];
  expect(tight.merge(spaced).n).toBe(90);
  const counted = summarize(second, "y ~ a", { frequency: "ceiling(w)" });
  expectError(() => summarize(first, "y ~ a").merge(counted), "INCOMPATIBLE", /counted by/);
});
