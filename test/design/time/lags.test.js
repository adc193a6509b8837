import { describe, expect, test } from "vitest";
import { tableSource } from "../../../src/data/memory.ts";
import { planLags } from "../../../src/design/time/lags.ts";
import { openSource } from "../../../src/read/index.ts";
import { carryOut, carryOutSync } from "../../../src/run/pass.ts";
import { thrownBy } from "../../reference/support.js";
import { seeded } from "../../support/random.js";
import { shuffled } from "../../support/shuffle.js";

/** The lag of `x` on each row, with null where it is missing. */
function* planColumn(given, { steps = 1, as = "number", ...roles }) {
  const { source, step } = yield* planLags(given, { lags: [{ name: "lag", column: "x", steps }], ...roles });
  const field = source.fields.length - 1;
  const values = [];
  const run = ({ columns: [column] }) =>
    column.codes
      ? Array.from(column.codes, (code) => column.labels[code] ?? null)
      : Array.from(column, (value) => (Number.isNaN(value) ? null : value));
  const request = { columns: [{ field, type: source.fields[field].type, as }], batchRows: 50 };
  yield { source, request, task: { run }, take: (part) => values.push(...part) };
  return { values, step, warnings: source.warnings() };
}

const lagged = (data, options = {}) => carryOutSync(planColumn(tableSource(data), options));
/** For each time, the position of the row that is its lag. */
const series = (t, options) => lagged({ t, x: t.map((_, row) => row) }, { time: "t", ...options });
const unbroken = (t) => t.map((_, row) => (row === 0 ? null : row - 1));
const times = (count, timeAt) => Array.from({ length: count }, (_, row) => timeAt(row));
const utc = (...parts) => new Date(Date.UTC(...parts));

function panel(seed, units) {
  const { uniform } = seeded(seed);
  const rows = times(units * 40, (row) => ({ id: `u${row % units}`, t: Math.floor(row / units), x: row }));
  return rows.filter(() => uniform() < 0.8);
}

function lookUp(rows, steps) {
  const known = new Map(rows.map(({ id, t, x }) => [`${id} ${t}`, x]));
  return rows.map(({ id, t }) => known.get(`${id} ${t - steps}`) ?? null);
}

test.each([1, 2, 25, -1, -3, 0])(
  "a lag of %i in a shuffled panel with gaps is the value at that time",
  (steps) => {
    const rows = shuffled(panel(1, 150));
    expect(lagged(rows, { steps, time: "t", panel: ["id"] }).values).toEqual(lookUp(rows, steps));
  },
);

test("a file's rows keep their order across its batches", async () => {
  const rows = shuffled(panel(2, 900));
  const text = `id,t,x,note\n${rows.map(({ id, t, x }) => `${id},${t},${x},"two\nlines"\n`).join("")}`;
  const source = await openSource(new Blob([text]));
  const { values } = await carryOut(planColumn(source, { time: "t", panel: ["id"] }));
  await source.close();
  expect(values).toEqual(lookUp(rows, 1));
});

test("with no time, rows follow one another within their units", () => {
  const data = { a: ["p", "q", "p", "p", "q"], b: [1, 1, 1, 2, 1], x: [1, 2, null, 4, 5] };
  expect(lagged(data).values).toEqual([null, 1, 2, null, 4]);
  expect(lagged(data, { panel: ["a"] }).values).toEqual([null, null, 1, null, 2]);
  expect(lagged(data, { panel: ["a", "b"], steps: -1 }).values).toEqual([null, 5, null, null, null]);
});

test("a row with no time or no unit has no lag and is no lag", () => {
  const data = { id: ["a", null, "a", "a", "a"], t: [1, 2, null, 3, 4], x: [1, 2, 3, 4, 5] };
  expect(lagged(data, { time: "t", panel: ["id"] }).values).toEqual([null, null, null, null, 4]);
});

test.each([
  [
    ["b", null, "a", "b"],
    [null, "b", null, "a"],
  ],
  [
    [true, false, true],
    [null, "TRUE", "FALSE"],
  ],
  [
    [2.5, 7, 1],
    [null, "2.5", "7"],
  ],
  [
    ["2020-01-31", "2020-02-01"],
    [null, "2020-01-31"],
  ],
])("%j can be lagged as labels", (x, expected) => {
  expect(lagged({ x }, { as: "label" }).values).toEqual(expected);
});

test("a repeated time names the unit and both rows", async () => {
  const source = await openSource(new Blob(["id,t,x\na,1,1\nb,1,2\na,2,3\nb,1,4\n"]));
  const failure = carryOut(planColumn(source, { time: "t", panel: ["id"] }));
  await expect(failure).rejects.toThrow(
    /line 5, column "t": The time 1 occurs twice in the unit "b", here and at line 3/,
  );
  expect(thrownBy(() => series([1, 2, 1])).message).toMatch(/row 3.*row 1.*option panel/);
});

test("a cell that cannot be read keeps its column among the lags", () => {
  const lags = [{ name: "lag", column: "x", steps: 1 }];
  const { source } = carryOutSync(planLags(tableSource({ x: [1, 2, 3], y: [1, "?!", 3] }), { lags }));
  const columns = [2, 1].map((field) => ({ field, type: "number", as: "number" }));
  const [faults] = source.run({ columns, batchRows: 9, tolerant: true }, { run: (batch) => batch.faults });
  expect(faults).toMatchObject([{ row: 1, column: 1 }]);
});

test("an infinite time is refused", () => {
  expect(thrownBy(() => series([1, Infinity])).place).toEqual({ row: 2, column: "t" });
});

describe("the step of time", () => {
  const EVEN = {
    "1982 and 1988": [1982, 1988],
    "every fifth year": times(6, (row) => 1991 + 5 * row),
    quarters: times(30, (row) => 2020 + row / 4),
    tenths: times(30, (row) => row * 0.1),
    "steps of 0.3": times(30, (row) => row * 0.3),
    "months as fractions": times(50, (row) => 2020 + row / 12),
    "months to two decimals": times(50, (row) => Number((2020 + row / 12).toFixed(2))),
    days: times(40, (row) => utc(2020, 1, 1 + row)),
    "local midnights across summer time": times(40, (row) => utc(2020, 2, 1 + row, row < 29 ? 0 : -1)),
    weeks: times(40, (row) => utc(2020, 1, 1 + 7 * row)),
    "four weeks": times(40, (row) => utc(2020, 1, 1 + 28 * row)),
    "first days of months": times(60, (row) => utc(2019, row, 1)),
    "last days of months": times(60, (row) => utc(2019, row, 0)),
    "third Fridays": times(120, (row) => utc(2019, row, 15 + ((12 - utc(2019, row, 15).getUTCDay()) % 7))),
    "ends of quarters": times(30, (row) => utc(2019, 3 * row, 0)),
    years: times(30, (row) => utc(1990 + row, 0, 1)),
    hours: times(60, (row) => utc(2020, 0, 1, row)),
    "minutes with jitter": times(60, (row) => utc(2020, 0, 1, 0, row, 0, (row * 379) % 900)),
    "working days": times(30, (row) => utc(2024, 0, 1 + row + 2 * Math.floor(row / 5), 16)),
    "Sundays to Thursdays": times(30, (row) => utc(2024, 0, row + 2 * Math.floor(row / 5))),
  };

  test.each(Object.keys(EVEN))("%s follow one another, and a missing one is a gap", (kind) => {
    const t = EVEN[kind];
    expect(series(t).values).toEqual(unbroken(t));
    if (t.length < 20) return;
    expect(series(t, { steps: 12 }).values).toEqual(t.map((_, row) => (row < 12 ? null : row - 12)));
    const { values, warnings } = series(t.toSpliced(7, 1));
    expect(values).toEqual(unbroken(t).slice(0, -1).with(7, null));
    expect(warnings.at(-1)).toMatchObject({ code: "TIME_GAPS", message: expect.stringContaining("1 gap.") });
  });

  test("a step that a reader would not assume is reported", () => {
    expect(series([1982, 1988]).warnings[0].message).toContain("steps of 6");
    expect(series(EVEN["working days"]).warnings[0].message).toContain("1 working day");
    expect(series(EVEN.days).warnings).toEqual([]);
  });

  test("whole numbers step by the greatest common divisor of their differences", () => {
    expect(series([0, 4, 10, 12]).values).toEqual([null, null, null, 2]);
  });

  test("times that leave no row a lag are refused", () => {
    expect(thrownBy(() => series([0, 2, 5])).message).toContain("One step of time is 1");
    expect(thrownBy(() => series([0, Math.PI, 4.3, 9.1])).message).toContain("not evenly spaced");
  });

  test("new rows use the fit's step", () => {
    const { step } = series([1990, 1995, 2000]);
    expect(series([2000, 2001, 2005, 2006], { step }).values).toEqual([null, null, 0, 1]);
    expect(series([2000, 2010], { step }).values).toEqual([null, null]);
    const monthly = series(EVEN["first days of months"]).step;
    expect(thrownBy(() => series(EVEN.days, { step: monthly })).message).toContain("fall in one step");
  });
});
