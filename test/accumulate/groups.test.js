import { describe, expect, test } from "vitest";
import { holdGroups } from "../../src/accumulate/groups/held-groups.ts";
import { accumulateGroups } from "../../src/accumulate/groups.ts";
import { tableSource } from "../../src/data/memory.ts";
import { Design } from "../../src/design/design.ts";
import { solveGroups } from "../../src/estimate/groups.ts";
import { carryOutSync } from "../../src/run/pass.ts";
import { seeded } from "../support/random.js";

/** Synthetic rows that go round the groups, and a count of the passes over them. */
function setUp(formula, groups, length = 70_000) {
  const { normal } = seeded(5);
  const column = (valueAt) => new Float64Array(length).map((_, row) => valueAt(row));
  const data = {
    id: column((row) => row % groups),
    x: column(() => 1e9 + normal()),
    year: column((row) => 2000 + (row % 23)),
    y: column(normal),
  };
  const table = tableSource(data);
  const source = {
    fields: table.fields,
    estimatedRows: length,
    passes: 0,
    run(request, task) {
      this.passes++;
      return table.run(request, task);
    },
  };
  return { data, source, design: new Design({ formula, fields: table.fields, by: ["id"] }) };
}

test.each(["y ~ x", "y ~ poly(year, 3)", "x ~ y + factor(year)"])(
  "%s needs one pass and no full solver",
  (formula) => {
    const { design, source } = setUp(formula, 500);
    const { figures, doubtful } = solveGroups(carryOutSync(accumulateGroups(design, source)));
    expect([source.passes, figures.count, figures.problems, doubtful]).toEqual([1, 500, 0, []]);
  },
);

describe("the limits on groups", () => {
  // A group of y ~ x takes 26 doubles.
  const run = (groups, limits, estimatedRows) => {
    const { design, source } = setUp("y ~ x", groups);
    source.estimatedRows = estimatedRows ?? source.estimatedRows;
    return { totals: carryOutSync(accumulateGroups(design, source, limits)), source };
  };

  test("groups that might not fit are counted first, unless they come from a stream", () => {
    const free = run(1000);
    const tight = run(1000, { groups: 1e7, groupCells: 26_000 });
    const stream = run(1000, { groups: 1e7, groupCells: 26_000 }, Number.POSITIVE_INFINITY);
    expect([free, tight, stream].map(({ source }) => source.passes)).toEqual([1, 2, 1]);
    expect(tight.totals.moments(7)).toEqual(free.totals.moments(7));
  });

  test("one more is refused", () => {
    expect(() => run(1001, { groups: 1e7, groupCells: 26_000 })).toThrow(
      /column "id": There are more than 1,000 groups, the most/,
    );
    expect(() => run(1001, { groups: 1000, groupCells: 1e9 })).toThrow(/more than 1,000 groups\./);
  });
});

describe("holding groups' rows", () => {
  const hold = (limits) => {
    const { data, design, source } = setUp("y ~ x", 7, 20_000);
    const request = { columns: design.request(source.fields), batchRows: 1000 };
    const task = { run: (batch) => [...batch.columns[0]] };
    const found = [];
    const use = (group, rows) => {
      found[group] = [...rows.run(request, task)].flat();
    };
    carryOutSync(
      holdGroups(design, source, use, { heldGroups: 7, heldGroupValues: 1e6, heldValues: 1e6, ...limits }),
    );
    return {
      found,
      source,
      wanted: found.map((_, group) => [...data.x.filter((_, row) => row % 7 === group)]),
    };
  };

  test.each([
    [1e6, 2],
    [30_000, 5],
    [1, 8],
  ])("room for %d values takes %d passes", (heldValues, passes) => {
    const { found, source, wanted } = hold({ heldValues });
    expect([found.length, source.passes]).toEqual([7, passes]);
    expect(found).toEqual(wanted);
  });

  test("too many groups, or too large a group, are refused", () => {
    expect(() => hold({ heldGroups: 6 })).toThrow(/more than 6 groups/);
    expect(() => hold({ heldGroupValues: 1000 })).toThrow(/The group "0" has 2,858 rows/);
  });
});
