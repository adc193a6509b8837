import { linkSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { openFiles } from "../../src/node/files.ts";
import { constantsTask, partTask, rebuildPartTask } from "../../src/run/part-task.ts";
import { readAll, readEcho, scratchFolder } from "./helpers.js";

function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const PARTITIONED = {
  "year=2020/city=New%20York/part-10.csv": "x,y\n2,5\n",
  "year=2020/city=New%20York/part-2.csv": "x,y\n1,3\n",
  "year=2021/city=__HIVE_DEFAULT_PARTITION__/part.jsonl": '{"y":7,"x":3}\n{"y":8,"x":4}\n',
  "year=2021/.part.crc": "\0",
  "year=2021/empty.csv": "",
  _SUCCESS: "done",
};

test("a folder is its files in order, with its partitions as the first columns", async () => {
  const source = await openFiles(folderOf(PARTITIONED));
  expect(source.fields.map(({ name }) => name)).toEqual(["year", "city", "x", "y"]);
  expect((await readEcho(source)).at(-1)).toEqual(["2021", "", "4", "8"]);
  expect(await readAll(source, { names: ["x", "city", "year"] })).toEqual({
    x: [1, 2, 3, 4],
    city: ["New York", "New York", null, null],
    year: [2020, 2020, 2021, 2021],
  });
});

test("a file's own column comes before its partition's", async () => {
  expect(await readAll(openFiles(folderOf({ "g=a/1.csv": "g,y\nb,1\nc,2\n" })))).toEqual({
    g: ["b", "c"],
    y: [1, 2],
  });
});

test("faults keep their columns and their files among partitions", async () => {
  const source = await openFiles(
    folderOf({ "g=1/a.csv": "x,y\n1,2\n", "g=2/a.csv": "x,y\n1,2\n3,4\n5,oops\n" }),
  );
  const columns = [0, 2].map((field) => ({ field, type: "number", as: "number" }));
  const run = ({ file, faults = [] }) => faults.map(({ column, text }) => [file, column, text]);
  const found = [];
  for await (const faults of source.run({ columns, batchRows: 9, tolerant: true }, { run }))
    found.push(...faults);
  await source.close();
  expect(found).toEqual([[1, 1, "oops"]]);
});

test("a worker rebuilds the task of a partition", () => {
  const inner = { run: ({ index, columns }) => [index, ...columns[0]], portable: { name: "inner" } };
  const whole = partTask(inner, { file: 1, firstIndex: 5 });
  const { portable } = constantsTask(whole, { constants: [{ number: 7 }], cells: ["7"] });
  const rebuilt = rebuildPartTask(structuredClone(portable), () => inner);
  expect(rebuilt.run({ index: 1, length: 2, columns: [] })).toEqual([6, 7, 7]);
});

test("a table that keeps its old versions is refused", async () => {
  const folder = folderOf({ "_delta_log/0.json": "{}", "a.csv": "x,y\n1,2\n" });
  await expect(openFiles(folder)).rejects.toMatchObject({ code: "UNSUPPORTED" });
});

test("the same file twice is an error, by any path, link or folder", async () => {
  const folder = folderOf({ "data/a.csv": "x,y\n1,2\n", "copy.csv": "x,y\n1,2\n" });
  const [file, soft, hard] = ["data/a.csv", "soft.csv", "hard.csv"].map((name) => join(folder, name));
  symlinkSync(file, soft);
  linkSync(file, hard);
  for (const again of [file, relative(".", file), soft, hard, dirname(file)]) {
    await expect(openFiles([file, again])).rejects.toThrow("given twice");
  }
  const blob = new Blob(["x,y\n1,2\n"]);
  await expect(openFiles([blob, blob])).rejects.toThrow("given twice");
  expect((await readAll(openFiles([file, join(folder, "copy.csv")]))).y).toEqual([2, 2]);
});
