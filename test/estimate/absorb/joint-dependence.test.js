import { expect, test } from "vitest";
import { fit, loadModel } from "../../../dist/index.js";
import { expectError, expectNear } from "../../support/engine.js";
import { seeded } from "../../support/random.js";

/** Synthetic people, seen in some of eight years. The last row is a singleton. */
function people(seed) {
  const { uniform, normal } = seeded(seed);
  const rows = Array.from({ length: 240 }, (_, row) => {
    const [person, year] = [row >> 3, 2000 + (row % 8)];
    return { person, year, age: year - 1960 - (person % 6), x: normal(), y: normal() };
  });
  return [...rows.filter(() => uniform() < 0.9), { person: 99, year: 2003, age: 70, x: 1, y: 2 }];
}

function trade(seed) {
  const { normal } = seeded(seed);
  return Array.from({ length: 100 }, (_, row) => ({
    from: row % 5,
    to: Math.floor(row / 5) % 5,
    year: Math.floor(row / 25),
    x: normal(),
    y: normal(),
  })).filter(({ from, to }) => from !== to);
}

test.each([
  [people, "year + person + age", "factor(person) + factor(year) + factor(age)"],
  [
    trade,
    "from^year + to^year + from^to",
    "factor(from + 10 * year) + factor(to + 10 * year) + factor(from + 10 * to)",
  ],
])(
  "effects that depend on one another in threes give the fit with dummies (%#)",
  (make, effects, dummies) => {
    for (const seed of [1, 2, 3]) {
      const rows = make(seed);
      const [absorbed, whole] = [fit(rows, `y ~ x | ${effects}`), fit(rows, `y ~ x + ${dummies}`)];
      expect(absorbed.dfResidual).toBe(whole.dfResidual);
      expectNear([absorbed.coefficients[0].stdError], [whole.coefficients[1].stdError]);
      expectNear(absorbed.predict(rows.slice(0, 70)), whole.predict(rows.slice(0, 70)), 1e-8);
    }
  },
);

test("a new row that breaks the dependence is refused, also by the saved model", () => {
  const rows = people(1).filter(({ person, year }) => person !== 2 || year !== 2004);
  const model = fit(rows, "y ~ x | year + person + age");
  const unseen = { person: 2, year: 2004, age: 42, x: 0 };
  const wanted = fit(rows, "y ~ x + factor(person) + factor(year) + factor(age)").predict([unseen]);
  for (const each of [model, loadModel(JSON.stringify(model))]) {
    expectNear(each.predict([unseen]), wanted, 1e-8);
    expectError(() => each.predict([{ ...unseen, age: 43 }]), "UNKNOWN_LEVEL", /break that dependence/);
  }
});
