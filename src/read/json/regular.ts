// Programs write JSON Lines with the keys in the same order on every line. Without its keys such text is
// CSV, which the scanner reads several times faster than JSON.parse reads the original.
import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { CellReader } from "../../data/cells/cell-reader.ts";
import type { ColumnFormat } from "../../data/cells/column-format.ts";
import type { Notes } from "../../data/cells/notes.ts";
import type { Column, ColumnRequest } from "../../data/source.ts";
import { ACCEPTS, type LineForm, lineForm } from "../../wasm/line-form.ts";
import type { Scanner } from "../../wasm/scanner.ts";
import { textsOf } from "../csv/cells.ts";
import { pointOf, toColumn } from "../csv/columns.ts";
import { fitsForm } from "./parse.ts";

/** For each type, the values that mean the same as a cell of CSV as they do in JSON. */
const SAME_AS_CSV = {
  number: ACCEPTS.number,
  boolean: ACCEPTS.boolean,
  text: ACCEPTS.string,
  date: ACCEPTS.string,
};

/** Reads blocks in which every line has the expected form, and declines any other. */
export class RegularLines {
  private readonly form?: LineForm;
  /** For each key, whether its value is wanted. */
  private readonly used: Uint8Array;

  constructor(
    keys: readonly string[],
    private readonly formats: readonly ColumnFormat[],
    private readonly requests: readonly ColumnRequest[],
  ) {
    const types = keys.map(
      (_, key) => new Set(requests.filter(({ field }) => field === key).map(({ type }) => type)),
    );
    this.used = Uint8Array.from(types, ({ size }) => size);
    const readsPoints = (request: ColumnRequest) =>
      request.type !== "number" ||
      new CellReader(formats[request.field], request, new Map(), () => ({})).plainMark === ".";
    if (types.some(({ size }) => size > 1) || !requests.every(readsPoints)) return;
    this.form = lineForm(
      types.map(([type], at) => ({
        key: keys[at],
        accepts: type ? SAME_AS_CSV[type] : ACCEPTS.anything,
        isWanted: type !== undefined,
      })),
    );
  }

  /** The columns are views of the scanner's memory. */
  read(scanner: Scanner, bytes: Uint8Array, notes: Notes): { length: number; columns: Column[] } | undefined {
    if (!this.form || !fitsForm(scanner, bytes, this.form)) return undefined;

    const readers = this.requests.map(
      (request) => new CellReader(this.formats[request.field], request, notes, () => ({})),
    );
    const cellOf = (field: number) => this.used.subarray(0, field).reduce((sum, used) => sum + used, 1);
    const scan = scanner.scan({
      width: cellOf(this.used.length),
      columns: this.requests.map(({ field }, at) => ({
        field: cellOf(field),
        point: pointOf(readers[at]),
      })),
      longestLine: LIMITS.lineBytes,
      hashIsComment: false,
      echo: false,
    });
    if (scan.fault) return undefined;
    const { length } = scan.starts;
    try {
      const columns = scan.columns.map((column, at) => {
        const respell = this.requests[at].type === "number" ? asParsed : withoutEscapes;
        const texts = () => textsOf(scanner.bytes, column, () => ({})).map(respell);
        return toColumn(column, readers[at], texts, () => new Float64Array(length));
      });
      return { length, columns };
    } catch (error) {
      // The general reader will meet the same cell, and knows its line.
      if (error instanceof LeastsqError) return undefined;
      throw error;
    }
  }
}

/** In JSON, 3.10 and 3.1 are one number, and so one level. A whole number keeps all its digits. */
function asParsed(text: string): string {
  return /^-?\d+[.eE]/.test(text) ? String(Number(text)) : text;
}

function withoutEscapes(text: string): string {
  return text.includes("\\") ? JSON.parse(`"${text}"`) : text;
}
