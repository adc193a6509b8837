import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { reader } from "../output/plot/support.js";
import { cellsOf, eventually, isInView, press, textOf, typeFormula, usePage } from "../support/page.js";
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

const drawings = (page) => Promise.all(CHARTS.map((name) => page.innerHTML(`#${name}-chart`)));

/** Which of the four views an action redraws. */
async function changedBy(page, action) {
  const before = await drawings(page);
  await action();
  await readout(page);
  const after = await drawings(page);
  return CHARTS.filter((_, index) => before[index] !== after[index]);
}

/** The charts whose moving marks reach above their axes, into the legend. */
function strayMarks(page) {
  return page.locator("#lesson figure svg:has([aria-label='y-grid'])").evaluateAll((charts) =>
    charts
      .filter((svg) => {
        const title = svg.querySelector("[aria-label='text']").getBBox();
        const { y, height } = svg.lastElementChild.getBBox();
        return height > 0 && (y < title.y + title.height + 10 || y + height > svg.viewBox.baseVal.height);
      })
      .map((svg) => svg.parentElement.id),
  );
}

async function enter(page, selector, text) {
  await page.locator(selector).fill(text);
  await page.keyboard.press("Enter");
  return readout(page);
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
  expect(await page.textContent("#play")).toBe("Play");
  // At four steps a second or more, a player that ran on would move within these frames.
  for (let frames = 0; frames < 30; frames += 2) expect(await readout(page)).toEqual(paused);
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
  expect(await page.textContent("#verdict-name")).toBe("Still going.");
  await page.locator("#alpha-slider").fill("0.3");
  expect((await readout(page))[0]).toBeGreaterThan(1e50);
  expect(await page.textContent("#verdict")).toMatch(/^Diverges.*overshoots/);
  expect(await page.locator('#lesson [aria-description="Off the chart"]').count()).toBe(3);
  expect(await page.textContent("#contour-caption")).toContain("θ is off the chart");
  expect(await strayMarks(page)).toEqual([]);
  expect(await page.locator("#lesson figure svg").count()).toBe(5);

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
])("%s has every view, on the pair that is chosen", async (formula) => {
  const page = await learn(example("houses.csv"), { formula });
  await page.getByLabel("Scale the predictors").check();
  await page.locator("#across").selectOption({ index: 2 });
  await readout(page);
  expect(await page.textContent("#contour-chart")).toContain("θ₂");
  expect(await changedBy(page, () => page.locator("#position").press("End"))).toEqual(CHARTS);
  expect(await page.locator("#lesson figure svg").count()).toBe(5);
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

test.skipIf(!hasReferenceData)(
  "the course's second file stalls, says why, and converges once scaled",
  async () => {
    const page = await learn(referencePath("course/ex1data2.txt"));
    await textOf(page, "#verdict").toMatch(/^Still going.*will stall/);
    await page.locator("#position").press("End");
    await textOf(page, "#verdict").toMatch(
      /^Stalled. θ₀ is 2.9\d*, and should reach 89598.*about 2,?[12]\d\d.*Scale the/,
    );
    expect(await page.textContent("#cost-caption")).toContain("Flat is not converged");

    await page.getByLabel("Scale the predictors").check();
    await textOf(page, "#verdict").toMatch(/^Still going.*converges at step/);
    await page.locator("#position").press("End");
    await textOf(page, "#verdict-name").toBe("Converged.");
    expect((await cellsOf(page, "readout"))[2]).toEqual([
      expect.stringMatching(/^Scaled θ₁/),
      "110631",
      "110631",
    ]);
    expect((await cellsOf(page, "data-units"))[1].slice(1)).toEqual(["139.21", "139.21", "2000.7", "794.7"]);
    await page.locator("#learn-predict input").first().fill("1650");
    await page.locator("#learn-predict input").last().fill("3");
    await textOf(page, "#learn-predict dd").toBe("293081,293081");
    await press(page, "Reset");
    await textOf(page, "#learn-predict dd").toBe("0,293081");
  },
);

test("the next step is written out, and the rates are compared", async () => {
  const page = await learn(write("small.csv", "x,y\n1,1\n2,3\n3,2\n4,5\n"));
  await enter(page, "#alpha", "0,1");
  expect(await page.textContent("#next-step")).toBe(
    "θ₀ := 0 − 0.1 × (-2.75) = 0.275\nθ₁ := 0 − 0.1 × (-8.25) = 0.825",
  );
  await press(page, "Step");
  expect((await readout(page)).slice(1)).toEqual([0.275, 0.825]);
  expect(await page.textContent("#rates-chart")).toMatch(/α = 0.1 \(fastest\).*α = 0.3 diverges/);
});

test("a slow run blames α where α is the cause, and the steps that it asks for are needed", async () => {
  const page = await learn(example("course/ex1data1.txt"));
  await page.getByLabel("Scale the predictors").check();
  await enter(page, "#alpha", "0.001");
  const verdict = await page.textContent("#verdict");
  expect(verdict).toContain("Raise it");
  const more = Number(/needs ([\d,]+) or more/.exec(verdict)[1].replaceAll(",", ""));
  await enter(page, "#steps", "20.000");
  const arrival = /converges at step ([\d,]+)/
    .exec(await page.textContent("#verdict"))[1]
    .replaceAll(",", "");
  expect(arrival / (400 + more)).toSatisfy((ratio) => ratio >= 1 && ratio < 1.2);
  await enter(page, "#alpha", /: (.*)/.exec(await page.textContent("#alpha-limit"))[1]);
  expect(await page.textContent("#verdict")).toMatch(/^(Still going|Stalled).*Lower it/);
});

test("α takes any number, moves by a share with the arrow keys, and refuses other text", async () => {
  const page = await learn(example("course/ex1data1.txt"));
  await enter(page, "#alpha", "0.008");
  await page.keyboard.press("ArrowUp");
  expect(await page.inputValue("#alpha")).toBe("0.01");
  await enter(page, "#alpha", "fast");
  expect(await page.textContent("#entry-error")).toContain("α is still 0.01");
  await enter(page, "#alpha", "1e308");
  await press(page, "Step");
  await textOf(page, "#verdict-name").toBe("Diverges.");
  expect(await page.locator("#lesson figure svg").count()).toBe(5);
});

test("a drag moves only the two coefficients on the axes, and the fields show the start", async () => {
  const page = await learn(example("course/ex1data2.txt"));
  await drag(page, "#contour-chart", { x: 150, y: 150 });
  const [, ...theta] = await readout(page);
  expect(theta.map((value) => value !== 0)).toEqual([true, true, false]);
  const fields = await page
    .locator("#start input")
    .evaluateAll((inputs) => inputs.map(({ value }) => Number(value)));
  expect(fields).toEqual(
    theta.map((value) => expect.closeTo(value, value ? 3 - Math.log10(Math.abs(value)) : 9)),
  );
});

test("another file starts afresh, and its pictures under Analyse are not stretched", async () => {
  const page = await learn(example("course/ex1data1.txt"));
  await page.getByLabel("Scale the predictors").check();
  await enter(page, "#steps", "7");
  await press(page, "Synthetic example: Course 2");
  await textOf(page, "#learn-formula").toBe("price ~ area + bedrooms");
  expect([await page.isChecked("#scale"), await page.inputValue("#steps")]).toEqual([false, "1500"]);
  await page.getByRole("link", { name: "Analyse" }).click();
  const stretch = await page
    .locator("#pictures img")
    .first()
    .evaluate((image) => image.width / image.naturalWidth);
  expect(stretch).toBeCloseTo(1, 1);
});

test("a model with absorbed effects says why it has no descent", async () => {
  const page = await open(example("houses.csv"));
  await typeFormula(page, "price ~ area | district");
  await page.getByRole("link", { name: "Learn" }).click();
  await textOf(page, "#no-descent").toContain("absorbed effects");
});

test("on a phone, scrolling across the map leaves the run, and a tap or a sideways drag moves θ", async () => {
  const page = await learn(example("course/ex1data1.txt"), {
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    isMobile: true,
    locale: "de-DE",
  });
  const screen = await page.context().newCDPSession(page);
  const swipe = async (right, down) => {
    await page.locator("#contour-chart").evaluate((node) => node.scrollIntoView());
    const touch = (type, share) =>
      screen.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: type === "touchEnd" ? [] : [{ x: 150 + share * right, y: 250 + share * down }],
      });
    const top = await page.evaluate(() => scrollY);
    await touch("touchStart", 0);
    for (let step = 1; step <= 10; step++) await touch("touchMove", step / 10);
    await touch("touchEnd");
    return top;
  };
  await page.locator("#position").press("End");
  const end = await readout(page);
  const top = await swipe(4, -150);
  await eventually(() => page.evaluate(() => scrollY)).toBeGreaterThan(top);
  expect(await readout(page)).toEqual(end);

  await page.locator("#contour-chart").tap({ position: { x: 100, y: 150 } });
  await textOf(page, "#step-count").toBe("0");
  const [, tapped] = await readout(page);
  await swipe(120, 10);
  await eventually(async () => (await readout(page))[1]).toBeGreaterThan(tapped);
});

test.each([
  [390, 844],
  [1024, 640],
  [1366, 700],
])("at %i by %i the controls and the verdict stay in view of each chart", async (width, height) => {
  const page = await learn(example("course/ex1data2.txt"), { viewport: { width, height } });
  await page.locator("#position").press("End");
  await textOf(page, "#verdict-name").toBe("Stalled.");
  for (const chart of [...CHARTS, "rates"]) {
    await page.locator(`#${chart}-chart`).evaluate((node) => node.scrollIntoView());
    for (const id of ["play", "position", "alpha", "scale", "now", "verdict", `${chart}-chart`])
      expect(await isInView(page, `#${id}`), `${id} beside ${chart}`).toBe(true);
  }
});
