import { expect, test } from "vitest";
import { fit } from "../../src/api/memory.ts";
import { online } from "../../src/api/online.ts";
import { loadModel } from "../../src/model/saved/load-model.ts";
import { estimates, expectClose, stdErrors, throughJson, thrownBy } from "../reference/support.js";
import { seeded } from "../support/random.js";

const { normal, uniform, pick } = seeded(8);
const ROWS = Array.from({ length: 9000 }, (_, at) => {
  const x = normal();
  const g = pick(at < 2000 ? ["a", "b", "c"] : ["b", "c"]);
  return { x: at === 1500 ? 1e12 : at % 97 === 0 ? null : x, g, w: uniform(), y: 3 + 2 * x + normal() };
});
const STOPS = [40, 1023, 1024, 1025, 1600, 2048, 3000, 4100, 5120, 6500, 9000];

function follow(formula, options, check) {
  const live = online(formula, options);
  for (const [at, row] of ROWS.entries()) {
    live.add(row);
    if (STOPS.includes(at + 1)) check(live.model(), ROWS.slice(0, at + 1));
  }
}

test.each([undefined, 30, 1024, 1030, 2048, 3500])(
  "with a window of %s, each model is a fresh fit",
  (window) => {
    follow("y ~ x + g", { window, weights: "w" }, (model, rows) => {
      const fresh = fit(rows.slice(window ? -window : 0), "y ~ x + g", { weights: "w" });
      const { n, dropped, rSquared, coefficients } = fresh;
      expectClose(
        model,
        { n, dropped, rSquared, coefficients: coefficients.map(({ pValue, ...rest }) => rest) },
        1e-10,
      );
    });
  },
);

test.each([0.8, 0.98, 0.999])(
  "forgetting by %d is a weighted fit on its effective number of rows",
  (forget) => {
    follow("y ~ x", { forget }, (model, rows) => {
      const weights = rows.map(({ x }, at) => (x === null ? 0 : forget ** (rows.length - 1 - at)));
      const fresh = fit(rows, "y ~ x", { weights });
      const sum = (power) => weights.reduce((total, weight) => total + weight ** power, 0);
      expect(model.n).toBe(Math.round(sum(1) ** 2 / sum(2)));
      expectClose(estimates(model), estimates(fresh), 1e-9);
      const widened = stdErrors(fresh).map((error) => error * Math.sqrt(fresh.dfResidual / model.dfResidual));
      expectClose(stdErrors(model), widened, 1e-9);
      expect(loadModel(throughJson(model)).predict([{ x: 1 }])).toEqual(model.predict([{ x: 1 }]));
    });
  },
);

test("a row is copied, and text and dates are read as in a table", () => {
  const rows = [1, 3, 2, 5].map((y, at) => ({ day: new Date(at * 86_400_000), y: String(y) }));
  const live = online("y ~ day");
  const reused = {};
  for (const row of rows) live.add(Object.assign(reused, row));
  expectClose(estimates(live.model()), [1.1, 1.1], 1e-14);
});

test("a bad row is named, and the fit goes on without it", () => {
  const live = online("y ~ log(x)");
  const good = [1, 2, 3, 4].map((x) => ({ x, y: x * x }));
  for (const row of good) live.add(row);
  expect(thrownBy(() => live.add({ x: "12o3", y: 1 })).place).toEqual({ row: 5, column: "x" });
  live.add({ x: -1, y: 1 });
  expect(thrownBy(() => live.model()).place).toEqual({ row: 5, column: "x" });
  expect(estimates(live.model())).toEqual(estimates(fit(good, "y ~ log(x)")));

  live.add({ x: 0, y: 1 });
  expect(thrownBy(() => ROWS.forEach(() => void live.add(good[0]))).place.row).toBe(6);
  live.add(good[1]);
  expect(live.model()).toMatchObject({ n: 1023, dropped: 2 });
});

test("a mistyped first row does not make a number categorical", () => {
  const live = online("y ~ x");
  live.add({ x: "12o3", y: 1 });
  expect(thrownBy(() => live.add({ x: 5, y: 2 })).message).toContain("the first row held text");
});

test("misuse is refused", () => {
  expect(thrownBy(() => online("y ~ x").model()).code).toBe("TOO_FEW_ROWS");
  expect(thrownBy(() => online("y ~ x").add([{ x: 1, y: 2 }])).code).toBe("BAD_SHAPE");
  expect(thrownBy(() => online("y ~ z").add({ x: 1, y: 2 })).code).toBe("UNKNOWN_COLUMN");
  expect(thrownBy(() => online("y ~ x | g").add(ROWS[1])).code).toBe("UNSUPPORTED");
  expect(thrownBy(() => online("y ~ x", { window: 5, forget: 0.9 })).code).toBe("BAD_OPTION");
  expect(thrownBy(() => online("y ~ lag(x)").add(ROWS[1])).code).toBe("UNSUPPORTED");
  expect(thrownBy(() => online("y ~ scale(x)").add(ROWS[1])).code).toBe("NEEDS_ROWS");
  expect(thrownBy(() => online(ROWS)).code).toBe("BAD_FORMULA");
  expect(thrownBy(() => online("y ~ x", { forget: 1.5 })).code).toBe("BAD_OPTION");
});
