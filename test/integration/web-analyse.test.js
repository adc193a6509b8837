import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { loadModel } from "../../dist/index.js";
import {
  cellsOf,
  downloaded,
  eventually,
  inProject,
  isInView,
  press,
  printedCells,
  slopeOf,
  tableOf,
  textOf,
  typeFormula,
  usePage,
} from "../support/page.js";
import { hasReferenceData, referencePath } from "../support/reference-data.js";

const { open, write, shell, folder } = usePage();
const HOUSES = inProject("examples/houses.csv");
const SMALL = "x,y\n1,1\n2,3\n3,2\n4,5\n";

const fitted = (words) => printedCells(shell(`leastsq fit ${words}`));

describe("choosing data", () => {
  test("an example is labelled synthetic and shows its rows, types, table and pictures", async () => {
    const page = await open();
    await page.getByRole("button", { name: "Synthetic example: Houses" }).click();
    await tableOf(page).toEqual(fitted(`'${HOUSES}'`));
    expect(await page.textContent("#file-facts")).toContain("synthetic");
    expect((await cellsOf(page, "preview"))[0].join()).toBe(readFileSync(HOUSES, "utf8").split("\n")[1]);
    expect((await page.locator("#preview .type").allTextContents()).join()).toBe(
      "number,number,number,text,number",
    );
    await eventually(() => page.locator("#pictures img").count()).toBe(7);
    expect(await page.isVisible("#progress")).toBe(false);
  });

  test("a dropped file is fitted", async () => {
    const page = await open();
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "small.csv"));
      return transfer;
    }, SMALL);
    await page.dispatchEvent("main", "drop", { dataTransfer });
    await slopeOf(page).toBe("1.1");
  });

  test("every format gives the command line's table", async () => {
    const page = await open();
    const rows = [1, 3, 2, 6].map((y, x) => JSON.stringify({ x, y }));
    const sheet = [
      ["x", "y"],
      [1, 4],
      [2, 1],
      [3, 0],
    ];
    const files = [
      write("packed.csv.gz", gzipSync(SMALL)),
      write("lines.jsonl", rows.join("\n")),
      write("rows.json", `[${rows.slice(1)}]`),
      write("wide.txt", Buffer.from("\ufeffé\ty\n1\t2\n2\t5\n3\t9\n", "utf16le")),
      write("western.csv", Buffer.from("durée;coût\n1;2,5\n2;5,5\n3;9,5\n", "latin1")),
      write("book.xlsx", await writeExcelFile(sheet).toBuffer()),
    ];
    for (const file of files) {
      await page.getByLabel("Data files").setInputFiles(file);
      await tableOf(page).toEqual(fitted(`'${file}'`));
    }
  });

  test.each(["snappy", "gzip-v2", "brotli", "lz4", "polars-zstd"])("so does Parquet: %s", async (name) => {
    const file = inProject(`test/read/fixtures/${name}.parquet`);
    const page = await open(file);
    await typeFormula(page, "price ~ unsigned");
    await tableOf(page).toEqual(fitted(`'${file}' -f 'price ~ unsigned'`));
  });

  test.skipIf(!hasReferenceData)(
    "penguins.csv gives the command line's table, and R's estimate",
    async () => {
      const [file, formula] = [
        referencePath("real/penguins.csv"),
        "body_mass_g ~ flipper_length_mm + species + sex",
      ];
      const page = await open(file);
      await typeFormula(page, formula);
      await tableOf(page).toEqual(fitted(`'${file}' -f '${formula}'`));
      expect((await cellsOf(page, "coefficients"))[3].slice(0, 2)).toEqual(["speciesGentoo", "836.26"]);
      expect(await page.textContent("#figures")).toMatch(/333.*0\.866888/);
      expect(await page.textContent("#warnings")).toContain("11 rows");
    },
  );

  test("a long read shows progress, can be cancelled without losing its table, and can be run again", async () => {
    const page = await open();
    // The page itself presses Cancel, the moment that the bar moves in the given stage.
    const cancelWhile = (stage) =>
      page.evaluate((stage) => {
        const watch = new MutationObserver(() => {
          if (!document.querySelector("#progress:has(progress[value])")?.textContent.includes(stage)) return;
          watch.disconnect();
          document.getElementById("cancel").click();
        });
        watch.observe(document.querySelector("progress"), { attributes: true });
      }, stage);
    await cancelWhile("Fitting");
    await page
      .getByLabel("Data files")
      .setInputFiles(write("long.csv", SMALL + SMALL.slice(4).repeat(2 ** 21)));
    await textOf(page, "#notice").toContain("The fit was cancelled");
    expect(await page.isVisible("#progress")).toBe(false);
    await cancelWhile("Checking residuals");
    await press(page, "Fit");
    await textOf(page, "#notice").toContain("second pass was cancelled");
    await slopeOf(page).toBe("1.1");
    expect(await page.isDisabled("#save-report")).toBe(true);
    await press(page, "Fit now");
    await page.getByLabel("Data files").setInputFiles(write("next.csv", "x,y\n1,2\n2,4\n3,7\n"));
    await slopeOf(page).toBe("2.5");
    expect(await page.textContent("#data-error")).toBe("");
  });
});

describe("the model", () => {
  test("the pickers write the formula, and follow one that is typed", async () => {
    const page = await open(HOUSES);
    await page.getByLabel("Weights").selectOption("bedrooms");
    await page.getByLabel("Response").selectOption("area");
    await page.getByRole("checkbox", { name: "district" }).uncheck();
    await page.getByLabel("Standard errors").selectOption("Robust HC3");
    await page.getByLabel("Confidence level").selectOption("90%");
    await tableOf(page).toEqual(
      fitted(`'${HOUSES}' -f 'area ~ age + price' --weights bedrooms --se hc3 --level 0.9`),
    );

    await typeFormula(page, "price ~ poly(area, 2) + district");
    const ticked = () =>
      page.locator("#predictors :checked").evaluateAll((boxes) => boxes.map(({ value }) => value));
    await eventually(ticked).toEqual(["area", "district"]);
    expect(await page.inputValue("#response")).toBe("price");
  });

  test("the form predicts with R's intervals", async () => {
    const page = await open(write("small.csv", SMALL));
    await page.locator("#predict").getByLabel("x").fill("5");
    expect(await page.textContent("#predict .warnings")).toContain("outside the fitted range of 1 to 4");
    expect(await page.locator("#predict dd").allTextContents()).toEqual([
      "5.5",
      "-0.622782 to 11.6228",
      "-2.40448 to 13.4045",
    ]);
    await typeFormula(page, "y ~ log(x)");
    await tableOf(page).toEqual(fitted("small.csv -f 'y ~ log(x)'"));
    await page.locator("#predict").getByLabel("x").fill("-1");
    await textOf(page, "#predict .error").toContain("log(x)");
    expect(await page.isVisible("#predict dl")).toBe(false);
  });

  test("dates, booleans and levels are predicted at as the command line does", async () => {
    const rows = [3, 1, 4, 1, 5, 9, 2, 6].map(
      (y, row) => `2024-03-1${row},${row % 3 === 0},${"ab"[row % 2]},${y}`,
    );
    const page = await open(write("kinds.csv", `day,open,kind,y\n${rows.join("\n")}\n`));
    const form = page.locator("#predict");
    await form.getByLabel("day").fill("2024-04-01");
    await form.getByLabel("open").selectOption("TRUE");
    await form.getByLabel("kind").selectOption("b");
    shell("leastsq fit kinds.csv --save kinds.json");
    const [{ fit }] = JSON.parse(
      shell("leastsq predict kinds.json --at day=2024-04-01,open=true,kind=b --json"),
    );
    expect(Number(await page.locator("#predict dd").first().textContent())).toBe(Number(fit.toPrecision(6)));
  });

  test("the model, the report and a picture can be downloaded", async () => {
    const page = await open(write("small.csv", SMALL));
    expect(loadModel(String(await downloaded(page, "Download model"))).predict([{ x: 5 }])[0]).toBeCloseTo(
      5.5,
      12,
    );
    const report = String(await downloaded(page, "Download report"));
    expect(report).toMatch(/^<!doctype html>.*y ~ x.*<svg/is);
    expect(report).toContain("small.csv");
    shell("leastsq plot qq small.csv -o qq.svg");
    expect(String(await downloaded(page, "Download SVG: Normal Q–Q")).trim()).toBe(
      shell("cat qq.svg").trim(),
    );
    const png = await downloaded(page, "Download PNG: The fit");
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 1280]);
  });
});

describe("errors", () => {
  const messageFor = (words) => shell(`leastsq fit ${words} 2>&1 || true`).replace("error: ", "").trim();

  test.each([
    ["picture.pdf", "%PDF-1.7\n\0\0"],
    ["empty.csv", ""],
    ["ragged.csv", `${SMALL}5,6,7\n`],
  ])("%s gives the command line's message, beside the file", async (name, content) => {
    const page = await open(write("good.csv", SMALL));
    await slopeOf(page).toBe("1.1");
    await page.getByLabel("Data files").setInputFiles(write(name, content));
    // The two differ only in how they name an option.
    await textOf(page, "#data-error").toContain(messageFor(name).split(/--[a-z]/)[0]);
    expect(await page.isVisible("#results")).toBe(false);
  });

  test("a bad formula gives its message beside the formula, and the old table goes", async () => {
    const page = await open(HOUSES);
    await typeFormula(page, "price ~ aera");
    await textOf(page, "#field-formula + #model-error").toBe(messageFor(`'${HOUSES}' -f 'price ~ aera'`));
    expect(await page.isVisible("#results")).toBe(false);
  });

  test("a bad weight gives its message beside the weights", async () => {
    const page = await open(write("weights.csv", "w,x,y\n1,1,1\n-1,2,3\n1,3,2\n2,4,5\n"));
    await page.getByLabel("Weights").selectOption("w");
    await textOf(page, "#field-weights + #model-error").toBe(messageFor("weights.csv --weights w"));
  });

  test("an ambiguous file offers the option that settles it", async () => {
    const page = await open(
      write("dates.csv", "day,y\n01/02/2020,1\n02/02/2020,3\n03/02/2020,2\n04/02/2020,5\n"),
    );
    await textOf(page, "#data-error").toBe(messageFor("dates.csv").replace("--date-order", "“Date order”"));
    expect(await page.getByLabel("Date order").getAttribute("aria-invalid")).toBe("true");
    await page.getByLabel("Date order").selectOption("Day first");
    await slopeOf(page).toBe("1.1");
    expect(await page.isVisible("#data-error")).toBe(false);
  });

  test("a bad cell can be declared missing", async () => {
    const page = await open(write("typo.csv", `${SMALL}12o3,9\n`));
    await textOf(page, "#data-error").toMatch(/line 6, column "x".*12o3/);
    await page.getByLabel("Text that means missing").fill("12o3");
    await page.keyboard.press("Enter");
    await slopeOf(page).toBe("1.1");
  });

  test("a file that was corrected is chosen again, and keeps its fields", async () => {
    const page = await open(write("mended.csv", `${SMALL}12o3,9\n`));
    await textOf(page, "#data-error").toContain("12o3");
    await page.getByLabel("Confidence level").selectOption("90%");
    await textOf(page, "#data-error").toContain("12o3");
    const file = write("mended.csv", SMALL);
    await press(page, "Read again");
    await textOf(page, "#data-error").toMatch(/has changed.*Choose it again/);
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      press(page, "Choose the file again"),
    ]);
    await chooser.setFiles(file);
    await tableOf(page).toEqual(fitted("mended.csv --level 0.9"));
  });

  test("on a phone, a message comes into view wherever its cause is", async () => {
    const page = await open(write("late.csv", "x,z,y\n1,1,1\n2,4,3\n3,12o3,2\n4,2,5\n5,8,5\n"), {
      viewport: { width: 390, height: 500 },
    });
    await typeFormula(page, "y ~ x");
    await slopeOf(page).toBe("1");
    await page.getByText("More options").click();
    await page.getByLabel("Only rows where").fill("z > 0");
    await page.keyboard.press("Enter");
    await textOf(page, "#data-error").toContain("“Text that means missing”");
    expect(await isInView(page, "#data-error")).toBe(true);
    await page.getByLabel("Only rows where").fill("w > 0");
    await page.keyboard.press("Enter");
    await textOf(page, "#field-subset + #model-error").toContain('"w"');
    expect(await isInView(page, "#model-error")).toBe(true);
  });
});

describe("names stay text", () => {
  test("markup in a file's name, a column's name and a level makes no element", async () => {
    const [name, level] = ["<img src=x onerror=alert(1) class=stray>", "</text><b class=stray>&amp;"];
    const rows = [3, 1, 4, 1, 5, 9].map((y, row) => `${row},${row % 2 ? level : "0a"},${y}`);
    const page = await open(write("<i class=stray>.csv", `${name},<u class=stray>,y\n${rows.join("\n")}\n`));
    await eventually(() => page.locator("#pictures img").count()).toBe(7);
    const terms = (await cellsOf(page, "coefficients")).map(([term]) => term);
    expect(terms[1]).toBe(name);
    expect(await page.textContent("#predict select")).toContain(level);
    await page.getByRole("link", { name: "Learn" }).click();
    await eventually(() => page.locator("#lesson figure svg").count()).toBe(5);
    expect(await page.locator(".stray").count()).toBe(0);
  });

  test.each([
    ["shell syntax", ['it\'s $(echo x) `a` \\ "b" !! $c', "w; *"]],
    ["control characters", ["two\nlines 'q' \\n !", "esc\u001b[2J\u202e"]],
  ])("the shown command and TypeScript give the page's model, with %s in names", async (_, [x, weight]) => {
    const header = [x, weight, "y"].map((name) => `"${name.replaceAll('"', '""')}"`).join("\t");
    const body = "1,5\t1\t1\n2\t1\t3\n3\t1\t2\n-9\t1\t7\n4\t3\t5\n";
    const page = await open(write("-my $HOME's file.tsv", `${header}\n${body}`));
    await page.getByLabel("Weights").selectOption({ index: 2 });
    await page.getByLabel("Standard errors").selectOption("Robust HC1");
    await page.getByText("Reading options").click();
    await page.getByLabel("Text that means missing").fill("-9\nnot asked");
    await page.getByLabel("Delimiter").selectOption("Tab");
    await page.getByRole("combobox", { name: "First row" }).selectOption("Column names");
    await textOf(page, "#fit-code").toContain("--header");
    const model = loadModel(String(await downloaded(page, "Download model")));
    expect(model).toMatchObject({ n: 4, se: "hc1", weights: weight });

    const [command, program] = await page.locator("#fit-code pre").allTextContents();
    expect(command.replaceAll(" \\\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(JSON.parse(shell(`${command} --json`)).coefficients).toEqual(model.coefficients);
    if (mkdirSync(join(folder, "node_modules"), { recursive: true })) {
      symlinkSync(inProject(""), join(folder, "node_modules/leastsq"));
    }
    const printed = execFileSync(process.execPath, [write("shown.mjs", program)], { cwd: folder });
    expect(printedCells(String(printed))).toEqual(printedCells(String(model)));
  });
});
