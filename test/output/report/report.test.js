import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { afterAll, describe, expect, test } from "vitest";
import { analyze, fit } from "../../../dist/index.js";
import { renderReport } from "../../../dist/report.js";
import { expectNear, table } from "../../support/engine.js";
import { hasReferenceData, referencePath } from "../../support/reference-data.js";

const folder = mkdtempSync(join(tmpdir(), "leastsq-report-"));
afterAll(() => rmSync(folder, { recursive: true }));
const leastsq = (...words) =>
  execFileSync(process.execPath, ["dist/cli.cjs", ...words], { encoding: "utf8", stdio: "pipe" });
const open = (text) => parseHTML(text).document;
const rows = table(80);

test("a report has the equation, a reading, what was dropped and aliased, and needs no other file", () => {
  const D = { x: [1, 2, 3, 4, null], z: [3, 4, 5, 6, 7], y: [1, 3, 2, 5, 9] };
  const page = open(renderReport(analyze(D, "y ~ x + z")));
  expect(page.querySelector(".formula").textContent.trim()).toBe("y ≈ 1.1 × x");
  expect(page.body.textContent).not.toContain("For each");
  expect(page.body.textContent).toMatch(
    /cannot tell the effect of x and z.*1 row dropped.*Aliased.*"z".*69\.1% of the variation.*no more than chance/s,
  );
  expect(page.querySelectorAll("script, [src], [href]:not([href^='data:'])")).toHaveLength(0);
});

test("a reading states each effect with its direction, interval and reference level", () => {
  const model = fit(rows, "y ~ b + a + g");
  const { estimate, confLow, confHigh } = model.coefficients[1];
  const [size, low, high] = [estimate, confHigh, confLow].map((value) => Number((-value).toPrecision(3)));
  const text = open(renderReport(model)).body.textContent;
  expect(text).toContain(
    `For each increase of 1 in b, y is on average ${size} lower (95% interval ${low} to ${high})`,
  );
  expect(text).toContain("Where g is q rather than p, y is");
});

test.each([
  [{}, 8],
  [{ method: "descent" }, 12],
  [{ lasso: "cv" }, 6],
])("with %j it draws the %i pictures that apply", (options, count) => {
  expect(open(renderReport(analyze(rows, "y ~ a + b", options))).querySelectorAll("figure")).toHaveLength(
    count,
  );
});

test("a penalty is said to shrink the coefficients, unless λ is 0", () => {
  const [none, some] = [0, 1].map((ridge) => renderReport(fit(rows, "y ~ a + b", { ridge })));
  expect(some).toContain("The penalty shrinks");
  expect(none).not.toContain("The penalty shrinks");
  expect(none).toContain("the penalty changes nothing");
});

test("markup in names and levels stays text", () => {
  const name = '</title><img src=x onerror="alert(1)">';
  const data = rows.map(({ a, g, y }) => ({ "<b>a</b>": a, g: `<script>${g}</script>`, [name]: y }));
  const page = open(renderReport(analyze(data), { title: name }));
  expect(page.querySelectorAll("img, script, b")).toHaveLength(0);
  expect(page.querySelector("h1").textContent).toBe(name);
  expect(page.querySelector("tbody").textContent).toContain("g<script>q</script>");
});

test("fit --report writes one", () => {
  const path = join(folder, "report.html");
  leastsq("fit", "examples/houses.csv", "--report", path);
  expect(readFileSync(path, "utf8")).toContain("rows of houses.csv</p>");
  expect(open(readFileSync(path, "utf8")).querySelectorAll("figure svg").length).toBeGreaterThanOrEqual(6);
});

test("its advice names flags on the command line, and options in the library", () => {
  const fanning = rows.map(({ a }, row) => ({ x: row, y: a * row ** 2 }));
  expect(open(renderReport(analyze(fanning))).body.textContent).toContain('use { se: "hc3" }');
  const [data, path] = ["fan.json", "fan.html"].map((name) => join(folder, name));
  writeFileSync(data, JSON.stringify(fanning));
  leastsq("fit", data, "--report", path);
  expect(readFileSync(path, "utf8")).toContain("use --se hc3");
});

test("with no formula and a last column of text, the advice uses the table's own columns", () => {
  const data = rows.map(({ a, b, y, g }) => ({ a, b, "sale price": y, g }));
  expect(() => fit(data)).toThrow(/"g".*holds text.*"`sale price` ~ a \+ b"/s);
});

describe("leastsq course", () => {
  test("without a folder it uses the synthetic examples, says so, and writes every picture", () => {
    const out = join(folder, "bundled");
    expect(leastsq("course", "-o", out)).toMatch(
      /synthetic.*PART 1.*PART 2.*μ is a feature's mean.*σ its standard deviation.*X is the table.*steps +\d{3},\d{3}\./s,
    );
    expect(readdirSync(out).filter((name) => name.endsWith(".svg"))).toHaveLength(8);
    expect(open(readFileSync(join(out, "index.html"), "utf8")).querySelectorAll("figure")).toHaveLength(8);
  });

  test("a gap in a file is an error that names its line", () => {
    writeFileSync(join(folder, "ex1data1.txt"), "1,2\n2,\n3,5\n");
    const { status, stderr } = spawnSync(process.execPath, ["dist/cli.cjs", "course", folder, "-o", folder]);
    expect([status, String(stderr)]).toEqual([
      1,
      expect.stringMatching(/ex1data1.txt, line 2, column "profit"/),
    ]);
  });

  test.skipIf(!hasReferenceData)("on the course's files it gives Octave's figures", () => {
    const { part1, part2 } = JSON.parse(
      leastsq("course", referencePath("course"), "-o", join(folder, "real"), "--json"),
    );
    const costs = [...part1.costs, part1.firstRows, part1.descent, part1.exact].map(({ cost }) => cost);
    expectNear(costs, [32.0727338775, 54.242455082, 48.31554729, 4.48338825659, 4.47697137598]);
    expectNear(part1.descent.theta, [-3.6302914394, 1.16636235034]);
    expectNear(
      part1.profits.map(({ profit }) => profit),
      [4519.767868, 45342.450129],
    );
    expectNear([...part2.mu, ...part2.sigma], [2000.68085106, 3.17021276596, 794.702353534, 0.76098188678]);
    expectNear(part2.descents[0].theta, [334302.063993, 100087.116006, 3673.54845093]);
    expectNear(part2.descents[1].theta, [340412.659574, 110631.050279, -6649.47427082]);
    expectNear(part2.normalEquation.theta, [89597.9095417, 139.210674018, -8738.01911197]);
    const prices = [...part2.descents, part2.normalEquation].map(({ price }) => price);
    expectNear(prices, [289314.620338, 293081.464335, 293081.464335]);
  });
});
