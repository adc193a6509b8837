import type { LeastsqError, Place, Warning } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import type { CellReader } from "../../data/cells/cell-reader.ts";
import type { Scan, Scanner, ScanRequest } from "../../wasm/scanner.ts";
import { usedWidth } from "../layout/header.ts";
import { isTotalsRow, strayTotalsWarnings, totalsWarning } from "../layout/totals.ts";
import { cellsOf, decodeLoosely, excerpt, SPACES } from "./cells.ts";
import { pointOf } from "./columns.ts";
import { longLine, raggedRow, runawayQuote, unclosedQuote } from "./faults.ts";
import type { ScanSetup } from "./setup.ts";

const LAST_ROWS = 4;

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
   * a row that is a totals row if no other follows.
   */
  scanRows(readers: readonly CellReader[], isLast: boolean): { rest: Uint8Array; totals?: Warning } {
    const { formats, request, delimiter, totalsAbove, keep } = this.#setup;
    const scanRequest: ScanRequest = {
      width: formats.length,
      columns: request.columns.map((column, at) => ({
        field: column.field,
        point: pointOf(column, formats[column.field], readers[at]),
      })),
      longestLine: LIMITS.lineBytes,
      hashIsComment: formats[0].type !== "text",
      echo: request.echo === true && delimiter !== SPACES,
    };
    this.#scanTo(this.#end, scanRequest);
    const { starts, end, openCell } = this.scan;
    if (end < this.#end) {
      if (!isLast && this.#end - end <= LIMITS.lineBytes) return { rest: this.bytes.slice(end, this.#end) };
      throw unclosedQuote(this.placeAt(openCell), this.#excerpt(openCell), isLast);
    }

    const lastRow = starts.length > 0 && this.cells(starts.length - 1, decodeLoosely);
    if (!lastRow || !isTotalsRow(lastRow, totalsAbove, { keep })) return { rest: new Uint8Array() };
    const from = starts[starts.length - 1];
    const rest = this.bytes.slice(from, this.#end);
    this.#scanTo(from, scanRequest);
    return { rest, totals: isLast ? totalsWarning(lastRow, this.placeAt(from)) : undefined };
  }

  /** A warning if one of the last few rows is labelled like a total, as one above a footnote is. */
  strayTotals(): Warning[] {
    const starts = this.scan.starts.subarray(-LAST_ROWS);
    const first = this.scan.starts.length - starts.length;
    const rows = Array.from(starts, (_, row) => this.cells(first + row, decodeLoosely));
    return strayTotalsWarnings(rows, { keep: this.#setup.keep }, (row) => this.placeAt(starts[row]));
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
    const { starts, end } = this.scan;
    const { formats, delimiter } = this.#setup;
    const [edges] = this.#scanner.records(starts[row], starts[row + 1] ?? end, 1);
    const cells = cellsOf(this.bytes, edges, delimiter, decode);
    return formats.map((_, field) => cells[field] ?? "");
  }

  #scanTo(end: number, request: ScanRequest): void {
    this.#scanner.select(this.#start, end, this.#setup.delimiter);
    this.scan = this.#scanner.scan(request);
    this.bytes = this.#scanner.bytes;
    if (this.scan.fault) throw this.#describe(this.scan.fault);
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
