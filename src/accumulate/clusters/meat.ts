import { addMultiple, negate, ONE, type Sparse } from "../../core/extended.ts";
import { range } from "../../core/numbers.ts";
import { describeColumns } from "../../design/block.ts";
import type { Design } from "../../design/design.ts";
import { withKernel } from "../../wasm/algebra.ts";
import { addMatrices, congruence, type ExtendedMatrix } from "../../wasm/matrix.ts";
import { isSmall } from "../first-pass.ts";
import { productsOf } from "../products.ts";
import { SLAB_ROWS } from "./sum-table.ts";

/** Each cluster's sum of scores, over all features. */
export interface ClusterSums {
  /** Rows of sums, and how many of them are clusters. The others are zeros. */
  readonly count: number;
  readonly clusters: number;
  /** Fills a column for each feature with the sums of one slab of clusters. */
  copyColumns(first: number, columns: readonly Float64Array[]): void;
}

/** Σ s sᵀ over the clusters' sums s. `offsets` are those of the block that the scores were taken from. */
export function meatOf(design: Design, offsets: readonly number[], sums: ClusterSums): ExtendedMatrix {
  const size = offsets[offsets.length - 1];
  const buffer = new Float64Array(size * Math.min(SLAB_ROWS, sums.count));
  const precise = isSmall(design, sums.clusters);
  const slabMeat = (first: number) => {
    const rows = Math.min(SLAB_ROWS, sums.count - first);
    const columns = range(size).map((feature) => buffer.subarray(feature * rows, (feature + 1) * rows));
    sums.copyColumns(first, columns);
    const { kept, combinations } = independentColumns(design, offsets, columns);
    const products = withKernel((arena) => productsOf(arena, describeColumns(arena, kept), 0, precise));
    return congruence(products, combinations);
  };
  let total = slabMeat(0);
  for (let first = SLAB_ROWS; first < sums.count; first += SLAB_ROWS)
    total = addMatrices(total, slabMeat(first));
  return total;
}

/**
 * A family's columns add up to the column of its monomial. So for each family one column is left out of the products
 * and written as a combination of the others, in which the kept columns count from 1. The identity then holds exactly,
 * and a quiet level keeps its digits when a contrast finds it by subtracting noisy ones. The column left out is the
 * monomial's, or for a further family of that monomial its noisiest level's.
 */
function independentColumns(design: Design, offsets: readonly number[], columns: readonly Float64Array[]) {
  const families = range(offsets.length - 1).map((family) => {
    const { monomial } = design.features.families[family];
    const members = range(offsets[family + 1]).slice(offsets[family]);
    const isFirst = design.features.families.findIndex((other) => other.monomial === monomial) === family;
    return { monomial, members, derived: isFirst ? monomial : noisiest(members, columns) };
  });
  const kept: Float64Array[] = [];
  const combinations = columns.map((column, feature): Sparse => {
    if (families.some(({ derived }) => derived === feature)) return new Map();
    return new Map([[kept.push(column), ONE]]);
  });
  for (const { monomial, members, derived } of families) {
    const sum = combinations[derived];
    if (derived !== monomial) addMultiple(sum, combinations[monomial], ONE);
    for (const member of members) {
      if (member !== derived)
        addMultiple(sum, combinations[member], derived === monomial ? ONE : negate(ONE));
    }
  }
  return { kept, combinations };
}

function noisiest(features: readonly number[], columns: readonly Float64Array[]): number {
  const sizes = features.map((feature) => {
    const column = columns[feature];
    let size = 0;
    for (let row = 0; row < column.length; row++) size += Math.abs(column[row]);
    return size;
  });
  return features[sizes.indexOf(Math.max(...sizes))];
}
