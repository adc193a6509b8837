import type { LeastsqError, Place, Warning } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import type { CellReader } from "../../data/cells/cell-reader.ts";
import type { Scan, Scanner, ScanRequest } from "../../wasm/scanner.ts";
import { usedWidth } from "../layout/cell-grid.ts";
import { EMPTY_ROW } from "../layout/pick-rows.ts";
import { leftOutWarning } from "../layout/wording.ts";
import { cellsOf, decodeLoosely, excerpt, SPACES } from "./cells.ts";
import { pointOf } from "./columns.ts";
import { longLine, raggedRow, runawayQuote, swallowedRows, unclosedQuote } from "./faults.ts";
import { footerOf } from "./footer.ts";
import { endOfLine } from "./pieces.ts";
import type { ScanSetup } from "./setup.ts";
import { swallowsRows } from "./stray-quotes.ts";

const QUOTE = 34;

/** One piece in the scanner: its rows, their places, and what is wrong with them. */
export class PieceText {
  /** Both are set by `scanRows`. */
  scan!: Scan;
  bytes!: Uint8Array;
  readonly #scanner: Scanner;
  readonly #setup: ScanSetup;
  readonly #start: number;
  readonly #end: number;
  readonly #firstLine: () => number;

  constructor(scanner: Scanner, setup: ScanSetup, start: number, end: number, firstLine: () => number) {
    this.#scanner = scanner;
    this.#setup = setup;
    this.#start = start;
    this.#end = end;
    this.#firstLine = firstLine;
  }

  /**
   * Scans the requested columns, and gives the bytes to carry into the next piece: a record whose quote is open, or
   * rows that are a footer if no other follows.
   */
  scanRows(readers: readonly CellReader[], isLast: boolean): { rest: Uint8Array; footer?: Warning } {
    const { formats, request, delimiter, wording } = this.#setup;
    const scanRequest: ScanRequest = {
      width: formats.length,
      columns: request.columns.map((column, at) => ({
        field: column.field,
        point: pointOf(readers[at]),
      })),
      longestLine: LIMITS.lineBytes,
      hashIsComment: formats[0].type !== "text",
      echo: request.echo === true && delimiter !== SPACES,
    };
    this.#scanner.select(this.#start, this.#end, delimiter);
    const footer = footerOf(this.#scanner, [this.#start, this.#end], delimiter, wording);
    if (footer.length > 0) {
      const { start } = footer[0];
      const rest = this.#scanner.bytes.slice(start, this.#end);
      this.#scanTo(start, scanRequest);
      if (this.scan.end === start) {
        const texts = footer.map(({ cells }) => cells);
        return {
          rest,
          footer: isLast ? leftOutWarning(texts, (row) => this.placeAt(footer[row].start)) : undefined,
        };
      }
      // Those lines were the end of a quoted cell. The scan has written over them.
      this.bytes.set(rest, start);
    }

    this.#scanTo(this.#end, scanRequest);
    const { end, openCell } = this.scan;
    if (end < this.#end && (isLast || this.#end - end > LIMITS.lineBytes)) {
      throw unclosedQuote(this.placeAt(openCell), this.#excerpt(openCell), isLast);
    }
    return { rest: this.bytes.slice(end, this.#end) };
  }

  /**
   * The scanned rows, with `EMPTY_ROW` for each row of empty cells that the scan passed over; undefined if there are
   * no lines but the rows. An empty line is such a row only in a table of one column.
   */
  withEmptyRows(): Int32Array | undefined {
    const { starts, end, lines } = this.scan;
    if (lines === starts.length) return undefined;
    const { delimiter, formats } = this.#setup;
    const bytes = this.bytes.subarray(0, end);
    const rows: number[] = [];
    const addEmptyRows = (from: number, to: number) => {
      for (let next: number; from < to; from = next) {
        next = endOfLine(bytes.subarray(0, to), from, true);
        const cells = decodeLoosely(bytes.subarray(from, next)).split(delimiter);
        const isWide = formats.length === 1 || (cells.length > 1 && delimiter !== SPACES);
        if (isWide && usedWidth(cells) === 0) rows.push(EMPTY_ROW);
      }
    };
    addEmptyRows(this.#start, starts[0] ?? end);
    for (let row = 0; row < starts.length; row++) {
      rows.push(row);
      if (this.#isOneLine(row)) continue;
      const to = starts[row + 1] ?? end;
      addEmptyRows(endOfLine(bytes.subarray(0, to), this.#edges(row).at(-1) as number, true), to);
    }
    return Int32Array.from(rows);
  }

  placeAt(position: number): Place {
    return {
      file: this.#setup.name,
      line: this.#firstLine() + this.#scanner.countLines(this.#start, position),
    };
  }

  /** Where a code of a requested column first appears. */
  placeOfCode(column: number, code: number): Place {
    const { name } = this.#setup.formats[this.#setup.request.columns[column].field];
    return { ...this.placeAt(this.scan.columns[column].cellOf(code)[0]), column: name };
  }

  /** One text for each field. */
  cells(row: number, decode: (bytes: Uint8Array) => string): string[] {
    const { formats, delimiter } = this.#setup;
    const cells = cellsOf(this.bytes, this.#edges(row), delimiter, decode);
    return formats.map((_, field) => cells[field] ?? "");
  }

  #edges(row: number): Uint32Array {
    const { starts, end } = this.scan;
    return this.#scanner.records(starts[row], starts[row + 1] ?? end, 1)[0];
  }

  /** Whether the next row starts on the next line. */
  #isOneLine(row: number): boolean {
    const { starts, end } = this.scan;
    return this.#scanner.countLines(starts[row], starts[row + 1] ?? end) === 1;
  }

  #refuseSwallowedRows(): void {
    const { starts, lines, end } = this.scan;
    const { delimiter, formats } = this.#setup;
    if (lines === starts.length || !this.bytes.subarray(this.#start, end).includes(QUOTE)) return;
    for (let row = 0; row < starts.length; row++) {
      if (this.#isOneLine(row)) continue;
      const [from, to] = [starts[row], this.#edges(row).at(-1) as number];
      const breaks = this.#scanner.countLines(from, to);
      if (breaks > 0 && swallowsRows(decodeLoosely(this.bytes.subarray(from, to)), delimiter, formats)) {
        throw swallowedRows(this.placeAt(from), this.#excerpt(from), breaks);
      }
    }
  }

  #scanTo(end: number, request: ScanRequest): void {
    this.#scanner.select(this.#start, end, this.#setup.delimiter);
    this.scan = this.#scanner.scan(request);
    this.bytes = this.#scanner.bytes;
    if (this.scan.fault) throw this.#describe(this.scan.fault);
    this.#refuseSwallowedRows();
  }

  #describe({ kind, at }: NonNullable<Scan["fault"]>): LeastsqError {
    const place = this.placeAt(at);
    if (kind === "long line") return longLine(place);
    if (kind === "runaway quote") return runawayQuote(place, this.#excerpt(at));
    const { formats, delimiter } = this.#setup;
    const cells = cellsOf(this.bytes, this.#scanner.records(at, this.#end, 1)[0], delimiter);
    return raggedRow(
      place,
      this.#excerpt(at),
      Math.max(Math.min(cells.length, formats.length), usedWidth(cells)),
      formats.length,
    );
  }

  #excerpt(from: number): string {
    return excerpt(this.bytes, from, this.#end);
  }
}
