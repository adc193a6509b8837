import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { mergeLevelSums } from "../../../src/accumulate/levels/level-sums.ts";
import { Records } from "../../../src/accumulate/levels/records.ts";
import { levelSumsSchema, loadLevelSums, saveLevelSums } from "../../../src/accumulate/levels/saved.ts";
import { mergeMoments } from "../../../src/accumulate/merge.ts";
import { absorb } from "../../../src/estimate/absorb/absorb.ts";
import { entry } from "../../../src/wasm/matrix.ts";
import { designOf, panel, sumLevels } from "../../estimate/absorb/support.js";

const rows = panel(11, { rows: 400, a: 150 }).map((row, at) => ({
  ...row,
  x: row.x + at,
  g: at > 300 ? "late" : row.g,
}));

function expectSame(design, found, expected) {
  const [a, b] = [found, expected].map(({ moments, sums }) => absorb(design, moments, sums));
  expect([a.singletons, a.levels, a.df, a.moments.strata]).toEqual([
    b.singletons,
    b.levels,
    b.df,
    b.moments.strata,
  ]);
  // These two features do not depend on the frame's shifts.
  const [x, y] = [design.atomOf("x"), design.response.atom].map((atom) => design.features.monomial([atom]));
  for (const [row, column] of [
    [x, x],
    [x, y],
    [y, y],
  ])
    expect(entry(a.within, row, column) / entry(b.within, row, column)).toBeCloseTo(1, 12);
}

describe.each([
  ["a", {}],
  ["a + b^c", {}],
  ["a + b + c", { weights: "w" }],
])("| %s %j", (effects, options) => {
  const design = designOf(rows, `y ~ x * g | ${effects}`, options);
  const whole = sumLevels(design, rows);
  const throughJson = ({ moments, sums }) => {
    const saved = v.parse(
      levelSumsSchema(),
      JSON.parse(JSON.stringify(saveLevelSums(design, sums, moments))),
    );
    return { moments, sums: loadLevelSums(design, saved, moments) };
  };

  test("shards merge by label, whether or not they were saved", () => {
    const shards = [rows.slice(250), rows.slice(0, 1), rows.slice(1, 250)].map((part) =>
      sumLevels(design, part),
    );
    shards[2] = throughJson(shards[2]);
    const moments = shards.map((shard) => shard.moments).reduce((a, b) => mergeMoments(design, a, b));
    expectSame(
      design,
      {
        moments,
        sums: mergeLevelSums(
          design,
          shards.map(({ sums }) => sums),
          moments,
        ),
      },
      whole,
    );
  });

  test("saved sums give the same fit", () => expectSame(design, throughJson(whole), whole));

  test("absorbing leaves the sums as they were", () => {
    const before = structuredClone(whole.sums);
    absorb(design, whole.moments, whole.sums);
    expect(whole.sums).toEqual(before);
  });

  test.each([
    ["a sum is missing", (saved) => saved.effects[0].sums.pop()],
    ["a label comes twice", (saved) => saved.effects[0].labels[0].fill("1", 0, 2)],
    ["a level is out of range", (saved) => saved.combinations.levels[0].fill(9999, -1)],
    ["an effect is missing", (saved) => saved.effects.pop()],
    ["a count is missing", (saved) => saved.combinations.rows.pop()],
  ])("saved sums are refused if %s", (_, damage) => {
    const saved = saveLevelSums(design, whole.sums, whole.moments);
    damage(saved);
    expect(loadLevelSums(design, saved, whole.moments)).toBeUndefined();
  });
});

test("more levels and columns than a kernel can hold are refused at once", () => {
  expect(() => new Records(2000).growTo(1e6)).toThrow(expect.objectContaining({ code: "LIMIT" }));
});
