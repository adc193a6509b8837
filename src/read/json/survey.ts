import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { countOf } from "../../core/text.ts";
import type { Row } from "../../data/object-rows.ts";
import { PREVIEW_ROWS } from "../../data/source.ts";
import type { Threads } from "../../run/threads.ts";
import { piecesOf } from "../bytes.ts";
import type { Input } from "../input.ts";
import { cutBlocks } from "./blocks.ts";
import { type Known, knownOf, type Search, searchBlock } from "./news.ts";
import { parseLines } from "./parse.ts";
import { Samples } from "./samples.ts";

const BLOCK_LINES = 2000;
const BLOCKS_WORTH_A_WORKER = 30;

interface Survey {
  /** Every key in order, with some of its values. */
  readonly samples: Map<string, unknown[]>;
  readonly firstRows: Row[];
  readonly lines: number;
  readonly bytes: number;
}

/** Finds the columns of JSON Lines, in which any line may bring a new key. Only blocks with news are parsed. */
export async function survey(input: Input, threads: Threads): Promise<Survey> {
  const file = input.name;
  const samples = new Samples();
  const firstRows: Row[] = [];
  let known: Known | undefined;
  let [lines, size] = [0, 0];
  async function* searches(): AsyncIterable<Search> {
    for await (const { bytes, firstLine, lineCount } of cutBlocks(piecesOf(input, true), BLOCK_LINES, file)) {
      lines += lineCount;
      size += bytes.length;
      yield { file, bytes, firstLine, known };
    }
  }
  const job = {
    work: searchBlock,
    portable: { name: "jsonSurvey", setup: undefined, after: BLOCKS_WORTH_A_WORKER },
    transfer: ({ bytes }: Search) => [bytes.buffer],
    signal: input.signal,
  };
  for await (const found of threads.map(job, searches())) {
    if (!found) continue;
    const { text, firstLine } = found;
    const { rows } = parseLines(text, file, firstLine, true);
    if (firstRows.length === 0) firstRows.push(...rows.slice(0, PREVIEW_ROWS));
    samples.add(rows);
    // Rows that each have keys of their own make a table far larger than their text.
    if (samples.size * lines > Math.max(LIMITS.workbookCells, 100 * size)) {
      throw new LeastsqError(
        "LIMIT",
        `There are ${countOf(samples.size, "key")} in ${countOf(lines, "line")}.`,
        {
          remedy: "Use the names of columns as keys, and keep the data in the values.",
          place: { file },
        },
      );
    }
    known = knownOf(samples.form());
  }
  return { samples: samples.columns(), firstRows, lines, bytes: size };
}
