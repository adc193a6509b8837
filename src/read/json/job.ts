import { BatchBuilder } from "../../data/batch-builder.ts";
import type { ColumnFormat } from "../../data/cells/column-format.ts";
import type { Notes } from "../../data/cells/notes.ts";
import { gatherRows, type Row } from "../../data/object-rows.ts";
import type { Batch, ReadRequest, Task } from "../../data/source.ts";
import type { JobFactory } from "../../run/threads.ts";
import { withScanner } from "../../wasm/scanner.ts";
import { type Attempt, readAhead, type SievedWork } from "../layout/read-ahead.ts";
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

export interface PlacedBlock extends Block {
  readonly isLast: boolean;
}

interface BlockResult<Result> {
  readonly result: Result;
  readonly notes: Notes;
}

export function linesWork<Result>(
  setup: LinesSetup,
  task: Task<Result>,
): SievedWork<PlacedBlock, BlockResult<Result>> {
  const { file, keys, formats, request } = setup;
  const keepsDigits = request.echo === true || request.columns.some(({ as }) => as !== "number");
  const regular = request.echo ? undefined : new RegularLines(keys, formats, request.columns);
  const textsOf = (parse: () => readonly Row[]) => {
    let rows: readonly Row[] | undefined;
    return (row: number) => {
      rows ??= parse();
      const record = rows[row];
      return keys.map((key) => cellText(ownValue(record, key)));
    };
  };
  return async ({ index, firstLine, bytes, isLast }, sieve) => {
    const notes: Notes = new Map();
    const parse = () => parseLines(decodeText(bytes, file, firstLine), file, firstLine, keepsDigits);
    const run = (batch: Batch, rows: () => readonly Row[]) => ({
      result: task.run(sieve.clears(batch, isLast) ? batch : sieve.sift(batch, textsOf(rows), isLast)),
      notes,
    });
    const done = await withScanner(async (scanner) => {
      const cells = regular?.read(scanner, bytes, notes);
      const locate = (row: number) => ({ file, line: firstLine + row });
      return cells && run({ ...cells, index, locate }, () => parse().rows);
    });
    if (done) return done;

    const { rows, lines } = parse();
    const batch = new BatchBuilder(formats, request.columns, notes, request.tolerant).build({
      index,
      start: 0,
      length: rows.length,
      columns: gatherRows(rows, keys, request.columns)(0, rows.length),
      locate: (row) => ({ file, line: lines[row] }),
    });
    return run({ ...batch, echo: { cells: textsOf(() => rows) } }, () => rows);
  };
}

export const linesJob: JobFactory<Required<LinesSetup>, PlacedBlock, Attempt<PlacedBlock, unknown>> = (
  setup,
  tools,
) => {
  const work = linesWork(setup, tools.rebuildTask(setup.task));
  return async (block) => {
    const attempt = await readAhead(block, work, setup.request);
    tools.move(block.bytes.buffer);
    return attempt;
  };
};
