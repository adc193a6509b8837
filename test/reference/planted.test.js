// Tables too wide for the exact solver, whose answers are known by construction. Every row comes twice, with residuals
// of +e and −e, so least squares must find the planted coefficients. All the values are exact in doubles.
import { expect, test } from "vitest";
import { fit } from "../../dist/index.js";
import { range } from "../../src/core/numbers.ts";
import { seeded } from "../support/random.js";
import { estimates, expectClose, stdErrors } from "./support.js";

/** `make` gives a row with its fitted value as y, from its position in [0, 1). */
function planted(pairs, make, noise = 1) {
  const random = seeded(pairs);
  const value = () => Math.round(2 ** 30 * random.normal()) / 2 ** 30;
  const table = {};
  for (let pair = 0; pair < pairs; pair++) {
    const row = make(
      { ...random, value, level: (count) => Math.floor(count * random.uniform()) },
      pair / pairs,
    );
    const residual = noise * (1 + (pair % 3));
    for (const name in row) {
      table[name] ??= [];
      if (name === "y") table.y.push(row.y + residual, row.y - residual);
      else table[name].push(row[name], row[name]);
    }
  }
  return table;
}

const label = (level) => String(level).padStart(4, "L");
const effects = (count, step) => range(count - 1).map((level) => step * (level + 1));

test.each([0, 2 ** -30, 1])(
  "offsets far from zero and near it cost no digits, with residuals of %d",
  (noise) => {
    const make = ({ value, normal }) => {
      const [far, near, z] = [2 ** 22 + value(), 0.75 + value() / 2 ** 10, normal()];
      return { far, near, z, y: 3 * (far - 2 ** 22) - 5 * near };
    };
    const model = fit(planted(100_000, make, noise), "y ~ far + near + z");
    expectClose(estimates(model), [-3 * 2 ** 22, 3, -5, 0], noise === 1 ? 1e-11 : 1e-15, { floor: noise });
    expectClose(model.sigma, noise * Math.sqrt(14 / 3), 1e-4);
  },
);

test("an exact fit stays exact where subtracting a column's mean would round", () => {
  const make = ({ normal, uniform }) => {
    const x = Math.fround(uniform() ** 10);
    return { x, z: normal(), y: 3 * x };
  };
  const model = fit(planted(140_000, make, 0), "y ~ x + z");
  expect([model.sigma, ...estimates(model)]).toEqual([0, 0, 3, 0]);
});

test("columns alike to 8 digits keep 10", () => {
  const make = ({ value }) => {
    const a = value();
    const b = a + Math.round(2 ** 20 * value()) / 2 ** 46;
    return { a, b, y: 1 + 2 * a + 3 * b };
  };
  expectClose(estimates(fit(planted(140_000, make), "y ~ a + b")), [1, 2, 3], 1e-10);
});

test("more combinations of levels than the kernel has bins", () => {
  const make = ({ value, level }) => {
    const [x, g, h, k] = [value(), level(20), level(21), level(22)];
    return { x, g: label(g), h: label(h), k: label(k), y: 1 + 2 * x + g + 2 * h + 3 * k };
  };
  const model = fit(
    planted(30_000, make),
    "y ~ x + factor(g, ref = 'LLL0') + factor(h, ref = 'LLL0') + factor(k, ref = 'LLL0')",
  );
  const found = new Map(
    model.coefficients.map(({ term, estimate }) => [term.replace(/factor\((.).*\)/, "$1"), estimate]),
  );
  for (const [name, count, step] of [
    ["g", 20, 1],
    ["h", 21, 2],
    ["k", 22, 3],
  ])
    expectClose(
      effects(count, 1).map((level) => found.get(name + label(level))),
      effects(count, step),
      1e-13,
    );
});

test("the factor with the most levels changes from batch to batch", () => {
  const make = ({ value, level }, at) => {
    const [x, z, g, h] = [
      value() + Math.floor(64 * at),
      value(),
      level(at < 0.5 ? 9 : 2),
      level(at < 0.5 ? 2 : 9),
    ];
    return { x, z, g: label(g), h: label(h), y: 1 + 2 * x + 4 * z + g + 3 * h };
  };
  const model = fit(planted(140_000, make), "y ~ x + z + g + h");
  expectClose(estimates(model), [1, 2, 4, ...effects(9, 1), ...effects(9, 3)], 1e-12);
});

test("a factor nested in another is aliased, whatever the weights", () => {
  const make = ({ value, level, uniform }) => {
    const [x, z, town] = [value(), value(), level(6)];
    return {
      x,
      z,
      town: label(town),
      region: town < 3 ? "north" : "south",
      w: uniform(),
      y: 1 + x + z + town,
    };
  };
  const model = fit(planted(140_000, make), "y ~ x + z + town + region", { weights: "w" });
  expect(model.aliased).toEqual(["regionsouth"]);
  expectClose(estimates(model).slice(0, -1), [1, 1, 1, ...effects(6, 1)], 1e-13);
});

/** A model wide enough to be decomposed in plain doubles, in which b is a + gap × change. */
function wide(gap) {
  const make = ({ value, level }) => {
    const [a, change, g] = [value(), Math.round(16 * value()), 100 + level(220)];
    const b = a + gap * change;
    return { a, b, change, g: label(g), y: 1 + 2 * a + 3 * b + (g - 100) };
  };
  return planted(3000, make);
}

test.each([2 ** -10, 2 ** -22, 2 ** -26])(
  "a wide model with two columns %d apart keeps its digits",
  (gap) => {
    const table = wide(gap);
    const model = fit(table, "y ~ a + b + g");
    expectClose(estimates(model), [1, 2, 3, ...effects(220, 1)], 1e-15);
    expectClose(stdErrors(model)[2] * gap, stdErrors(fit(table, "y ~ a + change + g"))[2], 1e-11);
  },
);

test("a wide model that fits exactly has residuals of 0, and 0 for a column that plays no part", () => {
  const make = ({ value, level }) => {
    const [a, g] = [value(), 100 + level(220)];
    return { a: 3 * a, z: a + value() / 100, g: label(g), y: a + g };
  };
  const model = fit(planted(3000, make, 0), "y ~ z + a + g");
  expect([model.sigma, estimates(model)[1]]).toEqual([0, 0]);
});
