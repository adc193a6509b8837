import type { Place } from "../core/error.ts";
import type { Batch, Column, LabelColumn } from "../data/source.ts";
import type { Evaluator } from "../formula/evaluate.ts";
import type { Expression } from "../formula/expression.ts";
import type { Address, Arena } from "../wasm/algebra.ts";
import type { Design } from "./design.ts";
import { blameMissing, checkFrequencies, undefinedAt } from "./faults.ts";
import type { Extents } from "./frame.ts";
import { evaluatorOf } from "./inputs.ts";
import { Marks } from "./marks.ts";
import { pickColumn, pickIntegers } from "./pick.ts";
import { Ranges } from "./ranges.ts";
import { selectRows } from "./subset.ts";

export { pickColumn };

/** Rows of a batch, in the kernel's memory. */
export interface Rows {
  readonly count: number;
  /** Each atom's column; 0 for one whose input was not given. */
  readonly atoms: readonly Address[];
  /** The column of weights, or 0. */
  readonly weights: Address;
  /** The column of frequencies, or 0. They are already multiplied into the weights. */
  readonly frequency: Address;
  /** Each factor's levels. One whose inputs were not given is not set. */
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
  /** Where there are groups and `kept` is set: why each row of the batch is not used, as marks.ts numbers them. */
  readonly reasons?: Uint8Array;
  /** Missing cells, by input. */
  readonly missing: readonly number[];
  readonly zeroWeight: number;
  /** Rows that the subset leaves out. */
  readonly excluded: number;
  /** An input on these rows, also one that has no atom. It may be borrowed from the batch. */
  cells(input: number): Column;
}

/**
 * Copies a batch into the kernel, leaves out the rows that are outside the subset, incomplete or weightless, and
 * computes the atoms and factors. With `given` columns, as for a prediction, there is no subset, and whatever lacks one
 * of its inputs is passed over.
 */
export function loadRows(
  arena: Arena,
  design: Design,
  batch: Batch,
  given?: readonly (Column | undefined)[],
): UsableRows {
  const selection = design.subset && !given ? selectRows(design.subset, design.inputs, batch) : undefined;
  const picks = selection && selection.picks.length < batch.length ? selection.picks : undefined;
  const missing = selection?.missing ?? design.inputs.map(() => 0);
  const columns = given ?? batch.columns;
  const marks = new Marks(arena, picks?.length ?? batch.length);
  const all = screen(arena, design, { columns, picks, locate: (row) => batch.locate(row) }, marks, missing);
  const zeroWeight = markWeightless(arena, design, all, marks);

  const usable = marks.any ? marks.unmarked() : undefined;
  const rows = usable ? pickRows(arena, all, usable, true) : all;
  const kept = picks && usable ? pickIntegers(picks, usable) : (picks ?? usable);
  const atoms = computeLate(arena, design, rows, columns);
  const fault = firstUndefined(arena, design, { ...rows, atoms });
  if (fault) {
    const row = kept ? kept[fault.row] : fault.row;
    const evaluator = evaluatorOf(design.inputs, batch.length, (input) => columns[input] as Column);
    throw undefinedAt(fault.label, fault.expression, evaluator, row, batch.locate(row));
  }
  const reasons = kept && design.by.length > 0 ? marks.reasons(selection) : undefined;
  const cells = (input: number) =>
    kept ? pickColumn(columns[input] as Column, kept) : (columns[input] as Column);
  return Object.assign(rows, {
    cells,
    atoms,
    kept,
    reasons,
    missing,
    zeroWeight,
    excluded: selection?.excluded ?? 0,
  });
}

/** A batch's columns, and those of its rows that the subset picks. */
interface Picked {
  readonly columns: readonly (Column | undefined)[];
  readonly picks?: Int32Array;
  locate(row: number): Place;
}

/** Loads the picked rows with all that decides whether they are complete, and marks and counts those that are not. */
function screen(
  arena: Arena,
  design: Design,
  { columns, picks, locate }: Picked,
  marks: Marks,
  missing: number[],
): Rows {
  const count = marks.rows;
  const ranges = new Ranges(arena);
  const list = picks ? arena.putIntegers(picks) : 0;
  const counted = new Set<number>();
  const atoms = design.atoms.map(({ input }, atom) => {
    const values = input === undefined ? undefined : (columns[input] as Float64Array | undefined);
    const address = values ? arena.put(values) : 0;
    if (address && list) arena.kernel.gather(address, address, list, count);
    // The response may be a second atom of one input.
    if (!ranges.measure(atom, address, count) && input !== undefined && !counted.has(input)) {
      missing[input] += marks.markNumbers(address);
      counted.add(input);
    }
    return address;
  });
  const picked = picks ? [] : [...columns];
  const columnAt = (input: number) => {
    const column = columns[input];
    if (column && picks) picked[input] ??= pickColumn(column, picks);
    return picked[input];
  };
  const labels = design.inputs.map(({ as }, input) =>
    as === "label" ? (columnAt(input) as LabelColumn) : undefined,
  );
  const keys = design.inputs.map(({ as }, input) => (as === "key" ? columnAt(input) : undefined));
  for (let input = 0; input < missing.length; input++) {
    const column = labels[input] ?? keys[input];
    if (column && design.requires(input)) missing[input] += marks.markCells(column);
  }

  const evaluator = evaluatorOf(design.inputs, count, (input) => columnAt(input) as Column);
  const markMissing = (expression: Expression) =>
    blameMissing(expression, design.inputs, evaluator, marks.markNew(evaluator.missing(expression)), missing);
  design.atoms.forEach(({ early, input, inputs, expression }, atom) => {
    const weighs = atom === design.weights || atom === design.frequency;
    if (input !== undefined || !(early || weighs) || !inputs.every((at) => columns[at])) return;
    atoms[atom] = compute(arena, evaluator, expression);
    if (!ranges.measure(atom, atoms[atom], count)) markMissing(expression);
  });
  const factors = design.factors.map(({ expression, input, inputs }) => {
    if (!expression || !inputs.every((at) => columns[at]))
      return (expression ? undefined : labels[input]) as LabelColumn;
    const column = evaluator.labels(expression);
    if (column.codes.includes(-1)) markMissing(expression);
    return column;
  });
  const [weights, frequency] = [design.weights, design.frequency].map((atom) =>
    atom === undefined ? 0 : atoms[atom],
  );
  return {
    count,
    atoms,
    weights,
    frequency,
    factors,
    labels,
    keys,
    extents: ranges,
    locate: (row) => locate(picks ? picks[row] : row),
  };
}

function compute(arena: Arena, evaluator: Evaluator, expression: Expression): Address {
  const address = arena.reserve(evaluator.rows);
  evaluator.numbers(expression, arena.view(address, evaluator.rows));
  return address;
}

/** Checks the weights and frequencies, then marks and counts the complete rows whose weight is 0. */
function markWeightless(arena: Arena, design: Design, rows: Rows, marks: Marks): number {
  const placeIn = (atom: number) => (row: number) => ({
    ...rows.locate(row),
    column: design.atoms[atom].label,
  });
  if (design.frequency !== undefined && rows.frequency) {
    const marked = marks.any ? marks.bytes() : undefined;
    checkFrequencies(arena.view(rows.frequency, rows.count), marked, placeIn(design.frequency));
  }
  if (design.weights === undefined || !rows.weights) return 0;
  const positive = !marks.any && rows.extents.min[design.weights] > 0;
  return positive ? 0 : marks.markWeightless(rows.weights, placeIn(design.weights));
}

/** The atoms, with the plain arithmetic filled in. It is left until now so that it is done on usable rows alone. */
function computeLate(arena: Arena, design: Design, rows: Rows, columns: Picked["columns"]): Address[] {
  const atoms = [...rows.atoms];
  const evaluator = evaluatorOf(design.inputs, rows.count, (input) =>
    arena.view(atoms[design.atomOf(design.inputs[input].name)], rows.count),
  );
  design.atoms.forEach(({ early, input, inputs, expression }, atom) => {
    if (input !== undefined || early || atoms[atom] || !inputs.every((at) => columns[at])) return;
    atoms[atom] = compute(arena, evaluator, expression);
    (rows.extents as Ranges).measure(atom, atoms[atom], rows.count);
  });
  return atoms;
}

/** The first atom or factor that is infinite or undefined on a usable row, and that row. */
function firstUndefined(arena: Arena, design: Design, rows: Rows) {
  for (const [atom, { label, expression }] of design.atoms.entries()) {
    if (!(rows.extents as Ranges).suspect[atom]) continue;
    const row = arena.view(rows.atoms[atom], rows.count).findIndex((value) => !Number.isFinite(value));
    if (row >= 0) return { label, expression, row };
  }
  for (const [factor, { label, expression }] of design.factors.entries()) {
    const row = expression && rows.factors[factor] ? rows.factors[factor].codes.indexOf(-1) : -1;
    if (expression && row >= 0) return { label, expression, row };
  }
  return undefined;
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
  const labels = rows.labels.map((column) => column && pickColumn(column, picks));
  const weights = rows.weights && atoms[rows.atoms.indexOf(rows.weights)];
  return {
    count: picks.length,
    atoms,
    weights,
    frequency: rows.frequency && atoms[rows.atoms.indexOf(rows.frequency)],
    factors: rows.factors.map(
      (column) => column && (labels[rows.labels.indexOf(column)] ?? pickColumn(column, picks)),
    ),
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
