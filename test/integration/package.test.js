// Installs the package outside the checkout, as its users do. It needs git and the npm registry.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { estimates, expectNear, manyRows, ROOT } from "../cli/run.js";

const ENTRIES = Object.keys(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).exports)
  .filter((entry) => !entry.endsWith(".json"))
  .map((entry) => join("leastsq", entry));

const TYPED_PROGRAM = `
${ENTRIES.map((entry, index) => `export * as entry${index} from "${entry}";`).join("\n")}
import { fit, type Model } from "leastsq";
import { fitFile } from "leastsq/node";

const model: Model = fit({ x: [1, 2, 3, 4], y: [1, 3, 2, 5] }, "y ~ x");
const predictions: number[] = model.predict([{ x: 5 }]);
const { n } = await fitFile("node_modules/leastsq/examples/houses.csv", "price ~ .");
// @ts-expect-error The types are real, not any.
export const misuse = () => fit({ x: [1], y: [1] }, "y ~ x", { method: "newton" });
console.log(JSON.stringify([predictions[0], n]));
`;

/** Preloaded into the command: reports each result that a worker sends back. */
const WORKER_SPY = `
process.on("worker", (worker) => worker.once("message", () => require("node:fs").writeFileSync("worked", "")));
`;

// Under `npm run`, these would point the inner npm back at the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|config_local)/.test(name)),
);
const run = (cwd, program, ...words) =>
  execFileSync(program, words, { cwd, env, encoding: "utf8", stdio: "pipe" });

let scratch;
let repository;

beforeAll(() => {
  scratch = mkdtempSync(join(tmpdir(), "leastsq-package-"));
  // A copy of the working tree, so that uncommitted changes are tested and the checkout's dist/ is left alone.
  repository = join(scratch, "repository");
  const files = run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  }
  run(repository, "git", "init");
  run(repository, "git", "add", ".");
  run(
    repository,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.invalid",
    "commit",
    "-m",
    "Copy",
  );
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

function packed() {
  symlinkSync(join(ROOT, "node_modules"), join(repository, "node_modules"));
  return join(repository, run(repository, "npm", "pack", "--silent").trim().split("\n").at(-1));
}

describe.each([
  ["npm pack", packed],
  ["a git URL", () => `git+${pathToFileURL(repository)}`],
])("installed from %s", (name, specifier) => {
  let project;
  const leastsq = (...words) => run(project, join(project, "node_modules/.bin/leastsq"), ...words);

  beforeAll(() => {
    project = join(scratch, name);
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), '{ "type": "module", "private": true }');
    run(project, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", specifier());
  });

  test("the command fits, predicts and draws", () => {
    const houses = "node_modules/leastsq/examples/houses.csv";
    expectNear(
      JSON.parse(leastsq("fit", houses, "--json", "--save", "model.json")).rSquared,
      0.9130606846418,
    );
    expect(JSON.parse(leastsq("predict", "model.json", houses, "--json"))).toHaveLength(200);
    leastsq("plot", "fit", houses, "-o", "fit.png");
    expect(readFileSync(join(project, "fit.png"), "latin1").slice(1, 4)).toBe("PNG");
    leastsq("course", "-o", "course");
    expect(readdirSync(join(project, "course")).join()).toMatch(/\.html/);
  });

  test("the types of the pictures need no DOM", () => {
    writeFileSync(join(project, "pictures.ts"), 'export { fitPlot } from "leastsq/plot";');
    const flags = "--strict --noEmit --module nodenext --lib es2023 pictures.ts".split(" ");
    const types = ["--typeRoots", join(ROOT, "node_modules/@types"), "--types", "node"];
    expect(
      run(project, process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"), ...flags, ...types),
    ).toBe("");
  });

  test("threads work", () => {
    writeFileSync(join(project, "large.csv"), manyRows(4_000_000));
    writeFileSync(join(project, "spy.cjs"), WORKER_SPY);
    const line = "-r ./spy.cjs node_modules/.bin/leastsq fit large.csv -f y~x --threads 2 --json";
    expectNear(estimates(JSON.parse(run(project, process.execPath, ...line.split(" ")))), [1, 2]);
    expect(existsSync(join(project, "worked"))).toBe(true);
  });

  test("every entry point has types, and runs", () => {
    writeFileSync(join(project, "main.ts"), TYPED_PROGRAM);
    const flags = "--strict --module nodenext --target es2023 main.ts".split(" ");
    run(project, process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"), ...flags);
    expectNear(JSON.parse(run(project, process.execPath, "main.js")), [5.5, 200]);
  });
});
