import { LeastsqError } from "../core/error.ts";
import { CellReader } from "../data/cells/cell-reader.ts";
import type { ColumnFormat } from "../data/cells/column-format.ts";
import type { Notes } from "../data/cells/notes.ts";
import type { Row } from "../data/object-rows.ts";
import type { Batch, ColumnRequest } from "../data/source.ts";

/** Enough rows to share the cost of a merge, and few enough to go through again for each model. */
const BLOCK_ROWS = 1024;

interface Slot {
  readonly key: string;
  readonly reader: CellReader;
  /** A number can be stored as it is. */
  readonly isPlain: boolean;
  /** Numbers, or the codes of labels. NaN is missing. */
  values: Float64Array;
  /** Of a column that is read as labels: each one's code in this block. */
  codes?: Map<string, number>;
}

/** Gathers rows that come one at a time into a batch. */
export class RowBlock {
  readonly notes: Notes = new Map();
  readonly #slots: Slot[];
  /** Rows in the blocks before this one. */
  #before = 0;
  #length = 0;

  /** `keys` has the property that holds each field. */
  constructor(fields: readonly ColumnFormat[], keys: readonly string[], requests: readonly ColumnRequest[]) {
    const locate = (row: number) => ({ row: this.#before + row + 1 });
    this.#slots = requests.map((request) => {
      const format = fields[request.field];
      const reader = new CellReader(format, request, this.notes, locate);
      return {
        key: keys[request.field],
        reader,
        isPlain: request.as === "number" && reader.plainMark !== undefined && !format.na,
        values: new Float64Array(BLOCK_ROWS),
        codes: request.as === "number" ? undefined : new Map(),
      };
    });
  }

  get isFull(): boolean {
    return this.#length >= BLOCK_ROWS;
  }

  add(row: Row): void {
    const at = this.#length;
    for (const slot of this.#slots) {
      const cell = row[slot.key];
      slot.values[at] = typeof cell === "number" && slot.isPlain ? cell : this.#read(slot, cell);
    }
    this.#length++;
  }

  /** The rows so far. Their arrays are not written to again once the block has been cleared. */
  batch(): Batch {
    const [before, length] = [this.#before, this.#length];
    const columns = this.#slots.map(({ values, codes }) => {
      if (!codes) return values.subarray(0, length);
      const indices = new Int32Array(length);
      for (let row = 0; row < length; row++) indices[row] = values[row] >= 0 ? values[row] : -1;
      return { codes: indices, labels: [...codes.keys()] };
    });
    return { index: before / BLOCK_ROWS, length, columns, locate: (row) => ({ row: before + row + 1 }) };
  }

  /** Makes a row missing, by its place. Returns whether that changed anything. */
  blank(place = 0): boolean {
    const row = place - this.#before - 1;
    if (row < 0 || this.#slots.every(({ values }) => Number.isNaN(values[row]))) return false;
    for (const { values } of this.#slots) values[row] = Number.NaN;
    return true;
  }

  clear(): void {
    this.#before += this.#length;
    this.#length = 0;
    for (const slot of this.#slots) {
      slot.values = new Float64Array(BLOCK_ROWS);
      slot.codes?.clear();
    }
  }

  #read({ key, reader, codes }: Slot, cell: unknown): number {
    if (cell === undefined) return Number.NaN;
    if (!codes) return reader.number(cell, this.#length);
    if (typeof cell === "number" && !Number.isNaN(cell) && reader.request.type === "text") {
      throw new LeastsqError(
        "BAD_VALUE",
        `The value is the number ${cell}, but the first row held text here.`,
        {
          place: { row: this.#before + this.#length + 1, column: key },
          remedy: "Correct the first row, or give every level as text.",
        },
      );
    }
    const label = reader.label(cell, this.#length);
    if (label === undefined) return Number.NaN;
    return codes.get(label) ?? codes.set(label, codes.size).size - 1;
  }
}
