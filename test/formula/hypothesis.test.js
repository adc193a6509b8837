import { expect, test } from "vitest";
import { findTerm, parseHypothesis } from "../../src/formula/hypothesis.ts";

const NAMES = [
  "(Intercept)",
  "a",
  "b",
  "a:b",
  "a-b",
  "gsouth east",
  "I(x > 1)TRUE",
  "cut(x, 2)(0,1]",
  "t::-1",
  "2020",
  "g=1",
];
const read = (text) =>
  parseHypothesis(text, NAMES).map(({ weights, value }) => [
    Object.fromEntries(weights.flatMap((weight, index) => (weight ? [[NAMES[index], weight]] : []))),
    value,
  ]);

test.each([
  [
    "a = b, 2 * a + a:b = 1",
    [
      [{ a: 1, b: -1 }, 0],
      [{ a: 2, "a:b": 1 }, 1],
    ],
  ],
  ["a", [[{ a: 1 }, 0]]],
  [
    "a = b == 1",
    [
      [{ a: 1, b: -1 }, 0],
      [{ b: 1 }, 1],
    ],
  ],
  ["(a + b) / 2 - 1 = -(Intercept) * 1e1", [[{ "(Intercept)": 10, a: 0.5, b: 0.5 }, 1]]],
  [
    "a-b = 0, a - b = 0",
    [
      [{ "a-b": 1 }, 0],
      [{ a: 1, b: -1 }, 0],
    ],
  ],
  ["gsouth east = I(x>1)TRUE", [[{ "gsouth east": 1, "I(x > 1)TRUE": -1 }, 0]]],
  [
    "cut(x, 2)(0,1], t::-1 = -1",
    [
      [{ "cut(x, 2)(0,1]": 1 }, 0],
      [{ "t::-1": 1 }, -1],
    ],
  ],
  [
    "`2020` = 2020, g=1=1",
    [
      [{ 2020: 1 }, 2020],
      [{ "g=1": 1 }, 1],
    ],
  ],
])("%s", (text, expected) => expect(read(text)).toEqual(expected));

test("each restriction keeps its own text", () => {
  expect(parseHypothesis(" a = b ,b", NAMES).map(({ text }) => text)).toEqual(["a = b", "b"]);
});

test.each([
  ["a * b = 0", "only linear"],
  ["1 / a = 2", "only linear"],
  ["a = a", "says nothing"],
  ["a / 0", "not finite"],
  ["a > 0", 'Only "="'],
  ["a >= 0", 'Only "="'],
  ["a =", "is missing"],
  ["", "is missing"],
  ["(a + b", '")" is missing'],
  ["gsouth eats = 0", 'Did you mean "gsouth east"'],
  ["b:a = 0", 'no coefficient "b:a"'],
  [`${"(".repeat(1e4)}a`, "nested"],
])("%.20s is refused", (text, reason) => expect(() => parseHypothesis(text, NAMES)).toThrow(reason));

test("a term is found however it is spaced or ordered", () => {
  const terms = [["x"], ["ns(z, df = 3)"], ["x", "floor area"]].map((term) =>
    term.map((label) => ({ label })),
  );
  expect(["ns(z,df=3)", "`floor area`:x", "x", "x = 0"].map((text) => findTerm(text, terms))).toEqual([
    1, 2, 0, -1,
  ]);
});
