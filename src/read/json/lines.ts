import type { Warning } from "../../core/error.ts";
import { inferFormats } from "../../data/cells/column-format.ts";
import { mergeNotes, type Notes, noteWarnings } from "../../data/cells/notes.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { PREVIEW_ROWS, type Source } from "../../data/source.ts";
import type { Threads } from "../../run/threads.ts";
import { piecesOf } from "../bytes.ts";
import type { Input } from "../input.ts";
import { mapWithoutTotals } from "../layout/read-ahead.ts";
import { hasTotalLabel, StoredTotals, storedLayout, WORDED_ROWS } from "../layout/stored-totals.ts";
import { chooseNames } from "../names.ts";
import { cellText, ownValue } from "../values.ts";
import { type Block, cutBlocks, MOST_BYTES } from "./blocks.ts";
import { linesWork, type PlacedBlock } from "./job.ts";
import { survey } from "./survey.ts";

/** Below this, starting a worker takes longer than it saves. */
const THREADED_BYTES = 8 * 2 ** 20;

export async function openLines(input: Input, options: ReadOptions, threads: Threads): Promise<Source> {
  const file = input.name;
  const { samples, firstRows, last, lines, bytes: size } = await survey(input, threads);
  const keys = [...samples.keys()];
  // Long integers were parsed as text, to keep their digits. They say nothing of how the text in a column is spelt.
  const isLong = (cell: unknown) => typeof cell === "string" && /^-?[1-9]\d{15,}$/.test(cell);
  const values = [...samples.values()].map((cells) =>
    cells.map((cell) => (isLong(cell) ? Number(cell) : cell)),
  );
  const formats = inferFormats(chooseNames(keys, options, file), values, options);
  const textsOf = (row: object) => keys.map((key) => cellText(ownValue(row, key)));
  const top = firstRows.some((row) => hasTotalLabel(Object.values(row))) ? firstRows.map(textsOf) : [];
  // Blank lines hold no rows, so a short file is counted by its rows.
  const rows = firstRows.length < WORDED_ROWS && size < MOST_BYTES ? firstRows.length : last.line;
  const locate = (row: number) => ({ file, line: row === rows - 1 ? last.line : row + 1 });
  const layout = storedLayout(formats, { top, last: textsOf(last.row), rows }, locate, options.keep);
  let notes: Notes = new Map();
  let totalsWarnings: () => Warning[] = () => [];

  return {
    fields: formats,
    estimatedRows: lines,
    preview: firstRows.slice(0, PREVIEW_ROWS).map(textsOf),
    warnings: () => [...totalsWarnings(), ...noteWarnings(notes)],
    close: () => input.close(),

    async *run(request, task) {
      notes = new Map();
      const setup = { file, keys, formats, request, task: task.portable };
      const job = {
        work: linesWork(setup, task),
        portable: task.portable && size >= THREADED_BYTES ? { name: "jsonLines", setup } : undefined,
        transfer: ({ bytes }: Block) => [bytes.buffer],
        signal: input.signal,
      };
      const blocks = cutBlocks(piecesOf(input, request.again), request.batchRows, file);
      const totals = new StoredTotals(layout, request);
      totalsWarnings = () => totals.warnings();
      const placed = blocksUpTo(blocks, layout.footer ? last.offset : size);
      for await (const done of mapWithoutTotals(threads, job, placed, request, totals)) {
        mergeNotes(notes, done.notes);
        yield done.result;
      }
    },
  };
}

/** The blocks, cut short after `size` bytes. */
async function* blocksUpTo(blocks: AsyncIterable<Block>, size: number): AsyncIterable<PlacedBlock> {
  let left = size;
  for await (const block of blocks) {
    const bytes = block.bytes.subarray(0, left);
    left -= bytes.length;
    if (bytes.length > 0) yield { ...block, bytes, isLast: left === 0 };
  }
}
