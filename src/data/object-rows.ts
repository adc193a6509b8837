import type { Gather } from "./held-source.ts";
import type { ColumnRequest } from "./source.ts";

/** An object or an array. */
export type Row = Readonly<Record<string | number, unknown>>;

/** Gathers columns from rows. `keys` has each field's property name, or its position in rows that are arrays. */
export function gatherRows(
  rows: readonly Row[],
  keys: readonly (string | number)[],
  requests: readonly ColumnRequest[],
): Gather {
  const isNumeric = ({ type, as }: ColumnRequest) => type === "number" && as !== "label";
  const numeric: number[] = [];
  const slots = keys.map(() => -1);
  for (const request of requests) {
    if (isNumeric(request) && slots[request.field] < 0)
      slots[request.field] = numeric.push(request.field) - 1;
  }
  const isArrays = typeof keys[0] === "number";
  let block: Float64Array | undefined;
  return (from, length) => {
    // Columns a power of two apart would evict each other from the cache.
    const stride = length + 8;
    if (!block || block.length < numeric.length * stride) block = new Float64Array(numeric.length * stride);
    const copying = { keys, numeric, slots, block, stride, odd: numeric.map(() => false) };
    if (isArrays) copyArrays(rows, from, length, copying);
    else if (numeric.length > 0) copyObjects(rows, from, length, copying);
    return requests.map((request) => {
      const slot = slots[request.field];
      if (isNumeric(request) && !copying.odd[slot])
        return copying.block.subarray(slot * stride, slot * stride + length);
      return cellsOf(rows, keys[request.field], from, length);
    });
  };
}

/** Numeric columns are copied row by row into one block, a slot each. */
interface Copying {
  readonly keys: readonly (string | number)[];
  /** The field in each slot, and the slot of each field or −1. */
  readonly numeric: readonly number[];
  readonly slots: readonly number[];
  readonly block: Float64Array;
  readonly stride: number;
  /** Set for a slot that met something other than a number or a gap, and must be read cell by cell. */
  readonly odd: boolean[];
}

function copyArrays(
  rows: readonly Row[],
  from: number,
  length: number,
  { numeric, block, stride, odd }: Copying,
): void {
  for (let row = 0; row < length; row++) {
    const record = rows[from + row];
    for (let slot = 0; slot < numeric.length; slot++) {
      const cell = record[numeric[slot]];
      block[slot * stride + row] = typeof cell === "number" ? cell : gap(cell, odd, slot);
    }
  }
}

function gap(cell: unknown, odd: boolean[], slot: number): number {
  if (cell !== null && cell !== undefined) odd[slot] = true;
  return NaN;
}

function copyObjects(rows: readonly Row[], from: number, length: number, copying: Copying): void {
  const { keys, numeric, slots, block, stride, odd } = copying;
  // Inside for…in, engines read a property by position, several times faster than looking it up by name.
  const end = slots.findLastIndex((slot) => slot >= 0) + 1;
  const isWorthWalking = end < numeric.length * 12;
  for (let row = 0; row < length; row++) {
    const record = rows[from + row];
    let field = 0;
    if (isWorthWalking) {
      for (const key in record) {
        if (key !== keys[field]) break;
        const slot = slots[field];
        if (slot >= 0) {
          const cell = record[key];
          if (typeof cell !== "number") break;
          block[slot * stride + row] = cell;
        }
        if (++field === end) break;
      }
    }
    if (field === end) continue;
    for (let slot = 0; slot < numeric.length; slot++) {
      const cell = record[keys[numeric[slot]]];
      block[slot * stride + row] = typeof cell === "number" ? cell : gap(cell, odd, slot);
    }
  }
}

function cellsOf(rows: readonly Row[], key: string | number, from: number, length: number): unknown[] {
  const cells = new Array<unknown>(length);
  for (let row = 0; row < length; row++) cells[row] = cellOf(rows[from + row], key);
  return cells;
}

/** A row that lacks "constructor" or "__proto__" must not answer with what every object inherits. */
export function cellOf(row: Row, key: string | number): unknown {
  const cell = row[key];
  const mayBeInherited = typeof cell === "function" || key === "__proto__";
  return mayBeInherited && !Object.hasOwn(row, key) ? undefined : cell;
}
