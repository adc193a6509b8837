import { LeastsqError } from "../core/error.ts";
import { checkOptions, isWhole, type Rules } from "../core/options.ts";
import type { Source } from "../data/source.ts";
import { openSeveral, SOURCE_RULES, type SourceOptions } from "../read/several.ts";
import { type FileInput, findOrigins } from "./origins.ts";
import { createFileSpool, gunzip } from "./platform.ts";
import { createThreads } from "./pool.ts";

export interface FileOptions extends SourceOptions {
  /** How many threads may work, counting this one. The result does not depend on it. */
  readonly threads?: number;
}

export const FILE_RULES: Rules<FileOptions> = { ...SOURCE_RULES, threads: isWhole(1, 256) };

/**
 * Opens one or more files or folders as one source of rows, for reading them more than once. Close it when you are done.
 *
 * @example
 * const source = await openFiles(["january.csv", "february.csv.gz"]);
 * console.log(source.fields);
 * await source.close();
 */
export async function openFiles(
  files: FileInput | readonly FileInput[],
  options: FileOptions = {},
): Promise<Source> {
  checkOptions(options, FILE_RULES);
  const list: readonly FileInput[] = Array.isArray(files) ? files : [files];
  if (list.indexOf("-") !== list.lastIndexOf("-")) {
    throw new LeastsqError("BAD_USAGE", "Standard input is named twice.", { remedy: 'Pass "-" once.' });
  }
  const { threads, ...sourceOptions } = options;
  const platform = {
    threads: createThreads(threads),
    gunzip,
    createSpool: createFileSpool,
    createStore: createFileSpool,
  };
  return openSeveral(list.flatMap(findOrigins), sourceOptions, platform);
}
