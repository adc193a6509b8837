import type { Features, Strata } from "./features.ts";

/**
 * A layout for the features' inner products that leaves out most of their zeros.
 *
 * No row is in two strata of one set, so features of different strata have a product of 0. A packed matrix has a row for
 * every feature, but for one set, the packed one, it has just one column for each family: a row of that set holds there
 * its product with the family's feature of its own stratum. A factor of L levels then takes L rows, not L × L entries.
 *
 * A product of features of two different sets is kept once, in the row of the one with the higher rank. The dense
 * features rank lowest.
 */
export interface Packing {
  /** −1 if there are no families. */
  readonly set: number;
  readonly dense: number;
  /** The number of features, and so of rows. */
  readonly size: number;
  readonly width: number;
  /** Where each family's features start, then the number of features. */
  readonly offsets: readonly number[];
  readonly families: readonly PackedFamily[];
}

export interface PackedFamily {
  readonly monomial: number;
  /** Its first feature, and how many it has. */
  readonly start: number;
  readonly count: number;
  /** Its first column, which is its only one if it is packed. */
  readonly column: number;
  readonly isPacked: boolean;
  /** The same for all the families of a set, and highest for the packed one. */
  readonly rank: number;
  /** Whether each of its features is a sum of a finer family's, as those of g are of g:h. */
  readonly isImplied: boolean;
}

/** Packs `set`, which by default is the one with the most features. */
export function packingOf(features: Features, strata: Strata, set = largestSet(features, strata)): Packing {
  const offsets = features.offsets(strata);
  const columns = features.offsets(columnStrata(strata, set));
  const isFiner = (fine: number, coarse: number) =>
    fine !== coarse &&
    features.sets[coarse].factors.every((factor) => features.sets[fine].factors.includes(factor));
  const families = features.families.map((family, index) => ({
    monomial: family.monomial,
    start: offsets[index],
    count: strata[family.set].length,
    column: columns[index],
    isPacked: family.set === set,
    rank: family.set === set ? strata.length : family.set,
    isImplied: features.families.some(
      (other) => other.monomial === family.monomial && isFiner(other.set, family.set),
    ),
  }));
  return {
    set,
    dense: offsets[0],
    size: offsets[families.length],
    width: columns[families.length],
    offsets,
    families,
  };
}

/** The columns of a packed matrix are laid out as the features would be if the packed set had a single stratum. */
export function columnStrata(strata: Strata, set: number): Strata {
  return strata.map((list, index) => (index === set ? [[]] : list));
}

function largestSet({ families }: Features, strata: Strata): number {
  const counts = strata.map(() => 0);
  for (const { set } of families) counts[set] += strata[set].length;
  return counts.lastIndexOf(Math.max(...counts));
}
