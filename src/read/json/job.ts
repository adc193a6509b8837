import { BatchBuilder } from "../../data/batch-builder.ts";
import type { ColumnFormat } from "../../data/cells/column-format.ts";
import type { Notes } from "../../data/cells/notes.ts";
import { gatherRows } from "../../data/object-rows.ts";
import type { ReadRequest, Task } from "../../data/source.ts";
import type { JobFactory, Work } from "../../run/threads.ts";
import { withScanner } from "../../wasm/scanner.ts";
import { cellText, ownValue } from "../values.ts";
import type { Block } from "./blocks.ts";
import { decodeText, parseLines } from "./parse.ts";
import { RegularLines } from "./regular.ts";

interface LinesSetup {
  readonly file: string;
  /** The key of each field. */
  readonly keys: readonly string[];
  readonly formats: readonly ColumnFormat[];
  readonly request: ReadRequest;
  readonly task?: Task<unknown>["portable"];
}

interface BlockResult<Result> {
  readonly result: Result;
  readonly notes: Notes;
}

export function linesWork<Result>(setup: LinesSetup, task: Task<Result>): Work<Block, BlockResult<Result>> {
  const { file, keys, formats, request } = setup;
  const keepsDigits = request.echo === true || request.columns.some(({ as }) => as !== "number");
  const regular = request.echo ? undefined : new RegularLines(keys, formats, request.columns);
  return async ({ index, firstLine, bytes }) => {
    const notes: Notes = new Map();
    const done = await withScanner(async (scanner) => {
      const cells = regular?.read(scanner, bytes, notes);
      const locate = (row: number) => ({ file, line: firstLine + row });
      return cells && { result: task.run({ ...cells, index, locate }), notes };
    });
    if (done) return done;

    const { rows, lines } = parseLines(decodeText(bytes, file, firstLine), file, firstLine, keepsDigits);
    const batch = new BatchBuilder(formats, request.columns, notes, request.tolerant).build({
      index,
      start: 0,
      length: rows.length,
      columns: gatherRows(rows, keys, request.columns)(0, rows.length),
      locate: (row) => ({ file, line: lines[row] }),
    });
    const echo = { cells: (row: number) => keys.map((key) => cellText(ownValue(rows[row], key))) };
    return { result: task.run({ ...batch, echo }), notes };
  };
}

export const linesJob: JobFactory<Required<LinesSetup>, Block, BlockResult<unknown>> = (setup, tools) =>
  linesWork(setup, tools.rebuildTask(setup.task));
