import { describe, expect, test } from "vitest";
import { readMonth } from "../../src/data/cells/dates.ts";
import { Quantity } from "../../src/data/cells/quantity.ts";
import { checkAgreement, checkSharedLevels, joinFields, plainField } from "../../src/data/fields.ts";
import { tableSource } from "../../src/data/memory.ts";
import { fit } from "../../src/index.ts";
import { codesOf, errorOf, readAll } from "./support.js";

const days = (iso) => Date.parse(iso) / 86_400_000;
const fieldOf = (x, options) => plainField(tableSource({ x }, options).fields[0]);

/** One column, read with some parts of the request given. */
function read(x, request = {}, options = {}) {
  const source = tableSource({ x }, options);
  const column = { field: 0, type: (request.like ?? source.fields[0]).type, as: "number", ...request };
  const copy = ({ columns: [cells] }) =>
    cells.codes ? Array.from(cells.codes, (code) => cells.labels[code] ?? null) : [...cells];
  return [...source.run({ columns: [column], batchRows: 1024 }, { run: copy })].flat();
}

test("a tolerant request gives a missing value and a fault for each row that cannot be read", () => {
  const source = tableSource({ x: ["1", "o", "NA", "o", "5"], g: ["a", [1], "b", "b", "a"] });
  const columns = [
    { field: 0, type: "number", as: "number" },
    { field: 1, type: "text", as: "label" },
  ];
  const [batch] = source.run({ columns, batchRows: 9, tolerant: true }, { run: (batch) => batch });
  expect([...batch.columns[0]]).toEqual([1, NaN, NaN, NaN, 5]);
  expect(batch.faults.map(({ row, column, text }) => [row, column, text])).toEqual([
    [1, 0, "o"],
    [3, 0, "o"],
    [1, 1, "an array"],
  ]);
  expect(batch.faults[1].error()).toMatchObject({ code: "BAD_VALUE", place: { row: 4, column: "x" } });
});

describe("new rows", () => {
  const percent = fieldOf(["10%", "20%"]);
  const fraction = fieldOf([new Quantity(0.1, "%")]);
  const dollars = fieldOf(["$1", "2"]);
  const plain = fieldOf(["1.5", "2"]);
  const german = fieldOf(["1.000,5"]);

  test.each([
    [["12%"], percent, 12],
    [["12%"], fraction, 0.12],
    [[new Quantity(0.25, "%")], percent, 25],
    [[7], dollars, 7],
    [["$7"], plain, 7],
    [[90], fieldOf(["0:01:00"]), 90],
    [["1,500"], plain, 1500],
    [["2,5"], plain, 2.5],
    [["1.5"], german, 1.5],
    [["12%"], { name: "x", type: "number" }, 12],
    [["03/04/2020"], fieldOf(["13/04/2020"]), days("2020-04-03")],
    [["1/1/55"], fieldOf(["1/13/60"], { firstYear: 1930 }), days("1955-01-01")],
  ])("%j like %j is %d", (cells, like, value) => expect(read(cells, { like })).toEqual([value]));

  test.each([
    [[12], percent],
    [new Float64Array([12]), fraction],
    [["12%"], plain],
    [["€7"], dollars],
    [["0:01:00"], dollars],
    [["1.500"], german],
  ])("%j like %j is refused", (cells, like) => {
    expect(errorOf(() => read(cells, { like })).place).toEqual({ row: 1, column: "x" });
  });

  test("between semicolons take the model's decimal comma, but never its point", () => {
    expect(read(["1.500"], { like: german }, { delimiter: ";" })).toEqual([1500]);
    expect(errorOf(() => read(["1.500"], { like: plain }, { delimiter: ";" })).code).toBe("AMBIGUOUS");
  });

  test("of other shards must agree in unit, and the joined field keeps the sign", () => {
    expect(errorOf(() => checkAgreement(percent, plain, ["a", "b"])).place).toEqual({
      file: "b",
      column: "x",
    });
    expect(errorOf(() => checkAgreement(percent, fraction, ["a", "b"])).code).toBe("BAD_VALUE");
    checkAgreement(plain, dollars, ["a", "b"]);
    expect(joinFields(plain, dollars).unit).toBe("$");
    expect(joinFields(plain, german).decimal).toBeUndefined();
  });
});

describe.each(["label", "key"])("as a %s", (as) => {
  test.each([
    [["3.1", "3.10", "3.9"]],
    [["01", "001", "1"]],
    [["9007199254740992", "9007199254740993"]],
    [["12e3", "120e2"]],
    [["09:30", "10:00"]],
  ])("%j stay apart", (cells) => expect(read(cells, { as })).toEqual(cells));

  test("a bigint keeps its digits", () => {
    expect(read([2n ** 53n, 2n ** 53n + 1n], { as })).toEqual(["9007199254740992", "9007199254740993"]);
  });

  test("zeros that fill every number's places are dropped, and a number without them is asked about", () => {
    expect(read(["0.50", "1.00", "1.25"], { as })).toEqual(["0.5", "1", "1.25"]);
    const cells = [...Array(600).fill(["3.10", "3.11"]).flat(), "3.1"];
    expect(errorOf(() => read(cells, { as }))).toMatchObject({ code: "AMBIGUOUS", value: "3.1" });
    expect(new Set(read(cells, { as }, { keep: ["3.1", "3.10"] })).size).toBe(3);
  });

  test("a new 3.10 is not a model's 3.1", () => {
    expect(read(["3.10"], { as, like: fieldOf(["3.1", "3.11"]) })).toEqual(["3.10"]);
  });
});

test("shards that wrote one level with and without its last zero do not merge", () => {
  const [padded, short] = [fieldOf(["3.10", "3.25"]), fieldOf(["3.1", "3.25"])];
  expect(errorOf(() => checkSharedLevels(short, padded, ["3.25", "3.1"])).problem).toContain('"3.10"');
  expect(() => checkSharedLevels(short, padded, ["3.25", "4"])).not.toThrow();
});

test("a model remembers its units, and the cells of rows left out cannot fail it", () => {
  const table = { rate: ["5%", "10%", "20%", "oops"], y: [10, 20, 40, 0] };
  const model = fit(table, "y ~ rate", { subset: "y > 0" });
  expect(model.predict([{ rate: "12%" }])[0]).toBeCloseTo(24, 10);
  expect(errorOf(() => model.predict([{ rate: 0.12 }])).code).toBe("BAD_VALUE");
});

test("a stored number finds the one level that it could be", () => {
  const request = { as: "label", like: fieldOf(["01", "02", "002"]) };
  expect(read([1, 2], request, { keep: ["01", "02", "002"] })).toEqual(["01", "2"]);
});

test("integer keys in memory come as numbers", () => {
  expect(read([3, null, 4n], { as: "key" })).toEqual([3, NaN, 4]);
  expect(read([3, 0.5], { as: "key" })).toEqual(["3", "0.5"]);
});

test("marks are missing among numbers, and levels among text", () => {
  expect(read([".", "..", ": ", "***", "1"])).toEqual([NaN, NaN, NaN, NaN, 1]);
  expect(read([".", "a"], { as: "label" })).toEqual([".", "a"]);
});

describe("points", () => {
  test.each([[["850", "1.234"]], [["5", "1.200"]]])("in %j may group thousands", (cells) => {
    expect(errorOf(() => read(cells)).code).toBe("AMBIGUOUS");
    expect(read(cells, {}, { decimal: "," })[1]).toBeGreaterThan(1000);
  });

  test.each([[["1.200", "850.000"]], [["2", "1.234"]], [["850", "1.200", "0.125"]], [["-999", "1.200"]]])(
    "in %j are decimal",
    (cells) => expect(read(cells)).toEqual(cells.map(Number)),
  );
});

describe("dates", () => {
  test("with two-digit years are asked about where the century is in doubt", () => {
    expect(read(["1/13/99", "1/13/24"])).toEqual([days("1999-01-13"), days("2024-01-13")]);
    expect(errorOf(() => read(["1/13/70", "1/13/68"]))).toMatchObject({
      code: "AMBIGUOUS",
      value: "1/13/68",
    });
    expect(read(["13-Jan-68"], {}, { firstYear: 1930 })).toEqual([days("1968-01-13")]);
    expect(read(["1/13/2068"])).toEqual([days("2068-01-13")]);
  });

  test("may be eight digits, which amounts are not taken for", () => {
    expect(read(["20231130", "20231201"])).toEqual([days("2023-11-30"), days("2023-12-01")]);
    expect(read(new Float64Array([NaN, 20231130]))[1]).toBe(days("2023-11-30"));
    expect(read(["20231130", "20457781"])).toEqual([20231130, 20457781]);
    const month = Array.from({ length: 31 }, (_, day) => String(20231101 + day));
    expect(errorOf(() => read(month)).value).toBe("20231131");
  });

  test("of months are read for as.Date", () => {
    expect(["2020-02", "2020M02", "Feb 2020"].map(readMonth)).toEqual(Array(3).fill(days("2020-02-01")));
    expect(["2020-13", "2020-02-01", "Lot 2020"].map(readMonth)).toEqual(Array(3).fill(undefined));
  });
});

describe("durations and times of day", () => {
  test.each([
    ["1:02:03", 3723],
    ["26:00:00.5", 93_600.5],
    ["-0:00:30", -30],
    ["09:30", 34_200],
    ["12:15 AM", 900],
    ["1:23.45", 83.45],
    ["2 days 01:00:00", 176_400],
    ["-1 days +23:00:00", -3600],
    ["PT1H30M", 5400],
  ])("%s is %d seconds", (text, seconds) => expect(read([text])).toEqual([seconds]));

  test.each([[["5:30", "4:45"]], [["18:30", "25:13"]], [["1:30:00", "90"]]])("%j is refused", (cells) => {
    expect(errorOf(() => read(cells)).place.column).toBe("x");
  });
});

test("a column guessed to be a factor is refused if it turns out to hold numbers", () => {
  const cells = [...Array(500).fill(["unknown", "late"]).flat(), "1.5", "2.5", "4"];
  expect(errorOf(() => read(cells, { as: "label", guessed: true }))).toMatchObject({
    place: { row: 1001 },
    remedy: expect.stringContaining("factor(x)"),
  });
  expect(read(cells, { as: "label" })).toEqual(cells);
});

describe("warnings", () => {
  const codesFor = (table) => {
    const source = tableSource(table);
    readAll(source);
    return codesOf(source);
  };

  test("ordinary gaps give none", () => expect(codesFor({ x: ["1", "NA"], g: ["male", "NA"] })).toEqual([]));

  test("months give one only where they became levels unasked", () => {
    const table = { month: ["2020-01", "2020-02", "2020-03", "2020-03"], y: [1, 2, 4, 5] };
    const codes = (formula) => fit(table, formula).warnings.map(({ code }) => code);
    expect(codes("y ~ month")).toContain("MONTH_LEVELS");
    expect(codes("y ~ as.Date(month)")).not.toContain("MONTH_LEVELS");
  });

  test("one pass's are not kept for the next", () => {
    const source = tableSource({ g: ["a", "A"], x: [1, 2] });
    readAll(source);
    expect(codesOf(source)).toEqual(["SIMILAR_LEVELS"]);
    readAll(source, { only: ["x"] });
    expect(codesOf(source)).toEqual([]);
  });
});
