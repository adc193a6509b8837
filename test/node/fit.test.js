// Workers run the built code, so these tests use it too.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { afterEach, describe, expect, test, vi } from "vitest";
import { fit } from "../../dist/index.js";
import { analyzeFile, fitFile, fitParallel, readModel, saveModel, summarizeFile } from "../../dist/node.js";
import { scratchFile, scratchFolder } from "../read/helpers.js";
import { seeded } from "../support/random.js";

const D = "x,y\n1,1\n2,3\n3,2\n4,5\n";

function synthetic(rows, predictors) {
  const { normal, pick } = seeded(7);
  const column = (make) => Array.from({ length: rows }, make);
  const table = { g: column(() => pick(["a", "b", "c"])) };
  for (let index = 1; index <= predictors; index++)
    table[`x${index}`] = column(() => Math.round(normal() * 1e4) / 1e3);
  return { ...table, y: column((_, row) => table.x1[row] + Math.round(normal() * 1e3) / 1e3) };
}

let replies = 0;
process.on("worker", (worker) => worker.on("message", ({ kind }) => (replies += kind === "ready" ? 0 : 1)));
afterEach(() => {
  replies = 0;
});

/** Pauses the calling thread once, so that a worker is ready before all the work is done without it. */
function waitForWorker() {
  let calls = 0;
  return () => ++calls <= 6 && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
}

describe("small files", () => {
  test("fit, analyze and summarize, with or without a formula", async () => {
    const path = scratchFile("d.csv", D);
    const models = [
      await fitFile(path),
      await fitFile(path, { level: 0.9, delimiter: "," }),
      (await analyzeFile(path, "y ~ x")).model,
      fit(await summarizeFile(path, "y ~ x")),
    ];
    for (const { coefficients } of models) {
      expect(coefficients[1].estimate).toBeCloseTo(1.1, 12);
      expect(coefficients[1].stdError).toBeCloseTo(0.5196152423, 9);
    }
  });

  test("an unknown option is refused before the file is opened", async () => {
    await expect(fitFile("missing.csv", "y ~ x", { thread: 2 })).rejects.toThrow('Did you mean "threads"?');
    await expect(summarizeFile("missing.csv", { se: "hc1" })).rejects.toMatchObject({ code: "BAD_OPTION" });
    await expect(fitParallel({ x: [1], y: [2] }, { sheet: 1 })).rejects.toMatchObject({
      code: "BAD_OPTION",
    });
  });

  test("gzip on standard input can be read twice, and the process then ends", () => {
    const entry = new URL("../../dist/node.js", import.meta.url);
    const script = `const { fitFile } = await import("${entry}");
      console.log((await fitFile("-", "y ~ x", { cluster: "c" })).coefficients[1].stdError);`;
    const input = gzipSync("x,y,c\n1,1,a\n2,3,a\n3,2,b\n4,5,b\n");
    const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
      input,
      timeout: 30_000,
    });
    expect(Number(stdout)).toBeCloseTo(0.1224744871, 9);
  });

  test("a model is saved and read back; a damaged one is refused by name", async () => {
    const model = await fitFile(scratchFile("d.csv", D));
    const path = join(scratchFolder(), "model.json");
    await saveModel(path, model);
    expect((await readModel(path)).result).toEqual(model.result);
    const cut = scratchFile("cut.json", readFileSync(path).subarray(0, 99));
    await expect(readModel(cut)).rejects.toMatchObject({ code: "BAD_MODEL", place: { file: cut } });
    await expect(saveModel(path, undefined)).rejects.toMatchObject({ code: "BAD_USAGE" });
  });
});

describe("large files", () => {
  const table = synthetic(100_000, 19);
  const names = Object.keys(table);
  const rowOf = (row) => names.map((name) => table[name][row]);
  const lines = (format) => table.y.map((_, row) => format(rowOf(row))).join("\n");
  // An unused column makes the text long enough for workers without more rows to fit.
  const csv = () => `${names},note\n${lines((cells) => `${cells},${"unused ".repeat(25)}`)}`;
  const jsonLines = () =>
    lines((cells) => JSON.stringify(Object.fromEntries(names.map((name, at) => [name, cells[at]]))));
  const parquet = () => {
    const columnData = names.map((name) => ({
      name,
      data: table[name],
      type: name === "g" ? "STRING" : "DOUBLE",
    }));
    return Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: 9000 }));
  };
  const formula = `y ~ ${names.slice(0, -1).join(" + ")}`;
  const expected = fit(table, formula, { se: "hc1" });

  test.each([
    ["a.csv.gz", () => gzipSync(csv(), { level: 1 })],
    ["a.jsonl", jsonLines],
    ["a.parquet", parquet],
  ])("%s gives the table's fit, the same on any number of threads", async (name, make) => {
    const path = scratchFile(name, make());
    const alone = await fitFile(path, formula, { se: "hc1", threads: 1 });
    const shared = await fitFile(path, formula, { se: "hc1", threads: 2, onProgress: waitForWorker() });
    expect(replies).toBeGreaterThan(0);
    expect(shared.result).toEqual(alone.result);
    for (const [index, { estimate, stdError }] of expected.coefficients.entries()) {
      expect(alone.coefficients[index].estimate).toBeCloseTo(estimate, 11);
      expect(alone.coefficients[index].stdError).toBeCloseTo(stdError, 11);
    }
  });

  test("several files get the same folds on any number of threads", async () => {
    const files = [scratchFile("a.csv", csv()), scratchFile("b.csv", csv())];
    const alone = await fitFile(files, formula, { cv: 3, threads: 1 });
    const shared = await fitFile(files, formula, { cv: 3, threads: 2, onProgress: waitForWorker() });
    expect([alone.n, replies > 0]).toEqual([200_000, true]);
    expect(shared.result).toEqual(alone.result);
  });

  test("a fit can be cancelled", async () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    await expect(fitFile(scratchFile("a.csv", csv()), formula, options)).rejects.toMatchObject({
      code: "ABORTED",
    });
  });
});

describe("fitParallel", () => {
  const table = synthetic(100_000, 50);

  test("gives the bits that fit gives, with workers taking part", async () => {
    const options = { weights: table.x2.map(Math.abs), se: "hc3" };
    const typed = { ...table, x3: Float64Array.from(table.x3) };
    const { result } = fit(typed, "y ~ .", options);
    // The first call may be over before its worker has started; later ones reuse that worker.
    for (let call = 0; call < 10 && replies === 0; call++) {
      expect((await fitParallel(typed, "y ~ .", { ...options, threads: 2 })).result).toEqual(result);
    }
    expect(replies).toBeGreaterThan(0);
    expect(typed.x3).toHaveLength(100_000);
  });

  test("names the row of a bad value", async () => {
    const bad = { ...table, x5: table.x5.with(90_000, Infinity) };
    await expect(fitParallel(bad, { threads: 2 })).rejects.toMatchObject({
      place: { row: 90_001, column: "x5" },
    });
  });

  test("a later table with larger batches gets the right bits from the same workers", async () => {
    const options = { threads: 2 };
    // With no categorical its batches are smaller, so the buffers that it leaves are too short for the other table.
    const { g: _, ...numeric } = synthetic(100_000, 60);
    const [small, large] = [numeric, table].map((data) => fit(data).result);
    for (let call = 0; call < 3; call++) {
      expect((await fitParallel(numeric, options)).result).toEqual(small);
      expect((await fitParallel(table, options)).result).toEqual(large);
    }
    expect(replies).toBeGreaterThan(0);
  });

  async function startsWorker(data, formula, threads) {
    const started = vi.fn();
    process.once("worker", started);
    await fitParallel(data, formula, { threads });
    process.off("worker", started);
    return started.mock.calls.length > 0;
  }

  // Each asks for its own number of threads, so that no idle worker is reused.
  test("a narrow table starts no worker, however long it is", async () => {
    const x = new Uint8Array(25e6).fill(1, 1e7);
    expect(await startsWorker({ x, y: x }, "y ~ x", 3)).toBe(false);
  });

  test("a few columns with many interactions do start one", async () => {
    expect(await startsWorker(table, "y ~ x1 * x2 * x3 * x4 * x5 * x6", 4)).toBe(true);
  });

  test("takes X and y, and does a small fit on this thread", async () => {
    expect((await fitParallel([1, 2, 3, 4], [1, 3, 2, 5])).coefficients[1].estimate).toBeCloseTo(1.1, 12);
    expect(replies).toBe(0);
  });
});
