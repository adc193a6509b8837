import { describe, expect, test } from "vitest";
import { panelColumns } from "../../../bench/panel-data.js";
import { designColumns } from "../../../src/design/contrasts.ts";
import { absorb } from "../../../src/estimate/absorb/absorb.ts";
import { fit } from "../../../src/index.ts";
import { choleskyWithin, solveCholesky } from "../../../src/wasm/cholesky.ts";
import { congruence, entry, submatrix } from "../../../src/wasm/matrix.ts";
import { seeded } from "../../support/random.js";
import { designOf, panel, sumLevels, withoutSingletons } from "./support.js";

function solve(data, formula, options, batchRows) {
  const design = designOf(data, formula, options);
  const { moments, sums } = sumLevels(design, data, batchRows);
  const absorbed = absorb(design, moments, sums);
  const { predictors, response } = designColumns(design, absorbed.moments);
  const products = congruence(
    absorbed.within,
    [...predictors, response].map(({ vector }) => vector),
  );
  const last = predictors.length;
  const overlaps = predictors.map((_, column) => entry(products, column, last));
  const slopes = solveCholesky(choleskyWithin(submatrix(products, [...predictors.keys()]), 1e-9), overlaps);
  return {
    ...absorbed,
    design,
    slopes: Object.fromEntries(
      predictors.map(({ name, unit }, at) => [name, (slopes[at] * response.unit) / unit]),
    ),
    rss: choleskyWithin(products, 0).pivots[last] * response.unit ** 2,
  };
}

const near = (actual, expected, tolerance = 1e-10) =>
  expect(Math.abs(actual / expected - 1)).toBeLessThan(tolerance);

function expectLikeDummies(rows, terms, keys, options) {
  const found = solve(rows, `y ~ ${terms} | ${keys.join(" + ")}`, options);
  const kept = withoutSingletons(rows, keys);
  const dummies = fit(kept, `y ~ ${keys.map((key) => `factor(${key})`).join(" + ")} + ${terms}`, options);
  const slopes = Object.entries(found.slopes);
  expect(slopes.length).toBeGreaterThan(0);
  for (const [name, slope] of slopes)
    near(slope, dummies.coefficients.find(({ term }) => term === name).estimate);
  near(found.rss, dummies.sigma ** 2 * dummies.dfResidual);
  expect(found.singletons).toBe(rows.length - kept.length);
  expect(found.moments.n - found.df - slopes.length).toBe(dummies.dfResidual);
  expect(found.levels).toEqual(keys.map((key) => new Set(kept.map((row) => row[key])).size));
  return found;
}

describe("the fit with dummies", () => {
  const effects = [["a"], ["a", "b"], ["b", "a"], ["c", "a", "b"], ["a", "b", "c", "g"]];
  test.each(
    effects.flatMap((keys) => [
      [keys, {}],
      [keys, { weights: "w" }],
    ]),
  )("%j %j", (keys, options) => {
    for (const seed of [1, 2, 3])
      expectLikeDummies(panel(seed, { islands: seed, a: (80 / seed) | 0 }), "x + z", keys, options);
  });

  test("with powers, interactions and indicators", () => {
    expectLikeDummies(panel(4), "poly(x, 3) + z * g", ["a", "b"], { weights: "w" });
  });

  test("with strata that first appear late, and values that drift and change scale", () => {
    const rows = panel(5, { rows: 600 }).map((row, at) => ({
      ...row,
      g: `g${9 - Math.floor(at / 60)}`,
      x: at < 64 ? 7 : row.x + at,
      z: at < 200 ? row.z * 1e-9 : row.z,
    }));
    expectLikeDummies(rows, "z * g + I(x^2)", ["a", "b"]);
  });

  test("with an effect that another spans, in any order", () => {
    const rows = panel(6).map((row) => ({
      ...row,
      coarse: row.a % 7,
      twin: `t${row.a}`,
      bc: `${row.b}/${row.c}`,
    }));
    for (const keys of [
      ["coarse", "a"],
      ["a", "twin", "b"],
      ["b", "c", "bc"],
      ["coarse", "b", "a"],
    ])
      expectLikeDummies(rows, "x + z", keys);
  });

  test("with a combined effect", () => {
    const rows = panel(7).map((row) => ({ ...row, bc: `${row.b}/${row.c}` }));
    expect(solve(rows, "y ~ x | a + b^c").slopes).toEqual(expectLikeDummies(rows, "x", ["a", "bc"]).slopes);
  });
});

describe("singletons", () => {
  /** Each row of the chain is alone only once the next is gone. */
  const chain = Array.from({ length: 9 }, (_, at) => ({
    ...panel(8)[at],
    a: at === 0 ? 0 : 1000 + Math.ceil(at / 2),
    b: `chain${Math.floor(at / 2)}`,
    g: "only in the chain",
  }));
  const rows = [...chain, ...panel(9)];

  test("are dropped until none is left, with any stratum that only they had", () => {
    const found = expectLikeDummies(rows, "x * g", ["a", "b"], { weights: "w" });
    expect(found.singletons).toBeGreaterThanOrEqual(chain.length);
    expect(found.moments.strata).toEqual([[["p"], ["q"], ["r"]]]);
  });

  test("leave the moments of the other rows", () => {
    const { design, moments } = solve(rows, "y ~ x | a + b", { weights: "w" });
    const kept = withoutSingletons(rows, ["a", "b"]);
    const total = (term) => kept.reduce((sum, row) => sum + term(row), 0);
    const mean = total(({ w, y }) => w * y) / total(({ w }) => w);
    const [weight, sum, square] = [
      [0, 0],
      [0, 1],
      [1, 1],
    ].map((at) => entry(submatrix(moments.gram, [0, design.response.monomial]), ...at));
    expect(moments.n).toBe(kept.length);
    near(
      moments.logWeights,
      total(({ w }) => Math.log(w)),
    );
    near(moments.extents.mean[design.response.atom], mean);
    near(
      square - sum ** 2 / weight,
      total(({ w, y }) => w * (y - mean) ** 2),
    );
  });

  test("that are all the rows are refused", () => {
    expect(() => solve(chain, "y ~ x | a + b")).toThrow(expect.objectContaining({ code: "TOO_FEW_ROWS" }));
  });
});

describe("columns that the effects nearly or wholly span", () => {
  const leftOf = ({ design, within, floors }, column) => {
    const feature = design.features.monomial([design.atomOf(column)]);
    return Math.sqrt(Math.max(0, entry(within, feature, feature))) / floors[feature];
  };

  test.each(["random", "near", "ring"])("are told apart on a large panel with %s moves", (moves) => {
    const data = panelColumns({ workers: 10_000, firms: 400, moves });
    const level = (row) => Math.sin(data.worker[row]) + Math.sqrt(data.firm[row]) + 1 / data.year[row];
    const columns = {
      ...data,
      w: data.x2.map((value) => Math.exp(value)),
      spanned: data.y.map((_, row) => level(row)),
      steep: data.x1.map(
        (value, row) => value + 1e12 * Math.cos(data.worker[row]) + 1e12 * Math.cos(data.firm[row]),
      ),
    };
    const found = solve(columns, "y ~ spanned + steep | worker + firm + year", { weights: "w" }, 8192);
    expect(leftOf(found, "spanned")).toBeLessThan(1);
    expect(leftOf(found, "steep")).toBeGreaterThan(10);
  });

  test("are told apart under weights that span many powers of ten", () => {
    for (let seed = 0; seed < 20; seed++) {
      const rows = panel(seed).map((row) => ({
        ...row,
        w: row.w ** 8,
        spanned: (row.a % 11) * 37 + row.c ** 2,
      }));
      expect(leftOf(solve(rows, "y ~ spanned | a + c", { weights: "w" }, 8192), "spanned")).toBeLessThan(1);
    }
  });

  test("lose no digits to a spread of 1e8 between levels, or to a scale of 1e12", () => {
    const rows = panel(10).map((row) => ({ ...row, x: Math.round(row.x * 1024) / 1024 }));
    const { slopes } = solve(rows, "y ~ x + z | a + b");
    const moved = rows.map((row) => ({
      ...row,
      x: row.x + 1e8 * ((row.a % 3) + row.b.length),
      z: row.z * 1e12,
    }));
    const found = solve(moved, "y ~ x + z | a + b");
    near(found.slopes.x, slopes.x);
    near(found.slopes.z, slopes.z / 1e12);
  });
});

describe("a poorly connected panel", () => {
  /**
   * Each worker has four rows, two at each of two firms. What varies only within a worker's firm is orthogonal to
   * every effect, so the answer is known without a solve, whatever effects are added.
   */
  function bridged(firms, reach, workers) {
    const random = seeded(firms);
    const rows = [];
    let [xx, xy] = [0, 0];
    for (let worker = 0; worker < workers; worker++) {
      const home = worker % firms;
      for (const firm of [home, (home + 1 + Math.floor(random.uniform() * reach)) % firms]) {
        const [x, y] = [random.normal(), random.normal()];
        const effect = 30 * Math.sin((2 * Math.PI * firm) / firms) + Math.sin(firm ** 2) + Math.cos(worker);
        for (const sign of [1, -1])
          rows.push({ worker, firm, x: sign * x + effect, y: sign * (x + y) - effect });
        [xx, xy] = [xx + x * x, xy + x * (x + y)];
      }
    }
    return { rows, slope: xy / xx };
  }

  test.each([1, 4])("has 12 digits in few iterations, with moves of up to %i firms", (reach) => {
    const { rows, slope } = bridged(4000, reach, 12_000);
    const found = solve(rows, "y ~ x | worker + firm", {}, 8192);
    near(found.slopes.x, slope, 1e-12);
    expect(found.iterations).toBeLessThan(80);
  });

  test("fails rather than stop half way", () => {
    const { rows } = bridged(200, 4, 600);
    const design = designOf(rows, "y ~ x | worker + firm");
    const { moments, sums } = sumLevels(design, rows, 8192);
    expect(() => absorb(design, moments, sums, 3)).toThrow(
      expect.objectContaining({ code: "NOT_CONVERGED" }),
    );
  });

  test.each([2_000, 300])("converges where age, year and worker are collinear, with %i firms", (firms) => {
    const data = panelColumns({ workers: 5_000, firms, moves: "near" });
    const age = data.year.map((year, row) => year - (data.worker[row] % 40));
    const all = solve({ ...data, age }, "y ~ x1 | worker + firm + year + age", {}, 8192);
    near(
      all.slopes.x1,
      solve({ ...data, age }, "y ~ x1 + factor(age) | worker + firm + year", {}, 8192).slopes.x1,
    );
  });
});
