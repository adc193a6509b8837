// Playwright drives only its own build of Firefox, so this file uses Puppeteer for the one that people install.
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { formatNumber } from "../../dist/index.js";
import { fitFile } from "../../dist/node.js";
import { findProgram, startPageServer } from "../support/browser.js";
import { eventually, inProject } from "../support/page.js";

test("Firefox fits a file, draws it, predicts, descends, and refuses it once edited", async () => {
  const server = await startPageServer();
  onTestFinished(server.stop);
  const executablePath = findProgram("FIREFOX", ["firefox-esr", "firefox"]);
  const browser = await launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1280, height: 900 },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  const textsOf = (selector) =>
    eventually(() => page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent)));
  const type = async (selector, text) => {
    await page.locator(selector).click();
    await page.$eval(selector, (control) => control.select());
    await page.keyboard.type(`${text}\n`);
  };

  const folder = mkdtempSync(join(tmpdir(), "leastsq-firefox-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "houses.csv");
  copyFileSync(inProject("examples/houses.csv"), file);
  const model = await fitFile(file, "price ~ age");
  await page.goto(server.url);
  await (await page.$("#files")).uploadFile(file);
  await type("#formula", model.formula);
  await textsOf("#coefficients td:nth-child(2)").toEqual(
    model.coefficients.map(({ estimate }) => formatNumber(estimate)),
  );
  await page.waitForSelector("#pictures:not([inert], :has(div:empty)) img");
  await type("#predict input", "13,6");
  const predicted = model.predict([{ age: 13.6 }])[0];
  await textsOf("#predict dd").toContain(formatNumber(predicted));

  await page.locator("a[href='#learn']").click();
  await page.waitForSelector("#cost-chart svg");
  for (const id of ["#scale", "#play"]) await page.locator(id).click();
  await textsOf("#step-count").toEqual(["400"]);
  await textsOf("#verdict-name").toEqual(["Converged."]);
  await textsOf("#lesson figure svg").toHaveLength(5);
  await textsOf("#learn-predict dd").toEqual(Array(2).fill(formatNumber(predicted, 5)));

  // Firefox would read this longer file up to the old length.
  writeFileSync(file, readFileSync(file, "utf8").replace("\n", "\n1000,2,10,west,200000\n"));
  await page.locator("a[href='#analyse']").click();
  await type("#formula", "price ~ area");
  await textsOf("#data-error").toEqual([expect.stringContaining("has changed")]);
  expect(faults).toEqual([]);
});
