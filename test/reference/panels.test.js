import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fit } from "../../src/index.ts";
import { expectClose, fixtureRows } from "./support.js";

const recorded = JSON.parse(readFileSync(new URL("fixtures/panels.json", import.meta.url)));
const rows = fixtureRows("synthetic-panel");
const titled = (cases) => cases.map((one) => [`${one.formula} ${JSON.stringify(one.options ?? {})}`, one]);

describe("fixest's answers", () => {
  test.each(titled(recorded.models))("%s", (_, { formula, options, result }) => {
    const model = fit(rows, formula, options);
    const { coefficients, ...figures } = result;
    expect(model.coefficients.map(({ term }) => term).sort()).toEqual(
      coefficients.map(({ term }) => term).sort(),
    );
    for (const { pValue, ...expected } of coefficients) {
      const found = model.coefficients.find(({ term }) => term === expected.term);
      expectClose(found, expected, 1e-8, { path: expected.term });
      expectClose(found.pValue, pValue, 1e-6, { path: `${expected.term}.pValue` });
    }
    expectClose(model, figures, 1e-8);
  });

  test.each(titled(recorded.effects))("the effects of %s", (_, { formula, options, effects }) => {
    const found = {};
    for (const { term, level, estimate } of fit(rows, formula, options).fixedEffects()) {
      found[term] = { ...found[term], [level]: estimate };
    }
    expectClose(found, effects, 1e-8, { floor: 1 });
    expectClose(effects, found, 1e-8, { floor: 1 });
  });
});
