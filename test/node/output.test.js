import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { build } from "tsdown";
import { beforeAll, describe, expect, test } from "vitest";
import { checkOutputs, writeAtomic, writeTogether } from "../../src/node/output.ts";
import { scratchFolder } from "../read/helpers.js";

const read = (path) => fs.readFileSync(path, "utf8");

function folderWithFile() {
  const folder = scratchFolder();
  const path = join(folder, "out.txt");
  fs.writeFileSync(path, "old", { mode: 0o640 });
  return { folder, path };
}

async function* failing() {
  yield "half";
  throw new Error("no more");
}

describe("writing", () => {
  test("replaces a file, and keeps its mode", async () => {
    const listeners = process.listenerCount("SIGHUP");
    const { folder, path } = folderWithFile();
    await writeAtomic(
      path,
      (async function* () {
        yield "né";
        yield Uint8Array.of(119);
      })(),
    );
    expect([read(path), fs.statSync(path).mode & 0o777]).toEqual(["néw", 0o640]);
    expect(fs.readdirSync(folder)).toEqual(["out.txt"]);
    expect(process.listenerCount("SIGHUP")).toBe(listeners);
  });

  test("follows links, also dangling ones", async () => {
    const { folder, path } = folderWithFile();
    fs.symlinkSync("out.txt", join(folder, "link"));
    fs.symlinkSync("later.txt", join(folder, "dangling"));
    await writeAtomic(join(folder, "link"), "a");
    await writeAtomic(join(folder, "dangling"), "b");
    expect([read(path), read(join(folder, "later.txt"))]).toEqual(["a", "b"]);
  });

  test("replaces none of several files if one fails", async () => {
    const { folder, path } = folderWithFile();
    const writing = writeTogether(async (open) => {
      open(path)("new");
      await writeAtomic(join(folder, "second"), failing());
    });
    await expect(writing).rejects.toThrow("no more");
    expect([read(path), fs.readdirSync(folder)]).toEqual(["old", ["out.txt"]]);
  });

  test("shows nothing until the producer is done", async () => {
    const { path } = folderWithFile();
    const during = await writeTogether(async (open) => {
      open(path)("new");
      return read(path);
    });
    expect([during, read(path)]).toEqual(["old", "new"]);
  });

  test("writes into a named pipe and leaves it a pipe", async () => {
    const pipe = join(scratchFolder(), "pipe");
    execFileSync("mkfifo", [pipe]);
    const received = once(spawn("cat", [pipe]).stdout, "data");
    checkOutputs([pipe], []);
    await writeAtomic(pipe, "through");
    expect([String(await received), fs.statSync(pipe).isFIFO()]).toEqual(["through", true]);
  });
});

describe("checking outputs", () => {
  test("refuses an input under any name", () => {
    const { folder, path } = folderWithFile();
    fs.linkSync(path, join(folder, "hard"));
    fs.symlinkSync(path, join(folder, "soft"));
    for (const name of ["hard", "soft", "./out.txt"]) {
      expect(() => checkOutputs([`${folder}/${name}`], [path])).toThrow("is also an input");
    }
    expect(() => checkOutputs([`${folder}/new`, `${folder}/./new`], [])).toThrow("two outputs");
  });

  test("refuses a folder and a missing folder, and leaves nothing", () => {
    const folder = scratchFolder();
    expect(() => checkOutputs([folder], [])).toThrow("it is a folder");
    expect(() => checkOutputs([join(folder, "no", "out")], [])).toThrow("no such file or folder");
    checkOutputs([join(folder, "out")], []);
    expect(fs.readdirSync(folder)).toEqual([]);
  });
});

describe("in a process of its own", () => {
  const outDir = scratchFolder();
  beforeAll(() =>
    build({ config: false, entry: ["src/node/output.ts"], outDir, dts: false, logLevel: "silent" }),
  );
  const script = (body) => [
    "--input-type=module",
    "-e",
    `import { writeAtomic } from ${JSON.stringify(join(outDir, "output.mjs"))}; ${body}`,
  ];

  test.each(["SIGINT", "SIGTERM"])("%s leaves the old file and no other", async (signal) => {
    const { folder, path } = folderWithFile();
    const endless = `async function* () { yield "half"; console.log(); await new Promise((r) => setTimeout(r, 6e4)); }`;
    const child = spawn(
      process.execPath,
      script(`await writeAtomic(${JSON.stringify(path)}, (${endless})());`),
    );
    await once(child.stdout, "data");
    expect(fs.readdirSync(folder)).toHaveLength(2);
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    expect([read(path), fs.readdirSync(folder)]).toEqual(["old", ["out.txt"]]);
  });

  test("a write that the system refuses leaves the old file", () => {
    const { folder, path } = folderWithFile();
    const body = `await writeAtomic(${JSON.stringify(path)}, "x".repeat(1e5)).catch((e) => console.log(e.code));`;
    const { stdout } = spawnSync("sh", [
      "-c",
      'ulimit -f 1; exec "$@"',
      "sh",
      process.execPath,
      ...script(body),
    ]);
    expect([String(stdout), read(path), fs.readdirSync(folder)]).toEqual(["IO\n", "old", ["out.txt"]]);
  });

  test("/dev/stdout adds to the file that the shell opened", () => {
    const { path } = folderWithFile();
    const descriptor = fs.openSync(path, "a");
    spawnSync(process.execPath, script('await writeAtomic("/dev/stdout", " and new");'), {
      stdio: ["ignore", descriptor],
    });
    fs.closeSync(descriptor);
    expect(read(path)).toBe("old and new");
  });
});
