import type { Sparse } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import { buildMatrix, congruence, type ExtendedMatrix } from "../wasm/matrix.ts";
import { combineColumns } from "./columns.ts";
import { findPreconditioner, inflations, lengthIn } from "./conditioning.ts";
import { tableChanged } from "./fingerprint.ts";
import { type Layout, type Products, pairKey, queryProducts } from "./products.ts";
import type { Column } from "./sums.ts";
import { isSmall, slicesFor, toleratedInflation } from "./sums.ts";

/**
 * The inner products of the features, with an error that is small in every direction, as the solver assumes.
 * They are first taken as plain sums. If the conditioning would magnify that rounding, they are taken again on
 * columns preconditioned by the first factor. Columns that this cannot help, being dependent or nearly so, have
 * their products taken exactly.
 */
export async function queryGram(
  layout: Layout,
  monomials: readonly Column[],
  unit: number,
  allExact = isSmall(layout.fingerprint.n, monomials.length),
): Promise<ExtendedMatrix> {
  const { scan, strata, groupings } = layout;
  const { n } = layout.fingerprint;
  const { features } = scan.design;
  const offsets = features.offsets(strata);
  const size = offsets[features.families.length];
  const slices = slicesFor(n);

  // A monomial that multiplies indicators may be dependent within one stratum. Sums from different groupings must
  // agree exactly, or indicators that add up to each other would seem not to.
  const exact = new Set(
    allExact ? monomials.keys() : features.families.map(({ monomial }) => monomial).filter(Boolean),
  );
  if (exact.size > 0 || groupings.length > 1) exact.add(0);
  const slicesOf = (a: number, b: number) => (exact.has(a) || exact.has(b) ? 3 : slices);
  const rounded = () => range(monomials.length).filter((monomial) => monomial > 0 && !exact.has(monomial));
  const toMatrix = (products: Products) =>
    buildMatrix(size, size, (a, b) => products.get(pairKey(a, b)) ?? [0, 0]);
  const doubtful = (gram: ExtendedMatrix, columns: readonly Column[]) => {
    const candidates = rounded();
    const growth = candidates.length > 0 ? inflations(gram, candidates) : [];
    return candidates.filter((monomial, index) => {
      const slack = (columns[monomial].length / lengthIn(gram, monomial)) ** 2;
      return growth[index] > toleratedInflation(n, slices, slack);
    });
  };

  let columns = monomials;
  let products = await queryProducts(layout, columns, slicesOf);
  // Every stratum had rows when the levels were read.
  if (range(size).some((feature) => !products.has(pairKey(feature, feature)))) throw tableChanged();
  let gram = toMatrix(products);
  let failing = doubtful(gram, columns);
  let back: readonly Sparse[] | undefined;

  const change =
    failing.length > 0 && monomials.length <= scan.dialect.combined && findPreconditioner(gram, rounded());
  if (change) {
    const expected = congruence(gram, change.forward);
    const combined = monomials.map((column, monomial) =>
      change.forward[monomial].size === 1
        ? column
        : combineColumns(scan.dialect, monomials, change.forward[monomial], 2 * lengthIn(expected, monomial)),
    );
    if (doubtful(expected, combined).length === 0) {
      columns = combined;
      back = change.back;
      products = await queryProducts(layout, columns, slicesOf);
      gram = toMatrix(products);
      failing = doubtful(gram, columns);
    }
  }

  while (failing.length > 0) {
    const done = new Set(exact);
    for (const monomial of [0, ...failing]) exact.add(monomial);
    const retaken = await queryProducts(layout, columns, (a, b) =>
      slicesOf(a, b) === 3 && !done.has(a) && !done.has(b) ? 3 : undefined,
    );
    for (const [key, product] of retaken) products.set(key, product);
    gram = toMatrix(products);
    failing = doubtful(gram, columns);
  }
  const restored = back ? congruence(gram, back) : gram;
  return { ...restored, values: restored.values.map((value) => value * unit * unit) };
}
