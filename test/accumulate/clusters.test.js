import { describe, expect, test } from "vitest";
import { clusterScores } from "../../src/accumulate/cluster-scores.ts";
import { ClusterTotals } from "../../src/accumulate/cluster-totals.ts";
import { Intersections } from "../../src/accumulate/clusters/intersections.ts";
import { firstPass, requestFor } from "../../src/accumulate/first-pass.ts";
import { ONE } from "../../src/core/extended.ts";
import { tableSource } from "../../src/data/memory.ts";
import { describeBlock } from "../../src/design/block.ts";
import { Design } from "../../src/design/design.ts";
import { loadRows } from "../../src/design/load-batch.ts";
import { findStrata } from "../../src/design/strata.ts";
import { carryOutSync } from "../../src/run/pass.ts";
import { withKernel } from "../../src/wasm/algebra.ts";
import { congruence, entry } from "../../src/wasm/matrix.ts";
import { seeded } from "../support/random.js";

/** Synthetic rows. The response stands in for the scores. */
function table(length) {
  const { normal, uniform, pick } = seeded(3);
  const below = (count) => Math.floor(uniform() * count);
  return Array.from({ length }, () => {
    const worker = below(6000);
    const [g, h] = [pick(["p", "q", "r"]), pick(["s", "t"])];
    return {
      x: normal(),
      g,
      h,
      worker,
      team: worker % 70,
      firm: `f${below(40)}`,
      year: below(3),
      y: normal(),
    };
  });
}

/** The parts of a pass, and each row's features as the design defines them. */
function scored(rows, formula, clusters) {
  const source = tableSource(rows);
  const design = new Design({ formula, fields: source.fields, clusters });
  const { frame, strata } = carryOutSync(firstPass(design, source)).moments;
  const run = (batch) =>
    withKernel((arena) => {
      const loaded = loadRows(arena, design, batch);
      const block = describeBlock(arena, design, loaded, frame, findStrata(design, loaded, strata));
      const scores = arena.take(loaded.atoms[design.response.atom], loaded.count);
      return structuredClone(clusterScores(arena, design, block, loaded.keys, scores));
    });
  const parts = [...source.run({ ...requestFor(design, source.fields), batchRows: 1000 }, { run })];
  const { monomials, families, sets } = design.features;
  const featuresOf = (row) => {
    const shifted = (atom) => (row[design.atoms[atom].label] - frame.shift[atom]) / frame.scale[atom];
    const dense = monomials.map(({ atoms }) => atoms.reduce((product, atom) => product * shifted(atom), 1));
    const isIn = (set, labels) =>
      sets[set].factors.every((factor, at) => row[design.factors[factor].label] === labels[at]);
    return [
      ...dense,
      ...families.flatMap(({ set, monomial }) =>
        strata[set].map((labels) => (isIn(set, labels) ? dense[monomial] : 0)),
      ),
    ];
  };
  return { design, parts, featuresOf };
}

function total({ design, parts }, rows, limits) {
  const totals = new ClusterTotals(design, rows, limits);
  for (let passes = 1; ; passes++) {
    for (const part of parts) totals.add(part);
    const found = totals.finish();
    if (found) return { ...found, passes };
  }
}

function sumsBy(rows, columns, featuresOf) {
  const sums = new Map();
  for (const row of rows) {
    const key = columns.map((column) => row[column]).join();
    sums.set(
      key,
      featuresOf(row).map((value, at) => value * row.y + (sums.get(key)?.[at] ?? 0)),
    );
  }
  return [...sums.values()];
}

const rows = table(9000);

describe("each subset's meat is Σ s sᵀ over its clusters", () => {
  test.each([
    ["y ~ x", ["worker"]],
    ["y ~ x * g + h", ["firm^year"]],
    ["y ~ x", ["worker", "firm"]],
    ["y ~ x + g * h", ["firm", "year", "worker"]],
  ])("%s by %s", (formula, clusters) => {
    const pass = scored(rows, formula, clusters);
    const { meats, counts } = total(pass, rows.length);
    expect(meats).toHaveLength(2 ** clusters.length - 1);
    for (const { ways, sign, count, meat } of meats) {
      const sums = sumsBy(
        rows,
        ways.flatMap((way) => clusters[way].split("^")),
        pass.featuresOf,
      );
      expect([count, sign]).toEqual([sums.length, (-1) ** (ways.length + 1)]);
      if (ways.length === 1) expect(counts[ways[0]]).toBe(count);
      const product = (i, j) => sums.reduce((sum, s) => sum + s[i] * s[j], 0);
      const squares = sums[0].map((_, i) => product(i, i));
      const errors = squares.flatMap((a, i) =>
        squares.map((b, j) => Math.abs(entry(meat, i, j) - product(i, j)) / Math.sqrt(a * b)),
      );
      expect(Math.max(...errors)).toBeLessThan(1e-12);
    }
  });
});

test("merging the intersections on the way leaves their sums as they were", () => {
  const { parts } = scored(rows, "y ~ x + g", ["team", "year"]);
  const [often, once] = [0, Number.POSITIVE_INFINITY].map((most) => {
    const intersections = new Intersections(2, parts[0].offsets);
    for (let repeat = 0; repeat < 3; repeat++) {
      for (const part of parts)
        intersections.add(
          part.clusters.map(([codes]) => Int32Array.from(codes)),
          [70, 3],
          part,
          most,
        );
    }
    const held = intersections.values;
    intersections.merge();
    const columns = Array.from({ length: parts[0].offsets.at(-1) }, () => new Float64Array(210));
    intersections.sumsOf([0, 1]).copyColumns(0, columns);
    return { held, sums: columns.flatMap((column) => [...column]) };
  });
  expect(often.held).toBeLessThan(once.held / 10);
  expect(Math.max(...often.sums.map((sum, at) => Math.abs(sum - once.sums[at])))).toBeLessThan(1e-11);
});

test("a quiet reference level keeps its digits beside levels 1e12 times noisier", () => {
  const uneven = rows.map((row) => ({ ...row, y: row.g === "p" ? row.y * 1e-12 : row.y }));
  const pass = scored(uneven, "y ~ h + g", ["team"]);
  const { meat } = total(pass, rows.length).meats[0];
  // The last three features are the indicators of p, q and r, and p is 1 − q − r.
  const contrast = new Map([
    [0, ONE],
    [meat.width - 2, [-1, 0]],
    [meat.width - 1, [-1, 0]],
  ]);
  const wanted = sumsBy(uneven, ["team"], pass.featuresOf).reduce((sum, s) => sum + s.at(-3) ** 2, 0);
  expect(entry(congruence(meat, [contrast]), 0, 0) / wanted).toBeCloseTo(1, 6);
});

test("an effect is nested if each of its levels lies in one cluster of some way", () => {
  const formula = "y ~ x | worker + firm + year + team^firm";
  expect(total(scored(rows, formula, ["team"]), rows.length).nested).toEqual([true, false, false, true]);
  expect(total(scored(rows, formula, ["year", "team"]), rows.length).nested).toEqual([
    true,
    false,
    true,
    true,
  ]);
  const moved = [...rows, { ...rows[0], team: 99 }];
  expect(total(scored(moved, formula, ["team"]), moved.length).nested[0]).toBe(false);
});

describe.each([[["worker"]], [["worker", "year"]]])("the limits, by %s", (clusters) => {
  const pass = scored(rows, "y ~ x", clusters);
  const free = total(pass, rows.length);
  const needed = 3 * free.counts.reduce((a, b) => a + b) + 5 * (free.meats[2]?.count ?? 0);

  test("sums that might not fit are counted first, and then give the same meat", () => {
    const tight = total(pass, rows.length, { clusters: 1e7, clusterCells: needed });
    expect([free.passes, tight.passes]).toEqual([1, 2]);
    expect(entry(tight.meats.at(-1).meat, 1, 1) / entry(free.meats.at(-1).meat, 1, 1)).toBeCloseTo(1, 12);
  });

  test("one more is refused", () => {
    expect(() => total(pass, rows.length, { clusters: 1e7, clusterCells: needed - 1 })).toThrow(
      /model of 2 columns/,
    );
    expect(() => total(pass, rows.length, { clusters: free.counts[0] - 1, clusterCells: 1e9 })).toThrow(
      /column "worker": There are more than/,
    );
  });
});

test("a way with one cluster is refused by name", () => {
  const pass = scored(
    rows.slice(0, 50).map((row) => ({ ...row, year: 1 })),
    "y ~ x",
    ["firm", "year"],
  );
  expect(() => total(pass, 50)).toThrow(/column "year": Clustered errors need two/);
});
