import type { Warning } from "../../core/error.ts";
import { CellReader } from "../../data/cells/cell-reader.ts";
import type { Notes } from "../../data/cells/notes.ts";
import type { Batch, Task } from "../../data/source.ts";
import type { JobFactory, RangeHandle, ReadRange } from "../../run/threads.ts";
import { type Scanner, withScanner } from "../../wasm/scanner.ts";
import { chooseEncoding, converter, HEAD_BYTES } from "../encoding.ts";
import { type Outline, outlineOf } from "../layout/outline.ts";
import { pickRows, withoutTotals } from "../layout/pick-rows.ts";
import { summedColumns, type TotalsFinder } from "../layout/totals.ts";
import { decodeExactly, decodeLoosely, textsOf } from "./cells.ts";
import { faultsOf, toColumn } from "./columns.ts";
import { PieceText } from "./piece-text.ts";
import { finishLine, loadRange, type Piece } from "./pieces.ts";
import type { ScanSetup } from "./setup.ts";

/** What the pieces before one have left: an unfinished record, the number of its first line, and their sums. */
export interface Carry {
  readonly rest: Uint8Array;
  readonly line: number;
  readonly totals: TotalsFinder;
}

interface Outcome<Result> {
  readonly result: Result;
  /** The bytes that belong with the next piece, and the line breaks before them. */
  readonly rest: Uint8Array;
  readonly lines: number;
  readonly notes: Notes;
  readonly doubtfulComments: number;
  /** Of the last piece, if rows at its end were left out. */
  readonly footer?: Warning;
  /** Of a piece read ahead of its turn, which cannot tell its own totals. */
  readonly outline?: Outline;
}

/** The piece comes back with its outcome, in case it must be read again. */
export interface Attempt<Result> {
  readonly piece: Piece;
  readonly outcome: Outcome<Result> | undefined;
}

/** Turns pieces into batches and runs a task on them. A batch is the records that end within its piece. */
export class PieceReader<Result> {
  readonly #setup: ScanSetup;
  readonly #task: Task<Result>;
  readonly #read: ReadRange | undefined;

  constructor(setup: ScanSetup, task: Task<Result>, read?: ReadRange) {
    this.#setup = setup;
    this.#task = task;
    this.#read = read;
  }

  /** `encoding` is that of the piece, if it is not UTF-8. What is carried always is. */
  read(piece: Piece, { rest, line, totals }: Carry, encoding?: string): Promise<Outcome<Result>> {
    return this.#run(piece, rest, () => line, totals, encoding);
  }

  /** The encoding that a piece suggests, from its first byte that is not ASCII. */
  findEncoding(piece: Piece, { rest }: Carry): Promise<string | undefined> {
    return withScanner(async (scanner) => {
      const [start, end] = await this.#load(scanner, piece, rest);
      const first = scanner.bytes.subarray(start, end).findIndex((byte) => byte > 127);
      return first < 0
        ? undefined
        : chooseEncoding(scanner.bytes.slice(start + first, Math.min(end, start + first + HEAD_BYTES)));
    });
  }

  /**
   * Reads a piece ahead of its turn, on the guess that nothing is carried into it. Gives nothing if that failed or
   * if a line number was needed: the piece must then be read again.
   */
  async guess(piece: Piece): Promise<Outcome<Result> | undefined> {
    let neededLine = false;
    const firstLine = () => {
      neededLine = true;
      return 1;
    };
    const outcome = await this.#run(piece, new Uint8Array(), firstLine).catch(() => undefined);
    return neededLine ? undefined : outcome;
  }

  #run(
    piece: Piece,
    carried: Uint8Array,
    firstLine: () => number,
    totals?: TotalsFinder,
    encoding?: string,
  ): Promise<Outcome<Result>> {
    const { name, request, formats, beginsAsAscii } = this.#setup;
    return withScanner(async (scanner) => {
      let [start, end] = await this.#load(scanner, piece, carried);
      if (encoding) {
        const bytes = converter(encoding, name)(scanner.bytes.subarray(start + carried.length, end));
        [start, end] = await this.#load(scanner, { ...piece, bytes }, carried);
      } else if (request.echo && beginsAsAscii) {
        // Lines are copied unread, and the output must not be in two encodings.
        decodeExactly(scanner.bytes.subarray(start, end), () => ({ file: name }));
      }
      const text = new PieceText(scanner, this.#setup, start, end, firstLine);
      const notes: Notes = new Map();
      const readers = request.columns.map(
        (column, at): CellReader =>
          new CellReader(
            formats[column.field],
            column,
            notes,
            (code) => text.placeOfCode(at, code),
            request.tolerant,
          ),
      );
      const { rest, footer } = text.scanRows(readers, piece.isLast);
      const { lines, doubtfulComments } = text.scan;
      let batch = this.#batch(piece.index, text, readers);
      const numbers = summedColumns(batch, request);
      const outline = totals ? undefined : outlineOf(numbers);
      const found = totals?.find(
        numbers,
        (row) => text.cells(row, decodeLoosely),
        batch.locate,
        piece.isLast,
      );
      batch = withoutTotals(batch, found ?? [], request);
      const rows = request.everyRow ? text.withEmptyRows() : undefined;
      const result = this.#task.run(rows ? pickRows(batch, rows, formats.length) : batch);
      return { result, rest, lines, notes, doubtfulComments, footer, outline };
    });
  }

  async #load(scanner: Scanner, piece: Piece, carried: Uint8Array): Promise<[start: number, end: number]> {
    const { name, inputBytes, cutting } = this.#setup;
    let start: number;
    let end: number;
    if (piece.bytes) {
      start = scanner.reserve(carried.length + piece.bytes.length) + carried.length;
      end = start + piece.bytes.length;
      scanner.bytes.set(piece.bytes, start);
    } else {
      const file = { name, size: inputBytes, read: this.#read as ReadRange };
      [start, end] = await loadRange(scanner, file, cutting, piece.index, carried.length);
    }
    scanner.bytes.set(carried, start - carried.length);
    return [start - carried.length, finishLine(scanner.bytes, start, end)];
  }

  #batch(index: number, text: PieceText, readers: readonly CellReader[]): Batch {
    const { starts, ends, columns } = text.scan;
    const { request } = this.#setup;
    const { length } = starts;
    const locate = (row: number) => text.placeAt(starts[row]);
    const read = columns.map((column, at) => {
      const texts = () => textsOf(text.bytes, column, (code) => text.placeOfCode(at, code));
      return toColumn(column, readers[at], texts, () => new Float64Array(length));
    });
    const late = read.flatMap((values, at) => {
      if (!(values instanceof Float64Array) || request.columns[at].as !== "number") return [];
      const textAt = (row: number) => text.cells(row, decodeLoosely)[request.columns[at].field];
      return readers[at]
        .lateWholes(values, textAt)
        .map(([row, refusal]) => readers[at].fault(refusal, row, at, locate));
    });
    if (late.length > 0 && !request.tolerant) throw late[0].error();
    const faults = faultsOf(columns, readers, locate);
    return {
      index,
      length,
      locate,
      columns: read,
      faults:
        late.length > 0
          ? [...(faults ?? []), ...late].sort((a, b) => a.column - b.column || a.row - b.row)
          : faults,
      echo: request.echo
        ? {
            cells: (row) => text.cells(row, (bytes) => decodeExactly(bytes, () => locate(row))),
            lines: ends && { bytes: text.bytes, starts, ends },
          }
        : undefined,
    };
  }
}

export interface DelimitedSetup {
  readonly scan: ScanSetup;
  readonly task: NonNullable<Task<unknown>["portable"]>;
  readonly handle?: RangeHandle;
}

export const delimitedJob: JobFactory<DelimitedSetup, Piece, Attempt<unknown>> = async (setup, tools) => {
  const read = setup.handle === undefined ? undefined : tools.rangeReader(setup.handle);
  const reader = new PieceReader(setup.scan, await tools.rebuildTask(setup.task), read);
  return async (piece) => {
    const outcome = await reader.guess(piece);
    if (piece.bytes) tools.move(piece.bytes.buffer);
    return { piece, outcome };
  };
};
