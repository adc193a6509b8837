import { LIMITS } from "../../core/limits.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import type { Source } from "../../data/source.ts";
import type { Threads } from "../../run/threads.ts";
import { headOf } from "../bytes.ts";
import type { Input } from "../input.ts";
import { openDocument } from "./document.ts";
import { openLines } from "./lines.ts";

/** How much of the text tells JSON Lines from one document, unless the first line is longer. */
const SAMPLE_BYTES = 2 ** 20;

/** Opens one JSON document, or JSON Lines, whatever the file is called. */
export async function openJson(input: Input, options: ReadOptions, threads: Threads): Promise<Source> {
  const topOf = async (length: number) => new TextDecoder().decode(await headOf(input, length));
  let top = await topOf(SAMPLE_BYTES);
  if (/^\s*\{/.test(top) && !top.trim().includes("\n")) top = await topOf(LIMITS.lineBytes + SAMPLE_BYTES);
  // Within one document, an object that ends a line is never followed by another without a comma.
  const isLines = /^\s*\{[^\n]*\}[ \t\r]*\n\s*\{/.test(top);
  return isLines ? openLines(input, options, threads) : openDocument(input, options);
}
