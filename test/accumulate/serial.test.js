import { expect, test } from "vitest";
import { requestFor } from "../../src/accumulate/first-pass.ts";
import { SerialTotals, serialScores } from "../../src/accumulate/serial.ts";
import { tableSource } from "../../src/data/memory.ts";
import { describeColumns } from "../../src/design/block.ts";
import { designFor } from "../../src/design/choose.ts";
import { loadRows } from "../../src/design/load-batch.ts";
import { withKernel } from "../../src/wasm/algebra.ts";
import { entry } from "../../src/wasm/matrix.ts";
import { expectClose, thrownBy } from "../reference/support.js";
import { seeded } from "../support/random.js";
import { shuffled } from "../support/shuffle.js";

/** The meat of the features (1, x), with e as the residual. */
function meatOf(data, roles, lags) {
  const source = tableSource(data);
  const design = designFor({ formula: "e ~ x", fields: source.fields, ...roles });
  const totals = new SerialTotals(design, 2);
  const run = (batch) =>
    withKernel((arena) => {
      const rows = loadRows(arena, design, batch);
      const [x, e] = [design.atomOf("x"), design.response.atom].map((atom) =>
        arena.take(rows.atoms[atom], rows.count),
      );
      return serialScores(arena, design, rows, describeColumns(arena, [x]), e);
    });
  for (const part of source.run({ ...requestFor(design, source.fields), batchRows: 700 }, { run }))
    totals.add(part);
  const { meat, ...rest } = totals.finish(lags);
  return { ...rest, meat: [entry(meat, 0, 0), entry(meat, 0, 1), entry(meat, 1, 1)] };
}

function byDefinition(rows, lags) {
  const known = new Map(rows.map((row) => [`${row.id} ${row.t}`, row]));
  const meat = [0, 0, 0];
  for (const a of rows) {
    for (let distance = -lags; distance <= lags; distance++) {
      const b = known.get(`${a.id} ${a.t + distance}`);
      if (!b) continue;
      const product = (1 - Math.abs(distance) / (lags + 1)) * a.e * b.e;
      for (const [at, term] of [1, b.x, a.x * b.x].entries()) meat[at] += product * term;
    }
  }
  return meat;
}

function panel(units, periods, share) {
  const { uniform, normal } = seeded(units);
  const rows = Array.from({ length: units * periods }, (_, row) => ({
    id: row % units,
    t: Math.floor(row / units),
    x: 2 + normal(),
    e: normal(),
  }));
  return rows.filter(() => uniform() < share);
}

test.each([
  [1, 5000, 1, 20],
  [1, 900, 0.3, 2],
  [2, 30, 1, 100],
  [1, 1200, 1, 1050],
  [400, 12, 0.8, 3],
  [30, 12, 0.8, 0],
])(
  "%i shuffled units of %i periods (%d kept) with %i lags give Bartlett's sum",
  (units, periods, share, lags) => {
    const rows = panel(units, periods, share);
    const roles = { time: "t", ...(units > 1 && { panel: "id" }) };
    expectClose(meatOf(shuffled(rows), roles, lags).meat, byDefinition(rows, lags), 1e-12);
  },
);

test("with no time, a unit's rows follow one another", () => {
  const rows = panel(5, 81, 1);
  const found = meatOf(rows, { panel: "id" });
  expect(found).toMatchObject({ lags: 3, periods: 81, warnings: [] });
  expectClose(found.meat, byDefinition(rows, 3), 1e-12);
});

test("the default lags follow the number of periods", () => {
  expect(meatOf(panel(1, 611, 1), {})).toMatchObject({ lags: 5, periods: 611 });
  expect(meatOf(panel(9, 16, 0.9), { time: "t", panel: "id" })).toMatchObject({ lags: 2, periods: 16 });
});

test("a repeated time, a single period and scattered times are refused", () => {
  const messageFor = (t, roles) =>
    thrownBy(() => meatOf({ t, id: [7, 7, 8], x: [1, 2, 4], e: [1, -2, 1] }, { time: "t", ...roles }, 1))
      .message;
  expect(messageFor([1, 1, 2], { panel: "id" })).toContain('The time 1 occurs twice in the unit "7"');
  expect(messageFor([1, 1, 1], { panel: "id" })).toContain("two periods or more");
  expect(messageFor([0, 1001, 2003])).toContain("no two rows of a unit are within 1 step");
});

test("one series is refused as many lags as it has periods, which would shrink its errors to nothing", () => {
  const data = { t: [1, 2, 3, 4], x: [1, 3, 2, 5], e: [1, -1, -1, 1] };
  expect(meatOf(data, { time: "t" }, 3).lags).toBe(3);
  expect(thrownBy(() => meatOf(data, { time: "t" }, 4)).message).toMatch(/4 periods has no room for 4 lags/);
});
