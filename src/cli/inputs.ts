import { closeSync, existsSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { pickOptions } from "../core/options.ts";
import { quote } from "../core/text.ts";
import { READ_RULES } from "../data/read-options.ts";
import type { Source } from "../data/source.ts";
import { openFiles } from "../node/files.ts";
import { usage } from "./failure.ts";
import type { ReadFlags } from "./flags.ts";
import { progressBar } from "./progress.ts";

/** The files named, or "-" where none is and something is piped in. */
export function inputPaths(files: readonly string[]): readonly string[] {
  if (files.some((file) => /^\w+:\/\//.test(file))) {
    throw usage(
      "An address was given as a file.",
      "Pass a database's to fit --db, or download the file and pipe it in.",
    );
  }
  const formula = files.find((file) => /^[^/\\]+~/.test(file) && !existsSync(file));
  if (formula) throw usage(`There is no file ${quote(formula)}.`, "If it is the formula, put -f before it.");
  if (files.length > 0) return files;
  // A terminal or /dev/null: waiting on the first would look like a hang.
  if (!fstatSync(0).isCharacterDevice()) return ["-"];
  throw usage("There is no data to read.", "Name a file, or pipe data in. Add --help for examples.");
}

/** Whether leastsq wrote this file. A saved model counts too, so that the summary's reader can name the mistake. */
export function isSummaryFile(path: string): boolean {
  if (path.endsWith(".summary.json")) return true;
  try {
    // Looking into a pipe would use up its bytes.
    if (path === "-" || !statSync(path).isFile()) return false;
    const start = Buffer.alloc(64);
    const descriptor = openSync(path, "r");
    readSync(descriptor, start, 0, start.length, 0);
    closeSync(descriptor);
    return /^\s*\{\s*"format":\s*"leastsq-/.test(start.toString());
  } catch {
    // The reader of data files says what is wrong with it.
    return false;
  }
}

/** Opens the files as one source for the length of `use`. Unless `quiet`, a long read shows its progress. */
export async function withSource<Result>(
  paths: readonly string[],
  flags: ReadFlags,
  use: (source: Source) => Promise<Result>,
  { quiet = false, preview = false } = {},
): Promise<Result> {
  const bar = progressBar();
  const source = await openFiles(paths, {
    ...pickOptions(flags, READ_RULES),
    threads: flags.threads,
    preview,
    onProgress: quiet ? undefined : bar.update,
  });
  try {
    return await use(source);
  } finally {
    bar.erase();
    await source.close();
  }
}
