// Tests, effects and scores, against R. record/claims.R wrote the answers for the synthetic table.
import { describe, expect, test } from "vitest";
import { compareModels, fit, loadModel, summarize } from "../../dist/index.js";
import { fitFile } from "../../dist/node.js";
import { workspace } from "../cli/run.js";
import { hasReferenceData, referencePath } from "../support/reference-data.js";
import recorded from "./fixtures/claims.json";
import { expectClose, fixtureRows, throughJson } from "./support.js";

const rows = fixtureRows("synthetic");
const effectOf = ({ effects }, term, at = {}) =>
  effects.find((effect) => effect.term === term && JSON.stringify(effect.at) === JSON.stringify(at));

test.each(recorded.tests)("$hypothesis in $formula", ({ formula, options, hypothesis, answer }) => {
  const model = fit(rows, formula, { ...options, test: hypothesis });
  expectClose(model.tests, [answer], 1e-9);
  expect(loadModel(throughJson(model)).test(hypothesis)).toEqual(model.tests[0]);
});

test.each(recorded.comparisons)(
  "$smaller against $larger, with $options",
  ({ smaller, larger, options, answer }) => {
    expectClose(compareModels(fit(rows, smaller, options), fit(rows, larger, options)), answer, 1e-9);
  },
);

test.each(recorded.effects)("effects in $formula", ({ formula, options, answers }) => {
  const model = fit(rows, formula, { ...options, effects: true });
  // R takes its slopes by finite differences.
  for (const answer of answers) expectClose(effectOf(model, answer.term, answer.at), answer, 1e-5);
  expect(loadModel(throughJson(model)).effects).toEqual(model.effects);
});

test("a summary gives the effects that need no rows, and refuses the others", () => {
  const effects = (formula) => fit(summarize(rows, formula), { effects: true }).effects;
  expect(effects("y ~ poly(a, 2) * g")).toEqual(fit(rows, "y ~ poly(a, 2) * g", { effects: true }).effects);
  expect(() => effects("y ~ log(pos)")).toThrow(/need to see the rows/);
});

test("effects with frequencies are those of the expanded rows", () => {
  const counted = rows.map((row, index) => ({ ...row, count: index % 4 }));
  const expanded = counted.flatMap((row) => Array(row.count).fill(row));
  const [formula, options] = ["y ~ log(pos) * g + a", { effects: true, se: "hc3", diagnostics: true }];
  const { effects, coefficients, diagnostics } = fit(expanded, formula, options);
  expectClose(
    fit(counted, formula, { ...options, frequency: "count" }),
    { effects, coefficients, diagnostics },
    1e-9,
  );
});

test("effects beside absorbed effects are those beside their dummies", () => {
  const [absorbed, dummies] = ["| site", "+ site"].map((rest) =>
    fit(rows, `y ~ log(pos) * g ${rest}`, { effects: true }),
  );
  expectClose(absorbed.effects, dummies.effects.slice(0, absorbed.effects.length), 1e-9);
});

describe.skipIf(!hasReferenceData)("public data", () => {
  const penguins = referencePath("real/penguins.csv");
  const length = "flipper_length_mm";

  test("slopes by species, and the average difference between two", async () => {
    const model = await fitFile(penguins, `body_mass_g ~ ${length} * species + sex`, { effects: true });
    const found = [
      ...["Adelie", "Chinstrap", "Gentoo"].map((species) => effectOf(model, length, { species })),
      effectOf(model, "speciesGentoo"),
    ];
    const expected = [
      [18.439521601, 3.8881757538],
      [13.300189382, 5.2739874162],
      [27.396868955, 4.5545373151],
      [733.6659493, 96.303199373],
    ];
    expectClose(
      found.map(({ estimate, stdError }) => [estimate, stdError]),
      expected,
      1e-8,
    );
  });

  test("a fit on two years, scored on the third", () => {
    const { output, json } = workspace();
    output([
      "fit",
      penguins,
      "-f",
      `body_mass_g ~ ${length} + species`,
      "--subset",
      "year < 2009",
      "--save",
      "m.json",
    ]);
    const answer = { n: 119, dropped: 1, rmse: 372.65273848, mae: 297.0578569, rSquared: 0.79318975537 };
    expectClose(json(["score", "m.json", penguins, "--subset", "year == 2009"]), answer, 1e-9);
  });

  test("the years, with absorbed states and clustered errors", async () => {
    const formula = "I(fatal / pop * 10000) ~ beertax + factor(year) | state";
    const model = await fitFile(referencePath("panel/fatalities.csv"), formula, { cluster: "state" });
    expectClose(model.test("factor(year)"), { fStatistic: 4.2186651735, pValue: 0.0017832054245 }, 1e-9);
  });
});
