// Published panels, with the answers of fixest 0.14.
import { describe, test } from "vitest";
import { fitFile } from "../../src/node/index.ts";
import { hasReferenceData, referencePath } from "../support/reference-data.js";
import { expectClose } from "./support.js";

describe.skipIf(!hasReferenceData)("traffic fatalities", () => {
  const fitRate = (terms, options) =>
    fitFile(referencePath("panel/fatalities.csv"), `I(fatal / pop * 10000) ~ ${terms}`, options);
  const byState = { cluster: "state" };

  test.each([
    ["beertax | state + year", {}, { estimate: -0.63997998571, stdError: 0.19737678596 }],
    ["beertax | state + year", byState, { stdError: 0.35707834555, pValue: 0.079528253613 }],
    [
      "beertax | state + year",
      { ...byState, subset: "year %in% c(1982, 1988)" },
      { estimate: -1.0409726946, stdError: 0.35496550738 },
    ],
    [
      "lag(beertax) | state",
      { time: "year", panel: "state" },
      { estimate: -0.63541253571, stdError: 0.1815568453 },
    ],
    [
      "i(year, beertax, ref = 1985) | state + year",
      byState,
      { term: "year::1982:beertax", estimate: -0.198723278376, stdError: 0.081781506388 },
    ],
  ])("%s %j", async (terms, options, first) => {
    expectClose((await fitRate(terms, options)).coefficients[0], first, 1e-9);
  });

  test("the within R²", async () => {
    expectClose((await fitRate("beertax | state + year")).withinRSquared, 0.036064690407, 1e-9);
  });
});
