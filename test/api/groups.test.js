import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fitBy } from "../../src/api/groups.ts";
import { fit } from "../../src/api/memory.ts";
import { seeded } from "../support/random.js";
import { hasReferenceData, referencePath } from "../support/reference-data.js";

/** Synthetic rows of 12 groups, shuffled. Groups differ in their levels, and in the size and offset of `far`. */
function table(length = 900) {
  const { normal, uniform, pick } = seeded(11);
  return Array.from({ length }, () => {
    const id = Math.floor(uniform() * 12);
    const [a, b, year] = [normal(), normal(), 2000 + Math.floor(uniform() * 20)];
    const g = pick(["p", "q", "r", "s"].slice(id % 3));
    return {
      id,
      half: id < 6 ? "low" : "high",
      a,
      b,
      year,
      g,
      h: pick(["u", "v"]),
      far: 1e9 * (id - 5) + normal(),
      sized: 10 ** (20 * id - 110) * normal(),
      twin: a + 1e-6 * normal(),
      closer: a + 2e-8 * normal(),
      gappy: uniform() < 0.1 ? null : normal(),
      w: uniform() < 0.05 ? 0 : Math.exp(3 * normal()),
      count: 1 + Math.floor(3 * uniform()),
      y: id + a * id - b + (g === "r" ? 2 : 0) + 0.01 * (year - 2010) ** 2 + normal(),
      tight: 1e9 + 3 * a + 1e-5 * normal(),
    };
  });
}

const rows = table();

/** Every number within 1e-10 of its size, and all else equal. */
function expectAlike(actual, wanted, path = "") {
  if (typeof wanted === "number" && typeof actual === "number") {
    // A tail probability magnifies the error of its statistic.
    const tolerance = /pValue$/i.test(path) ? 1e-7 : 1e-10;
    expect(Math.abs(actual - wanted), path).toBeLessThanOrEqual(tolerance * Math.abs(wanted));
  } else if (typeof wanted === "object" && wanted !== null) {
    expect(Object.keys(actual), path).toEqual(Object.keys(wanted));
    for (const key of Object.keys(wanted)) expectAlike(actual[key], wanted[key], `${path}.${key}`);
  } else expect(actual, path).toBe(wanted);
}

/** The digits to print depend on the shifts, and a group's may be those of its first row. */
function comparable({ result: { digits: _, warnings, ...result } }) {
  return { ...result, warnings: warnings.map(({ code }) => code) };
}

function expectFresh(data, formula, options = {}) {
  const fits = fitBy(data, formula, { ...options, by: "id" });
  expect(fits.size).toBe(new Set(data.map(({ id }) => id)).size);
  for (const { group, problem, ...figures } of fits) {
    const fresh = fit(
      data.filter(({ id }) => String(id) === group.id),
      formula,
      options,
    );
    expect(problem).toBeUndefined();
    const coefficients = fresh.coefficients.map(({ term, estimate, stdError, statistic, pValue }) => ({
      term,
      estimate,
      stdError,
      statistic,
      pValue,
    }));
    expectAlike(figures, { n: fresh.n, rSquared: fresh.rSquared, coefficients });
    const model = fits.get(group.id);
    expectAlike(comparable(model), comparable(fresh));
    expect(model.columns).toEqual(fresh.columns);
  }
}

describe("each group equals a fit of its rows alone", () => {
  test.each([
    "y ~ a",
    "y ~ a + b + year",
    "y ~ 0 + a + year",
    "y ~ far + a",
    "y ~ far * a + I(far^2)",
    "y ~ sized + b",
    "sized ~ a",
    "y ~ poly(year, 3) + a",
    "y ~ poly(year, 6)",
    "y ~ I(year^2) + a:year",
    "y ~ a + twin",
    "y ~ a + closer",
    "tight ~ a + b",
    "y ~ log(year) + gappy",
    "y ~ g + a",
    "y ~ g * year + h",
    "y ~ 0 + g + far",
    "y ~ g + g:year",
  ])("%s", (formula) => {
    expectFresh(rows, formula);
    expectFresh(rows, formula, { weights: "w" });
  });

  test.each([
    ["y ~ a + g", { se: "hc3" }],
    ["y ~ a + gappy", { cluster: "year", weights: "w" }],
    ["y ~ a + b", { ridge: 0.5 }],
    ["y ~ a + g", { frequency: "count" }],
    ["y ~ log(year) + gappy", { frequency: "count", weights: "1 + a^2" }],
    ["y ~ a + gappy", { subset: "year < 2015 & gappy > -1" }],
    ["y ~ a + gappy", { subset: "year < 2015", se: "hc1" }],
    ["y ~ I(a > 0) + factor(year > 2010)", {}],
    ["y ~ ns(a, df = 3) + scale(b)", {}],
    ["y ~ a | g + h", { cluster: "year + count" }],
    ["y ~ b | g | a ~ twin", { se: "hc1" }],
    ["y ~ lag(a) + diff(b)", { se: "newey-west", lags: 2 }],
    ["y ~ a + b", { level: 0.9, anova: true }],
  ])("%s with %j", (formula, options) => expectFresh(rows, formula, options));

  test("over many batches, with a first row that is far out", () => {
    const many = table(40_000).map(({ id, a, y }, row) => ({ id: id % 2, a: row < 4 ? 1e7 : a, y }));
    expectFresh(many, "y ~ a + I(a^2)");
  });

  test("exact fits, a constant response, a slope of zero, and no spare row", () => {
    const cases = [
      [3, 5, 7, 9],
      [7, 7, 7, 7],
      [0.1, 0.4, 0.4, 0.1],
      [4, 1],
    ];
    const data = cases.flatMap((ys, id) => ys.map((y, x) => ({ id, x: x + 0.5, y })));
    const fits = [...fitBy(data, "y ~ x", { by: "id" })];
    expect(fits.map(({ coefficients }) => coefficients[1].estimate)).toEqual([2, 0, 0, -3]);
    expect(fits.map(({ coefficients }) => coefficients[1].stdError)).toEqual([
      0,
      0,
      expect.closeTo(0.0948683298, 9),
      null,
    ]);
    expect(fits.map(({ rSquared }) => rSquared)).toEqual([1, null, expect.closeTo(0, 15), 1]);
  });
});

describe("a group that cannot be fitted has a reason, and the rest go on", () => {
  const line = (id, xs, zs) => xs.map((x, at) => ({ id, x, z: zs[at], y: (at * at) % 5 }));
  const offset = [0.1, 0.7, 0.2, 0.9, 0.4];
  const data = [
    ...line("good", [1, 2, 3, 4, 5], [1, 0, 0, 1, 3]),
    ...line("constant", [2, 2, 2, 2, 2], [1, 0, 0, 1, 3]),
    ...line("sum", [1, 2, 3, 4, 5], [3, 4, 5, 6, 7]),
    ...line(
      "rounded",
      offset.map((z) => 1e9 + z),
      offset,
    ),
    ...line("small", [1, 2], [5, 3]),
    ...line("empty", [null, null], [5, 3]),
    ...line(null, [1], [1]),
  ];

  test.each(["classical", "hc1"])("with %s errors", (se) => {
    const fits = fitBy(data, "y ~ x + z", { by: "id", se });
    expect(Object.fromEntries([...fits].map(({ group, problem }) => [group.id, problem]))).toEqual({
      constant: expect.stringContaining('singular: "x"'),
      empty: expect.stringContaining("no rows"),
      good: undefined,
      rounded: expect.stringContaining('singular: "z"'),
      small: expect.stringMatching(/too few rows/i),
      sum: expect.stringContaining('singular: "z"'),
    });
    expect([...fits].map(({ n }) => n)).toEqual([5, 0, 5, 5, 2, 5]);
    expect(() => fits.get("sum")).toThrow(/no model for "sum".*singular/);
    const messages = fits.warnings.map(({ message }) => message).join(" ");
    expect(messages).toMatch(/1 row with no value.*5 of 6 groups could not/);
  });

  test("a column of zeros is seen to be aliased under very uneven weights", () => {
    const { uniform, normal } = seeded(4);
    const data = Array.from({ length: 1200 }, (_, row) => {
      const place = Math.floor(row / 200);
      const g = place % 2 ? "q" : "p";
      return {
        id: row % 200,
        g,
        a: g === "q" || place === 2 ? 0 : normal(),
        w: (place === 0 || place === 4 ? 1e-6 : 1e5) * uniform(),
        y: normal(),
      };
    });
    const problems = [...fitBy(data, "y ~ 0 + g:a", { by: "id", weights: "w" })].map(
      ({ problem }) => problem,
    );
    expect(problems.filter((problem) => !/singular|too uneven/.test(problem))).toEqual([]);
  });

  test("a first row that is far out and weighs nothing never gives a wrong number", () => {
    const uneven = rows
      .slice(0, 40)
      .map((row, at) => ({ ...row, id: 1, a: at ? row.a : 1e15, w: at ? 1 : 1e-40 }));
    expect([...fitBy(uneven, "y ~ a", { by: "id", weights: "w" })][0].problem).toMatch(/too uneven/);
  });
});

describe("the result", () => {
  const fits = fitBy(rows, "y ~ a", { by: ["half", "id"] });

  test("lists groups in the order of their labels, numbers by value", () => {
    expect([...fits.keys()].map((labels) => labels[1]).join()).toBe("6,7,8,9,10,11,0,1,2,3,4,5");
    expect([...fits][0].group).toEqual({ half: "high", id: "6" });
  });

  test("finds a group by its values", () => {
    expect(fits.get(["low", 3]).n).toBe(rows.filter(({ id }) => id === 3).length);
    expect([fits.has(["low", "3"]), fits.has(["high", 3]), fits.get(["high", 3])]).toEqual([
      true,
      false,
      undefined,
    ]);
    expect(() => fits.get("low")).toThrow(/"half".*"id"/);
  });

  test.each(["classical", "hc1"])("leaves the groups' column out of `.`, with %s errors", (se) => {
    const narrow = rows.map(({ id, a, y }) => ({ id, a, y }));
    for (const formula of ["y ~ .", undefined]) {
      const model = fitBy(narrow, formula, { by: "id", se }).get(2);
      expect(model.coefficients.map(({ term }) => term)).toEqual(["(Intercept)", "a"]);
    }
  });

  test.each(["classical", "hc1"])("has no group that the subset leaves out, with %s errors", (se) => {
    const spoilt = rows.map((row) => (row.id === 11 ? { ...row, a: Number.POSITIVE_INFINITY } : row));
    expect([...fitBy(spoilt, "y ~ a", { by: "id", se, subset: "id < 3" }).keys()]).toEqual(["0", "1", "2"]);
  });

  test.each(["classical", "hc1"])("says what the models would warn of, with %s errors", (se) => {
    const { warnings } = fitBy(rows, "y ~ a + closer + gappy", { by: "id", se });
    const incomplete = rows.filter(({ gappy }) => gappy === null).length;
    expect(warnings.map(({ message }) => message)).toEqual([
      `Dropped ${incomplete} rows with missing values.`,
      expect.stringMatching(/^In the group "\d+" and at least 11 more: Nearly aliased/),
    ]);
  });

  test("a misspelt term in a test is an error, not a problem of every group", () => {
    expect(() => fitBy(rows, "y ~ year", { by: "id", test: "yaer = 0" })).toThrow(/"yaer"/);
  });

  test("refuses a missing or unknown column to group by", () => {
    expect(() => fitBy(rows, "y ~ a", {})).toThrow(/No column was given/);
    expect(() => fitBy(rows, "y ~ a", { by: "idd" })).toThrow(/"id"/);
  });
});

test.skipIf(!hasReferenceData)("the penguins' slopes by species are R's", () => {
  const [names, ...lines] = readFileSync(referencePath("real/penguins.csv"), "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  const penguins = lines.map((cells) => Object.fromEntries(names.map((name, at) => [name, cells[at]])));
  const slopes = [...fitBy(penguins, "body_mass_g ~ flipper_length_mm", { by: "species" })].map(
    ({ coefficients }) => coefficients[1],
  );
  const near = (values) => values.map((value) => expect.closeTo(value, 8));
  expect(slopes.map(({ estimate }) => estimate)).toEqual(near([32.831689751, 34.573393862, 54.622501886]));
  expect(slopes.map(({ stdError }) => stdError)).toEqual(near([5.076138408, 5.0882689359, 5.0282439747]));
});
