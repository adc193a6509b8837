import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { createServer } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fit } from "../../dist/index.js";
import { launchBrowser, openPage, startStaticHost } from "../support/browser.js";

const project = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "leastsq-app-"));
let browser;

const FIT = `import { fit } from "leastsq";
  const { estimate, pValue } = fit([1, 2, 3, 4], [1, 3, 2, 5]).coefficients[1];
  document.body.innerHTML = "<p>" + estimate.toFixed(9) + " " + pValue.toFixed(9);`;
const FIT_SHOWS = ["1.100000000 0.168478159"];

const TREND = `import { trend } from "leastsq";
  document.body.innerHTML = "<p>" + trend([[1, 1], [2, 3], [3, 2], [4, 5]]).predict(5).toFixed(9);`;

beforeAll(async () => {
  for (const name of ["package.json", "dist"]) {
    cpSync(join(project, name), join(scratch, "node_modules/leastsq", name), { recursive: true });
  }
  cpSync(join(project, "node_modules/chardet"), join(scratch, "node_modules/chardet"), { recursive: true });
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

function writeApp(name, program, head = "") {
  const app = join(scratch, name);
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), '{ "type": "module" }');
  writeFileSync(
    join(app, "index.html"),
    `<!doctype html>${head}<link rel="icon" href="data:,"><script type="module" src="/main.js"></script>`,
  );
  writeFileSync(join(app, "main.js"), program);
  return app;
}

/** Builds with no configuration, expects no warning, and gives the folder to serve. */
function build(app) {
  const vite = join(project, "node_modules/vite/bin/vite.js");
  const result = spawnSync(process.execPath, [vite, "build", "--logLevel", "warn"], {
    cwd: app,
    encoding: "utf8",
  });
  expect(result.status).toBe(0);
  expect(result.stderr).not.toMatch(/externalized|warn|error/i);
  return join(app, "dist");
}

async function expectAt(url, paragraphs) {
  const { page, faults } = await openPage(browser, url);
  await expect
    .poll(async () => faults[0] ?? page.locator("p").allTextContents(), { timeout: 30_000 })
    .toEqual(paragraphs);
  await page.close();
}

async function expectServed(folder, paragraphs) {
  const host = await startStaticHost(folder);
  await expectAt(host.url, paragraphs).finally(host.stop);
}

test.each([
  ["fit", 135, FIT, FIT_SHOWS],
  ["trend", 110, TREND, ["5.500000000"]],
])("an app that imports %s runs, and weighs under %i KB gzipped", async (name, most, program, shows) => {
  const folder = build(writeApp(name, program));
  await expectServed(folder, shows);
  const assets = join(folder, "assets");
  const sizes = readdirSync(assets).map((file) => gzipSync(readFileSync(join(assets, file))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(most * 1000);
});

test("an app runs under the development server, which shakes nothing out", async () => {
  const server = await createServer({
    root: writeApp("development", FIT),
    logLevel: "silent",
    server: { host: "127.0.0.1", port: 0 },
  });
  await server.listen();
  await expectAt(server.resolvedUrls.local[0], FIT_SHOWS).finally(() => server.close());
});

test("a page runs with no bundler", async () => {
  const app = writeApp("unbundled", FIT.replace('"leastsq"', '"./leastsq/index.js"'));
  cpSync(join(project, "dist"), join(app, "leastsq"), { recursive: true });
  await expectServed(app, FIT_SHOWS);
});

test.each([
  ["names what a strict Content-Security-Policy lacks", "", /^LeastsqError UNSUPPORTED .*'wasm-unsafe-eval'/],
  ["needs nothing of the policy but 'wasm-unsafe-eval'", "'wasm-unsafe-eval'", /^4$/],
])("it %s", async (_name, allowed, shown) => {
  const saved = JSON.stringify(fit([1, 2, 3, 4], [1, 3, 2, 5]));
  const program = `import { fit, fitSource, loadModel } from "leastsq";
    import { openSource } from "leastsq/formats";
    const rows = [1, 3, 2, 5].map((y, x) => ({ x, y }));
    const attempts = [
      async () => fit(rows),
      async () => ({ n: loadModel(${JSON.stringify(saved)}).predict([1, 2, 3, 4]).length }),
      async () => fitSource(await openSource(new Blob(["x,y\\n1,1\\n2,3\\n3,2\\n4,5\\n"]))),
    ];
    for (const attempt of attempts) {
      const text = await attempt().then(({ n }) => n, (error) => [error.name, error.code, error.message].join(" "));
      document.body.append(Object.assign(document.createElement("p"), { textContent: text }));
    }`;
  const policy = `<meta http-equiv="Content-Security-Policy" content="script-src 'self' ${allowed}">`;
  const app = writeApp(allowed ? "permitted" : "strict", program, policy);
  await expectServed(build(app), Array(3).fill(expect.stringMatching(shown)));
});
