import { expect, test } from "vitest";
import { estimates, expectNear, manyRows, workspace } from "./run.js";

const [SMALL, LARGE] = ["price ~ area", "price ~ area + district"];
const BOTH = ["fit", "houses.csv", "-f", SMALL, "-f", LARGE];

test("several formulas from a pipe give an array of their own results", () => {
  const { json, read } = workspace();
  const results = json(["fit", "-f", SMALL, "-f", LARGE, "--se", "hc1"], read("houses.csv"));
  expect(results.map(({ formula }) => formula)).toEqual([SMALL, LARGE]);
  expectNear(estimates(results[0]), estimates(json(["fit", "houses.csv", "-f", SMALL])), 1e-12);
});

test("threads change no bit", () => {
  const rows = manyRows(20_000).replace(/,a,/g, ",,").split("\n");
  const { output } = workspace({ "big.csv": `${rows[0]}\n${rows.slice(1).join("\n").repeat(50)}` });
  const line = [
    "fit",
    "big.csv",
    "-f",
    "log(y) ~ x",
    "-f",
    "log(y) ~ x + group",
    "-f",
    "x ~ group",
    "--json",
  ];
  expect(output([...line, "--threads", "2"])).toBe(output([...line, "--threads", "1"]));
});

test("table sets out saved models as fit does", () => {
  const { output } = workspace();
  output(["fit", "houses.csv", "-f", SMALL, "--save", "a.json"]);
  output(["fit", "houses.csv", "-f", LARGE, "--save", "b.json"]);
  const flags = [
    "--format",
    "markdown",
    "--drop-term",
    "district",
    "--rename-term",
    "area=A = m²",
    "--digits",
    "2",
  ];
  const text = output(["table", "a.json", "b.json", ...flags]);
  expect(text).toContain("| A = m² | 135 |");
  expect(text).not.toContain("district");
  expect(output([...BOTH, ...flags])).toBe(text);
});

test("a warning is printed once, with the models that have it", () => {
  const { run } = workspace({ "a.csv": "x,u,y\n1,1,1\n2,,3\n3,4,2\n4,3,5\n5,9,4\n" });
  const { stderr } = run(["fit", "a.csv", "-f", "y ~ u", "-f", "y ~ x", "-f", "y ~ x + u"]);
  expect(stderr).toMatch(/^warning: \(1\), \(3\): 1 row dropped.*\n$/);
});

test("a misspelt term leaves no file", () => {
  const { failure, list } = workspace();
  expect(failure(2, "fit houses.csv --keep-term aera --save a.json")).toContain('Did you mean "area"');
  expect(list()).toEqual(["houses.csv"]);
});

test.each([
  ["--save a.json", "A file holds one model"],
  ["--by district", "--by does not go with several formulas"],
  ["--json --stars", "--stars is for a table"],
  ["--star-levels 10,5", "between 0 and 1, as in"],
  ["--anova", "no place for what --anova adds"],
  ["--rename-term area", "Write the old name and the new"],
])("several formulas refuse %s", (flags, message) => {
  expect(workspace().failure(2, [...BOTH, ...flags.split(" ")])).toContain(message);
});

test("a table of groups refuses what it has no place for", () => {
  const { run } = workspace();
  const { status, stderr } = run([
    "fit",
    "houses.csv",
    "-f",
    SMALL,
    "--by",
    "district",
    "--test",
    "area = 1",
  ]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/no place for what --test adds.*--json/)]);
});
