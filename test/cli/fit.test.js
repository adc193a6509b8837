import { join } from "node:path";
// Answers for houses.csv are R 4.5's.
import { describe, expect, test } from "vitest";
import { estimates, expectNear, manyRows, ROOT, SMALL, workspace } from "./run.js";

const HOUSE_ESTIMATES = [
  83772.8138626277, 129.595634627, 9113.7276006354, -949.1823939117, 44832.9722515769, -30337.7998964267,
  -14745.063836397,
];

describe("results", () => {
  test("with no formula, the last column is fitted on the others", () => {
    const result = workspace().json("fit houses.csv");
    expectNear(estimates(result), HOUSE_ESTIMATES);
    expectNear(result.rSquared, 0.9130606846418);
    expect(result).toMatchObject({ n: 200, dropped: 0, dfResidual: 193, aliased: [] });
  });

  test("the table goes to stdout and warnings to stderr", () => {
    const { stdout, stderr } = workspace().run("fit", "x,y\n1000,4\n2000,8\n,9\n3000,12\n");
    expect(stdout).toMatch(/^x +0\.004\b/m);
    expect(stdout).not.toMatch(/warning/i);
    expect(stderr).toMatch(/^warning: .*1 row/m);
  });

  test("a file, -, a pipe, a redirection and several files agree", () => {
    const { json, shell } = workspace({
      "all.csv": SMALL,
      "a.csv": "x,y\n1,1\n2,3\n",
      "b.csv": "y,x\n2,3\n5,4\n",
    });
    const shells = ["leastsq fit --json < all.csv", "leastsq fit --json <(cat all.csv)"];
    const results = [json("fit all.csv"), json("fit -", SMALL), json("fit", SMALL), json("fit a.csv b.csv")];
    for (const { coefficients } of [...results, ...shells.map((line) => JSON.parse(shell(line).stdout))]) {
      expectNear([coefficients[1].estimate, coefficients[1].stdError], [1.1, 0.5196152423]);
    }
  });

  test("any number of threads prints the same bytes", () => {
    const { output } = workspace({ "large.csv": manyRows(1_200_000) });
    const line = "fit large.csv -f x~group+y --json --threads";
    expect(output(`${line} 3`)).toBe(output(`${line} 1`));
  });
});

describe("flags", () => {
  test("negative values are values", () => {
    const { json } = workspace();
    expect(json("fit --na -200 --na -9", `${SMALL}-200,7\n5,-9\n`)).toMatchObject({ n: 4, dropped: 2 });
    expect(json("fit --method descent --theta -1,2", SMALL).descent.start).toEqual([-1, 2]);
  });

  test("reading", () => {
    const { json } = workspace();
    const slope = (line, input) => json(line, input).coefficients[1];
    expect(slope("fit --header", `7,8\n${SMALL.slice(4)}`).term).toBe("7");
    expect(json("fit --no-header", `7,8\n${SMALL.slice(4)}`).n).toBe(5);
    expect(slope("fit --names a,b", SMALL).term).toBe("a");
    expectNear(slope("fit --delimiter tab", SMALL.replaceAll(",", "\t")).estimate, 1.1);
    expectNear(slope("fit --decimal ,", "x;y\n1,000;1\n2,000;3\n3,000;2\n4,000;5\n").estimate, 1.1);
    const dates = "x,y\n01/04/2020,1\n02/04/2020,3\n03/04/2020,2\n04/04/2020,5\n";
    expectNear(slope("fit --date-order dmy", dates).estimate, 1.1);
  });

  test("weights and clusters", () => {
    const { json } = workspace({ "d.csv": "x,y,w,g\n1,1,1,a\n2,3,1,a\n3,2,1,b\n4,5,3,b\n" });
    expectNear(estimates(json("fit d.csv -f y~x --weights w")), [-0.25, 1.25]);
    expectNear(json("fit d.csv -f y~x --cluster g").coefficients[1].stdError, 0.1224744871);
  });

  test("inference and penalties", () => {
    const { json } = workspace();
    const result = json("fit houses.csv --anova --diagnostics --se hc3 --level 0.9");
    expect(result).toMatchObject({ se: "hc3", level: 0.9 });
    expect(result.anova.map(({ term }) => term)).toEqual([
      "area",
      "bedrooms",
      "age",
      "district",
      "Residuals",
    ]);
    expect(result.diagnostics.durbinWatson).toBeGreaterThan(1);
    expect(json("fit houses.csv --lasso cv --l1-ratio 0.5 --cv 4 --seed 7")).toMatchObject({
      penalty: { l1Ratio: 0.5 },
      crossValidation: { folds: 4, seed: 7 },
    });
  });

  test("--rows has one line for each input row", () => {
    const { output, read } = workspace();
    output("fit --rows rows.csv", SMALL.replace("2,3", "9,NA\n2,3"));
    const [header, ...rows] = read("rows.csv").trimEnd().split("\n");
    expect(header).toBe("row,observed,fitted,residual,leverage,standardized,studentized,cooksDistance");
    expect(rows).toHaveLength(5);
    expect(rows[1]).toBe("2,,,,,,,");
    const last = [5, 5, 4.4, 0.6, 0.7, 0.9428090415821, 0.8944271909999, 1.037037037037];
    expectNear(rows[4].split(",").map(Number), last);
  });

  test("--report writes a page beside the table", () => {
    const { output, read } = workspace();
    expect(output("fit houses.csv --report report.html")).toContain("districtwest");
    expect(read("report.html")).toMatch(/districtwest[\s\S]*<svg/);
  });
});

describe("summaries", () => {
  function shards() {
    const folder = workspace();
    const [header, ...rows] = folder.read("houses.csv").trimEnd().split("\n");
    const part = (north) => [header, ...rows.filter((row) => row.includes("north") === north)].join("\n");
    folder.output("summarize -f price~. -o north.summary.json", part(true));
    folder.output("summarize -f price~. -o rest", part(false));
    return { ...folder, rest: part(false) };
  }

  test("merge into the fit of all the rows, whatever they are called", () => {
    expectNear(estimates(shards().json("fit north.summary.json rest")), HOUSE_ESTIMATES);
  });

  test("take new rows", () => {
    const { json, output, rest } = shards();
    expectNear(estimates(json("fit north.summary.json -", rest)), HOUSE_ESTIMATES);
    output("summarize north.summary.json - -o all.json", rest);
    expectNear(estimates(json("fit all.json -f price~.")), HOUSE_ESTIMATES);
  });

  test("read new rows by their own spellings of missing", () => {
    const { output, json } = workspace();
    output("summarize --na -200 -o first.json", "x,y\n1,1\n2,3\n");
    const result = json("fit first.json -", "x,y\n3,2\n-200,7\n4,5\n");
    expect(result).toMatchObject({ n: 4, dropped: 1 });
    expectNear(result.coefficients[1].estimate, 1.1);
  });

  test("refuse the same part twice, another formula, and what needs the rows", () => {
    const { failure, output } = shards();
    output("summarize houses.csv -f price~area -o other.json");
    expect(failure(1, "fit rest rest")).toMatch(/twice|already/);
    expect(failure(1, "fit rest other.json")).toMatch(/formula/);
    expect(failure(1, "fit rest -f price~area")).toMatch(/formula/);
    expect(failure(1, "fit rest --weights age")).toMatch(/weight/);
    for (const flag of ["--se hc1", "--rows rows.csv"])
      expect(failure(1, `fit rest ${flag}`)).toMatch(/rows/);
  });
});

test("compare gives R's F test of nested models", () => {
  const { output, json } = workspace();
  output("fit houses.csv -f price~area --save small.json");
  output("fit houses.csv --save large.json");
  const { df, sumSq, statistic, pValue } = json("compare small.json large.json");
  expectNear([df, sumSq, pValue], [5, 232123137576, 3.720478588032e-31]);
  expectNear(statistic, 46.02873, 1e-6);
  expect(output("compare small.json large.json")).toMatch(/46\.0.*3\.72\d*e-31/);
});

test.each(["snappy", "gzip-v2", "brotli", "lz4", "polars-zstd"])(
  "the built command reads %s.parquet",
  (name) => {
    const file = join(ROOT, `test/read/fixtures/${name}.parquet`);
    expectNear(estimates(workspace().json(["fit", file, "-f", "price ~ 1"])), [(0.3 - 12.34 + 5) / 3]);
  },
);
