// Starting is mostly parsing, so these bound the code that is loaded rather than the time.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Worker } from "node:worker_threads";
import { expect, test } from "vitest";
import { CLI, ROOT } from "./run.js";

function loadedBy(...words) {
  const program = `process.on("exit", () => console.log(JSON.stringify(Object.keys(require.cache))));
    process.argv = [process.execPath, "leastsq", ...${JSON.stringify(words)}];
    require(${JSON.stringify(CLI)});`;
  const printed = execFileSync(process.execPath, { cwd: ROOT, input: program, encoding: "utf8" });
  return JSON.parse(printed.trim().split("\n").at(-1));
}

const isDeferred = (path) => basename(path).startsWith("deferred-");

test("a plain fit loads few files, with little code and only ASCII", () => {
  const files = loadedBy("fit", "examples/course/ex1data1.txt");
  expect(files.length).toBeLessThanOrEqual(4);
  const code = Buffer.concat(files.map((path) => readFileSync(path)));
  expect(code.length).toBeLessThan(400_000);
  expect(code.findIndex((byte) => byte > 127)).toBe(-1);
  expect(files.some(isDeferred)).toBe(false);
});

test("a fit with absorbed effects loads the deferred code", () => {
  expect(loadedBy("fit", "examples/houses.csv", "-f", "price ~ area | district").some(isDeferred)).toBe(true);
});

test("a worker starts without the command line or the deferred code", async () => {
  const program = `require(${JSON.stringify(join(ROOT, "dist/leastsq-worker.cjs"))});
    require("node:worker_threads").parentPort.postMessage(Object.keys(require.cache));`;
  const worker = new Worker(program, { eval: true, execArgv: [] });
  const [files] = await once(worker, "message").finally(() => worker.terminate());
  const chunks = files.map((path) => basename(path).split("-")[0]);
  expect(chunks).toContain("engine");
  expect(chunks).not.toContain("start");
  expect(chunks).not.toContain("deferred");
});
