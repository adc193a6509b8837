// Shuffled rows leave about one row for each level in a batch, so a task has nothing to add up. It passes the rows on,
// and they are added to their levels in order, which also keeps the bits independent of the threads.

import type { KeyPart } from "../../data/keys.ts";
import type { Design } from "../../design/design.ts";
import type { Rows } from "../../design/load-batch.ts";
import { findStrata, type RowStrata } from "../../design/strata.ts";
import type { Address, Arena } from "../../wasm/algebra.ts";
import { absorbedKeys } from "./level-sums.ts";

/** A batch's rows, as `LevelAccumulator` takes them. They borrow nothing and can pass between threads. */
export interface LevelRows {
  readonly count: number;
  readonly keys: readonly KeyPart[];
  /** By atom; only those that features are made of. */
  readonly atoms: readonly (Float64Array | undefined)[];
  readonly weights?: Float64Array;
  readonly frequency?: Float64Array;
  readonly found: RowStrata;
  /** What the columns of numbers lie in. Once the rows are added, it can serve another batch. */
  readonly room: Float64Array;
}

/** `spare` is the room of rows that are done with. Writing to it is several times as fast as to new memory. */
export function levelRows(arena: Arena, design: Design, rows: Rows, spare?: Float64Array): LevelRows {
  const { count } = rows;
  const found = findStrata(design, rows);
  const used = new Set(design.features.monomials.flatMap(({ atoms }) => atoms));
  const keys = absorbedKeys(design, rows);
  const numbers = [rows.weights, rows.frequency, ...keys.flat().map((key) => key instanceof Float64Array)];
  const length = count * (used.size + numbers.filter(Boolean).length);
  const room = spare && spare.length >= length ? spare : new Float64Array(length);
  let filled = 0;
  const keep = (values: Float64Array) => {
    room.set(values, filled);
    filled += count;
    return room.subarray(filled - count, filled);
  };
  const keepAt = (column: Address) => (column ? keep(arena.view(column, count)) : undefined);
  return {
    count,
    keys: keys.map((part) => part.map((key) => (key instanceof Float64Array ? keep(key) : key))),
    atoms: rows.atoms.map((column, atom) => (used.has(atom) ? keepAt(column) : undefined)),
    weights: keepAt(rows.weights),
    frequency: keepAt(rows.frequency),
    found,
    room,
  };
}
