import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fit, loadModel } from "../../dist/index.js";
import {
  cellsOf,
  downloaded,
  eventually,
  inProject,
  press,
  printedCells,
  slopeOf,
  tableOf,
  textOf,
  typeFormula,
  usePage,
} from "../support/page.js";
import { seeded } from "../support/random.js";

const { open: openPage, write, shell } = usePage();
const SMALL = "x,y\n1,1\n2,3\n3,2\n4,5\n";

const open = (file, options) => openPage(file, { locale: "de-DE", hasTouch: true, ...options });
const houses = () => write("houses.csv", readFileSync(inProject("examples/houses.csv")));
const fitted = (words) => printedCells(shell(`leastsq fit ${words}`));
const shownCommand = (page) => page.locator("#fit-code pre").first().textContent();
const isStale = (page) => page.locator("#results").evaluate(({ inert }) => inert);

async function enter(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

/** A synthetic panel of 12 firms over 8 years, with More options unfolded. */
async function openPanel(formula) {
  const { normal } = seeded(5);
  const rows = Array.from({ length: 96 }, (_, row) => {
    const [x, z] = [normal(), normal()];
    const p = z + normal();
    return [
      `f${row % 12}`,
      "ab"[row % 2],
      2000 + Math.floor(row / 12),
      x,
      z,
      p,
      x - p + (row % 12) + normal(),
    ];
  });
  const page = await open(write("panel.csv", `firm,kind,year,x,z,p,y\n${rows.join("\n")}\n`));
  await typeFormula(page, formula);
  await page.getByText("More options").click();
  return page;
}

/** The page's table must be that of the command with these flags, and of the command that the page shows. */
async function expectFit(page, words) {
  const expected = shell(`leastsq fit panel.csv ${words}`);
  await tableOf(page).toEqual(printedCells(expected));
  await page.locator("#save-report:enabled").waitFor();
  expect(shell(await shownCommand(page))).toBe(expected);
  await eventually(() => page.locator("#pictures > figure > div:empty").count()).toBe(0);
  expect(await page.locator("#results .error:visible").allTextContents()).toEqual([]);
  return expected;
}

describe("no stale result", () => {
  test.each([
    ["Enter", (page) => page.keyboard.press("Enter")],
    ["Fit", (page) => press(page, "Fit")],
    ["Fit now", (page) => press(page, "Fit now")],
  ])("typed missing text outdates the table at once, and %s applies it", async (_, apply) => {
    const page = await open(write("sensor.csv", `${SMALL}-200,9\n`));
    await tableOf(page).toEqual(fitted("sensor.csv"));
    await page.getByText("Reading options").click();
    await page.getByLabel("Text that means missing").fill("-200");
    expect(await isStale(page)).toBe(true);
    expect(await page.textContent("#notice")).toContain("out of date");
    await apply(page);
    await slopeOf(page).toBe("1.1");
    expect(await shownCommand(page)).toBe("leastsq fit sensor.csv -f 'y ~ x' --na -200");
  });

  test("a formula that is typed back to what was fitted makes the table current again", async () => {
    const page = await open(write("small.csv", SMALL));
    await slopeOf(page).toBe("1.1");
    await page.fill("#formula", "y ~ log(x");
    expect(await isStale(page)).toBe(true);
    await page.fill("#formula", "y ~ x");
    expect(await isStale(page)).toBe(false);
  });

  test("a reading option keeps the model and its weights, even if it changes a column's type", async () => {
    const page = await open(write("kinds.csv", "note,w,x,y\n?x,1,1,1\n?x,2,2,3\n?x,1,3,2\n1,3,4,5\n"));
    await page.getByLabel("Weights").selectOption("w");
    await typeFormula(page, "x ~ y");
    await page.getByText("Reading options").click();
    await enter(page, "Text that means missing", "?x");
    await textOf(page, "#fit-code").toContain("--na");
    await tableOf(page).toEqual(fitted("kinds.csv -f 'x ~ y' --weights w"));
  });

  test("a warning names the field that settles it", async () => {
    const page = await open(write("codes.csv", "code,y\n20231130,1\n20231201,3\n20231202,2\n20231203,5\n"));
    await textOf(page, "#warnings").toContain("pass its name to “Numbers, not dates”");
    await page.getByText("Reading options").click();
    await enter(page, "Numbers, not dates", "code");
    await tableOf(page).toEqual(fitted("codes.csv --numeric code"));
    expect(await shownCommand(page)).toContain("--numeric code");
  });

  test("a warning goes with the model that caused it, from the page and from the download", async () => {
    const page = await open(
      write("notes.csv", "g,x,y\na,1,1\nb,2,3\nNone,3,2\nA,4,5\nb,5,4\na,6,8\nNA,7,7\n"),
    );
    await textOf(page, "#warnings").toContain('"g"');
    await typeFormula(page, "y ~ x");
    await tableOf(page).toEqual(fitted("notes.csv -f 'y ~ x'"));
    expect(await page.textContent("#warnings")).toBe("");
    expect(loadModel(String(await downloaded(page, "Download model"))).warnings).toEqual([]);
  });
});

test("ticking and unticking a predictor leave the rest of a typed formula", async () => {
  const page = await open(houses());
  for (const [typed, column, edited] of [
    ["log(price) ~ area * district", "age", "log(price) ~ area * district + age"],
    ["price ~ area * age + poly(bedrooms, 2) - 1", "age", "price ~ area + poly(bedrooms, 2) - 1"],
    ["price ~ (area + age + bedrooms)^2", "age", "price ~ (area + bedrooms)^2"],
    ["price ~ area + I(area + age) + `age`:area", "age", "price ~ area"],
    ["price ~ area | district", "age", "price ~ area + age | district"],
    ["price ~ .", "age", "price ~ . - age"],
    ["price ~ . - age", "age", "price ~ ."],
    ["price ~ age", "age", "price ~ 1"],
    ["price ~ I(district == 'age')", "age", "price ~ I(district == 'age') + age"],
  ]) {
    await page.fill("#formula", typed);
    await page.getByRole("checkbox", { name: column, exact: true }).tap();
    expect(await page.inputValue("#formula")).toBe(edited);
  }
});

test("a long term is shown whole on a phone", async () => {
  const name = "the_length_of_the_left_flipper_in_millimetres";
  const page = await open(write("long.csv", SMALL.replace("x", name)), {
    viewport: { width: 390, height: 800 },
  });
  await slopeOf(page).toBe("1.1");
  const cell = page.getByRole("rowheader", { name });
  expect(await cell.evaluate((node) => node.scrollWidth <= node.clientWidth && node.clientWidth < 200)).toBe(
    true,
  );
});

describe("predicting", () => {
  test("a comma marks the decimals, an unclear one is refused, and the values outlast the fit", async () => {
    const page = await open(write("small.csv", SMALL));
    const x = page.locator("#predict").getByLabel("x");
    await x.fill("1,650");
    await textOf(page, "#predict .error").toContain("Write 1650 or 1.650");
    await x.fill("13,6");
    await textOf(page, "#predict dd").toMatch(/^14.96,/);
    await page.getByLabel("Confidence level").selectOption("80%");
    await textOf(page, "#predict dt").toContain("80%");
    expect(await x.inputValue()).toBe("13,6");
  });

  test("text that only a condition reads, and a key of many levels, are typed", async () => {
    const rows = Array.from({ length: 2400 }, (_, row) => [`k${row >> 1}`, "ab"[row % 2], row]);
    const page = await open(write("keys.csv", `key,kind,y\n${rows.join("\n")}\n`));
    await typeFormula(page, 'y ~ I(kind == "b") | key');
    await textOf(page, "#facts").toContain("1,200 levels");
    await page.locator("#predict").getByLabel("key").fill("k50");
    await page.locator("#predict").getByLabel("kind").fill("b");
    await textOf(page, "#predict dd").toBe("101");
  });

  test("a logged response is predicted in the data's units too", async () => {
    const page = await open(write("small.csv", SMALL));
    await typeFormula(page, "log(y) ~ x");
    await textOf(page, "#predict dt").toContain("median");
    await page.locator("#predict").getByLabel("x").fill("2");
    const [logged] = fit({ x: [1, 2, 3, 4], y: [1, 3, 2, 5] }, "log(y) ~ x").predict([{ x: 2 }]);
    expect(Number(await page.locator("#predict dd").nth(3).textContent())).toBeCloseTo(Math.exp(logged), 4);
  });
});

describe("what the command has", () => {
  test("a subset, absorbed effects, two-way clusters and tests", async () => {
    const page = await openPanel("y ~ x + p | firm");
    await enter(page, "Only rows where", "year > 2000");
    await page.getByRole("combobox", { name: "Cluster by" }).selectOption("firm");
    await page.getByRole("combobox", { name: "Cluster by, also" }).selectOption("year");
    await page.getByLabel("Hypotheses to test").fill("x = 1\nx + p = 0");
    await press(page, "Fit");
    const printed = await expectFit(
      page,
      "-f 'y ~ x + p | firm' --subset 'year > 2000' --cluster firm --cluster year --test 'x = 1' --test 'x + p = 0'",
    );
    expect(await page.textContent("#table-note")).toBe(
      "Standard errors: HC1, in 12 clusters of firm and 7 clusters of year.",
    );
    expect(await page.textContent("#facts")).toMatch(/12 outside the subset.*Absorbed firm/);
    expect(await cellsOf(page, "tests")).toEqual(
      printed
        .split("\n")
        .filter((line) => /^x.* = /.test(line))
        .map((line) => line.split(/ {2,}/)),
    );
    expect(await page.textContent("#more-count")).toBe(" (3 set)");
    expect(await page.locator("#predict dd").count()).toBe(1);
  });

  test("instruments, and effects by level", async () => {
    const page = await openPanel("y ~ x | p ~ z");
    await expectFit(page, "-f 'y ~ x | p ~ z'");
    expect(await page.textContent("#facts")).toContain("First stage of p");
    await typeFormula(page, "y ~ x * kind");
    await page.getByLabel("Average effects").check();
    await expectFit(page, "-f 'y ~ x * kind' --effects");
    expect((await cellsOf(page, "effects")).map(([term]) => term)).toContain("x, where kind is b");
  });

  test("lags in a panel, with Newey–West errors", async () => {
    const page = await openPanel("y ~ x + lag(x)");
    await page.getByRole("combobox", { name: "Panel unit" }).selectOption("firm");
    await page.getByRole("combobox", { name: "Time" }).selectOption("year");
    await page.getByLabel("Standard errors").selectOption("Newey–West");
    await enter(page, "Lags", "2");
    await expectFit(page, "-f 'y ~ x + lag(x)' --time year --panel firm --se newey-west --lags 2");
    await page.locator("#predict").getByLabel("x", { exact: true }).fill("0");
    await page.locator("#predict").getByLabel("lag(x)").fill("0");
    const [[, intercept]] = await cellsOf(page, "coefficients");
    expect(await page.locator("#predict dd").first().textContent()).toBe(intercept);
  });

  test("a penalty, and an option that does not go with it", async () => {
    const page = await openPanel("y ~ x + z + p");
    await page.getByRole("combobox", { name: "Penalty" }).selectOption("Lasso");
    await expectFit(page, "-f 'y ~ x + z + p' --lasso cv");
    await enter(page, "Strength λ", "0,25");
    await expectFit(page, "-f 'y ~ x + z + p' --lasso 0.25");
    await page.getByLabel("Standard errors").selectOption("Robust HC1");
    await textOf(page, "#field-se + #model-error").toContain("“Standard errors” does not go with a penalty");
  });

  test("a fit for each group", async () => {
    const page = await openPanel("y ~ x");
    await page.getByRole("combobox", { name: "One fit for each" }).selectOption("kind");
    const [, [, ...slope]] = fitted(`panel.csv -f 'y ~ x' --subset 'kind == "b"'`);
    await eventually(async () => (await cellsOf(page, "coefficients"))[3]).toEqual([
      "b: x",
      ...slope.slice(0, 4),
      "",
      "",
    ]);
    // Browsers and Node differ in the last digit of a logarithm, and so of a p-value.
    const rounded = (csv) => String(csv).replace(/(\.\d{10})\d+/g, "$1");
    const printed = shell(`${await shownCommand(page)} --format csv`);
    expect(rounded(await downloaded(page, "Download CSV"))).toBe(rounded(printed));
    expect(await page.isVisible("#predict")).toBe(false);
  });

  test("models are kept side by side, and their table is the command's", async () => {
    const page = await open(houses());
    for (const formula of ["price ~ area", "price ~ age", "price ~ area + district"]) {
      await typeFormula(page, formula);
      await tableOf(page).toEqual(fitted(`houses.csv -f '${formula}'`));
      await press(page, "Keep to compare");
    }
    await press(page, "Remove (2)");
    const command = "leastsq fit houses.csv -f 'price ~ area' -f 'price ~ area + district'";
    expect((await page.textContent("#kept-table")).trimEnd()).toBe(shell(command).trimEnd());
    await page.getByLabel("Format of the table").selectOption("LaTeX");
    expect(String(await downloaded(page, "Download table"))).toBe(shell(`${command} --format latex`));
  });
});
