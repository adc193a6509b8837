import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { afterEach, describe, expect, test, vi } from "vitest";
import { openFiles } from "../../src/node/files.ts";
import { readAll, readColumns, readEcho, scratchFile, scratchFolder } from "../read/helpers.js";

const CSV = "x,y\n1,2\n3,5\n";
const TABLE = { x: [1, 3], y: [2, 5] };
const countOpenFiles = () => fs.readdirSync("/dev/fd").length;

afterEach(() => vi.unstubAllEnvs());

test("reads a path, a file URL, a stream of text and a named pipe", async () => {
  const path = scratchFile("a b.csv", CSV);
  const pipe = join(scratchFolder(), "pipe");
  execFileSync("mkfifo", [pipe]);
  fs.createWriteStream(pipe).end(CSV);
  for (const file of [path, pathToFileURL(path), Readable.from(["x,y\n1", ",2\n3,5\n"]), pipe]) {
    expect(await readAll(openFiles(file))).toEqual(TABLE);
  }
});

test("says why a file cannot be read", async () => {
  const folder = scratchFolder();
  const missing = join(folder, "no.csv");
  await expect(openFiles(missing)).rejects.toThrow(`${missing}: It cannot be read: there is no such file`);
  await expect(openFiles(fs.createReadStream(missing))).rejects.toMatchObject({ code: "IO" });
  await expect(openFiles(folder)).rejects.toThrow("holds no files of data");
  await expect(openFiles(scratchFile("empty.csv", ""))).rejects.toThrow(/empty\.csv: .*empty/);
});

test("spools a stream only for a second pass, and under no name", async () => {
  const long = () => Readable.from([`x,y\n${"1,2\n".repeat(1e6)}`]);
  const folder = scratchFolder();
  vi.stubEnv("TMPDIR", folder);
  const source = await openFiles(long());
  await readColumns(source, { again: true });
  expect(fs.readdirSync(folder)).toEqual([]);
  expect((await readAll(source)).x).toHaveLength(1e6);

  vi.stubEnv("TMPDIR", join(folder, "missing"));
  expect((await readAll(openFiles(long()))).x).toHaveLength(1e6);
  await expect(readAll(openFiles(long()), { again: true })).rejects.toThrow("TMPDIR");
});

test("notices a file that changes between passes, or during one", async () => {
  const path = scratchFile("a.csv", CSV);
  const source = await openFiles(path);
  await readColumns(source, { again: true });
  fs.appendFileSync(path, "4,4\n");
  await expect(readAll(source)).rejects.toMatchObject({ code: "SOURCE_CHANGED" });

  const onProgress = () => fs.appendFileSync(path, "5,5\n");
  await expect(readAll(openFiles(path, { onProgress }))).rejects.toMatchObject({ code: "SOURCE_CHANGED" });
});

describe("several files", () => {
  const mixed = () => [
    scratchFile("a.csv", CSV),
    scratchFile("b.csv.gz", gzipSync("Y;X\n7,5;6\n9;8\n")),
    scratchFile("c.jsonl", '{"y":11,"x":10}\n{"y":13,"x":12}\n'),
  ];

  test("are matched by name, whatever their order, case and format", async () => {
    const source = await openFiles(mixed());
    expect((await readEcho(source)).join(" ")).toBe("1,2 3,5 6,7,5 8,9 10,11 12,13");
    const indices = [];
    for await (const index of source.run({ columns: [], batchRows: 99 }, { run: (batch) => batch.index })) {
      indices.push(index);
    }
    expect(indices).toEqual([0, 1, 2]);
    expect(await readAll(source)).toEqual({ x: [1, 3, 6, 8, 10, 12], y: [2, 5, 7.5, 9, 11, 13] });
  });

  test("must all have a column that is used", async () => {
    const files = [scratchFile("a.csv", CSV), scratchFile("b.csv", "x,y,z\n7,8,9\n")];
    expect(await readAll(openFiles(files), { names: ["y"] })).toEqual({ y: [2, 5, 8] });
    await expect(readAll(openFiles(files))).rejects.toThrow('a.csv: There is no column "z"');
  });

  test("take a column's type from the first that has values", async () => {
    const files = [scratchFile("a.csv", "g,y\n,1\n,2\n"), scratchFile("b.csv", "g,y\nred,3\nblue,4\n")];
    expect((await readAll(openFiles(files))).g).toEqual([null, null, "red", "blue"]);
  });

  test("are not all open at once, and are closed after a failure", async () => {
    const files = Array.from({ length: 40 }, () => scratchFile("a.csv", CSV));
    const before = countOpenFiles();
    let most = 0;
    const onProgress = () => {
      most = Math.max(most, countOpenFiles());
    };
    expect((await readAll(openFiles(files, { onProgress }))).x).toHaveLength(80);
    expect(most - before).toBeGreaterThan(0);
    expect(most - before).toBeLessThan(8);
    await expect(openFiles([...files, scratchFile("b.bin", "\0\0\x01")])).rejects.toThrow("b.bin");
    expect(countOpenFiles()).toBe(before);
  });

  test("report progress over their total size", async () => {
    const files = mixed().toSpliced(1, 1);
    const reports = [];
    await readAll(openFiles(files, { onProgress: (progress) => reports.push(progress) }));
    const total = files.reduce((sum, path) => sum + fs.statSync(path).size, 0);
    expect(reports.at(-1)).toEqual({ pass: 1, bytes: total, totalBytes: total });
  });
});
