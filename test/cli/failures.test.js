import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { manyRows, SMALL, workspace } from "./run.js";

describe("bad data exits with 1, names the place, and leaves the old model", () => {
  test.each([
    ["an empty file", "", "", /data\.csv.*empty/],
    ["a ragged row", `${SMALL}5,6,7\n6,7\n`, "", /data\.csv, line 6/],
    ["a short row", `${SMALL}5\n6,7\n`, "", /data\.csv, line 6/],
    ["text among numbers", `${SMALL}12o3,6\n`, "", /line 6, column "x".*"12o3"/],
    ["infinity", `${SMALL}5,Infinity\n`, "", /line 6.*"y"/],
    ["an unclosed quote", `${SMALL}5,"6\n`, "", /quote/],
    ["an unknown column", "area,y\n1,2\n2,3\n3,5\n", " -f y~aera", /"aera".*Did you mean "area"/],
    ["too few rows", "a,b,y\n1,2,3\n", "", /1 row/],
    ["too few names", SMALL, " --names a", /2 columns.*1 name/],
    ["a θ of the wrong length", SMALL, " --method descent --theta 1,2,3", /3.*2/],
    [
      "divergence",
      "x,y\n100,1\n200,2\n300,3\n",
      " --method descent --alpha 0.01 --scale none",
      /4\.285\d*e-5/,
    ],
  ])("%s", (_, data, flags, message) => {
    const { failure, read, list } = workspace({ "data.csv": data, "model.json": "old" });
    expect(failure(1, `fit data.csv --save model.json${flags}`)).toMatch(message);
    expect(read("model.json")).toBe("old");
    expect(list()).toEqual(["data.csv", "houses.csv", "model.json"]);
  });

  test.each([
    ["fit absent.csv", /absent\.csv.*no such file/],
    ["predict . houses.csv", /folder/],
    ["predict houses.csv houses.csv", /houses\.csv.*not a saved leastsq model/],
  ])("%s", (line, message) => {
    expect(workspace().failure(1, line)).toMatch(message);
  });
});

test.each([
  ["fit", /no data/],
  ["fti houses.csv", /Did you mean fit/],
  ["fit houses.csv --anvoa", /Did you mean --anova/],
  ["fit houses.csv --alpha fast", /--alpha.*number/],
  ["fit houses.csv --method newton", /--method.*exact, descent/],
  ["fit houses.csv --lasso 1 --l1-ratio 3", /--l1-ratio is 3/],
  ["fit houses.csv --date-order dym", /--date-order/],
  ["fit houses.csv --threads 0", /--threads/],
  ["fit houses.csv -f price~area^2", /I\(area\^2\)/],
  ["fit houses.csv --where age>3", /--db/],
  ["fit houses.csv --db postgres:///x --table t", /--db/],
  ["fit houses.csv price~area", /put -f before it/],
  ["fit houses.csv -f price ~ area", /in quotes/],
  ["fit houses.csv --save --json", /--save.*path/],
  ["predict", /model.*--help/],
  ["plot houses.csv", /scatter, fit/],
])("bad usage exits with 2: %s", (line, message) => {
  expect(workspace().failure(2, line)).toMatch(message);
});

test.each(["fit URL", "fit --dbb=URL", "URL", "fit --alpha URL", "fit houses.csv --db URL"])(
  "a password in a misplaced address is not shown: %s",
  (line) => {
    for (const url of ["postgres://me:hush@hush@localhost/db", "postgres://localhost/db?password=hush"]) {
      expect(workspace().failure(2, line.replace("URL", url))).not.toContain("hush");
    }
  },
);

describe("outputs", () => {
  test.each([
    "fit houses.csv --save ./houses.csv",
    "fit houses.csv --rows houses.csv",
    "fit houses.csv --report houses.csv",
    "fit --save houses.csv < houses.csv",
    "summarize houses.csv -o houses.csv",
    "predict model.json houses.csv -o houses.csv",
    "predict model.json houses.csv -o model.json",
    "predict model.json houses.csv >> houses.csv",
  ])("an input is never overwritten: %s", (line) => {
    const { output, shell, read } = workspace();
    output("fit houses.csv --save model.json");
    const before = [read("houses.csv"), read("model.json")];
    expect(shell(`leastsq ${line}`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/also an input/),
    });
    expect([read("houses.csv"), read("model.json")]).toEqual(before);
  });

  test("an unwritable one is refused before the input is read", async () => {
    const { ended } = workspace().start("fit - --save absent/model.json");
    expect(await ended).toEqual([1, null]);
  });

  test("a failure does not wait for the rest of the input", async () => {
    const { child, ended } = workspace().start("fit - -f y~absent");
    child.stdin.write(manyRows(400_000));
    expect(await ended).toEqual([1, null]);
  });

  test("a closed pipe ends the command quietly", () => {
    const { output, shell } = workspace({ "large.csv": manyRows(100_000) });
    output("fit large.csv -f y~x --save model.json");
    const result = shell("leastsq predict model.json large.csv | head -1");
    expect(result).toMatchObject({ status: 0, stdout: "id,x,group,y,fit\n", stderr: "" });
  });

  test.skipIf(!existsSync("/dev/full"))("a full disk under stdout is an error", () => {
    const { status, stderr } = workspace().shell("leastsq fit houses.csv > /dev/full");
    expect({ status, stderr }).toEqual({
      status: 1,
      stderr: expect.stringMatching(/^error: .*disk is full.*\n$/),
    });
  });

  test("a write that fails midway replaces none of the outputs", () => {
    const { shell, read, list } = workspace({ "rows.csv": "old", "model.json": "old" });
    const { status } = shell(
      "trap '' XFSZ; ulimit -f 16; leastsq fit houses.csv --rows rows.csv --save model.json",
    );
    expect([status, read("rows.csv"), read("model.json")]).toEqual([1, "old", "old"]);
    expect(list()).toEqual(["houses.csv", "model.json", "rows.csv"]);
  });

  test.each(["SIGINT", "SIGTERM"])("%s leaves the old file and no other", async (signal) => {
    const { output, start, read, list } = workspace({ "out.csv": "old" });
    output("fit --save model.json", SMALL);
    const before = list();
    const { child, ended } = start("predict model.json -o out.csv");
    await new Promise((resolve) => child.stdin.write(manyRows(400_000), resolve));
    await vi.waitUntil(() => list().length > before.length, 30_000);
    child.kill(signal);
    expect(await ended).toEqual([null, signal]);
    expect([list(), read("out.csv")]).toEqual([before, "old"]);
  });
});

const hasScript = spawnSync("script", ["--version"], { encoding: "utf8" }).stdout?.includes("util-linux");

describe.skipIf(!hasScript)("on a terminal", () => {
  const onTerminal = (line) => `script -qec '${line.replace("leastsq", '"$NODE" "$CLI"')}' /dev/null`;

  test.each(["fit data.csv", "describe data.csv", "predict model.json data.csv", "fit data.csv -f y~z"])(
    "no control character of the data arrives: %s",
    (line) => {
      const data = "a\x1b[2J,g,y\n1,\x9b1m,1\n2,b,3\n3,\x9b1m,2\n4,b,5\n5,b,5\n";
      const { output, shell } = workspace({ "data.csv": data });
      output("fit data.csv --save model.json");
      const { stdout } = shell(onTerminal(`leastsq ${line}`));
      expect(stdout).toContain("\\u001b[2J");
      expect(stdout.replace(/\r?\n/g, "")).not.toMatch(/\p{Cc}/u);
    },
  );

  test("a long read shows progress, and a log gets none", () => {
    const { shell } = workspace({ "large.csv": manyRows(400_000) });
    const slow = "(cat large.csv; sleep 1; tail -n +2 large.csv) | leastsq fit -f y~x";
    expect(shell(onTerminal(slow)).stdout).toMatch(/Reading: \d+ MB/);
    expect(shell(slow).stderr).not.toContain("Reading");
  });
});

test("a summary takes its own formula however it is spaced or quoted, and no other", () => {
  const { output, failure } = workspace({ "data.csv": "a b,ab,y\n1,5,2\n2,3,4\n3,9,7\n" });
  output(["summarize", "data.csv", "-f", "y ~ `a b`", "-o", "part.summary.json"]);
  const fitting = (formula) => ["fit", "part.summary.json", "-f", formula];
  expect(output(fitting("`y`~`a b`"))).toMatch(/^a b +2\.5 /m);
  expect(failure(1, fitting("y ~ `ab`"))).toMatch(/made for the formula/);
  expect(failure(2, fitting("y ~ +"))).not.toMatch(/part\.summary/);
});

test("a file called standard output is not mistaken for it", () => {
  expect(workspace({ "standard output": "" }).failure(1, ["fit", "standard output"])).toMatch(/empty/);
});

test("a start of the wrong length is blamed on --theta", () => {
  const { failure } = workspace({ "data.csv": SMALL });
  expect(failure(1, "plot rates data.csv --theta 1,2,3")).toMatch(/--theta has 3 values/);
});

test("a saved model given as data is named as such", () => {
  const { output, failure } = workspace();
  output("fit houses.csv --save model.json");
  expect(failure(1, "describe model.json")).toMatch(/saved model, which holds no rows/);
});

test("plot reads what is piped in, with no file named", () => {
  expect(workspace().output("plot fit", SMALL)).toMatch(/^<svg/);
});
