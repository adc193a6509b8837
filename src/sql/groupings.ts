import { LeastsqError } from "../core/error.ts";
import type { Features, Strata } from "../design/features.ts";

/** Every two sets need a grouping, so the number of queries grows with the square of this. */
const MOST_SETS = 200;
/** A reply of this many values costs less than reading the table again. */
const SMALL_REPLY = 8_192;

/** The features that one monomial makes in one set: `start` plus the stratum. The set −1 has a single stratum. */
export interface Member {
  readonly set: number;
  readonly monomial: number;
  readonly start: number;
}

/** The products that are summed under one GROUP BY. */
export interface Grouping {
  readonly factors: readonly number[];
  readonly products: readonly (readonly [Member, Member])[];
}

export function checkSets({ sets }: Features): void {
  if (sets.length <= MOST_SETS) return;
  throw new LeastsqError(
    "LIMIT",
    `A fit in a database takes at most ${MOST_SETS} categoricals and interactions of them.`,
    {
      remedy: "Use fewer, or cast true-or-false columns to numbers in a view.",
      value: sets.length,
    },
  );
}

/**
 * The products of two sets' features are sums grouped by the factors of both. Groupings are joined, to save
 * reading the table, while the reply stays about the size of the matrix.
 */
export function planGroupings(features: Features, strata: Strata): Grouping[] {
  const offsets = features.offsets(strata);
  const budget = Math.max(SMALL_REPLY, 4 * offsets[features.families.length] ** 2);
  const sides = [{ factors: [] }, ...features.sets].map(({ factors }) => ({
    factors,
    members: [] as Member[],
  }));
  for (const monomial of features.monomials.keys())
    sides[0].members.push({ set: -1, monomial, start: monomial });
  for (const [group, { set, monomial }] of features.families.entries()) {
    sides[set + 1].members.push({ set, monomial, start: offsets[group] });
  }
  const blocks = sides.flatMap((a, index) =>
    sides.slice(index).map((b) => ({
      factors: union(a.factors, b.factors),
      products: a.members.flatMap((left, at) =>
        b.members.slice(a === b ? at : 0).map((right) => [left, right] as const),
      ),
    })),
  );

  // Each row of a reply has its levels, and up to three sums for each product.
  const replySize = (factors: readonly number[], width: number) =>
    factors.reduce(
      (count, factor) => count * strata[features.set([factor])].length,
      factors.length + 3 * width,
    );
  const groupings: ((typeof blocks)[number] & { width: number })[] = [];
  for (const block of blocks.sort((a, b) => b.products.length - a.products.length)) {
    const home =
      groupings.find(({ factors }) => block.factors.every((factor) => factors.includes(factor))) ??
      groupings.find(({ factors, width }) => replySize(union(factors, block.factors), width) <= budget);
    if (home) {
      home.factors = union(home.factors, block.factors);
      for (const product of block.products) home.products.push(product);
    } else groupings.push({ ...block, width: block.products.length });
  }
  return groupings;
}

function union(a: readonly number[], b: readonly number[]): number[] {
  return [...new Set([...a, ...b])];
}
