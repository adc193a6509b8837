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
