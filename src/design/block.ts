import type { Arena } from "../wasm/algebra.ts";
import type { Design } from "./design.ts";
import type { Frame } from "./frame.ts";
import type { Rows } from "./load-batch.ts";
import type { RowStrata } from "./strata.ts";

/** The features that the kernel is set to build. */
export interface Block {
  readonly rows: number;
  readonly dense: number;
  /** Where each family's features start, then the number of features. */
  readonly offsets: readonly number[];
  readonly size: number;
}

/** Tells the kernel how to build a design's features from rows. An atom that was not loaded counts as its shift. */
export function describeBlock(
  arena: Arena,
  design: Design,
  rows: Rows,
  frame: Frame,
  found: RowStrata,
): Block {
  const { monomials, families } = design.features;
  const blank = rows.atoms.includes(0) ? arena.zeros(rows.count) : 0;
  const recipes: number[] = [];
  for (let feature = 1; feature < monomials.length; feature++) {
    const { atoms, parent } = monomials[feature];
    const atom = atoms[atoms.length - 1];
    const column = rows.atoms[atom];
    recipes.push(parent, column || blank, column ? frame.shift[atom] : 0, 1 / frame.scale[atom]);
  }
  const offsets = design.features.offsets(found.strata);
  const indices = found.indices.map((strata) => arena.putIntegers(strata));
  const familyList = families.flatMap(({ set, monomial }, family) => [
    indices[set],
    monomial,
    offsets[family],
  ]);
  return describe(arena, rows.count, recipes, familyList, offsets);
}

/** The same for columns that are features as they stand, after a constant. */
export function describeColumns(arena: Arena, columns: readonly Float64Array[]): Block {
  const recipes = columns.flatMap((column) => [0, arena.put(column), 0, 1]);
  return describe(arena, columns[0].length, recipes, [], [columns.length + 1]);
}

function describe(
  arena: Arena,
  rows: number,
  recipes: number[],
  families: number[],
  offsets: number[],
): Block {
  const dense = offsets[0];
  const block = arena.reserve(arena.kernel.blockBytes(dense) / 8);
  arena.kernel.describe(arena.put(recipes), dense, arena.putIntegers(families), families.length / 3, block);
  return { rows, dense, offsets, size: offsets[offsets.length - 1] };
}
