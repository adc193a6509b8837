import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fit } from "../../src/index.ts";
import { fitFile } from "../../src/node/index.ts";
import { hasReferenceData, referencePath } from "../support/reference-data.js";
import { csvSaver, estimates, expectClose, stdErrors } from "./support.js";

const recorded = JSON.parse(readFileSync(new URL("fixtures/time.json", import.meta.url), "utf8"));
const save = csvSaver();

describe.each([
  ["fixest", recorded.panel, recorded.panelFits],
  ["sandwich", recorded.series, recorded.seriesFits],
])("shuffled rows give the answers of %s", (_, rows, fits) => {
  test.each(fits)("$formula with $options", async ({ formula, options, ...expected }) => {
    for (const model of [fit(rows, formula, options), await fitFile(save(rows), formula, options)]) {
      const pValues = model.coefficients.map(({ pValue }) => pValue);
      expectClose(
        { n: model.n, estimates: estimates(model), stdErrors: stdErrors(model), pValues },
        expected,
        1e-7,
      );
    }
  });
});

describe.skipIf(!hasReferenceData)("published data", () => {
  test("a lag within states", async () => {
    const formula = "I(fatal / pop * 10000) ~ lag(beertax) | state";
    const model = await fitFile(referencePath("panel/fatalities.csv"), formula, {
      time: "year",
      panel: "state",
    });
    expect(model.n).toBe(288);
    expectClose(model.coefficients, [{ estimate: -0.63541253571, stdError: 0.1815568453 }], 1e-9);
  });

  test("Newey–West errors of a differenced series", async () => {
    const formula = "I(100 * diff(log(price / ppi))) ~ fdd";
    const model = await fitFile(referencePath("panel/orange-juice.csv"), formula, {
      se: "newey-west",
      lags: 7,
    });
    expect(model.n).toBe(611);
    expectClose(model.coefficients[1], { estimate: 0.46723815477, stdError: 0.13328086308 }, 1e-9);
  });
});
