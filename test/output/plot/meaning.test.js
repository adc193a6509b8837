import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { analyze, fit } from "../../../src/index.ts";
import { contourChart, fitChart, surfaceChart } from "../../../src/output/plot/charts.ts";
import { contourArcs } from "../../../src/output/plot/ellipse.ts";
import { clipLine } from "../../../src/output/plot/geometry.ts";
import * as plots from "../../../src/output/plot/index.ts";
import { PALETTES } from "../../../src/output/plot/palette.ts";
import { Slice } from "../../../src/output/plot/slice.ts";
import { trend } from "../../../src/output/plot/trend.ts";
import { houses, parse, reader, rowsOf, runsOf, shops, texts } from "./support.js";

const { accent, data } = PALETTES.light;
const D = { x: [1, 2, 3, 4], y: [1, 3, 2, 5] };
const near = (values, digits = 2) => values.map((value) => expect.closeTo(value, digits));
const paths = (svg, selector) => [...parse(svg).querySelectorAll(`${selector} path`)];
/** The first path of a style is its key in the legend. */
const drawn = (svg, selector) => runsOf(paths(svg, selector).at(-1)).flat().map(reader(svg));

describe("fit", () => {
  test("draws the fitted line, and bands at R's intervals", () => {
    const svg = plots.fitPlot(analyze(D, "y ~ x"), { width: 2000, height: 2000 });
    const line = drawn(svg, `[stroke="${accent}"]`);
    expect([line[0], line.at(-1)]).toEqual([near([1, 1.1], 1), near([4, 4.4], 1)]);
    // predict(lm(y ~ x), data.frame(x = 1), interval = …)
    const atOne = paths(svg, '[aria-label="area"]')
      .map((path) => runsOf(path)[0].map(reader(svg)))
      .map((band) => [band.at(-1)[1], band[0][1]]);
    expect(atOne).toEqual([near([-5.418199, 7.618199], 1), near([-3.082656, 5.282656], 1)]);
  });

  test("draws where a descent stopped, not the start or the optimum, and no bands", () => {
    // One step from zeros is α Xᵀy / n = (0.1375, 0.4125).
    const svg = plots.fitPlot(analyze(D, "y ~ x", { alpha: 0.05, iterations: 1, scale: "none" }));
    expect(drawn(svg, `[stroke="${accent}"]`).at(-1)).toEqual(near([4, 1.7875]));
    expect(paths(svg, '[aria-label="area"]')).toEqual([]);
  });

  test("a curve that is undefined between the rows is drawn at the rows", () => {
    const rows = { x: [-2, -1, 1, 2], y: [0.2, 1.1, 0.9, 0.3] };
    const svg = plots.fitPlot(analyze(rows, "y ~ I(1 / x^2)"), { bands: false });
    expect(drawn(svg, `[stroke="${accent}"]`).map(([x]) => x)).toEqual(near(rows.x));
  });

  test("a weighted fit has no prediction band", () => {
    const all = texts(plots.fitPlot(analyze({ ...D, w: [1, 1, 1, 3] }, "y ~ x", { weights: "w" })));
    expect(all.filter((text) => text.includes("%"))).toEqual(["95% confidence"]);
  });

  test("a trial of several predictors moves the dots to its predictions", () => {
    const rows = { ...D, day: [0, 3, 1, 9].map((days) => new Date(days * 864e5)) };
    const trial = fit(rows, "y ~ x + day", { theta: [1, 0.5, 0.1], iterations: 0, scale: "none" });
    const svg = plots.fitPlot(analyze(rows, "y ~ x + day"), { trial });
    const dots = [...parse(svg).querySelectorAll("circle")].map((dot) =>
      ["cx", "cy"].map((name) => Number(dot.getAttribute(name))),
    );
    expect(dots.map(reader(svg))).toEqual(
      [
        [1.5, 1],
        [2.3, 3],
        [2.6, 2],
        [3.9, 5],
      ].map((point) => near(point)),
    );
  });

  test("a trial is drawn with a segment from each row, and redrawn alone", () => {
    const at = (theta) => fit(D, "y ~ x", { theta, iterations: 0, scale: "none" });
    const { document } = parseHTML("<html></html>");
    const { node, update } = fitChart(analyze(D, "y ~ x"), { trial: at([0, 0]) }).draw(document);
    const axes = node.querySelector('[aria-label="x-grid"]');
    update({ trial: at([4, -0.5]) });
    const read = reader(node.outerHTML);
    const segments = runsOf(node.lastChild.querySelector("path")).map((run) => run.map(read));
    expect(segments).toEqual(D.x.map((x, row) => [near([x, D.y[row]]), near([x, 4 - x / 2])]));
    expect(node.querySelector('[aria-label="x-grid"]')).toBe(axes);
    expect(() => update({ theta: [1, 1] })).toThrow(/no option "theta"/);
  });
});

describe("the cost over two coefficients", () => {
  const offset = (by) => shops().map(({ population, profit }) => ({ x: population + by, y: profit }));

  test.each([0, 2000, 1e9])("contours are at their level when x is offset by %d", (by) => {
    const cost = fit(offset(by), "y ~ x").costFunction();
    const slice = new Slice(cost, {});
    for (const excess of [0.01, 1, 100]) {
      const points = contourArcs(slice, excess).flat();
      expect(points.length).toBeGreaterThan(20);
      for (const point of points) expect((cost.cost(point) - cost.minimum) / excess).toBeCloseTo(1, 3);
    }
  });

  test("other coefficients are held at the optimum", () => {
    const cost = fit(houses(), "price ~ .").costFunction();
    const slice = new Slice(cost, { terms: ["age", "area"] });
    const theta = cost.optimum.with(3, 1).with(1, 5);
    expect(slice.thetaAt([1, 5])).toEqual(theta);
    expect(slice.excess([1, 5]) / (cost.cost(theta) - cost.minimum)).toBeCloseTo(1, 10);
  });

  test("the path runs from the start to the model's θ, within the ranges chosen", () => {
    const model = fit(shops(), "profit ~ population", {
      alpha: 0.01,
      iterations: 5000,
      theta: [9, -4],
      scale: "none",
    });
    const path = drawn(
      plots.contourPlot(model),
      `[stroke="${accent}"][stroke-linejoin="round"][aria-label="line"]`,
    );
    expect([path[0], path.at(-1)]).toEqual([near([9, -4], 1), near(model.descent.theta, 1)]);
  });

  test("pixels and θ convert both ways, and agree with the axes", () => {
    const model = fit(D, "y ~ x");
    const options = { xRange: [-10, 10], yRange: [-1, 4] };
    const chart = contourChart(model, options);
    const pixel = chart.pixelAt([-3, 2.5]);
    expect(reader(plots.contourPlot(model, options))(pixel)).toEqual(near([-3, 2.5]));
    expect(chart.thetaAt(...pixel)).toEqual(near([-3, 2.5], 10));
    expect(chart.thetaAt(-99, -99)).toEqual([-10, 4]);
  });

  test("the surface is redrawn when it turns, and kept when only θ moves", () => {
    const model = fit(D, "y ~ x");
    const { node, update } = surfaceChart(model).draw(parseHTML("<html></html>").document);
    const mesh = (root) => root.querySelector('[aria-label="surface"]');
    const before = mesh(node);
    update({ theta: [1, 1] });
    expect(mesh(node)).toBe(before);
    update({ azimuth: 100 });
    expect(mesh(node).lastChild.getAttribute("d")).toBe(
      mesh(parse(plots.surfacePlot(model, { azimuth: 100 }))).lastChild.getAttribute("d"),
    );
  });

  test("scaling makes the contours of one predictor round", () => {
    const chart = contourChart(fit(D, "y ~ x"), { scale: "std", width: 900, height: 400 });
    const [[left, bottom], [right, top]] = [chart.pixelAt([0, 0]), chart.pixelAt([1, 1])];
    expect((right - left) / (bottom - top)).toBeCloseTo(1, 1);
  });

  test("levels are log-spaced over the range given, and those under the minimum are left out", () => {
    const svg = plots.contourPlot(fit(D, "y ~ x"), {
      levels: 5,
      levelRange: [0.01, 100],
      xRange: [-50, 50],
      yRange: [-20, 20],
    });
    const cost = fit(D, "y ~ x").costFunction();
    const rings = runsOf(paths(svg, `[stroke="${data}"]`)[0]);
    expect(rings.map((ring) => Math.log10(cost.cost(reader(svg)(ring[0]))))).toEqual(near([0, 1, 2], 0));
  });

  test.each(["cost", "contour", "surface"])("%s draws a diverging descent and says so", (kind) => {
    for (const alpha of [1, 1e300]) {
      const svg = plots.PLOT_KINDS[kind].plot(fit(D, "y ~ x"), { alpha, iterations: 5000, scale: "none" });
      expect(texts(svg).join(" ")).toContain("diverges: α must be under 0.23951");
      expect(svg).not.toMatch(/NaN|Infinity|\d{5}[,.]\d+L/);
    }
  });
});

test.each([0, 1, 7, 1_000_000])("cost of %d iterations ends at the last", (iterations) => {
  const cost = fit(D, "y ~ x").costFunction();
  const svg = plots.costPlot(cost, { alpha: 0.01, iterations });
  const dot = parse(svg).querySelector("circle");
  const [step, value] = reader(svg)(["cx", "cy"].map((name) => Number(dot.getAttribute(name))));
  expect(step / (iterations || 1)).toBeCloseTo(Math.sign(iterations), 2);
  expect(value).toBeCloseTo(cost.descend({ alpha: 0.01, iterations }).costHistory.at(-1), 2);
  expect(svg.length).toBeLessThan(20_000);
});

test("rates names the fastest, and a diverging rate leaves the axes alone", () => {
  const svg = plots.ratesPlot(fit(D, "y ~ x"), { alphas: [0.01, 1, 30] });
  expect(texts(svg)).toEqual(expect.arrayContaining(["α = 0.01", "α = 1 (fastest)", "α = 30 diverges"]));
  // J(0, 0) = 4.875.
  expect(reader(svg)([0, 0])[1]).toBeLessThan(2 * 4.875);
  expect(texts(plots.ratesPlot(fit(D, "y ~ x"), { alphas: [30] })).join()).toContain("Every rate diverges");
});

test("rates gives the largest stable α, unless the cost is flat", () => {
  const subtitle = (data, formula) => texts(plots.ratesPlot(fit(data, formula))).join();
  // With one standardised predictor, the largest curvature is the intercept's, 1.
  expect(subtitle(D, "y ~ x")).toContain("stable under 1.9999 ");
  expect(subtitle({ x: [0, 0, 0], y: [1, 2, 4] }, "y ~ x - 1")).toContain("stable at any rate");
});

test("diagnostics label the most extreme rows by their number, counting rows that were dropped", () => {
  const rows = shops().with(0, { population: null, profit: 1 }).with(40, { population: 9, profit: 60 });
  for (const plot of [plots.residualsPlot, plots.qqPlot, plots.scalePlot, plots.leveragePlot]) {
    const labels = texts(plot(analyze(rows, "profit ~ population"))).filter((text) =>
      text.startsWith("row "),
    );
    expect(labels).toHaveLength(3);
    expect(labels).toContain("row 41");
  }
});

test("each of many rows gets its dot", () => {
  const x = rowsOf(500, (row) => row / 100);
  const svg = plots.scatterPlot(analyze({ x, y: x.map(Math.sin) }));
  const dots = paths(svg, '[aria-label="rows"]')
    .flatMap((path) => [...path.getAttribute("d").matchAll(/M([\d.]+),([\d.]+)/g)])
    .map((match) => match.slice(1).map(Number))
    .map(reader(svg));
  expect(dots.sort((one, other) => one[0] - other[0])).toEqual(
    x.map((value) => near([value, Math.sin(value)])),
  );
});

test("coefficients are drawn with R's interval", () => {
  const svg = plots.coefficientsPlot(fit(D, "y ~ x"));
  expect(drawn(svg, `[aria-label="line"][stroke="${data}"]`).map(([x]) => x)).toEqual(
    near([-1.135724, 3.335724]),
  );
});

test("the trend is R's lowess(x, y, iter = 0)", () => {
  const line = trend(rowsOf(12, (x) => [x, (x * x) % 7]));
  expect([line[0][1], line.at(-1)[1]]).toEqual(near([0.7319051, 2.554878], 2));
});

test("a line is cut where it leaves the bounds, and at values that are not finite", () => {
  const line = [
    [1, 1],
    [1, 5],
    [3, 5],
    [3, 1],
    [NaN, 1],
    [-2, 2],
    [2, 2],
    [Infinity, 2],
  ];
  expect(
    clipLine(line, [
      [0, 4],
      [3, 0],
    ]),
  ).toEqual([
    [
      [1, 1],
      [1, 3],
    ],
    [
      [3, 3],
      [3, 1],
    ],
    [
      [0, 2],
      [2, 2],
    ],
  ]);
});

test("a standardised coefficient has its own term's deviation, though a penalty keeps dependent terms", () => {
  // The deviations are 1, 2 and 100.
  const model = fit({ a: [1, 2, 3], twice: [2, 4, 6], b: [100, 300, 200], y: [1, 5, 4] }, "y ~ .", {
    ridge: 1,
  });
  const expected = [1, 2, 100].map((deviation, index) => deviation * model.coefficients[index + 1].estimate);
  const figures = texts(plots.coefficientsPlot(model, { standardized: true })).slice(-3);
  expect(figures.reverse().map(Number)).toEqual(near(expected));
});
