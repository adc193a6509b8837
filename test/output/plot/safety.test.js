import { Resvg } from "@resvg/resvg-js";
import { describe, expect, test } from "vitest";
import { analyze, fit } from "../../../src/index.ts";
import * as plots from "../../../src/output/plot/index.ts";
import { seeded } from "../../support/random.js";
import { awkwardFits, EVENT_STUDY, firms, houses, isDrawable, parse, rowsOf, texts } from "./support.js";

const kinds = Object.entries(plots.PLOT_KINDS);
const failure = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

test.each(Object.entries(awkwardFits()))(
  "every picture of %s is well-formed and self-contained",
  (_, fitting) => {
    const analysis = analyze(...fitting);
    for (const [kind, picture] of kinds) {
      if (!isDrawable(kind, picture, analysis.model)) continue;
      const svg = picture.plot(analysis);
      // resvg's XML parser is strict.
      expect(new Resvg(svg, { font: { loadSystemFonts: false }, logLevel: "off" }).width).toBe(640);
      expect(svg).not.toMatch(/NaN|Infinity|undefined|[\p{Cc}\p{Cs}]/u);
      expect([...parse(svg).querySelectorAll("script, style, [id], [class], [style]")]).toEqual([]);
    }
  },
);

test("markup in a name or a title stays text", () => {
  const name = '<b a="1.2345" d="1.2345">&amp;';
  const svg = plots.scatterPlot(analyze({ [name]: [1, 2, 3], y: [1, 3, 2] }), { title: '"><i>\u001b' });
  expect(texts(svg)).toEqual(expect.arrayContaining([name, '"><i>\\u001b']));
  expect(parse(svg).querySelector("b, i")).toBeNull();
});

test("what applies can be drawn, however little the fit has", () => {
  const x = [1, 2, 3, 4];
  const fits = [
    [{ x, y: [7, 7, 7, 7] }, "y ~ x"],
    [{ x, y: [2, 4, 6, 8] }, "y ~ x", { method: "descent" }],
    [{ x: [1, 2], y: [2, 5] }, "y ~ x"],
    [{ x, y: [1, 3, 2, 5] }, "y ~ 1", { method: "descent" }],
    [{ x, y: [1, 3, 2, 5] }, "y ~ 0 + x", { method: "descent" }],
    [{ x: [5, 5, 5, 5], y: [1, 3, 2, 5] }, "y ~ x"],
    [{ x, z: [3, 4, 5, 6], y: [1, 3, 2, 5] }, "y ~ x + z", { method: "descent" }],
    [{ x, y: [1, 3, 2, 5], w: [1, 0, 1, 2] }, "y ~ x", { weights: "w" }],
    [{ x: [1, 1, 2, 3], y: [1, 3, 2, 5] }, "y ~ factor(x)"],
    [{ x: [1, 1, 2, 3], y: [1, 3, 2, 5] }, "log(y) ~ log(x)", { ridge: 0 }],
    [{ x, y: [7, 7, 7, 7] }, "y ~ x", { lasso: 1 }],
  ];
  for (const fitting of fits) {
    const analysis = analyze(...fitting);
    for (const [kind, { plot, applies }] of kinds) {
      if (applies(analysis.model))
        expect(plot(analysis), `${kind} of ${fitting[1]}`).not.toMatch(/NaN|Infinity/);
    }
  }
});

describe("size", () => {
  test("a picture of many rows says that it is a sample, and keeps the outlier", () => {
    const { normal } = seeded(1);
    const x = Float64Array.from({ length: 1_000_000 }, normal);
    const y = x.map((value, row) => value + (row === 654_320 ? 50 : normal()));
    const analysis = analyze({ x, y }, "y ~ x");
    for (const [, { plot }] of kinds.filter(([, { needsRows }]) => needsRows)) {
      const svg = plot(analysis, { title: "", subtitle: "" });
      expect(svg.length).toBeLessThan(300_000);
      expect(texts(svg).join()).toMatch(/Sample: [\d,]+ of 1,000,000 rows/);
    }
    expect(texts(plots.residualsPlot(analysis))).toContain("row 654321");
    expect(plots.fitPlot(analyze(houses(), "price ~ area"))).not.toContain("Sample");
  });

  test("the finest surface and a wide model stay under 1 MB", () => {
    const model = fit(
      rowsOf(900, (row) => ({ x: `v${row % 300}`, y: (row * row) % 101 })),
      "y ~ x",
    );
    expect(
      plots.surfacePlot(fit(houses(), "price ~ area"), { grid: 120, width: 4000, height: 4000 }).length,
    ).toBeLessThan(1e6);
    expect(texts(plots.coefficientsPlot(model))).toContain("The 40 strongest of 299 terms");
    expect(texts(plots.pathPlot(model))).toContain("The 60 largest of 299 terms");
  });
});

describe("options", () => {
  const analysis = analyze(houses(), "price ~ area + age");

  test.each(kinds)("%s takes a title, labels and a size, and refuses an unknown option", (kind, { plot }) => {
    const subject = kind === "events" ? analyze(firms(), EVENT_STUDY) : analysis;
    const svg = plot(subject, { title: "T", xLabel: "Across", yLabel: "Up", width: 500, height: 450 });
    expect(texts(svg)).toEqual(expect.arrayContaining(["T", "Across", "Up"]));
    expect(parse(svg).getAttribute("viewBox")).toBe("0 0 500 450");
    expect(() => plot(analysis, { titel: "T" })).toThrow(failure("BAD_OPTION", /Did you mean "title"/));
    expect(() => plot({})).toThrow(failure("BAD_USAGE", /Pass what fit/));
  });

  test.each([
    ["fit", analysis.model, {}, "NEEDS_ROWS", /analyze/],
    ["fit", analysis, { trial: fit(houses(), "price ~ area") }, "INCOMPATIBLE", /area \+ age/],
    ["scatter", analysis, { column: "are" }, "UNKNOWN_COLUMN", /Did you mean "area"/],
    ["contour", analysis, { terms: ["area", "aeg"] }, "BAD_OPTION", /"age"/],
    ["contour", analysis, { xRange: [3, 1] }, "BAD_OPTION", /smaller first/],
    ["contour", analysis, { theta: [1, 2] }, "BAD_SHAPE", /has 2 values.*Give 3/],
    ["surface", fit(houses(), "price ~ 1"), {}, "UNSUPPORTED", /two coefficients/],
    ["cost", analysis.model.costFunction(), { scale: "std" }, "BAD_OPTION", /scale/],
    ["qq", analyze({ x: [1, 2], y: [1, 3] }), {}, "UNSUPPORTED", /no standardised residuals/],
  ])("%s refuses case %#", (name, subject, options, code, message) => {
    expect(() => plots.PLOT_KINDS[name].plot(subject, options)).toThrow(failure(code, message));
  });
});
