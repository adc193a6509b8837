import { allocateDoubles } from "../core/doubles.ts";
import { LeastsqError } from "../core/error.ts";
import { quote } from "../core/text.ts";
import type { Gather } from "./held-source.ts";
import { KeyOrder } from "./key-order.ts";
import { claimSites, readAt } from "./property-sites.ts";
import type { ColumnRequest } from "./source.ts";

/** An object or an array. */
export type Row = Readonly<Record<string | number, unknown>>;

/** Smaller tables do not use up property sites. */
const MANY_ROWS = 50_000;

/** Gathers columns from rows. `keys` has each field's property name, or its position in rows that are arrays. */
export function gatherRows(
  rows: readonly Row[],
  keys: readonly (string | number)[],
  requests: readonly ColumnRequest[],
): Gather {
  const isNumeric = ({ type, as }: ColumnRequest) => type === "number" && as === "number";
  const numeric: number[] = [];
  const slots = keys.map(() => -1);
  for (const request of requests) {
    if (isNumeric(request) && slots[request.field] < 0)
      slots[request.field] = numeric.push(request.field) - 1;
  }
  const isArrays = typeof keys[0] === "number";
  const sites =
    !isArrays && rows.length >= MANY_ROWS ? claimSites(numeric.map((field) => keys[field])) : undefined;
  let block: Float64Array | undefined;
  return (from, length) => {
    // Columns a power of two apart would evict each other from the cache.
    const stride = length + 8;
    if (!block || block.length < numeric.length * stride) block = allocateDoubles(numeric.length * stride);
    const copying = { keys, numeric, slots, block, stride, odd: numeric.map(() => false) };
    if (isArrays) copyArrays(rows, from, length, copying);
    else if (sites) copyAtSites(rows, from, length, copying, sites);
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

function copyAtSites(
  rows: readonly Row[],
  from: number,
  length: number,
  { block, stride, odd }: Copying,
  sites: number[],
): void {
  for (let row = 0; row < length; row++) {
    const record = rows[from + row];
    for (let slot = 0; slot < sites.length; slot++) {
      const cell = readAt(sites[slot], record);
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
  const isWorthWalking = keys.length < numeric.length * 6;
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
        field++;
      }
    }
    if (field === keys.length) continue;
    for (let slot = 0; slot < numeric.length; slot++) {
      const cell = record[keys[numeric[slot]]];
      block[slot * stride + row] = typeof cell === "number" ? cell : gap(cell, odd, slot);
    }
  }
}

function cellsOf(rows: readonly Row[], key: string | number, from: number, length: number): unknown[] {
  const cells = new Array<unknown>(length);
  // A row that lacks "constructor" or "__proto__" must not answer with Object's.
  const inherited = key in Object.prototype;
  for (let row = 0; row < length; row++) {
    const record = rows[from + row];
    cells[row] = inherited && !Object.hasOwn(record, key) ? undefined : record[key];
  }
  return cells;
}

/** Every key of any row. */
export function keysOf(rows: readonly unknown[]): string[] {
  const keys = new KeyOrder();
  let last: string[] = [];
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (typeof row !== "object" || row === null || Array.isArray(row)) {
      throw new LeastsqError("BAD_SHAPE", `The row is ${quote(row)}, not an object.`, {
        remedy: "Pass one object for each row, or call fit(X, y) for arrays of numbers.",
        place: { row: index + 1 },
      });
    }
    let at = 0;
    let same = true;
    for (const key in row) {
      if (at < last.length && key === last[at++]) continue;
      same = false;
      break;
    }
    if (same) continue;
    last = Object.keys(row);
    keys.add(last);
  }
  return keys.list();
}
