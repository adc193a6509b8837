import { expect, test } from "vitest";
import { fitBy } from "../../src/api/groups.ts";
import { groupCsv, groupJson, groupText } from "../../src/output/group-table.ts";

const line = (store, ys) => ys.map((y, at) => ({ store, x: at + 1, y }));
const fits = fitBy(
  [...line("null, ],[", [1, 3, 2, 5]), ...line("=cmd", [4]), ...line("pair", [1, 3])],
  "y ~ x",
  { by: "store" },
);

test("CSV has a line for each term or problem, and labels stay text", () => {
  const [heading, problem, , slope, ...pair] = [...groupCsv(fits)].join("").split("\n");
  expect(heading).toBe("store,term,estimate,stdError,statistic,pValue,n,rSquared,problem");
  expect(problem).toBe("'=cmd,,,,,,1,,The group has too few rows for its 2 coefficients.");
  expect(slope).toMatch(/^"null, \],\[",x,1\.1,0\.519615242\d+,2\.11695\d+,0\.168478159\d+,4,0\.691428\d+,$/);
  expect(pair).toEqual(["pair,(Intercept),-1,,,,2,1,", "pair,x,2,,,,2,1,", ""]);
});

test("CSV in several pieces has the figures that iterating gives", () => {
  const rows = Array.from({ length: 1500 }, (_, row) => ({
    id: row % 300,
    x: Math.sin(row),
    y: Math.cos(row * row),
  }));
  const many = fitBy(rows, "y ~ x", { by: "id" });
  const wanted = [...many].flatMap(({ group, n, rSquared, coefficients }) =>
    coefficients.map((coefficient) => [group.id, ...Object.values(coefficient), n, rSquared, ""].join()),
  );
  expect([...groupCsv(many)].join("").trimEnd().split("\n").slice(1)).toEqual(wanted);
});

test("JSON has each group with the fields of its fit, or its problem", () => {
  const results = JSON.parse([...groupJson(fits)].join(""));
  expect(results).toEqual(JSON.parse(JSON.stringify(fits)));
  expect(results[0]).toEqual({ group: { store: "=cmd" }, problem: expect.stringContaining("too few rows") });
  expect(results[2]).toEqual({ group: { store: "pair" }, ...fits.get("pair").result });
});

test("text shows the first groups and counts the rest", () => {
  expect(groupText(fits, 2)).toMatch(
    /=cmd +The group has too few rows.*\n.*\(Intercept\).*\n +x +1\.1.*\n… and 1 more/,
  );
});

test("a group with no coefficients keeps its line", () => {
  const rows = [1, 3, 6, 10].map((y, at) => ({ store: "a", id: at >> 1, y }));
  const effects = fitBy(rows, "y ~ 1 | id", { by: "store" });
  expect([...groupCsv(effects)].join("").split("\n")[1]).toMatch(/^a,,,,,,4,0\.7826\d+,$/);
  expect(groupText(effects)).toMatch(/\na +4 +0\.7826$/);
});
