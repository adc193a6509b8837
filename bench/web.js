// Times the page in Chromium on a synthetic CSV of 100 MB: `npm run build && node bench/web.js`.
import { statSync } from "node:fs";
import { launchBrowser, openPage, startPageServer } from "../test/support/browser.js";
import { csvFile } from "./data.js";

const RUNS = 5;
const DRAG_FRAMES = 180;
const file = csvFile(1_100_000, 10);

/** Runs in the page. From the moment a file is picked, it notes when each stage shows, and the longest stall. */
function watchFit() {
  const stages = {
    table: () => document.querySelector("#results:not([hidden]) #coefficients td"),
    secondPass: () => document.querySelector("#results:not([hidden]) #save-report:enabled"),
    pictures: () => document.querySelector("#pictures img") && !document.querySelector("#pictures div:empty"),
  };
  window.timing = new Promise((resolve) => {
    const watch = () => {
      const start = performance.now();
      const times = { stall: 0 };
      let before = start;
      const tick = () => {
        const now = performance.now();
        times.stall = Math.max(times.stall, now - before);
        before = now;
        for (const [name, shown] of Object.entries(stages)) if (shown()) times[name] ??= now - start;
        if (times.pictures) resolve(times);
        else setTimeout(tick, 10);
      };
      setTimeout(tick, 10);
    };
    addEventListener("change", watch, { capture: true, once: true });
  });
}

/** Runs in the page, with the button held. It moves the pointer at every frame and counts frames that redraw. */
async function circle(node, frames) {
  const { left, top, width, height } = node.getBoundingClientRect();
  let redrawn = 0;
  const observer = new MutationObserver(() => redrawn++);
  observer.observe(node, { childList: true, subtree: true });
  const start = performance.now();
  for (let frame = 0; frame < frames; frame++) {
    const clientX = left + width * (0.55 + 0.25 * Math.cos(frame / 15));
    const clientY = top + height * (0.5 + 0.2 * Math.sin(frame / 15));
    node.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
    await new Promise(requestAnimationFrame);
  }
  observer.disconnect();
  return (1000 * Math.min(redrawn, frames)) / (performance.now() - start);
}

async function printDragRates(page, label) {
  await page.getByRole("link", { name: "Learn" }).click();
  for (const name of ["contour", "surface"]) {
    const chart = page.locator(`#${name}-chart`);
    await chart.locator("svg").waitFor();
    await chart.hover();
    await page.mouse.down();
    const rate = await chart.evaluate(circle, DRAG_FRAMES);
    await page.mouse.up();
    console.log(`Dragging the ${name}, ${label}: ${rate.toFixed(0)} frames a second`);
  }
}

const server = await startPageServer();
const browser = await launchBrowser();
try {
  const runs = [];
  let page;
  for (let run = 0; run < RUNS; run++) {
    await page?.close();
    ({ page } = await openPage(browser, server.url, { viewport: { width: 1280, height: 1000 } }));
    await page.waitForLoadState("networkidle");
    await page.evaluate(watchFit);
    await page.getByLabel("Data files").setInputFiles(file);
    runs.push(await page.evaluate(() => window.timing));
  }
  const sorted = (name) => runs.map((times) => times[name]).sort((a, b) => a - b);
  const median = (name) => `${(sorted(name)[RUNS >> 1] / 1000).toFixed(2)} s`;
  console.log(
    `Chromium ${browser.version()}, a CSV of ${(statSync(file).size / 1e6).toFixed(0)} MB, 10 predictors`,
  );
  console.log(
    `Median of ${RUNS}: table ${median("table")}, second pass ${median("secondPass")}, pictures ${median("pictures")}`,
  );
  console.log(`Longest stall of the main thread in any run: ${sorted("stall").at(-1).toFixed(0)} ms`);

  await printDragRates(page, "that file");
  await page.getByRole("button", { name: "Course 1" }).click();
  await page.getByText("profit ~ population", { exact: true }).and(page.locator("#learn-formula")).waitFor();
  await printDragRates(page, "97 rows");
} finally {
  await browser.close();
  await server.stop();
}
