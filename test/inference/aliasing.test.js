import { expect, test } from "vitest";
import { fit, loadModel } from "../../dist/index.js";
import { expectError, expectNear, table } from "../support/engine.js";

const rows = table(60).map((row) => ({
  ...row,
  twice: 2 * row.a,
  shifted: row.a + 2,
  school: (row.id * 7) % 5,
}));
const marked = ({ coefficients }) =>
  coefficients.filter(({ identified }) => identified === false).map(({ term }) => term);

test("every coefficient in a dependency is marked, and no other", () => {
  expect(marked(fit(rows, "y ~ a + b + twice"))).toEqual(["a"]);
  expect(marked(fit(rows, "y ~ a + b + shifted"))).toEqual(["(Intercept)", "a"]);
  expect(marked(fit(rows, "y ~ a + b"))).toEqual([]);
});

test("a person's constant beside the persons' dummies is not identified, however they are numbered", () => {
  for (const renumber of [(id) => id, (id) => 100 - id]) {
    const model = fit(
      rows.map((row) => ({ ...row, id: renumber(row.id) })),
      "y ~ school + a + factor(id)",
    );
    expect(marked(model)).toContain("school");
    expect(marked(model)).not.toContain("a");
    expect(String(model)).toMatch(/^school .*not identified$/m);
  }
});

test.each([
  ["y ~ a + twice", { a: 1 }, { twice: 2 }, { twice: 1000 }],
  ["y ~ a + school | id", { a: 1, id: 1 }, { school: 2 }, { school: 3 }],
])(
  "in %s, an aliased column may be left out, and must agree if it is given",
  (formula, row, agrees, breaks) => {
    const model = fit(rows, formula);
    for (const own of [model, loadModel(JSON.stringify(model))]) {
      const [alone] = own.predict([row]);
      expect(own.predict([{ ...row, ...agrees }, row])).toEqual([alone, alone]);
      expectError(() => own.predict([row, { ...row, ...breaks }]), "BAD_VALUE", /row 2.*aliased/);
    }
  },
);

test("only what the data identifies can be tested, or has an effect", () => {
  const model = fit(rows, "y ~ a + twice + b", { effects: true });
  expectError(() => model.test("a = 0"), "UNSUPPORTED", /cannot tell "a", "twice" apart/);
  expectError(() => model.test("twice"), "UNSUPPORTED", /cannot test/);
  expectNear([model.test("a + 2 * twice = 1").fStatistic], [fit(rows, "y ~ a + b").test("a = 1").fStatistic]);
  expect(model.effects.map(({ estimate }) => estimate === null)).toEqual([true, true, false]);
});

test("a level's effect is unknown where it never met a level that it interacts with", () => {
  const data = rows.map((row, index) => ({ ...row, h: row.g !== "r" && index % 2 ? "v" : "u" }));
  const known = fit(data, "y ~ g * h", { effects: true }).effects.filter(({ estimate }) => estimate !== null);
  expect(known.map(({ term, at }) => [term, ...Object.values(at)].join(" "))).toEqual([
    "gq",
    "gq u",
    "gq v",
    "gr u",
    "hv p",
    "hv q",
  ]);
});

const rounded = (value, digits) => Number(value.toPrecision(digits));

test.each([
  ["copied to eleven digits", (row) => rounded(row.a / 2.54, 11), ["a"]],
  ["rounded far from zero", (row) => 1e11 + row.a / 3, ["(Intercept)", "a"]],
  ["constant but for its rounding", (row) => 1e3 + row.a - row.a, ["(Intercept)"]],
  ["all zeros", () => 0, []],
])(
  "a column that is %s entangles no bystander, and its own rows can be predicted",
  (_, copyOf, entangled) => {
    const data = rows.map((row) => ({ ...row, copy: copyOf(row) }));
    const model = fit(data, "y ~ a + b + w + copy");
    expect([model.aliased, marked(model)]).toEqual([["copy"], entangled]);
    expectNear(model.predict(data), fit(data, "y ~ a + b + w").predict(data));
    expectError(() => model.predict([{ ...data[0], copy: 2 * data[0].copy + 1 }]), "BAD_VALUE", /"copy"/);
  },
);

test("a row far outside the data may keep a dependency to within its own rounding", () => {
  const model = fit(rows, "y ~ a + b + twice");
  expectNear(
    model.predict([{ a: 100 / 3, twice: 66.66666667, b: 1 }]),
    model.predict([{ a: 100 / 3, b: 1 }]),
  );
});
