import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fit, summarize } from "../../dist/index.js";
import { seeded } from "../support/random.js";
import { estimates, expectClose, stdErrors } from "./support.js";

// A fit may use plain doubles only past 4e6 products (rows × columns²). These columns take the large table there.
const PADDING = ["c", "d", "e", "f", "h", "i"];
const padded = (terms) => `y ~ ${PADDING.join(" + ")} + ${terms}`;

const FORMULAS = ["a + b", "a * g + b", "poly(a, 3) + b + g", "a * b", "g + g:a + b"].map(padded);
const OPTIONS = [{}, { weights: "w" }, { se: "hc3" }, { weights: "w", cluster: "site" }];

/** Synthetic columns on a grid of 1/64, so that adding a whole number to one rounds nothing. */
function makeTable(count) {
  const { normal, uniform } = seeded(count);
  const column = (make) => Float64Array.from({ length: count }, (_, row) => Math.round(make(row) * 64) / 64);
  const a = column(() => 3 * normal());
  const b = column((row) => a[row] + normal());
  return {
    ...Object.fromEntries(PADDING.map((name) => [name, column(normal)])),
    a,
    b,
    g: Array.from(a, (_, row) => "pqr"[row % 3]),
    w: column(() => 0.5 + uniform()),
    site: column((row) => row % 23),
    y: column((row) => 2 * a[row] - b[row] + (row % 3) + normal()),
  };
}

const mapColumns = (table, change) =>
  Object.fromEntries(Object.entries(table).map(([name, values]) => [name, change(values, name)]));
const slice = (table, start, end) => mapColumns(table, (values) => values.slice(start, end));
const alter = (table, amounts, change) =>
  mapColumns(table, (values, name) =>
    name in amounts ? values.map((value) => change(value, amounts[name])) : values,
  );

function sortBy(table, name, direction) {
  const keys = table[name];
  const order = [...keys.keys()].sort(
    (one, other) => direction * ((keys[one] > keys[other]) - (keys[one] < keys[other])),
  );
  return mapColumns(table, (values) => values.map((_, row) => values[order[row]]));
}

/** What no change of units or origin can alter, once those of the response are undone. */
function essence(table, formula, options, { unit = 1, origin = 0, weight = 1 } = {}) {
  const model = fit(table, formula, options);
  const intervals = model.predictInterval(slice(table, 0, 5), { interval: "confidence" });
  return {
    aliased: model.aliased,
    rSquared: model.rSquared,
    sigma: model.sigma / unit / Math.sqrt(options.weights ? weight : 1),
    fStatistic: model.fStatistic,
    lastStatistic: model.coefficients.at(-1).statistic,
    intervals: intervals.map(({ fit, upper }) => [(fit - origin) / unit, (upper - origin) / unit]),
  };
}

const same = (actual, expected) => expectClose(actual, expected, 1e-9, { floor: 1e-3 });
const figures = (model) => [
  model.coefficients.map(({ term }) => term),
  estimates(model),
  stdErrors(model),
  model.aic,
];

describe.each([
  [60, 60],
  [110_000, 8],
])("on %i rows", (count, numRuns) => {
  const table = makeTable(count);
  const holds = (arbitraries, check, optionSets = OPTIONS) => {
    const inputs = [fc.constantFrom(...FORMULAS), fc.constantFrom(...optionSets), fc.record(arbitraries)];
    fc.assert(fc.property(...inputs, check), { seed: count, numRuns, endOnFailure: true });
  };

  test("shifting the columns changes no fitted value", () => {
    const offset = fc.constantFrom(0, 2020, -1e6, 1.7e12);
    holds({ a: offset, b: offset, y: fc.constantFrom(0, 1e4) }, (formula, options, offsets) => {
      const moved = alter(table, offsets, (value, offset) => value + offset);
      same(essence(moved, formula, options, { origin: offsets.y }), essence(table, formula, options));
    });
  });

  test("rescaling the columns and weights changes only the units", () => {
    const [wild, mild] = [fc.constantFrom(1e-150, 1e-9, 1, 1e20, 1e150), fc.constantFrom(1e-7, 1, 1e7)];
    // The cube of a must remain a double.
    holds({ a: mild, b: wild, y: wild, w: mild }, (formula, options, units) => {
      const scaled = alter(table, units, (value, unit) => value * unit);
      same(
        essence(scaled, formula, options, { unit: units.y, weight: units.w }),
        essence(table, formula, options),
      );
    });
  });

  test("sorting the rows changes nothing", () => {
    const order = { key: fc.constantFrom("a", "g", "w", "y"), direction: fc.constantFrom(1, -1) };
    holds(order, (formula, options, { key, direction }) => {
      same(
        figures(fit(sortBy(table, key, direction), formula, options)),
        figures(fit(table, formula, options)),
      );
    });
  });

  test("cutting sorted rows anywhere and merging in any order changes nothing", () => {
    const cuts = fc.uniqueArray(fc.integer({ min: 1, max: count - 1 }), { minLength: 1, maxLength: 6 });
    const check = (formula, options, { cuts, key }) => {
      const sorted = sortBy(table, key, 1);
      const before = (end) => Math.max(0, ...cuts.filter((cut) => cut < end));
      const parts = [...cuts, count].map((end) =>
        summarize(slice(sorted, before(end), end), formula, options),
      );
      same(figures(fit(parts.reduce((all, part) => all.merge(part)))), figures(fit(table, formula, options)));
    };
    holds({ cuts, key: fc.constantFrom("a", "g") }, check, OPTIONS.slice(0, 2));
  });

  test.each([1e-150, 1, 1e150])("a column that is a sum of others is aliased at size %d", (unit) => {
    const sum = table.a.map((a, row) => (0.1 * a + 0.7 * table.b[row] + 1000) * unit);
    const model = fit({ ...table, sum }, padded("g + a + b + sum"));
    expect(model.aliased).toEqual(["sum"]);
    same(estimates(model).slice(0, -1), estimates(fit(table, padded("g + a + b"))));
  });
});

test.each([1e-300, 1e-170, 1e-90, 1e90, 1e160, 1e300])(
  "weights of size %d give the same fit, or are refused",
  (w) => {
    const table = makeTable(60);
    const heavy = alter(table, { w }, (value, unit) => value * unit);
    for (const options of [
      { weights: "w" },
      { weights: "w", se: "hc1" },
      { weights: "w", cluster: "site" },
    ]) {
      let model;
      try {
        model = fit(heavy, "y ~ a + g", options);
      } catch (error) {
        expect(error.code).toBe("BAD_VALUE");
        expect(Math.abs(Math.log10(w))).toBeGreaterThan(100);
        continue;
      }
      same(model.coefficients, fit(table, "y ~ a + g", options).coefficients);
    }
  },
);
