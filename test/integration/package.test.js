// Packs what is built, installs it once, and runs the programs of consumers/ wherever JavaScript runs.
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { estimates, expectNear, manyRows, ROOT } from "../cli/run.js";
import { installInto, npm, run } from "./install.js";

const TOOLBOX = join(ROOT, "test/integration/toolbox");
const PARQUET = ["snappy", "gzip-v2", "brotli", "lz4", "polars-zstd"].map((name) => `${name}.parquet`);
const ENTRIES = Object.keys(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).exports)
  .filter((entry) => !entry.endsWith(".json"))
  .map((entry) => join("leastsq", entry));

const scratch = mkdtempSync(join(tmpdir(), "leastsq-package-"));
const project = join(scratch, "project");
const large = join(project, "large.csv");
let tarball;

const write = (name, text) => writeFileSync(join(project, name), text);
const node = (line, cwd = project) => run(cwd, process.execPath, ...line.split(" "));
const tool = (name, line) => run(project, join(TOOLBOX, "node_modules/.bin", name), ...line.split(" "));
const tsc = (line) => node(`${join(ROOT, "node_modules/typescript/bin/tsc")} --strict ${line}`);

beforeAll(() => {
  npm(TOOLBOX, "install");
  const packed = run(ROOT, "npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", scratch);
  tarball = join(scratch, packed.trim().split("\n").at(-1));
  installInto(project, tarball);
  cpSync(join(ROOT, "test/integration/consumers"), project, { recursive: true });
  for (const name of PARQUET) cpSync(join(ROOT, "test/read/fixtures", name), join(project, name));
  writeFileSync(large, manyRows(2_000_000));
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("the install, with every dependency, is under 20 MB", () => {
  const folder = join(project, "node_modules");
  const sizes = readdirSync(folder, { recursive: true }).map((name) => lstatSync(join(folder, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(20e6);
});

test("publint and arethetypeswrong find nothing", () => {
  expect(tool("publint", `run ${tarball} --strict`)).toContain("All good!");
  expect(tool("attw", `${tarball} --no-definitely-typed`)).toContain("No problems found");
});

describe("the command", () => {
  const leastsq = (line) => run(project, join(project, "node_modules/.bin/leastsq"), ...line.split(" "));

  test("fits, predicts and draws", () => {
    const houses = "node_modules/leastsq/examples/houses.csv";
    expectNear(JSON.parse(leastsq(`fit ${houses} --json --save model.json`)).rSquared, 0.9130606846418);
    expect(JSON.parse(leastsq(`predict model.json ${houses} --json`))).toHaveLength(200);
    leastsq(`plot fit ${houses} -o fit.png`);
    expect(readFileSync(join(project, "fit.png"), "latin1").slice(1, 4)).toBe("PNG");
    leastsq("course -o course");
    expect(readdirSync(join(project, "course")).join()).toMatch(/\.html/);
  });

  test("uses threads", () => {
    write(
      "spy.cjs",
      'process.on("worker", (worker) => worker.once("message", () => require("node:fs").writeFileSync("worked", "")));',
    );
    const printed = node("-r ./spy.cjs node_modules/.bin/leastsq fit large.csv -f y~x --threads 2 --json");
    expectNear(estimates(JSON.parse(printed)), [1, 2]);
    expect(existsSync(join(project, "worked"))).toBe(true);
  });
});

describe("every kernel and decoder runs", () => {
  function expectAnswers(printed) {
    const near = (value) => expect.closeTo(value, 6);
    expect(JSON.parse(/\{.*\}/.exec(printed)[0])).toEqual({
      fit: near(1.1),
      absorbed: near(1.05),
      loaded: near(12.5 + 2.5 * 1.05),
      trend: near(5.5),
      rolling: near(1),
      csv: near(1.1),
      gzip: near(1.1),
      // The mean of 0, 1, 2³² − 1 and 7.
      parquet: PARQUET.map(() => near((2 ** 32 + 7) / 4)),
      pictures: ["<svg", "<!doctype"],
    });
  }

  test("in Node", () => expectAnswers(node(`main.mjs ${PARQUET.join(" ")}`)));
  test("in Bun", () => expectAnswers(tool("bun", `main.mjs ${PARQUET.join(" ")}`)));
  test("in Deno", () => expectAnswers(tool("deno", `run --allow-read main.mjs ${PARQUET.join(" ")}`)));

  test("in workerd, bundled by esbuild", () => {
    const flags = "--bundle --format=esm --conditions=workerd,worker,browser --loader:.wasm=copy";
    tool("esbuild", `workerd.mjs ${flags} --outdir=cloudflare`);
    const binaries = readdirSync(join(project, "cloudflare")).filter((name) => name.endsWith(".wasm"));
    write(
      "workerd.capnp",
      `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (services = [(name = "main", worker = (
        compatibilityDate = "2025-06-01",
        modules = [
          (name = "workerd.js", esModule = embed "cloudflare/workerd.js"),
          ${binaries.map((name) => `(name = "${name}", wasm = embed "cloudflare/${name}")`)}
        ],
        bindings = [${PARQUET.map((name) => `(name = "${name}", data = embed "${name}")`)}]
      ))]);`,
    );
    expectAnswers(tool("workerd", "test workerd.capnp"));
  });
});

describe("leastsq/node fits a large file", () => {
  const fitted = { estimates: [expect.closeTo(1, 9), expect.closeTo(2, 9)] };
  const whole = { ...fitted, threaded: true, png: "PNG" };

  test("in Node, on threads", () => expect(JSON.parse(node(`lambda.mjs ${large}`))).toEqual(whole));

  test.each([
    ["bun", "lambda.mjs"],
    ["deno", "run --allow-all lambda.mjs"],
  ])("in %s", (name, line) => {
    expect(JSON.parse(tool(name, `${line} ${large}`))).toMatchObject({ ...fitted, png: "PNG" });
  });

  test("on one thread where workers are forbidden", () => {
    const flag = process.allowedNodeEnvironmentFlags.has("--permission")
      ? "permission"
      : "experimental-permission";
    const printed = node(`--${flag} --allow-fs-read=* lambda.mjs ${large}`);
    expect(JSON.parse(printed)).toMatchObject({ ...fitted, threaded: false });
  });

  const esbuild = (flags) => (folder, file) =>
    tool("esbuild", `lambda.mjs --bundle --platform=node ${flags} --outfile=${join(folder, file)}`);

  async function webpack(folder, filename) {
    const config = { context: project, entry: "./lambda.mjs", target: "node", mode: "production" };
    const build = createRequire(join(TOOLBOX, "package.json"))("webpack");
    const stats = await new Promise((resolve, reject) =>
      build(
        { ...config, optimization: { minimize: false }, output: { path: folder, filename } },
        (error, stats) => (error ? reject(error) : resolve(stats)),
      ),
    );
    expect(stats.toString("errors-warnings")).toBe("webpack compiled successfully");
  }

  test.each([
    ["esbuild as CommonJS", "main.cjs", esbuild("--format=cjs")],
    ["esbuild as a module", "main.mjs", esbuild("--format=esm")],
    ["webpack", "main.js", webpack],
  ])("on one thread when bundled by %s", async (_name, file, bundle) => {
    const folder = mkdtempSync(join(scratch, "lambda-"));
    await bundle(folder, file);
    // A deployed bundle cannot reach the packages that it was built from.
    const hidden = join(project, "hidden");
    renameSync(join(project, "node_modules"), hidden);
    try {
      const printed = node(`${file} ${large}`, folder);
      expect(JSON.parse(printed)).toEqual({ ...fitted, threaded: false, png: "UNSUPPORTED" });
    } finally {
      renameSync(hidden, join(project, "node_modules"));
    }
  });

  test("on threads when a bundler leaves it external", () => {
    esbuild("--format=cjs --external:leastsq")(project, "external.cjs");
    expect(JSON.parse(node(`external.cjs ${large}`))).toEqual(whole);
  });
});

test("require and import give Node the same classes", () => {
  write(
    "both.cjs",
    'import("leastsq").then(({ Model }) => console.log(Model === require("leastsq").Model));',
  );
  expect(node("both.cjs")).toBe("true\n");
});

test("it can be required under Jest's defaults", () => {
  expect(JSON.parse(tool("jest", "--json"))).toMatchObject({ success: true, numFailedTests: 0 });
});

describe("TypeScript", () => {
  test.each([
    ["commonjs", "ts", "js", "--module commonjs"],
    ["node16 from CommonJS", "cts", "cjs", "--module node16"],
    ["node16 from a module", "mts", "mjs", "--module node16"],
    ["bundler", "mts", "mjs", "--module preserve --moduleResolution bundler"],
  ])("checks every entry point with %s", (_name, source, output, flags) => {
    const entries = ENTRIES.map((entry, index) => `export * as entry${index} from "${entry}";`);
    write(`program.${source}`, [readFileSync(join(project, "typed.ts")), ...entries].join("\n"));
    tsc(`--target es2023 ${flags} program.${source}`);
    expectNear(JSON.parse(node(`program.${output}`)), [5.5, 200]);
  });

  test("needs no DOM for the types of the pictures", () => {
    write("pictures.mts", 'export { fitPlot } from "leastsq/plot";');
    const types = `--typeRoots ${join(ROOT, "node_modules/@types")} --types node`;
    expect(tsc(`--noEmit --module nodenext --lib es2023 ${types} pictures.mts`)).toBe("");
  });
});
