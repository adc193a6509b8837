import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { reader } from "../output/plot/support.js";
import { cellsOf, eventually, typeFormula, usePage } from "../support/page.js";
import { hasReferenceData, referencePath } from "../support/reference-data.js";

const { open, write, shell } = usePage();
const example = (path) =>
  write(path.split("/").at(-1), readFileSync(new URL(`../../examples/${path}`, import.meta.url)));
const CHARTS = ["line", "contour", "surface", "cost"];

async function learn(file, { formula, ...options } = {}) {
  const page = await open(file, options);
  if (formula) await typeFormula(page, formula);
  await page.getByRole("link", { name: "Learn" }).click();
  await page.locator("#cost-chart svg").waitFor();
  return page;
}

/** The cost and then θ, once the page has drawn what is pending. */
async function readout(page, column = 1) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  return (await cellsOf(page, "readout")).map((row) => Number(row[column]));
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const drawings = (page) => Promise.all(CHARTS.map((name) => page.innerHTML(`#${name}-chart`)));

/** Which of the four views an action redraws. */
async function changedBy(page, action) {
  const before = await drawings(page);
  await action();
  await readout(page);
  const after = await drawings(page);
  return CHARTS.filter((_, index) => before[index] !== after[index]);
}

async function drag(page, id, to) {
  await page.locator(id).hover();
  await page.mouse.down();
  await page.locator(id).hover({ position: to });
  await page.mouse.up();
}

test.skipIf(!hasReferenceData)(
  "the course file reaches θ = (−3.6303, 1.1664) after 1,500 steps",
  async () => {
    const page = await learn(referencePath("course/ex1data1.txt"));
    expect(await page.inputValue("#alpha")).toBe("0.01");
    expect(await page.textContent("#alpha-limit")).toContain("0.02432");
    expect(await readout(page)).toEqual([32.073, 0, 0]);
    await press(page, "Step");
    expect(await readout(page)).toEqual([6.7372, 0.058391, 0.65329]);
    await press(page, "Play");
    await eventually(() => page.textContent("#step-count")).toBe("1,500");
    expect(await readout(page)).toEqual([4.4834, -3.6303, 1.1664]);
    expect(await readout(page, 2)).toEqual([4.477, -3.8958, 1.193]);
  },
);

test("an example can be started from the empty view, played, paused and reset", async () => {
  const page = await open();
  await page.getByRole("link", { name: "Learn" }).click();
  await press(page, "Try it on an example");
  await press(page, "Play");
  await eventually(() => page.textContent("#step-count")).not.toBe("0");
  await press(page, "Pause");
  const paused = await readout(page);
  await page.waitForTimeout(600);
  expect(await readout(page)).toEqual(paused);
  expect(await changedBy(page, () => press(page, "Reset"))).toEqual(CHARTS);
  expect((await readout(page)).slice(1)).toEqual([0, 0]);
});

test("dragging θ moves every view, and the shown command repeats the descent from there", async () => {
  const page = await learn(example("course/ex1data1.txt"));
  expect(await changedBy(page, () => drag(page, "#contour-chart", { x: 120, y: 130 }))).toEqual(CHARTS);
  const [cost, ...start] = await readout(page);
  await page.locator("#position").press("End");
  const [, ...end] = await readout(page);
  const { descent } = JSON.parse(
    shell(`${await page.locator("#descent-code pre").first().textContent()} --json`),
  );
  const near = (value) => expect.closeTo(value, 3 - Math.ceil(Math.log10(Math.abs(value))));
  expect([descent.costHistory[0], ...descent.start, ...descent.theta]).toEqual(
    [cost, ...start, ...end].map(near),
  );
});

test("the arrow keys move θ, and both they and a drag turn the surface", async () => {
  const page = await learn(example("course/ex1data1.txt"));
  await page.locator("#contour-chart").press("ArrowRight");
  await readout(page);
  await page.locator("#contour-chart").press("ArrowDown");
  expect((await readout(page)).slice(1).map(Math.sign)).toEqual([1, -1]);
  expect(await changedBy(page, () => page.locator("#surface-chart").press("ArrowLeft"))).toEqual(["surface"]);
  expect(await changedBy(page, () => drag(page, "#surface-chart", { x: 40, y: 20 }))).toEqual(["surface"]);
});

test("past the mark the descent diverges and says so; scaling makes the same α safe", async () => {
  const page = await learn(example("course/ex1data1.txt"));
  const [first] = await readout(page);
  await page.locator("#position").press("End");
  await page.locator("#alpha-slider").fill("-0.01");
  expect((await readout(page))[0]).toBeLessThan(first);
  expect(await page.isVisible("#alpha-error")).toBe(false);
  await page.locator("#alpha-slider").fill("0.3");
  expect((await readout(page))[0]).toBeGreaterThan(1e50);
  expect(await page.textContent("#alpha-error")).toContain("diverges");
  expect(await page.locator("#lesson figure svg").count()).toBe(4);

  await page.getByLabel("Scale the predictors").check();
  await page.locator("#alpha").fill("0.05");
  await page.locator("#position").press("End");
  expect(await readout(page)).toEqual(await readout(page, 2));
});

test.each([
  "price ~ .",
  "price ~ poly(area, 2)",
  "log(price) ~ district",
  "price ~ area + I(2 * area) + age",
])("%s has all four views, on the pair that is chosen", async (formula) => {
  const page = await learn(example("houses.csv"), { formula });
  await page.getByLabel("Scale the predictors").check();
  await page.locator("#across").selectOption({ index: 2 });
  await readout(page);
  expect(await page.textContent("#contour-chart")).toContain("θ₂");
  expect(await changedBy(page, () => page.locator("#position").press("End"))).toEqual(CHARTS);
  expect(await page.locator("#lesson figure svg").count()).toBe(4);
});

test("a model of one coefficient descends, and says why it has no map", async () => {
  const page = await learn(write("small.csv", "x,y\n1,1\n2,3\n3,2\n4,5\n"), { formula: "y ~ 0 + x" });
  await page.locator("#position").press("End");
  expect((await readout(page))[1]).toBe(1.1);
  expect(await page.textContent("#contour-chart")).toContain("needs two coefficients");
});

test("at phone width nothing overflows, every control has a name, and the theme can be switched", async () => {
  const page = await learn(example("houses.csv"), {
    viewport: { width: 320, height: 640 },
    colorScheme: "dark",
  });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(14, 17, 22)");
  expect(await changedBy(page, () => press(page, "Dark theme"))).toEqual(CHARTS);
  expect(await background()).toBe("rgb(244, 245, 248)");
  for (const name of ["Learn", "Analyse"]) {
    await page.getByRole("link", { name }).click();
    await page.locator(`#${name.toLowerCase()} figure`).first().waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  }
  const unnamed = await page
    .locator("input, select, textarea, button")
    .evaluateAll(
      (all) =>
        all.filter((one) => !(one.ariaLabel || one.labels.length || one.matches("button:not(:empty)")))
          .length,
    );
  expect(unnamed).toBe(0);
});

test("scaled coefficients have the same unit on both axes of the map", async () => {
  const page = await learn(example("course/ex1data1.txt"));
  await page.getByLabel("Scale the predictors").check();
  await readout(page);
  const valueAt = reader(await page.innerHTML("#contour-chart"));
  const [[left, top], [right, bottom]] = [valueAt([0, 0]), valueAt([100, 100])];
  expect((right - left) / (top - bottom)).toBeCloseTo(1, 1);
});
