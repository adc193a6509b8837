import { expect, test } from "vitest";
import { trend } from "../../src/api/trend.ts";
import { expectClose, thrownBy } from "../reference/support.js";
import { seeded } from "../support/random.js";

const PAIRS = [
  [1, 1],
  [2, 3],
  [3, 2],
  [4, 5],
];
const DAY = 86_400_000;

test("a line through pairs has R's figures", () => {
  const line = trend(PAIRS);
  expectClose(line, { slope: 1.1, intercept: 0, equation: "y = 1.1x", rSquared: 121 / 175 }, 1e-14);
  expectClose(line.predict(5), 5.5, 1e-14);
  expectClose(line.model.coefficients[1].stdError, 0.5196152423, 1e-9);
  expectClose(
    line.curve({ n: 2, to: 5 })[1],
    { x: 5, y: 5.5, lower: -0.622782173, upper: 11.62278217 },
    1e-8,
  );
  expectClose(line.curve({ from: 5, to: 6, interval: "prediction" })[0], { lower: -2.404477796 }, 1e-8);
  expect(line.curve({ n: 4 }).map(({ x }) => x)).toEqual([1, 2, 3, 4]);
});

test("points may be objects, with keys or accessors, and hold text or gaps", () => {
  const rows = PAIRS.map(([a, b]) => ({ a, b, x: String(a), y: b }));
  const lines = [
    trend(rows),
    trend(rows, { x: "a", y: (row) => row.b }),
    trend(rows, { x: (_, index) => index + 1 }),
    trend(
      PAIRS.map((pair) => pair.toReversed()),
      { x: 1, y: 0 },
    ),
    trend([[null, 9], ...PAIRS, [7, ""]]),
  ];
  for (const line of lines) expect(line.equation).toBe("y = 1.1x");
  expect(lines[4].model.dropped).toBe(2);
});

test("dates count in days, and come back as dates", () => {
  const line = trend(PAIRS.map(([x, y]) => [new Date((20_000 + x) * DAY), y]));
  expectClose(
    [line.slope, line.predict(new Date(20_005 * DAY)), line.predict(20_005 * DAY)],
    [1.1, 5.5, 5.5],
    1e-12,
  );
  expect(line.curve({ n: 3, to: new Date(20_005 * DAY) })[1].x).toEqual(new Date(20_003 * DAY));
});

test.each([
  ["linear", (x) => 3 - x, "y = -x + 3"],
  ["linear", () => 7, "y = 7"],
  ["polynomial", (x) => 2 * x * x - 3 * x + 1, "y = 2x^2 - 3x + 1"],
  ["exponential", (x) => 2 * Math.exp(-0.5 * x), "y = 2 exp(-0.5x)"],
  ["power", (x) => 2 * x ** 1.5, "y = 2x^1.5"],
  ["logarithmic", (x) => 2 + 1.5 * Math.log(x), "y = 1.5 ln(x) + 2"],
])("a %s curve is recovered", (type, curve, equation) => {
  const found = trend(
    [1, 2, 3, 5, 8].map((x) => [x, curve(x)]),
    { type },
  );
  expect(found.equation).toBe(equation);
  expectClose(found.predict(10), curve(10), 1e-12);
  expectClose(found.curve().at(-1), { y: curve(8), lower: curve(8), upper: curve(8) }, 1e-10);
});

/** Reads an equation as a person would. */
function evaluate(equation, x) {
  const code = equation
    .slice(4)
    .replace(/(\d) ?(?=[x(]|ln|exp)/g, "$1*")
    .replaceAll("^", "**")
    .replace(/ln|exp/g, (name) => (name === "ln" ? "Math.log" : "Math.exp"));
  return new Function("x", `return ${code}`)(x);
}

test.each([1, 2020, 1.7e12])("an equation reproduces its curve from x = %d", (start) => {
  const { normal } = seeded(2);
  const points = Array.from({ length: 30 }, (_, at) => [start + at, 50 + at + 5 * normal()]);
  // The logarithm of a large x has too few digits to tell its values apart.
  const types = start < 1e6 ? ["linear", "exponential", "power", "logarithmic"] : ["linear", "exponential"];
  for (const options of [...types.map((type) => ({ type })), { degree: 2 }, { degree: 6 }]) {
    const found = trend(points, options);
    const { equation } = found;
    for (const { x, y } of found.curve({ n: 9 }))
      expect(Math.abs(evaluate(equation, x) - y), equation).toBeLessThan(1e-3);
  }
});

test("two points give a line with no band", () => {
  expect(trend(PAIRS.slice(0, 2)).curve()[0]).toEqual({ x: 1, y: 1, lower: Number.NaN, upper: Number.NaN });
});

test.each([
  [[], {}, "TOO_FEW_ROWS"],
  [
    [
      [1, 2],
      [1, 3],
    ],
    {},
    "TOO_FEW_ROWS",
  ],
  [PAIRS, { degree: 4 }, "TOO_FEW_ROWS"],
  [PAIRS, { type: "power", degree: 2 }, "BAD_OPTION"],
  [[...PAIRS, [5, 0]], { type: "exponential" }, "BAD_VALUE"],
  [
    [
      ["a", 1],
      ["b", 2],
    ],
    {},
    "BAD_VALUE",
  ],
  [[...PAIRS, null], {}, "BAD_SHAPE"],
  [[1, 2, 3], {}, "BAD_SHAPE"],
  [{ x: [1], y: [2] }, {}, "BAD_SHAPE"],
  [[{ a: 1, y: 2 }], {}, "UNKNOWN_COLUMN"],
])("%j with %j is refused", (points, options, code) => {
  expect(thrownBy(() => trend(points, options)).code).toBe(code);
});
