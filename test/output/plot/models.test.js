import { describe, expect, test } from "vitest";
import { analyze, fit, loadModel } from "../../../src/index.ts";
import { profilesOf } from "../../../src/inference/profiles.ts";
import { Model } from "../../../src/model/model.ts";
import { clipLine } from "../../../src/output/plot/geometry.ts";
import * as plots from "../../../src/output/plot/index.ts";
import { renderReport } from "../../../src/output/report/index.ts";
import { expectNear } from "../../support/engine.js";
import { EVENT_STUDY, firms, houses, parse, reader, rowsOf, runsOf, texts } from "./support.js";

const panel = firms().map((row, index) => ({ ...row, gap: index % 9 ? row.cost : null }));
const inTime = { time: "year", panel: "firm" };
const centres = (svg) =>
  [...parse(svg).querySelectorAll("circle")].map((dot) =>
    ["cx", "cy"].map((name) => Number(dot.getAttribute(name))),
  );

test.each([
  ["sales ~ price | firm", { subset: "year > 2016" }],
  ["sales ~ 1 | firm"],
  ["sales ~ price | firm + year", { cluster: "firm + year" }],
  ["sales ~ 1 | price ~ cost"],
  ["diff(sales) ~ lag(price)", { ...inTime, se: "newey-west" }],
  ["sales ~ lag(price)", inTime],
  ["sales ~ diff(price)", inTime],
  ["sales ~ ns(price, 3)", { frequency: "count" }],
  ["sales ~ ifelse(is.na(gap), 0, gap)"],
  ["sales ~ I(size == 'small')"],
  ["sales ~ factor(round(price))"],
  ["sales ~ size", { cluster: "size" }],
])("every picture that applies to %s is drawn, and so is its report", (formula, options) => {
  const analysis = analyze(panel, formula, options);
  expect(renderReport(analysis)).not.toMatch(/NaN|Infinity|undefined|uncentred/);
  expect(plots.scatterPlot(analysis)).not.toMatch(/NaN|Infinity/);
  const placed = analysis.sample.columns[0].values.filter((value) => !Number.isNaN(value));
  // Every row with a value must lie within the axes: the dots of many rows are short lines.
  expect(plots.scatterPlot(analysis).match(/h\.1/g)).toHaveLength(placed.length);
});

test.each([
  ["leverage", "sales ~ price | firm + year", {}, /several absorbed effects have no leverages/],
  ["leverage", "sales ~ 1 | price ~ cost", {}, /instruments have no leverages/],
  ["qq", "sales ~ price", { ridge: 1 }, /no standardised residuals\. (?!Draw)/],
  ["contour", "sales ~ price + cost | firm", {}, /absorbed effects has no cost function/],
  ["events", "sales ~ price", {}, /no i\(\) term/],
  ["effect", "sales ~ treated | firm", {}, /no predictor whose effect/],
])("%s of %s is refused with the reason", (kind, formula, options, reason) => {
  const analysis = analyze(panel, formula, options);
  expect(plots.PLOT_KINDS[kind].applies(analysis.model)).toBe(false);
  expect(() => plots.PLOT_KINDS[kind].plot(analysis)).toThrow(reason);
});

test("a trial's predictions that leave the picture are marked at its edge", () => {
  const formula = "sales ~ price + cost";
  const far = fit(
    panel.map((row) => ({ ...row, sales: row.sales * 1e6 })),
    formula,
  );
  const marks = parse(plots.fitPlot(analyze(panel, formula), { trial: far })).querySelectorAll(
    '[aria-label="dot"] path',
  );
  expect(marks).toHaveLength(panel.length);
});

test("a coefficient that is not identified is marked", () => {
  const model = fit(panel, "sales ~ price + cost + I(2 * cost)");
  expect(texts(plots.coefficientsPlot(model))).toEqual(expect.arrayContaining(["price", "cost *"]));
});

describe("events", () => {
  test("each coefficient stands at its year, and the reference has none", () => {
    const model = fit(panel, EVENT_STUDY);
    const svg = plots.eventsPlot(loadModel(model.toJSON()));
    // The first two dots are the legend's.
    const drawn = centres(svg)
      .slice(2)
      .map(reader(svg))
      .sort((a, b) => a[0] - b[0]);
    expect(drawn.map(([year]) => Math.round(year))).toEqual([2016, 2017, 2018, 2020, 2021, 2022, 2023]);
    for (const [index, [, height]] of drawn.entries())
      expect(height).toBeCloseTo(model.coefficients[index].estimate, 1);
    expect(texts(svg)).toContain("Reference");
  });

  test("with no reference, effects that span the periods leave nothing to draw", () => {
    expect(() => plots.eventsPlot(fit(panel, "sales ~ i(year, treated) | firm"))).toThrow(/reference period/);
  });
});

describe("effect", () => {
  const rows = houses();
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;

  test.each([
    ["price ~ poly(area, 2) * district + area:age + age", {}],
    ["price ~ ns(area, 3) + log(area):district", { se: "hc1" }],
    ["price ~ sqrt(area) * age", { lasso: 1 }],
  ])("of %s is the mean of the predictions with the column set", (formula, options) => {
    const model = fit(rows, formula, options);
    const [{ overall, lines }] = profilesOf(Model.fitted(model));
    for (const { at, trace } of [overall, ...lines]) {
      const own = rows.filter(({ district }) => (at.district ?? district) === district);
      const expected = [60, 150].map((area) => mean(model.predict(own.map((row) => ({ ...row, area })))));
      expectNear(
        trace([60, 150]).map(({ estimate }) => estimate),
        expected,
      );
      expectNear([trace([150], 60)[0].estimate], [expected[1] - expected[0]]);
    }
  });

  test("the band of an additive model is the interval of the average row", () => {
    const model = fit(rows, "price ~ log(area) + age", { se: "hc3" });
    const [{ lower, upper }] = model.predictInterval([{ area: 80, age: mean(rows.map(({ age }) => age)) }]);
    const [{ confLow, confHigh }] = profilesOf(Model.fitted(model))[0].overall.trace([80]);
    expectNear([confLow, confHigh], [lower, upper]);
  });

  test("a level's line keeps to the range of its rows", () => {
    const apart = rowsOf(40, (x) => ({ x, g: x < 20 ? "a" : "b", y: (x * x) % 7 }));
    const svg = plots.effectPlot(analyze(apart, "y ~ x * g"));
    const lines = [...parse(svg).querySelectorAll('[aria-label="line"] path')].slice(-2);
    const ends = lines.map((line) =>
      [0, -1].map((at) => Math.round(reader(svg)(runsOf(line)[0].at(at))[0]) + 0),
    );
    expect(ends).toEqual([
      [0, 19],
      [20, 39],
    ]);
  });
});

test("rows with large frequencies are all drawn, and ranked by their copies", () => {
  const table = rowsOf(400, (row) => ({ x: row % 20, y: Math.floor(row / 20), count: row < 20 ? 1e5 : 1e4 }));
  const { sample } = analyze(table, "y ~ x", { frequency: "count" });
  expect([sample.total, sample.row.length, Math.max(...sample.extreme)]).toEqual([400, 400, 0]);
  // The rows with the lowest y hold 2 of the 5.8 million copies.
  expect(sample.quantile[0]).toBeCloseTo(1 / 5.8, 6);
});

test("a line between distant points stays within the bounds", () => {
  const bounds = [
    [0, 1],
    [0, 1],
  ];
  const points = [
    [0.5, 0.5],
    [3e50, 1e50],
    [-7e60, -2.4e60],
    [0.25, 0.75],
  ];
  const runs = clipLine(points, bounds);
  expect(runs[0][0]).toEqual([0.5, 0.5]);
  expect(runs.flat(2).filter((value) => value < 0 || value > 1)).toEqual([]);
  expect(
    clipLine(
      [
        [-1e17 - 16, 0.5],
        [3e17, 0.5],
      ],
      bounds,
    ),
  ).toEqual([]);
});
