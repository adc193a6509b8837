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

describe("a column that the effect spans leaves nothing", () => {
  const isSpanned = (data, formula, options, batchRows) => {
    const design = designOf(data, formula, options);
    const { moments, sums } = sumLevels(design, data, batchRows);
    const { within, floors } = absorb(design, moments, sums);
    return design.features.monomials.every(
      ({ atoms }, feature) =>
        atoms[0] !== design.atomOf("x") ||
        (Math.abs(entry(within, feature, feature)) < floors[feature] ** 2 &&
          floors[feature] ** 2 < 1e-25 * entry(moments.gram, feature, feature)),
    );
  };
  const columns = (length, makers) =>
    Object.fromEntries(
      Object.entries(makers).map(([name, make]) => [
        name,
        Float64Array.from({ length }, (_, row) => make(row)),
      ]),
    );

  test.each(["a", "b + a"])("when the levels of %s have very many rows", (effects) => {
    const data = columns(400_000, {
      a: (row) => row % 2,
      b: (row) => row >> 2,
      x: (row) => Math.sqrt(2 + (row % 2)),
      y: Math.sin,
      w: () => 0.37,
    });
    expect(isSpanned(data, `y ~ poly(x, 2) | ${effects}`, { weights: "w" }, 8192)).toBe(true);
  });

  test("when the first rows lie far from the others and weigh next to nothing", () => {
    const data = columns(20_000, {
      a: (row) => (row < 4096 ? -1 : row % 7),
      x: (row) => (row < 4096 ? 100 : Math.sqrt(row % 7) / 1000),
      y: Math.sin,
      w: (row) => (row < 4096 ? 1e-60 : 1 + Math.cos(row) ** 2),
    });
    expect(isSpanned(data, "y ~ poly(x, 3) | a", { weights: "w" }, 4096)).toBe(true);
  });
});
