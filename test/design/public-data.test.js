import { describe, expect, test } from "vitest";
import { fitFile } from "../../dist/node.js";
import { hasReferenceData, referencePath } from "../support/reference-data.js";

describe.skipIf(!hasReferenceData)("on public data", () => {
  test("a natural spline has R's fit, within its knots and beyond them", async () => {
    const model = await fitFile(
      referencePath("real/penguins.csv"),
      "body_mass_g ~ ns(flipper_length_mm, df = 4)",
    );
    expect(model.rSquared).toBeCloseTo(0.78046163386, 10);
    const predictions = [...model.predict({ flipper_length_mm: [200, 250] })];
    expect(predictions).toEqual([expect.closeTo(4002.3534741, 6), expect.closeTo(6809.3594902, 6)]);
  });

  test("an event study has fixest's estimate and error", async () => {
    const formula = "I(fatal / pop * 10000) ~ i(year, beertax, ref = 1985) | state + year";
    const model = await fitFile(referencePath("panel/fatalities.csv"), formula, { cluster: "state" });
    expect(model.coefficients[0]).toMatchObject({
      term: "year::1982:beertax",
      estimate: expect.closeTo(-0.198723278376, 10),
      stdError: expect.closeTo(0.081781506388, 10),
    });
  });
});
