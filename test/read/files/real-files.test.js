import { describe, expect, test } from "vitest";
import { fitFile } from "../../../dist/node.js";
import { hasReferenceData, referencePath } from "../../support/reference-data.js";

// Answers from R 4.5's lm; for the workbook, from statsmodels.
const CASES = [
  ["Advertising.csv", undefined, 200, 0.8972106382, "TV", 0.045764645455],
  [
    "winequality-red.csv",
    "quality ~ alcohol + `volatile acidity`",
    1599,
    0.3170024328,
    "alcohol",
    0.3138125157,
  ],
  [
    "penguins.csv",
    "body_mass_g ~ flipper_length_mm + species + sex",
    333,
    0.8668883562,
    "speciesGentoo",
    836.26000815,
  ],
  ["housing.csv", "median_house_value ~ .", 20433, 0.646463832, "median_income", 39259.57288],
  ["co2_mm_mlo.csv", "average ~ `decimal date`", 798, 0.9760697783, "decimal date", 1.639999089],
  ["auto-mpg.data", "x1 ~ x4 + x5", 392, 0.7063752737, "x4", -0.047302863086],
  ["AirQualityUCI.csv", "`C6H6(GT)` ~ `CO(GT)` + T", 7344, 0.8953502125, "T", 0.1416336472, { na: ["-200"] }],
  [
    "Real estate valuation data set.xlsx",
    "`Y house price of unit area` ~ `X2 house age`",
    414,
    0.04433848098,
    "X2 house age",
    -0.251488419085,
  ],
];

describe.skipIf(!hasReferenceData)("public data sets", () => {
  test.for(CASES)("%s", async ([file, formula, n, rSquared, term, estimate, options]) => {
    const model = await fitFile(referencePath(`real/${file}`), formula, options);
    expect(model.n).toBe(n);
    expect(model.rSquared).toBeCloseTo(rSquared, 9);
    expect(model.coefficients.find((row) => row.term === term).estimate / estimate).toBeCloseTo(1, 8);
    expect(
      model.warnings.map(({ code }) => code).filter((code) => /HEADER|SKIPPED|TOTALS/.test(code)),
    ).toEqual([]);
  });
});
