import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { launchBrowser, startStaticHost } from "../support/browser.js";

test("a browser reads padded gzip of two members, and a workbook", async () => {
  const host = await startStaticHost(fileURLToPath(new URL("../../dist", import.meta.url)));
  onTestFinished(host.stop);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  // Any address on the host will do, as the origin of the imports.
  await page.goto(`${host.url}formats.js`);
  const slopeOf = (bytes, formula) =>
    page.evaluate(
      `Promise.all([import("/index.js"), import("/formats.js")]).then(async ([{ fitSource }, { openSource }]) => {
        const model = await fitSource(await openSource(new Uint8Array([${[...bytes]}])), "${formula}");
        return model.coefficients.at(-1).estimate;
      })`,
    );

  const packed = Buffer.concat([gzipSync("x,y\n0,0\n1,5\n"), gzipSync("2,4\n"), Buffer.alloc(512)]);
  expect(await slopeOf(packed, "y ~ x")).toBeCloseTo(2, 12);
  const workbook = readFileSync(new URL("../awkward/files/durations.xlsx", import.meta.url));
  expect(await slopeOf(workbook, "time ~ 0 + km")).toBeCloseTo(303.477522, 5);
});
