import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fit, loadModel } from "../../dist/index.js";
import { isIndefinite } from "../../src/inference/repair.ts";
import { buildMatrix } from "../../src/wasm/matrix.ts";
import { expectNear, stdErrors, table } from "../support/engine.js";

const { cases } = JSON.parse(readFileSync(new URL("../reference/fixtures/repair.json", import.meta.url)));
const cluster = "firm + year";
const isRepaired = ({ warnings }) => warnings.some(({ code }) => code === "COVARIANCE_REPAIRED");

test.each(cases)("the covariance of $formula is repaired as fixest's is", (recorded) => {
  const weights = recorded.weighted ? "w" : undefined;
  const model = loadModel(JSON.stringify(fit(recorded.table, recorded.formula, { cluster, weights })));
  expect(isRepaired(model)).toBe(true);
  const { terms, matrix } = model.covariance();
  expect(terms).toEqual(recorded.terms);
  // fixest raises an eigenvalue to 1e-16, where this raises it to 0. A variance of 0 is then unknown.
  if (recorded.matrix[0][0] < 1e-15) return expect(stdErrors(model)).toEqual([null]);
  expectNear(matrix.flat(), recorded.matrix.flat(), 1e-6);
});

test("the repair keeps its digits when the columns' units are far apart", () => {
  const { table: columns, formula } = cases.find(({ terms }) => terms.length === 5);
  const errorsWith = (unit) => {
    const scaled = {
      ...columns,
      v: columns.v.map((v) => v * unit),
      z: columns.z.map((z) => z * unit * unit),
    };
    const units = [1, 1, unit, unit * unit, 1];
    return stdErrors(fit(scaled, formula, { cluster })).map((error, term) => error * units[term]);
  };
  // The eigenvectors depend on the units, but settle as those move apart.
  expectNear(errorsWith(1e30), errorsWith(1e8), 1e-8);
});

test("a covariance that is singular, but not negative, is left alone", () => {
  for (let seed = 1; seed <= 10; seed++) {
    const rows = table(5000, seed).map((row) => ({ ...row, region: row.id % 3 }));
    const [both, coarser] = ["id + region", "region"].map((ways) =>
      fit(rows, "y ~ a * b + g + w", { cluster: ways }),
    );
    expect(isRepaired(both)).toBe(false);
    expectNear(stdErrors(both), stdErrors(coarser), 1e-8);
  }
});

test("a pivot that is only rounding does not make the next one negative", () => {
  const withCorner = (corner) => {
    const rows = [
      [1, 1, 0],
      [1, 1 + 2 ** -52, 1e-7],
      [0, 1e-7, corner],
    ];
    return isIndefinite(buildMatrix(3, 3, (row, column) => [rows[row][column], 0]));
  };
  expect([withCorner(1), withCorner(-1)]).toEqual([false, true]);
});
