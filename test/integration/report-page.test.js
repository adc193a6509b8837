import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { analyze } from "../../src/index.ts";
import { renderReport } from "../../src/output/report/index.ts";
import { houses } from "../output/plot/support.js";
import { CLI, launchBrowser } from "../support/browser.js";

let browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(() => browser?.close());

function walkthrough() {
  const folder = mkdtempSync(join(tmpdir(), "leastsq-course-"));
  execFileSync(process.execPath, [CLI, "course", "-o", folder], { stdio: "pipe" });
  const text = readFileSync(join(folder, "index.html"), "utf8");
  rmSync(folder, { recursive: true });
  return text;
}

function reportOfLongNames() {
  const rows = houses().map(({ area, age, district, price }) => ({
    floor_area_in_square_metres_with_the_cellar: area,
    "years since the last renovation": age,
    district,
    "price in thousands at the last sale": price,
  }));
  return renderReport(analyze(rows));
}

/** Runs in the page, with every table scrolled to its end. */
function measure() {
  for (const table of document.querySelectorAll(".table")) table.scrollLeft = table.scrollWidth;
  const labels = [...document.querySelectorAll("svg text")].filter(
    (text) => text.getClientRects().length > 0,
  );
  const pixels = (text) => {
    const { a, b } = text.getScreenCTM();
    return Number.parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
  };
  const names = [...document.querySelectorAll("tbody th")].map((cell) => cell.getBoundingClientRect());
  return {
    pageWidth: document.documentElement.scrollWidth,
    smallestText: Math.min(...labels.map(pixels)),
    cut: labels.map(({ textContent }) => textContent).filter((text) => text.includes("…")),
    hiddenNames: names.filter(({ left, right }) => left < 0 || right > 0.6 * innerWidth).length,
  };
}

describe.each([
  ["the report", reportOfLongNames],
  ["the walk-through", walkthrough],
])("%s", (_, render) => {
  test("is legible at every width, keeps each row's name in view, and cuts no label on a desktop", async () => {
    const page = await browser.newPage();
    await page.setContent(render());
    for (const width of [390, 1024, 1366]) {
      await page.setViewportSize({ width, height: 800 });
      const { pageWidth, smallestText, cut, hiddenNames } = await page.evaluate(measure);
      expect([pageWidth, hiddenNames]).toEqual([width, 0]);
      expect(smallestText).toBeGreaterThan(10.5);
      if (width > 390) expect(cut).toEqual([]);
    }
  });
});
