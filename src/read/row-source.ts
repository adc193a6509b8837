import { LeastsqError, type Warning } from "../core/error.ts";
import { countOf, quote } from "../core/text.ts";
import { BatchBuilder } from "../data/batch-builder.ts";
import type { ColumnFormat } from "../data/cells/column-format.ts";
import { type Notes, noteWarnings } from "../data/cells/notes.ts";
import { cellOf, type Row } from "../data/object-rows.ts";
import type { CellOptions } from "../data/read-options.ts";
import { objectFields, RowKeys } from "../data/row-keys.ts";
import type { Batch, ColumnRequest, ReadRequest, Source, Store, Task } from "../data/source.ts";
import { checkAborted } from "../run/threads.ts";
import { BatchLog } from "./batch-log.ts";
import { hasTotalLabel, StoredTotals, storedLayout } from "./layout/stored-totals.ts";
import { RowCursor, type RowIterable } from "./row-cursor.ts";
import { cellText } from "./values.ts";

/** Rows that come once, or a function that starts them afresh for each pass. */
export type RowStream = RowIterable | (() => RowIterable | PromiseLike<RowIterable>);

interface RowSettings extends CellOptions {
  readonly signal?: AbortSignal;
  /** With it, rows that come once can be read twice. */
  readonly createStore?: () => Store;
  /** Refuses a key that the first rows lack, because the formula would have used it. */
  readonly needsEveryKey?: boolean;
}

/** The rows that decide the columns and their types. */
const HEAD_ROWS = 2000;

/** A source over rows that come one by one. It holds the first rows and one batch. */
export async function openRows(rows: RowStream, settings: RowSettings = {}): Promise<Source> {
  const start = async () => new RowCursor(typeof rows === "function" ? await rows() : rows, settings.signal);
  const cursor = await start();
  try {
    const found = new RowKeys();
    const head: Row[] = [];
    await cursor.draw(HEAD_ROWS, (row, index) => {
      found.add(row, index);
      head.push(found.copy(row as Row));
    });
    if (head.length === 0) {
      throw new LeastsqError("TOO_FEW_ROWS", "There are no rows.", {
        remedy: "Check where they come from. A generator or a cursor gives its rows only once.",
      });
    }
    const canRestart = typeof rows === "function" || rows instanceof Set;
    return new RowSource(
      cursor,
      head,
      objectFields(head, settings, found),
      settings,
      canRestart ? start : undefined,
    );
  } catch (error) {
    await cursor.close();
    throw error;
  }
}

class RowSource implements Source {
  readonly fields: readonly ColumnFormat[];
  readonly preview = [];
  readonly createStore?: () => Store;
  estimatedRows: number;
  private readonly keys: readonly string[];
  private readonly stores: Store[] = [];
  private notes: Notes = new Map();
  private totalsWarnings: () => Warning[] = () => [];
  private hasStarted = false;
  private kept?: { readonly log: BatchLog; readonly columns: readonly ColumnRequest[] };

  constructor(
    private cursor: RowCursor,
    private readonly head: Row[],
    { keys, formats }: ReturnType<typeof objectFields>,
    private readonly settings: RowSettings,
    private readonly restart?: () => Promise<RowCursor>,
  ) {
    this.keys = keys;
    this.fields = formats;
    this.estimatedRows = head.length < HEAD_ROWS ? head.length : Infinity;
    const { createStore } = settings;
    this.createStore = createStore && (() => this.stores[this.stores.push(createStore()) - 1]);
  }

  warnings() {
    return [...this.totalsWarnings(), ...noteWarnings(this.notes)];
  }

  async close(): Promise<void> {
    for (const store of this.stores.splice(0)) store.close();
    await this.cursor.close();
  }

  async *run<Result>(request: ReadRequest, task: Task<Result>): AsyncGenerator<Result> {
    const isFirst = !this.hasStarted;
    this.hasStarted = true;
    let batches: AsyncIterable<Batch> | Iterable<Batch>;
    if (this.head.length < HEAD_ROWS) batches = this.read(request, this.head);
    else if (isFirst)
      batches = request.again && !this.restart ? this.readAndKeep(request) : this.read(request, this.head);
    else batches = this.restart ? this.readAfresh(request, this.restart) : this.replay(request);
    const labelled = this.head.some((row) => hasTotalLabel(Object.values(row))) ? this.head : [];
    const ends = { top: labelled.map((row) => this.textsOf(row)), last: [], rows: Infinity };
    const totals = new StoredTotals(storedLayout(this.fields, ends, locator(0), this.settings.keep), request);
    this.totalsWarnings = () => totals.warnings();
    for await (const batch of batches) {
      const isLast = batch.length < request.batchRows;
      const cellsOf = (row: number) => this.cellsOf(batch, row, request);
      yield task.run(totals.clears(batch, isLast) ? batch : totals.sift(batch, cellsOf, isLast));
    }
  }

  private textsOf(row: Row): string[] {
    return this.keys.map((key) => cellText(cellOf(row, key)));
  }

  /** Below the first rows, only the used cells are known. A dash stands for each of the others. */
  private cellsOf(batch: Batch, row: number, request: ReadRequest): string[] {
    const held = this.head[batch.index * request.batchRows + row];
    if (held) return this.textsOf(held);
    const cells = this.keys.map(() => "-");
    for (const [at, column] of batch.columns.entries())
      cells[request.columns[at].field] =
        "codes" in column ? (column.labels[column.codes[row]] ?? "") : String(column[row]);
    return cells;
  }

  /** The rows of `head`, and then the cursor's. */
  private async *read(request: ReadRequest, head: readonly Row[]): AsyncGenerator<Batch> {
    this.notes = new Map();
    const builder = new BatchBuilder(this.fields, request.columns, this.notes, request.tolerant);
    const wanted = request.columns.map(({ field }) => this.keys[field]);
    const columns = wanted.map((): unknown[] => []);
    const found = new RowKeys();
    let [first, length] = [0, 0];
    const copy = (row: Row) => {
      for (let at = 0; at < wanted.length; at++) columns[at][length] = cellOf(row, wanted[at]);
      length++;
    };
    for (let index = 0; ; index++, first += length) {
      length = 0;
      for (const row of head.slice(first, first + request.batchRows)) copy(row);
      await this.cursor.draw(request.batchRows - length, (row, position) => {
        const keys = found.add(row, position);
        if (keys && this.settings.needsEveryKey) this.refuseNew(keys, position);
        copy(row as Row);
      });
      if (length === 0) break;
      yield builder.build({ index, start: 0, length, columns, locate: locator(first) });
    }
    this.estimatedRows = first;
  }

  private async *readAfresh(request: ReadRequest, restart: () => Promise<RowCursor>): AsyncGenerator<Batch> {
    const before = this.estimatedRows;
    await this.cursor.close();
    this.cursor = await restart();
    yield* this.read(request, []);
    if (before === Infinity || before === this.estimatedRows) return;
    const problem = `There were ${countOf(before, "row")} on one pass, and ${countOf(this.estimatedRows, "row")} on the next.`;
    throw new LeastsqError("SOURCE_CHANGED", problem, {
      remedy: "Make the function give the same rows, from the first, each time that it is called.",
    });
  }

  private async *readAndKeep(request: ReadRequest): AsyncGenerator<Batch> {
    if (!this.createStore) throw cannotRepeat();
    const log = new BatchLog(this.createStore());
    for await (const batch of this.read(request, this.head)) {
      log.append(batch);
      yield batch;
    }
    this.kept = { log, columns: request.columns };
  }

  private *replay(request: ReadRequest): Generator<Batch> {
    const { log, columns: kept = [] } = this.kept ?? {};
    const places = request.columns.map(({ field, type, as }) =>
      kept.findIndex((column) => column.field === field && column.type === type && column.as === as),
    );
    if (!log || places.includes(-1)) throw cannotRepeat();
    let [index, first] = [0, 0];
    for (const { length, columns } of log.batches()) {
      checkAborted(this.settings.signal);
      yield { index: index++, length, columns: places.map((at) => columns[at]), locate: locator(first) };
      first += length;
    }
  }

  private refuseNew(keys: readonly string[], position: number): void {
    const late = keys.find((key) => !this.keys.includes(key));
    if (late === undefined) return;
    const problem = `The key ${quote(late)} is in none of the first ${countOf(HEAD_ROWS, "row")}, which decide the columns.`;
    throw new LeastsqError("BAD_SHAPE", problem, {
      remedy:
        "Give the first row every key, with null for a missing value, or name the columns in the formula.",
      place: { row: position + 1 },
    });
  }
}

function locator(first: number): Batch["locate"] {
  return (row) => ({ row: first + row + 1 });
}

function cannotRepeat(): LeastsqError {
  return new LeastsqError("NEEDS_ROWS", "This fit reads the rows twice, and these come only once.", {
    remedy:
      'Pass a function that starts them afresh, or use fitRows from "leastsq/node", which keeps a temporary copy.',
  });
}
