import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectNear, manyRows, workspace } from "./run.js";

test("the figures are R's", () => {
  const { rows, columns, preview } = workspace().json("describe houses.csv");
  expect(rows).toBe(200);
  expect(preview[0]).toEqual(["2555", "3", "17", "west", "411800"]);
  expect(columns[0]).toMatchObject({
    name: "area",
    type: "number",
    count: 200,
    missing: 0,
    min: 869,
    max: 4465,
  });
  expectNear([columns[0].mean, columns[0].deviation], [1993.75, 707.5631104547], 1e-12);
  expect(columns[3].levels.map(Object.values).join(" ")).toBe("west,59 north,53 harbour,52 central,36");
});

test("the text shows first rows, figures, dates and levels", () => {
  const input = "when,n,kind\n2024-01-01,1,a\n2024-01-03,NA,a\n2024-01-05,3,b\n";
  const text = workspace().output("describe", input);
  expect(text).toMatch(/^2024-01-03 +NA +a$/m);
  expect(text).toMatch(
    /^when +date +3 +0 +2024-01-03 +2 days +2024-01-01 +2024-01-02 +2024-01-03 +2024-01-04 +2024-01-05$/m,
  );
  expect(text).toMatch(/^n +number +2 +1 +2 +1\.41421 +1 +1\.5 +2 +2\.5 +3$/m);
  expect(text).toMatch(/^kind.*2 levels.*a \(2\), b \(1\)$/m);
});

test("offsets and extreme units cost no digits, across batches", () => {
  const count = 300_000;
  const rows = Array.from({ length: count }, (_, row) => `${1.7e15 + row},${row}e200,${row}e-200\n`);
  const { columns } = workspace().json("describe", `a,b,c\n${rows.join("")}`);
  const deviation = Math.sqrt((count * (count + 1)) / 12);
  expect(columns[0].mean).toBe(1.7e15 + (count - 1) / 2);
  expectNear(
    columns.map((column) => column.deviation),
    [deviation, deviation * 1e200, deviation * 1e-200],
    1e-11,
  );
});

test("identifiers are counted but not kept, on any number of threads", () => {
  const { json } = workspace({ "large.csv": manyRows(1_200_000) });
  const description = json("describe large.csv --threads 3");
  expect(description.columns[0]).toMatchObject({ count: 1_200_000, levels: null });
  expect(description.columns[2].levels).toEqual([..."abc"].map((level) => ({ level, count: 400_000 })));
  expect(json("describe large.csv --threads 1")).toEqual(description);
});

test("a column that starts empty gets the type of its late values", () => {
  const line = (n, t) => `${JSON.stringify({ id: 1, n, t, e: null })}\n`;
  const input = line(null, null).repeat(300_000) + line(2, "a") + line(4, "b");
  const [, numbers, text, empty] = workspace().json("describe", input).columns;
  expect(numbers).toMatchObject({ type: "number", count: 2, mean: 3 });
  expect(text).toMatchObject({ type: "text", count: 2, mean: null });
  expect(empty).toMatchObject({ type: "empty", count: 0, missing: 300_002 });
});

test("infinities are reported", () => {
  const { columns, warnings } = workspace().json("describe", "x,y\n1,1\nInf,2\n3,3\n");
  expect(columns[0]).toMatchObject({ count: 3, mean: 2 });
  expect(warnings.map(({ code }) => code)).toContain("INFINITE_VALUES");
});

test("the mean of times has its time of day", () => {
  const text = workspace().output("describe", "t,n\n2020-01-01T10:00:00,1\n2020-01-01T12:00:00,2\n");
  expect(text).toMatch(/^t +date +2 +0 +2020-01-01T11:00:00\.000Z /m);
});

test("a range is shown although the mean overflows", () => {
  const text = workspace().output("describe", "v,n\n1e308,1\n-1e308,2\n");
  expect(text).toMatch(/^v +number +2 +0 .* -1e\+308 .* 1e\+308$/m);
});

test("a long cell is cut between characters", () => {
  const text = workspace().output("describe", `name,n\n${"😀".repeat(20)},1\nb,2\n`);
  expect(text).toContain(`\n${"😀".repeat(14)}…`);
});

const awkward = (name) =>
  workspace({ [name]: readFileSync(new URL(`../awkward/files/${name}`, import.meta.url)) });

test("quartiles and correlations are R's", () => {
  const { columns, correlations } = workspace().json("describe houses.csv");
  const { lowerQuartile, median, upperQuartile } = columns[0];
  expect([lowerQuartile, median, upperQuartile]).toEqual([1438.5, 1864, 2351.5]);
  expect(correlations.columns).toEqual(["area", "bedrooms", "age", "price"]);
  expectNear(correlations.matrix[0], [1, 0.555688348766601, 0.127659334413978, 0.899660792922564], 1e-12);
});

test("a pair is correlated on the rows that have both, and a constant with nothing", () => {
  const input = "a,b,c\n1,2,7\n2,4,7\n3,6,7\n100,NA,7\nNA,-50,7\n";
  const { matrix } = workspace().json("describe", input).correlations;
  expectNear([matrix[0][1]], [1], 1e-14);
  expect(matrix[2]).toEqual([null, null, null]);
  expect(workspace().output("describe", input)).toMatch(/^b +1\.000$/m);
});

test("a pipe too long to hold gives exact quartiles, and correlations across batches", () => {
  // Empty columns take their share of the memory, so that these rows need a second pass.
  const count = 100_001;
  const rest = ",".repeat(100);
  const rows = Array.from(
    { length: count },
    (_, row) => `${row},${(row - 50_000) ** 2},${1e9 - 3 * row}${rest}\n`,
  );
  const names = Array.from({ length: 103 }, (_, at) => `c${at}`);
  const { columns, correlations } = workspace().json("describe", `${names}\n${rows.join("")}`);
  expect(columns[0]).toMatchObject({ lowerQuartile: 25_000, median: 50_000, upperQuartile: 75_000 });
  expect(columns[1].median).toBe(25_000 ** 2);
  expect(correlations.matrix[0][1]).toBeCloseTo(0, 12);
  expect(correlations.matrix[0][2]).toBeCloseTo(-1, 12);
});

test("odd cells are counted and shown, apart from missing ones", () => {
  const input = "x,d\n1,2024-01-31\n12o3,soon\n,2024-02-01\n12o3,2024-02-02\n5,2024-02-03\n6,\n";
  const [x, d] = workspace().json("describe", input).columns;
  expect(x).toMatchObject({ count: 3, missing: 1, mean: 4, unreadable: { count: 2, examples: ["12o3"] } });
  expect(d).toMatchObject({ count: 4, missing: 1, unreadable: { count: 1, examples: ["soon"] } });
  expect(workspace().output("describe", input)).toMatch(/^x has 2 unreadable cells.*12o3$/m);
});

test.each([
  ["volumes.csv", /"271\.84K".*in full/],
  ["flagged.tsv", /flag/],
  ["list-column.parquet", /column of its own/],
])("%s is described, with a remedy that loses no rows", (name, remedy) => {
  const { warnings } = awkward(name).json(`describe ${name}`);
  const { message } = warnings.find(({ code }) => code === "UNREADABLE_CELLS");
  expect(message).toMatch(remedy);
  expect(message).not.toMatch(/missing/);
});

test("a subset leaves out the other rows, and their odd cells", () => {
  const input = "year,x,g\n2001,1,a\n2002,oops,a\n2003,3,b\n2010,bad,c\n2011,100,c\n,7,c\n";
  const { rows, excluded, columns } = workspace().json("describe --subset year<2009", input);
  expect([rows, excluded]).toEqual([3, 3]);
  expect(columns[1]).toMatchObject({ count: 2, median: 2, unreadable: { count: 1, examples: ["oops"] } });
  expect(columns[2].levels.map(({ level }) => level)).toEqual(["a", "b"]);
});
