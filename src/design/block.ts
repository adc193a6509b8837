import type { Address, Arena } from "../wasm/algebra.ts";
import type { Design } from "./design.ts";
import type { Frame } from "./frame.ts";
import type { Rows } from "./load-batch.ts";
import { type Packing, packingOf } from "./packing.ts";
import type { RowStrata } from "./strata.ts";

/** The features that the kernel is set to build, and how it packs their products. */
export interface Block extends Packing {
  readonly rows: number;
  /** How many combinations of levels the kernel sums at a time: a power of two. */
  readonly bins: number;
  /** Set where each feature after the constant is one atom, shifted and scaled. */
  readonly linear?: readonly LinearFeature[];
}

export interface LinearFeature {
  readonly column: Address;
  readonly shift: number;
  /** 1 / scale. */
  readonly gain: number;
  /** Of the column's values. */
  readonly min: number;
  readonly max: number;
}

/** Past this, combinations of levels share bins, so that the bins stay in the cache. */
const MOST_BINS = 4096;

/** Tells the kernel how to build a design's features from rows. An atom that was not loaded counts as its shift. */
export function describeBlock(
  arena: Arena,
  design: Design,
  rows: Rows,
  frame: Frame,
  found: RowStrata,
): Block {
  const { monomials, families, sets } = design.features;
  const blank = rows.atoms.includes(0) ? arena.zeros(rows.count) : 0;
  const recipes: number[] = [];
  const linear: LinearFeature[] = [];
  for (let feature = 1; feature < monomials.length; feature++) {
    const { atoms, parent } = monomials[feature];
    const atom = atoms[atoms.length - 1];
    const column = rows.atoms[atom] || blank;
    const shift = column === blank ? 0 : frame.shift[atom];
    const gain = 1 / frame.scale[atom];
    recipes.push(parent, column, shift, gain);
    if (parent === 0)
      linear.push({ column, shift, gain, min: rows.extents.min[atom], max: rows.extents.max[atom] });
  }
  const packing = packingOf(design.features, found.strata);
  const indices = found.indices.map((strata) => arena.putIntegers(strata));
  const lines = [...new Set(families.map(({ monomial }) => monomial))];
  let combinations = 1;
  // These are the fields of `Family` in kernel/algebra/block.ts.
  const records = packing.families.flatMap(({ monomial, start, count, column, isPacked, rank }, family) => {
    const { set } = families[family];
    const radix = monomial === 0 && sets[set].parent < 0 ? count : 1;
    combinations *= radix;
    return [
      indices[set],
      monomial,
      start,
      count,
      column,
      Number(isPacked),
      rank,
      lines.indexOf(monomial),
      radix,
    ];
  });
  describe(arena, packing, recipes, records);
  const bins = 2 ** Math.ceil(Math.log2(Math.min(combinations, rows.count, MOST_BINS) || 1));
  // V8 builds a new hidden class each time that keys are added after a leading spread, which small fits would feel.
  return {
    rows: rows.count,
    bins,
    linear: linear.length === packing.size - 1 ? linear : undefined,
    ...packing,
  };
}

/** The same for columns that are features as they stand, after a constant. */
export function describeColumns(arena: Arena, columns: readonly Float64Array[]): Block {
  const recipes = columns.flatMap((column) => [0, arena.put(column), 0, 1]);
  const size = columns.length + 1;
  const block = {
    set: -1,
    dense: size,
    size,
    width: size,
    offsets: [size],
    families: [],
    rows: columns[0].length,
    bins: 1,
  };
  describe(arena, block, recipes, []);
  return block;
}

function describe(arena: Arena, { dense, families }: Packing, recipes: number[], records: number[]): void {
  const room = arena.reserve(arena.kernel.blockBytes(dense) / 8);
  arena.kernel.describe(arena.put(recipes), dense, arena.putIntegers(records), families.length, room);
}

/** Room for the kernel to sum the families' products in. */
export function emptyBins(arena: Arena, { bins }: Block): Address {
  return arena.zeros(arena.kernel.binBytes(bins) / 8);
}
