import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { texts } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "leastsq-plot-"));
copyFileSync("examples/houses.csv", join(folder, "houses.csv"));
afterAll(() => rmSync(folder, { recursive: true }));

const leastsq = (words, input) =>
  spawnSync(process.execPath, [resolve("dist/cli.cjs"), ...words.split(" ")], {
    cwd: folder,
    encoding: "utf8",
    input,
  });

test("writes a PNG", () => {
  expect(leastsq("plot fit houses.csv -f price~area -o fit.PNG --width 300 --zoom 1").status).toBe(0);
  const png = readFileSync(join(folder, "fit.PNG"));
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 300]);
});

test("draws the rows of standard input on standard output", () => {
  const { stdout } = leastsq("plot fit - --level 0.8 --x-label Across", "x,y\n1,1\n2,3\n3,2\n4,5\n");
  expect(texts(stdout)).toEqual(expect.arrayContaining(["80% confidence", "Across"]));
});

test("passes ranges, terms and the descent to the contours", () => {
  const { stdout } = leastsq(
    "plot contour houses.csv -f price~poly(area,2)+age --terms age,(Intercept) --x-range -10,10 --levels 5 --alpha 0.1 --iterations 30",
  );
  expect(texts(stdout)).toEqual(
    expect.arrayContaining([
      "Scaled θ₃ age",
      "Scaled θ₀ (Intercept)",
      "−10",
      "30 steps at α = 0.1 · standardised predictors",
    ]),
  );
});

test("compares rates that a fit would refuse", () => {
  const { stdout, stderr } = leastsq("plot rates houses.csv --alphas 0.1,50 --iterations 10");
  expect(texts(stdout)).toEqual(expect.arrayContaining(["α = 0.1 (fastest)", "α = 50 diverges"]));
  expect(stderr).toBe("");
});

test("a summary serves the pictures that need no rows", () => {
  leastsq("summarize houses.csv -f price~area -o part.summary.json");
  expect(texts(leastsq("plot coefficients part.summary.json").stdout)).toContain("area");
  expect(leastsq("plot qq part.summary.json").stderr).toMatch(/a summary holds none/);
});

test.each([
  ["pie houses.csv", /scatter, fit/],
  ["fit houses.csv -o out.jpg", /\.svg or \.png/],
  ["fit houses.csv -o out.svg --zoom 3", /for PNG/],
  ["fit houses.csv -o out.svg --grid 9", /does not take --grid\. It is for surface/],
  ["rates houses.csv -o out.svg --alpha 1", /--alphas/],
  ["fit absent.csv -o out.svg --width 9", /240 to 4000/],
])("plot %s is bad usage, and writes nothing", (words, message) => {
  const before = readdirSync(folder);
  const { status, stderr } = leastsq(`plot ${words}`);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(readdirSync(folder)).toEqual(before);
});
