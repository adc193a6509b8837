import { inferFormats } from "../../data/cells/column-format.ts";
import { mergeNotes, type Notes, noteWarnings } from "../../data/cells/notes.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import type { Source } from "../../data/source.ts";
import type { Threads } from "../../run/threads.ts";
import { piecesOf } from "../bytes.ts";
import type { Input } from "../input.ts";
import { chooseNames } from "../names.ts";
import { cellText, ownValue } from "../values.ts";
import { type Block, cutBlocks } from "./blocks.ts";
import { linesWork } from "./job.ts";
import { survey } from "./survey.ts";

/** Below this, starting a worker takes longer than it saves. */
const THREADED_BYTES = 8 * 2 ** 20;

export async function openLines(input: Input, options: ReadOptions, threads: Threads): Promise<Source> {
  const file = input.name;
  const { samples, firstRows, lines, bytes: size } = await survey(input, threads);
  const keys = [...samples.keys()];
  // Long integers were parsed as text, to keep their digits. They say nothing of how the text in a column is spelt.
  const isLong = (cell: unknown) => typeof cell === "string" && /^-?[1-9]\d{15,}$/.test(cell);
  const values = [...samples.values()].map((cells) =>
    cells.map((cell) => (isLong(cell) ? Number(cell) : cell)),
  );
  const formats = inferFormats(chooseNames(keys, options, file), values, options);
  let notes: Notes = new Map();

  return {
    fields: formats,
    estimatedRows: lines,
    preview: firstRows.map((row) => keys.map((key) => cellText(ownValue(row, key)))),
    warnings: () => noteWarnings(notes),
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
      for await (const done of threads.map(job, blocks)) {
        mergeNotes(notes, done.notes);
        yield done.result;
      }
    },
  };
}
