import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { analyze, fit, summarize } from "../../../src/index.ts";
import { analyzeFile } from "../../../src/node/index.ts";
import { renderReport } from "../../../src/output/report/index.ts";
import { seeded } from "../../support/random.js";
import { hasReferenceData, referencePath } from "../../support/reference-data.js";
import { EVENT_STUDY, firms, houses, rowsOf } from "../plot/support.js";

const open = (subject) => parseHTML(renderReport(subject)).document;
const textOf = (subject) => open(subject).body.textContent;
const firstFinding = (subject) => open(subject).querySelector("li").textContent;
const rounded = (value) => Number(Math.abs(value).toPrecision(3));
const [panel, homes] = [firms(), houses()];

describe("findings", () => {
  test("a factor with many levels gets one sentence, after the predictor", () => {
    const text = textOf(fit(panel, "sales ~ factor(firm) + price"));
    expect(text).toMatch(/For each increase of 1 in price.*Across the 30 levels of firm/s);
    expect(text).not.toContain("Where firm is");
  });

  test("an interaction is read by its average effects, and its coefficients are not drawn", () => {
    const formula = "price ~ area * district";
    const { effects } = fit(homes, formula, { effects: true });
    const size = (term, district) =>
      rounded(effects.find((effect) => effect.term === term && effect.at.district === district).estimate);
    const text = textOf(fit(summarize(homes, formula)));
    expect(text).toContain(`price is on average ${size("area")} higher`);
    expect(text).toContain(`for Centre, ${size("area", "Centre")} higher`);
    expect(text).toContain(`Hills rather than Centre, price is on average ${size("districtHills")} lower`);
    expect(text).toMatch(/Effect of area.*Effect of district/s);
    expect(text).not.toContain("sizes do not compare");
  });

  test.each([
    [
      "log(price) ~ age",
      (b) => `increase of 1 in age, price is on average ${rounded(100 * Math.expm1(b))}% lower`,
    ],
    [
      "log10(price) ~ log2(area)",
      (b) =>
        `1% increase in area, price is on average ${rounded(100 * (10 ** (b * Math.log2(1.01)) - 1))}% higher`,
    ],
    [
      "price ~ log(area)",
      (b) => `1% increase in area, price is on average ${rounded(b * Math.log(1.01))} higher`,
    ],
    ["price ~ sqrt(age)", (b) => `increase of 1 in sqrt(age), price is on average ${rounded(b)} lower`],
  ])("%s is read in its own form", (formula, sentence) => {
    const model = fit([...homes, { ...homes[0], age: 0 }], formula);
    expect(firstFinding(model)).toContain(sentence(model.coefficients[1].estimate));
  });

  test("under a penalty the largest standardised effect comes first", () => {
    expect(
      firstFinding(
        fit(
          homes.map((row, order) => ({ order, ...row })),
          "price ~ order + rooms + age + factor(order %% 2) + district + area",
          { ridge: 0.1 },
        ),
      ),
    ).toContain("in area");
  });

  test("an error that is only rounding gives no interval", () => {
    const model = fit(panel, "sales ~ size", { cluster: "size", effects: true });
    expect(model.effects[0].stdError).toBeNull();
    expect(firstFinding(model)).not.toContain("interval");
  });

  test("a spline's average slope is told where the fit was asked for it", () => {
    const model = fit(homes, "price ~ ns(area, 3)", { effects: true });
    expect(firstFinding(model)).toContain(`on average ${rounded(model.effects[0].estimate)} higher`);
  });

  test("a curve is read by where it turns", () => {
    const arch = rowsOf(41, (x) => ({ x, y: (x % 2) - (x - 25) ** 2 }));
    expect(firstFinding(fit(arch, "y ~ poly(x, 2)"))).toMatch(
      /highest near 25\. Where x is 40 rather than 0, y is 400 higher/,
    );
  });

  test("the product of two predictors is told even where the effects span each", () => {
    const model = fit(
      panel.map((row) => ({ ...row, after: Number(row.year > 2019) })),
      "sales ~ treated * after | firm + year",
    );
    expect(firstFinding(model)).toContain(
      `slope of sales on treated changes by ${rounded(model.coefficients[2].estimate)}`,
    );
  });

  test("a product with no terms beside it is not split into slopes", () => {
    const text = textOf(fit(panel, "sales ~ I(treated * cost) | firm"));
    expect(text).toContain("The coefficient of I(treated * cost) is");
    expect(text).not.toContain("For each");
  });

  test("an event study is read before and after its reference", () => {
    const page = open(fit(panel, EVENT_STUDY));
    expect(page.querySelector("li").textContent).toMatch(
      /year is 2019.*4 of 4 after the reference, and 0 of 3 before/,
    );
    expect(page.querySelector("svg").textContent).toContain("Coefficient of treated by year");
    expect(page.querySelector(".formula").textContent).toContain("+ the effects of firm and year");
  });
});

test("the equation has the digits that reproduce the fit", () => {
  const years = rowsOf(30, (row) => ({ year: 1990 + row, y: Math.sin(row / 5) }));
  const model = fit(years, "y ~ poly(year, 3)");
  const parts = [...open(model).querySelectorAll(".formula span")].slice(1);
  const terms = parts.map(({ textContent }) =>
    Number.parseFloat(textContent.replace("− ", "-").replace("+ ", "")),
  );
  expect(terms.reduce((sum, term, power) => sum + term * 2000 ** power, 0)).toBeCloseTo(
    model.predict([{ year: 2000 }])[0],
    4,
  );
});

test("it shows the tests, first stages and absorbed effects that the result has", () => {
  expect(
    textOf(fit(panel, "sales ~ 1 | firm | price ~ cost", { test: ["price = -1"], effects: true })),
  ).toMatch(/Absorbed firm \(30 levels\).*First stage of price.*Wu–Hausman.*Average effect of.*price = -1/s);
});

describe("diagnostics", () => {
  const { normal } = seeded(9);
  const drifting = rowsOf(100, (row) => ({
    x: normal(),
    year: 1900 + row,
    y: Math.sin(row / 4) + normal() / 9,
  }));

  test("Durbin–Watson is given only for rows in order of time", () => {
    expect(textOf(analyze(drifting, "y ~ x"))).not.toContain("Durbin");
    expect(
      textOf(
        analyze(
          drifting.toSorted((a, b) => a.y - b.y),
          "y ~ year",
        ),
      ),
    ).not.toContain("Durbin");
    expect(textOf(analyze(drifting, "y ~ year"))).toMatch(/Durbin–Watson.*newey-west/);
  });

  test("inflation that an interaction causes is no alarm, and that of a near copy is", () => {
    expect(textOf(analyze(drifting, "y ~ x * year"))).not.toMatch(/inflation|VIF/);
    const copied = drifting.map((row) => ({ ...row, z: row.x + normal() / 20 }));
    expect(textOf(analyze(copied, "y ~ x + z"))).toContain("nearly repeat x and z");
  });

  test("a test with no value is left out", () => {
    expect(textOf(analyze(drifting, "y ~ x", { ridge: 1 }))).not.toMatch(/\bNA\b|Breusch/);
  });

  test("a bend is named with the term that cures it, and is gone once that is added", () => {
    const curved = drifting.map(({ x, year }) => ({ x, year, y: 3 * x + x * x + normal() }));
    expect(textOf(analyze(curved, "y ~ x + year"))).toMatch(/too low at both ends.*adding I\(x\^2\)/);
    expect(textOf(analyze(curved, "y ~ x + year + I(x^2)"))).not.toContain("residuals bend");
  });

  test("a row that sways the fit is named", () => {
    expect(textOf(analyze([...drifting, { x: 9, y: 9 }], "y ~ x"))).toContain("Row 101 sways the fit");
  });
});

test.skipIf(!hasReferenceData).each([
  [
    "real/penguins.csv",
    "body_mass_g ~ flipper_length_mm * species + sex",
    /Gentoo rather than Adelie, \w+ is on average 734 higher/,
  ],
  [
    "panel/fatalities.csv",
    "I(fatal / pop * 10000) ~ state + beertax",
    /says\s*For each increase of 1 in beertax.* 0\.656 lower/,
  ],
  ["real/Advertising.csv", undefined, /residuals bend.*adding TV:Radio/],
  ["real/housing.csv", "median_house_value ~ .", /Cook’s distance is 1\.67/],
])("the report of %s tells what is known of it", async (file, formula, expected) => {
  expect(textOf(await analyzeFile(referencePath(file), formula))).toMatch(expected);
});
