import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { countOf } from "../../core/text.ts";
import type { Row } from "../../data/object-rows.ts";
import type { Threads } from "../../run/threads.ts";
import { piecesOf } from "../bytes.ts";
import type { Input } from "../input.ts";
import { WORDED_ROWS } from "../layout/stored-totals.ts";
import { cutBlocks } from "./blocks.ts";
import { type Known, knownOf, type Search, searchBlock } from "./news.ts";
import { decodeText, parseLines } from "./parse.ts";
import { Samples } from "./samples.ts";

const [LF, SPACE] = [10, 32];
const BLOCK_LINES = 2000;
const BLOCKS_WORTH_A_WORKER = 30;

interface Survey {
  /** Every key in order, with some of its values. */
  readonly samples: Map<string, unknown[]>;
  readonly firstRows: Row[];
  /** The last row, its line, and the bytes that come before it. */
  readonly last: { readonly row: Row; readonly line: number; readonly offset: number };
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
  let last = { bytes: new Uint8Array(), line: 0, offset: 0 };
  async function* searches(): AsyncIterable<Search> {
    for await (const { bytes, firstLine, lineCount } of cutBlocks(piecesOf(input, true), BLOCK_LINES, file)) {
      const end = bytes.findLastIndex((byte) => byte > SPACE);
      if (end >= 0) {
        const start = bytes.lastIndexOf(LF, end) + 1;
        const blanks = bytes.subarray(end, -1).filter((byte) => byte === LF).length;
        last = {
          bytes: bytes.slice(start, end + 1),
          line: firstLine + lineCount - 1 - blanks,
          offset: size + start,
        };
      }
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
    if (firstRows.length === 0) firstRows.push(...rows.slice(0, WORDED_ROWS));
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
  const [row] = parseLines(decodeText(last.bytes, file, last.line), file, last.line, true).rows;
  return {
    samples: samples.columns(),
    firstRows,
    last: { row, line: last.line, offset: last.offset },
    lines,
    bytes: size,
  };
}
