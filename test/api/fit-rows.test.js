import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { fitRows } from "../../src/api/fit-rows.ts";
import { fit } from "../../src/api/memory.ts";
import { fitRows as fitRowsInNode } from "../../src/node/fit-rows.ts";

const ROWS = Array.from({ length: 9000 }, (_, row) => ({
  x: row % 11 === 3 ? null : Math.sin(row),
  g: "abc"[row % 3],
  firm: row % 40,
  y: 2 * Math.sin(row) + (row % 3) + Math.cos(7 * row),
}));
const FORMULA = "y ~ x + g";

function* generate(rows = ROWS) {
  yield* rows;
}

async function* reusingOneObject() {
  const row = {};
  for (const next of ROWS) yield Object.assign(row, next);
}

function expectSame(model, options) {
  const expected = fit(ROWS, FORMULA, options);
  expect([model.n, model.dropped]).toEqual([expected.n, expected.dropped]);
  for (const [at, { estimate, stdError }] of expected.coefficients.entries()) {
    expect(model.coefficients[at].estimate).toBeCloseTo(estimate, 13);
    expect(model.coefficients[at].stdError).toBeCloseTo(stdError, 13);
  }
}

test.each([
  ["an array", () => ROWS],
  ["a generator", generate],
  ["a cursor that reuses its row", reusingOneObject],
  ["a Node stream", () => Readable.from(ROWS)],
  ["a web stream", () => Readable.toWeb(Readable.from(ROWS))],
])("fits %s as fit does", async (_, make) => expectSame(await fitRows(make(), FORMULA)));

test.each([{ se: "hc3" }, { cluster: "firm" }])("reads the rows twice for %j", async (options) => {
  expectSame(await fitRows(async () => generate(), FORMULA, options), options);
  expectSame(await fitRows(new Set(ROWS), FORMULA, options), options);
  expectSame(await fitRowsInNode(reusingOneObject(), FORMULA, options), options);
  expect((await fitRows(generate(ROWS.slice(0, 100)), FORMULA, options)).n).toBe(91);
});

test("refuses a second pass before it makes the first, and releases the cursor", async () => {
  const seen = { rows: 0, isReleased: false };
  function* endless() {
    try {
      for (;;) yield ROWS[seen.rows++ % 100];
    } finally {
      seen.isReleased = true;
    }
  }
  await expect(fitRows(endless(), FORMULA, { se: "hc3" })).rejects.toMatchObject({ code: "NEEDS_ROWS" });
  expect(seen).toEqual({ rows: 2000, isReleased: true });
});

test("refuses a function that does not start afresh", async () => {
  const once = generate();
  await expect(fitRows(() => once, FORMULA, { se: "hc3" })).rejects.toMatchObject({ code: "SOURCE_CHANGED" });
});

test("a late key is an error only if the formula would have used it", async () => {
  const rows = [...ROWS, { ...ROWS[0], late: 1 }];
  for (const formula of [undefined, "y ~ .", "y~.-firm"]) {
    await expect(fitRows(generate(rows), formula)).rejects.toMatchObject({
      code: "BAD_SHAPE",
      place: { row: 9001 },
    });
  }
  expect((await fitRows(generate(rows), "y ~ I(0.5 * x)")).n).toBe(fit(ROWS, FORMULA).n + 1);
});

test("names the row of a bad cell, and takes the options for cells", async () => {
  const rows = [...ROWS, { x: "void", g: "a", y: 1 }];
  await expect(fitRows(generate(rows), FORMULA)).rejects.toMatchObject({ place: { row: 9001, column: "x" } });
  expect((await fitRows(generate(rows), FORMULA, { na: ["void"] })).n).toBe(fit(ROWS, FORMULA).n);
});

test.each([
  [Promise.resolve(ROWS), "Put await"],
  ["houses.csv", "fitFile"],
  [Readable.from([Buffer.from("x,y")]), "fitFile"],
  [generate([]), "no rows"],
])("says what is wrong with %o", (rows, words) => expect(fitRows(rows, FORMULA)).rejects.toThrow(words));

test("a cursor's own failure comes through, and a silent one can be cancelled", async () => {
  async function* ending(last) {
    yield* ROWS;
    await last();
  }
  await expect(
    fitRows(
      ending(() => Promise.reject(new Error("lost"))),
      FORMULA,
    ),
  ).rejects.toThrow("lost");
  const control = new AbortController();
  const silent = ending(() => new Promise(() => setTimeout(() => control.abort())));
  await expect(fitRows(silent, FORMULA, { signal: control.signal })).rejects.toMatchObject({
    code: "ABORTED",
  });
});
