// How far the rounding of a batch's inner products could be magnified in a fit: the largest variance inflation,
// G[j][j] × G⁻¹[j][j], of the features whose products are rounded independently of one another.
import { range } from "../core/numbers.ts";
import type { PackedFamily, Packing } from "../design/packing.ts";
import { DEPENDENT, type Inflation, inflation } from "../wasm/cholesky.ts";
import { type ExtendedMatrix, entry, gapOf, lengthOf } from "../wasm/matrix.ts";

/** A feature outside the packed set: where its row and its column are in the packed matrix. */
interface Outsider {
  readonly row: number;
  readonly column: number;
  readonly rank: number;
}

/** `gram` is packed. The last feature, which `withoutLast` leaves out, is the last dense one. */
export function magnificationOf(gram: ExtendedMatrix, packing: Packing): Inflation {
  if (packing.families.length === 0) return inflation(gram, 0);
  const levels = outsideLevels(gram, packing);
  const outsiders = [...levels, ...outsideNumbers(packing)];
  const product = (a: Outsider, b: Outsider) =>
    a.rank < b.rank ? entry(gram, b.row, a.column) : entry(gram, a.row, b.column);
  const count = outsiders.length;
  const within = { height: count, width: count, values: new Float64Array(lengthOf(count, count)) };
  for (let row = 0; row < count; row++) {
    for (let column = row; column < count; column++)
      within.values[lengthOf(row, count) + column] = product(outsiders[row], outsiders[column]);
  }
  const inStrata = projectOutStrata(within, gram, packing, outsiders);
  // Indicators may depend on one another freely, as their sums agree exactly. With slopes, x × g could also be nearly a
  // combination of another factor's indicators, and that is rounded.
  const hasSlopes = packing.families.some(({ monomial }) => monomial > 0);
  const squares = outsiders.map((outsider) => product(outsider, outsider));
  const { all, withoutLast } = inflation(within, hasSlopes ? 0 : levels.length, squares);
  return { all: Math.max(1, all) * inStrata, withoutLast: Math.max(1, withoutLast) * inStrata };
}

/** The dense features that are not the sum of a family. */
function outsideNumbers({ dense, families }: Packing): Outsider[] {
  const summed = new Set(families.map(({ monomial }) => monomial));
  return range(dense)
    .filter((feature) => !summed.has(feature))
    .map((feature) => ({ row: feature, column: feature, rank: -1 }));
}

/** The features of the other families, without those that the rest are sure to add up to. */
function outsideLevels(gram: ExtendedMatrix, { families }: Packing): Outsider[] {
  const summed = new Set(families.filter(({ isPacked }) => isPacked).map(({ monomial }) => monomial));
  return families.flatMap(({ monomial, start, count, column, rank, isPacked, isImplied }) => {
    if (isPacked || isImplied) return [];
    const own = range(count).map((stratum) => ({ row: start + stratum, column: column + stratum, rank }));
    // Two families of one monomial have the same sum. Leaving out the longest feature inflates the others least.
    const squares = own.map((outsider) => entry(gram, outsider.row, outsider.column));
    if (summed.has(monomial)) own.splice(squares.indexOf(Math.max(...squares)), 1);
    summed.add(monomial);
    return own;
  });
}

/**
 * Takes the packed set's features out of the upper triangle of `within`, by Gaussian elimination. Strata are orthogonal,
 * so each is eliminated on its own. Returns the most that a feature's square shrinks against those of its stratum.
 */
function projectOutStrata(
  within: ExtendedMatrix,
  gram: ExtendedMatrix,
  { families }: Packing,
  outsiders: readonly Outsider[],
): number {
  const packed = families.filter(({ isPacked }) => isPacked);
  const columns = [...packed, ...outsiders].map(({ column }) => column);
  const rows = packed.map(() => new Float64Array(columns.length));
  let most = 1;
  for (let stratum = 0; stratum < packed[0].count; stratum++) {
    for (let index = 0; index < packed.length; index++) {
      const row = rows[index];
      const square = readRow(row, gram, packed[index], stratum, columns);
      for (let earlier = 0; earlier < index; earlier++) {
        const above = rows[earlier];
        if (above[earlier] === 0) continue;
        const multiplier = above[index] / above[earlier];
        for (let at = index; at < row.length; at++) row[at] -= multiplier * above[at];
      }
      if (square === 0) continue;
      if (!(row[index] > DEPENDENT ** 2 * square)) return Infinity;
      most = Math.max(most, square / row[index]);
      subtractSquare(within, row, packed.length, row[index]);
    }
  }
  return most;
}

/** Reads the given columns of a packed feature's row, and returns its square. */
function readRow(
  row: Float64Array,
  gram: ExtendedMatrix,
  { start, column }: PackedFamily,
  stratum: number,
  columns: readonly number[],
): number {
  const from = lengthOf(start + stratum, gram.width);
  for (let at = 0; at < row.length; at++) row[at] = gram.values[from + columns[at]];
  return gram.values[from + column];
}

/** within −= v vᵀ / pivot, on and above the diagonal, where v is `row` from `first` on. */
function subtractSquare(
  { width, values }: ExtendedMatrix,
  row: Float64Array,
  first: number,
  pivot: number,
): void {
  for (let index = 0; index < width; index++) {
    const multiplier = row[first + index] / pivot;
    if (multiplier === 0) continue;
    const start = 2 * index * gapOf(width);
    for (let at = index; at < width; at++) values[start + at] -= multiplier * row[first + at];
  }
}
