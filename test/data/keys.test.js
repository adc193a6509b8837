import { describe, expect, test } from "vitest";
import { KeyIndex, keyPart } from "../../src/data/keys.ts";
import { seeded } from "../support/random.js";

/** Kinds of identifier, as functions of a random draw and the batch. */
const KINDS = {
  close: (draw) => draw(300) - 100,
  rising: (draw, batch) => batch * 150 + draw(200),
  falling: (draw, batch) => -batch * 150 - draw(200),
  far: (draw) => draw(500) * 1e9,
  "far until they fill in": (draw) => draw(30_000),
  "close, then fractions": (draw, batch) => draw(50) / (batch > 5 ? 4 : 1),
  huge: (draw) => 2 ** 53 + 2 * draw(20),
  zeros: (draw) => [0, -0, 1e-300, Number.POSITIVE_INFINITY][draw(4)],
  text: (draw) => `é${draw(900)}`,
  mixed: (draw, batch) =>
    batch % 3 === 1 ? ["01", "1", "1.0", "NaN", "", "9007199254740993"][draw(6)] : draw(9),
};

function asColumn(values, labelled) {
  if (!labelled && values.every((value) => typeof value === "number")) return Float64Array.from(values);
  const labels = ["unused", ...new Set(values.map(String))].reverse();
  return { labels, codes: Int32Array.from(values, (value) => labels.indexOf(String(value))) };
}

describe("KeyIndex numbers keys as a Map of their labels does", () => {
  const cases = [
    ...Object.keys(KINDS).map((kind) => [kind]),
    ["close", "rising"],
    ["text", "far"],
    ["mixed", "zeros", "falling"],
  ];
  test.each(cases.map((kinds) => [kinds.join(" × "), kinds]))("%s", (_, kinds) => {
    const { uniform } = seeded(7);
    const draw = (below) => Math.floor(uniform() * below);
    const index = new KeyIndex(kinds.length);
    const known = new Map();
    for (let batch = 0; batch < 40; batch++) {
      const values = kinds.map((kind) =>
        Array.from({ length: batch === 2 ? 0 : 200 }, () => KINDS[kind](draw, batch)),
      );
      const names = values[0].map((_, row) => values.map((column) => String(column[row])).join("|"));
      const part = structuredClone(keyPart(values.map((column) => asColumn(column, draw(3) === 0))));
      expect([...index.find(part)]).toEqual(names.map((name) => known.get(name) ?? -1));
      for (const name of names) if (!known.has(name)) known.set(name, known.size);
      expect([...index.add(part)]).toEqual(names.map((name) => known.get(name)));
    }
    const names = [...known.keys()];
    for (const each of [index, KeyIndex.from(structuredClone(index.toPart()))]) {
      expect(each.count).toBe(known.size);
      expect(names.map((_, code) => each.labels(code).join("|"))).toEqual(names);
      expect(names.map((name) => each.codeOf(name.split("|")))).toEqual([...known.values()]);
    }
  });
});

test("a missing cell, or a fraction among whole numbers, is not found", () => {
  const index = KeyIndex.from([Float64Array.of(1, 2)]);
  expect([...index.find([Float64Array.of(Number.NaN, 1.5, 2)])]).toEqual([-1, -1, 1]);
  expect([...index.find(keyPart([{ codes: Int32Array.of(-1, 0), labels: ["1"] }]))]).toEqual([-1, 0]);
});

test("the limit allows exactly its number of keys", () => {
  const index = new KeyIndex(2, { most: 3, exceeded: () => new Error("Too many.") });
  index.add([Float64Array.of(1, 1, 2, 2), Float64Array.of(1, 2, 1, 1)]);
  expect(() => index.add([Float64Array.of(2), Float64Array.of(2)])).toThrow("Too many.");
});

test("labels that come as bytes are the same keys as labels that come as strings", () => {
  for (const labels of [
    ["a", "", "17", "1e+21", "1-2", "Infinity"],
    ["a", "é"],
  ]) {
    const codes = Int32Array.from(labels.keys());
    const utf8 = new TextEncoder().encode(labels.map((label) => `${label}\0`).join(""));
    expect(keyPart([{ codes, labels, utf8 }])).toEqual(keyPart([{ codes, labels }]));
  }
});
