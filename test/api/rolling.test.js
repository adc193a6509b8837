import { expect, test } from "vitest";
import { fit } from "../../src/api/memory.ts";
import { rolling } from "../../src/api/rolling.ts";
import { writeRollingFits } from "../../src/output/rolling-lines.ts";
import { openSource } from "../../src/read/index.ts";
import { expectClose, thrownBy } from "../reference/support.js";
import { seeded } from "../support/random.js";

function table(count, change = () => {}) {
  const random = seeded(5);
  return Array.from({ length: count }, (_, at) => {
    const [x, z] = [random.normal(), random.normal()];
    const row = { x, z, w: 0.1 + random.uniform(), y: 1 + 2 * x - z + random.normal() };
    return { ...row, ...change(at, row, random) };
  });
}

function freshCoefficients(rows, formula, options) {
  try {
    return fit(rows, formula, options).coefficients;
  } catch (error) {
    if (error.code === "TOO_FEW_ROWS") return [];
    throw error;
  }
}

function expectFreshFits(rows, formula, { window, ...options }, tolerance = 1e-9) {
  const { terms, estimates, stdErrors } = rolling(rows, formula, { window, ...options });
  expect(estimates[0]).toHaveLength(rows.length);
  for (let end = 0; end < rows.length; end++) {
    const fresh =
      end + 1 < window ? [] : freshCoefficients(rows.slice(end + 1 - window, end + 1), formula, options);
    if (fresh.length > 0) expect(terms).toEqual(fresh.map(({ term }) => term));
    for (const [at, term] of terms.entries()) {
      const { estimate, stdError } = fresh[at] ?? {};
      for (const [found, wanted, scale] of [
        [estimates[at][end], estimate, Math.abs(estimate) + stdError || 1],
        [stdErrors[at][end], stdError, stdError],
      ]) {
        const agrees =
          typeof wanted === "number"
            ? Math.abs(found - wanted) <= tolerance * scale + 1e-25
            : Number.isNaN(found);
        if (!agrees) expect.fail(`${term} at row ${end} is ${found}, not ${wanted}`);
      }
    }
  }
}

const CASES = {
  "ordinary rows": () => {},
  "1e12 in a predictor, on and off the start of a block": (at) => (at === 40 || at === 93) && { x: 1e12 },
  "1e12 in the response": (at) => (at === 40 || at === 93) && { y: 1e12 },
  "a jump of 1e12 in level": (at, { x }) => at > 50 && { x: x + 1e12 },
  "a very close fit": (_, { x, z }, { normal }) => ({ y: x - z + 1e-7 * normal() }),
  "an exact fit": (at) => ({ x: at % 7, z: at % 5, y: 3 + (at % 7) }),
  "nearly collinear predictors": (_, { x, z }) => ({ z: x + 1e-6 * z }),
  "a predictor that is aliased for a while": (at, { x }) => at > 30 && at < 90 && { z: 3 * x + 0.1 },
  "a predictor that is constant for a while": (at) => at > 30 && at < 90 && { x: 0.1 },
  "differences that are only rounding": (at) => ({ x: 1e9 + (at % 2) * 2 ** -23 }),
  "missing values": (_, __, { uniform }) => uniform() < 0.3 && { x: null },
  "a long gap before 1e12": (at) => (at > 45 && at < 79 ? { y: null } : at === 79 && { x: 1e12 }),
  "1e12 just after a missing start of a block": (at) =>
    at === 40 ? { y: null } : at === 41 && { x: 1e12, z: 1e12 },
  "tiny values": (_, { x }) => ({ x: x * 1e-170 }),
};

test.each(Object.keys(CASES))("every window equals a fresh fit with %s", (kind) => {
  const rows = table(131, CASES[kind]);
  expectFreshFits(rows, "y ~ x + z", { window: 20 });
  expectFreshFits(rows, "y ~ x + z", { window: 13, weights: "w" });
});

test.each(["y ~ 1", "y ~ 0 + x + z", "y ~ x * z", "log(w) ~ exp(x)", "y ~ poly(t, 2)", "y ~ poly(t, 3) + x"])(
  "every window of %s equals a fresh fit",
  (formula) => {
    expectFreshFits(
      table(70, (at) => ({ t: 1.7e12 + 1000 * at })),
      formula,
      { window: 15 },
    );
  },
);

test("a row of 1e12 leaves no trace once it has gone", () => {
  const rows = table(131, (at) => (at === 40 || at === 93) && { x: 1e12, y: 2e12 });
  // While it is in the window, the RSS is 1e-24 of the squares, and neither method has more than seven digits of it.
  expectFreshFits(rows, "y ~ x + z", { window: 20 }, 1e-5);
  const after = (given) => rolling(given, "y ~ x + z", { window: 20 }).stdErrors[1].slice(60, 93);
  expectClose([...after(rows)], [...after(table(131))], 1e-11);
});

test.each([3, 4, 30, 31])("a window of %i rows in a table of 30", (window) => {
  expectFreshFits(table(30), "y ~ x + z", { window });
});

test("lags reach back before the window, and a subset leaves gaps in it", () => {
  const rows = table(60, (at) => ({ g: "ab"[at % 2] }));
  const byHand = rows.map(({ y, w, g }, at) => ({
    y: w > 0.3 ? y : null,
    x: rows[at - 1]?.y,
    a: Number(g === "a"),
  }));
  const found = rolling(rows, 'y ~ lag(y) + ifelse(g == "a", 1, 0)', { window: 20, subset: "w > 0.3" });
  expect(found.estimates).toEqual(rolling(byHand, "y ~ x + a", { window: 20 }).estimates);
  expect(found.n[59]).toBe(rows.slice(40).filter(({ w }) => w > 0.3).length);
  expect(found.estimates[1].slice(19).every(Number.isFinite)).toBe(true);
});

test("what cannot be rolled is refused", () => {
  const rows = table(9, (at) => ({ g: "ab"[at % 2] }));
  const codeOf = (formula, options) => thrownBy(() => rolling(rows, formula, options)).code;
  expect(codeOf("y ~ x", {})).toBe("BAD_OPTION");
  expect(codeOf("y ~ x + z", { window: 2 })).toBe("TOO_FEW_ROWS");
  expect(codeOf("y ~ x", { window: 1e9 })).toBe("LIMIT");
  expect(codeOf("y ~ g", { window: 5 })).toBe("UNSUPPORTED");
  expect(codeOf("y ~ x | g", { window: 5 })).toBe("UNSUPPORTED");
});

test("a file's fits are written as it is read, one line for each row", async () => {
  const rows = table(40_000);
  const source = await openSource(new Blob([`x,y\n${rows.map(({ x, y }) => `${x},${y}\n`).join("")}`]));
  const pieces = [];
  await writeRollingFits(source, "y ~ x", { window: 77 }, (text) => pieces.push(text));
  const lines = pieces.join("").trimEnd().split("\n");
  const { estimates, stdErrors, n } = rolling(rows, "y ~ x", { window: 77 });
  expect(pieces.length).toBeGreaterThan(2);
  expect(lines.slice(0, 2)).toEqual(["row,(Intercept),x,stdError((Intercept)),stdError(x),n", "1,,,,,"]);
  expect(lines.slice(77)).toEqual(
    rows
      .map((_, row) => [row + 1, ...[...estimates, ...stdErrors, n].map((column) => column[row])].join())
      .slice(76),
  );
});
