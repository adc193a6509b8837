import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { CLI, launchBrowser, openPage, startPageServer } from "./browser.js";

/**
 * Serves the page to the tests of one file. Every page that `open` gives must end its test with no console
 * error and no request to another host.
 */
export function usePage() {
  const folder = mkdtempSync(join(tmpdir(), "leastsq-page-"));
  const opened = [];
  let server;
  let browser;

  beforeAll(async () => {
    server = await startPageServer();
    browser = await launchBrowser();
  });
  afterEach(async () => {
    const pages = opened.splice(0);
    for (const { page } of pages) await page.close();
    expect(pages.flatMap(({ faults }) => faults)).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    await server?.stop();
    rmSync(folder, { recursive: true });
  });

  return {
    folder,
    /** Opens the page, and picks `files` if there are any. */
    async open(files, options) {
      opened.push(await openPage(browser, server.url, options));
      const { page } = opened.at(-1);
      if (files) await page.getByLabel("Data files").setInputFiles(files);
      return page;
    },
    write(name, content) {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
    /** What a line of shell prints in the folder, with `leastsq` as this build. */
    shell: (line) =>
      execFileSync("bash", ["-c", `leastsq() { "$NODE" "$CLI" "$@"; }\n${line}`], {
        cwd: folder,
        env: { ...process.env, NODE: process.execPath, CLI },
        encoding: "utf8",
        stdio: "pipe",
      }),
  };
}

export const eventually = (read) => expect.poll(read, { timeout: 30_000 });

/** The cells of a table's body, or nothing while it is hidden. */
export function cellsOf(page, id) {
  return page
    .locator(`#${id}:not([inert] *) tbody tr:visible`)
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

/** The rows of the coefficient table in what `leastsq fit` prints. */
export function printedCells(text) {
  const [, ...rows] = text.split("\n\n")[1].split("\n");
  return rows.map((row) => row.split(/ {2,}/));
}

export async function typeFormula(page, formula) {
  await page.getByLabel("Formula", { exact: true }).fill(formula);
  await page.keyboard.press("Enter");
}

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const tableOf = (page, id = "coefficients") => eventually(() => cellsOf(page, id));
export const slopeOf = (page) => eventually(async () => (await cellsOf(page, "coefficients"))[1]?.[1]);

/** The text of what a selector finds, or "" while it is hidden. */
export const textOf = (page, selector) =>
  eventually(() => page.locator(`${selector}:visible`).allTextContents().then(String));

export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path());
}

/** Whether the whole of an element is on the screen. */
export function isInView(page, selector) {
  return page.locator(selector).evaluate((node) => {
    const { top, bottom, height } = node.getBoundingClientRect();
    return height > 0 && top >= -1 && bottom <= innerHeight + 1;
  });
}
