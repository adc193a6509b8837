#!/usr/bin/env node
// Compiling the command takes longer than a small fit, and Node 20 has no compile cache. So, as Python does, the
// first fit leaves its bytecode beside the code, if it may write there.
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { sep } from "node:path";
import { Script } from "node:vm";

/** The build fills these in: the export of start.ts to run, and a name for this build. */
declare const TARGET: "main" | "worker";
declare const BUILD: string;

const file = `${__dirname}${sep}cli-start.cjs`;
const source = readFileSync(file, "latin1");
// V8 checks only the length of the source, so the name holds all else that the bytecode depends on.
const cache = `${file}.${BUILD}-${process.version}-${process.arch}.bin`;

let cachedData: Buffer | undefined;
try {
  cachedData = readFileSync(cache);
} catch {
  // There is none yet.
}
const script = new Script(`(function (exports, require, module, __filename) {${source}\n})`, {
  filename: file,
  cachedData,
});

// Only at its end does a run have the bytecode of every function that a fit calls.
const isStored = cachedData !== undefined && !script.cachedDataRejected;
if (!isStored && process.argv[2] === "fit") process.once("exit", (status) => status === 0 && store());

function store(): void {
  const draft = `${cache}.${process.pid}`;
  try {
    // V8 does not check bytecode, so a power cut must not leave a half-written file under the name.
    writeFileSync(draft, script.createCachedData(), { flush: true });
    renameSync(draft, cache);
  } catch {
    rmSync(draft, { force: true });
  }
}

// Registered as a module, so that the parts which load later share its classes.
const start = { id: file, filename: file, exports: {} as typeof import("./start.ts"), loaded: true };
require.cache[file] = start as NodeJS.Module;
script.runInThisContext()(start.exports, require, start, file);
start.exports[TARGET]();
