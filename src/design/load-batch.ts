import { LeastsqError, type Place } from "../core/error.ts";
import type { Batch, Column, LabelColumn } from "../data/source.ts";
import { columnsOf } from "../formula/expand.ts";
import type { Address, Arena } from "../wasm/algebra.ts";
import type { Atom, Design, Input } from "./design.ts";
import { evaluate } from "./evaluate.ts";
import type { Extents } from "./frame.ts";

/** Rows of a batch, in the kernel's memory. */
export interface Rows {
  readonly count: number;
  /** Each atom's column; 0 for one whose input was not given. */
  readonly atoms: readonly Address[];
  /** The column of weights, or 0. */
  readonly weights: Address;
  /** The column of frequencies, or 0. They are already multiplied into the weights. */
  readonly frequency: Address;
  /** Each factor's levels. */
  readonly factors: readonly LabelColumn[];
  /** By input; only those read as labels are set. */
  readonly labels: readonly (LabelColumn | undefined)[];
  /** By input; only those read as keys are set. They may be borrowed from the batch. */
  readonly keys: readonly (Column | undefined)[];
  readonly extents: Extents;
  locate(row: number): Place;
}

/** The rows that a fit uses, and an account of the others. */
export interface UsableRows extends Rows {
  /** Their positions in the batch, unless they are all of it. */
  readonly kept?: Int32Array;
  /** Missing cells, by input. */
  readonly missing: readonly number[];
  readonly zeroWeight: number;
  /** Rows that the subset leaves out. */
  readonly excluded: number;
}

/** Copies a batch into the kernel, leaves out incomplete and weightless rows, and applies transforms. */
export function loadRows(
  arena: Arena,
  design: Design,
  batch: Batch,
  columns: readonly (Column | undefined)[] = batch.columns,
): UsableRows {
  const ranges = new Ranges(arena);
  const missing = design.inputs.map(() => 0);
  // Most batches are complete, so rows are marked only once a sum shows a NaN.
  let marks: Address = 0;
  const markAddress = () => {
    marks ||= arena.zeros(Math.ceil(batch.length / 8));
    return marks;
  };
  const markBytes = () => {
    const address = markAddress();
    return new Uint8Array(arena.doubles.buffer, address, batch.length);
  };

  const atoms = design.atoms.map(({ input }, atom) => {
    const values = input === undefined ? undefined : (columns[input] as Float64Array | undefined);
    const address = values ? arena.put(values) : 0;
    if (!ranges.measure(atom, address, batch.length) && input !== undefined) {
      missing[input] = arena.kernel.markMissing(address, batch.length, markAddress());
    }
    return address;
  });
  const readAs = (kind: Input["as"]) =>
    design.inputs.map(({ as }, input) => (as === kind ? columns[input] : undefined));
  const labels = readAs("label") as (LabelColumn | undefined)[];
  const keys = readAs("key");
  design.inputs.forEach(({ as }, input) => {
    const column = columns[input];
    if (!column || as === "number") return;
    if ("codes" in column) {
      if (column.codes.includes(-1)) missing[input] = markUnlabelled(column.codes, markBytes());
    } else if (column.includes(Number.NaN)) {
      missing[input] = arena.kernel.markMissing(arena.put(column), batch.length, markAddress());
    }
  });
  const weights = design.weights === undefined ? 0 : atoms[design.weights];
  let zeroWeight = 0;
  if (design.weights !== undefined && weights && (marks || ranges.min[design.weights] <= 0)) {
    const bytes = markBytes();
    const { label } = design.atoms[design.weights];
    zeroWeight = markWeightless(arena.view(weights, batch.length), bytes, label, batch);
  }

  const all: Rows = {
    count: batch.length,
    atoms,
    weights,
    frequency: 0,
    factors: design.factors.map(({ input }) => labels[input] as LabelColumn),
    labels,
    keys,
    extents: ranges,
    locate: (row) => batch.locate(row),
  };
  const kept = marks ? unmarked(markBytes()) : undefined;
  const rows = kept ? pickRows(arena, all, kept, true) : all;
  return Object.assign(rows, {
    atoms: transform(arena, design, rows),
    kept,
    missing,
    zeroWeight,
    excluded: 0,
  });
}

/** Some of the rows. In place, the picks must ascend and the given rows are used up. */
export function pickRows(arena: Arena, rows: Rows, picks: Int32Array, inPlace = false): Rows {
  const ranges = new Ranges(arena);
  const list = arena.putIntegers(picks);
  const atoms = rows.atoms.map((source, atom) => {
    const target = inPlace || !source ? source : arena.reserve(picks.length);
    if (source) arena.kernel.gather(target, source, list, picks.length);
    ranges.measure(atom, target, picks.length);
    return target;
  });
  const labels = rows.labels.map((column) => column && { ...column, codes: pickCodes(column.codes, picks) });
  const weights = rows.weights && atoms[rows.atoms.indexOf(rows.weights)];
  return {
    count: picks.length,
    atoms,
    weights,
    frequency: rows.frequency && atoms[rows.atoms.indexOf(rows.frequency)],
    factors: rows.factors.map((column) => labels[rows.labels.indexOf(column)] as LabelColumn),
    labels,
    keys: rows.keys.map((column) => column && pickColumn(column, picks)),
    extents: ranges,
    locate: (row) => rows.locate(picks[row]),
  };
}

/** How many rows these stand for: Σ frequency. */
export function expandedCount(arena: Arena, { frequency, count }: Rows): number {
  if (!frequency) return count;
  const counts = arena.view(frequency, count);
  let total = 0;
  for (let row = 0; row < count; row++) total += counts[row];
  return total;
}

class Ranges implements Extents {
  readonly min: number[] = [];
  readonly max: number[] = [];
  readonly mean: number[] = [];
  /** Atoms that may hold a NaN or an infinity. */
  readonly suspect: boolean[] = [];
  readonly #arena: Arena;
  readonly #out: Address;

  constructor(arena: Arena) {
    this.#arena = arena;
    this.#out = arena.reserve(3);
  }

  /** Returns whether the values are all finite. */
  measure(atom: number, column: Address, rows: number): boolean {
    const { kernel, doubles } = this.#arena;
    const at = this.#out / 8;
    if (column && rows > 0) kernel.measure(column, rows, this.#out);
    else doubles.fill(0, at, at + 3);
    this.min[atom] = doubles[at];
    this.max[atom] = doubles[at + 1];
    this.suspect[atom] = !Number.isFinite(doubles[at + 2]);
    // A sum of finite values can overflow too.
    this.mean[atom] = this.suspect[atom]
      ? doubles[at] / 2 + doubles[at + 1] / 2
      : doubles[at + 2] / (rows || 1);
    return !this.suspect[atom];
  }
}

/** Fills in the atoms that are arithmetic, and refuses any value that is not finite. */
function transform(arena: Arena, design: Design, rows: Rows): Address[] {
  const ranges = rows.extents as Ranges;
  const atoms = [...rows.atoms];
  const column = (name: string) => arena.view(atoms[design.atomOf(name)], rows.count);
  design.atoms.forEach((atom, index) => {
    if (atom.input === undefined && columnsOf(atom.expression).every((name) => atoms[design.atomOf(name)])) {
      atoms[index] = arena.reserve(rows.count);
      arena.view(atoms[index], rows.count).set(evaluate(atom.expression, rows.count, column));
      ranges.measure(index, atoms[index], rows.count);
    }
    if (!ranges.suspect[index]) return;
    const values = arena.view(atoms[index], rows.count);
    const row = values.findIndex((value) => !Number.isFinite(value));
    if (row >= 0) throw notFinite(atom, values[row], rows.locate(row), (name) => column(name)[row]);
  });
  return atoms;
}

function notFinite(atom: Atom, value: number, place: Place, cell: (name: string) => number): LeastsqError {
  if (atom.input !== undefined) {
    return new LeastsqError("BAD_VALUE", `The value is ${value}, which cannot be fitted.`, {
      place: { ...place, column: atom.label },
      value,
      remedy: "Correct it, or leave the cell empty to drop the row.",
    });
  }
  const names = columnsOf(atom.expression);
  const cells = names.map((name) => `${name} = ${cell(name)}`).join(", ");
  return new LeastsqError("BAD_VALUE", `${atom.label} is undefined${cells && ` at ${cells}`}.`, {
    place: { ...place, column: names[0] },
    value: names.length > 0 ? cell(names[0]) : value,
    remedy:
      "Correct or remove the row, or use a transform that is defined there, such as log1p for log at 0.",
  });
}

function markUnlabelled(codes: Int32Array, marks: Uint8Array): number {
  let count = 0;
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] >= 0) continue;
    marks[row] = 1;
    count++;
  }
  return count;
}

function markWeightless(weights: Float64Array, marks: Uint8Array, column: string, batch: Batch): number {
  let count = 0;
  for (let row = 0; row < weights.length; row++) {
    if (weights[row] > 0 || marks[row]) continue;
    if (weights[row] < 0) {
      throw new LeastsqError("BAD_VALUE", `The weight is ${weights[row]}.`, {
        place: { ...batch.locate(row), column },
        value: weights[row],
        remedy: "Weights must be positive, or 0 to leave a row out.",
      });
    }
    marks[row] = 1;
    count++;
  }
  return count;
}

function unmarked(marks: Uint8Array): Int32Array {
  const rows = new Int32Array(marks.length);
  let count = 0;
  for (let row = 0; row < marks.length; row++) {
    rows[count] = row;
    count += 1 - marks[row];
  }
  return rows.subarray(0, count);
}

export function pickColumn(column: Column, picks: Int32Array): Column {
  if ("codes" in column) return { ...column, codes: pickCodes(column.codes, picks) };
  const picked = new Float64Array(picks.length);
  for (let row = 0; row < picks.length; row++) picked[row] = column[picks[row]];
  return picked;
}

function pickCodes(codes: Int32Array, picks: Int32Array): Int32Array {
  const picked = new Int32Array(picks.length);
  for (let row = 0; row < picks.length; row++) picked[row] = codes[picks[row]];
  return picked;
}

/** Values of the kept rows at their positions in the batch, with NaN between. */
export function spread(values: Float64Array, { kept }: UsableRows, length: number): Float64Array {
  if (!kept) return values;
  const all = new Float64Array(length).fill(Number.NaN);
  for (let row = 0; row < kept.length; row++) all[kept[row]] = values[row];
  return all;
}

/** The same rows, unweighted, with other values as the response. */
export function withResponse(arena: Arena, design: Design, rows: Rows, values: Float64Array): Rows {
  const ranges = new Ranges(arena);
  const atoms = rows.atoms.with(design.response.atom, arena.put(values));
  for (const [atom, column] of atoms.entries()) ranges.measure(atom, column, rows.count);
  return { ...rows, atoms, weights: 0, extents: ranges };
}
