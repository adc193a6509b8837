import type { GroupStratum } from "../../accumulate/groups/group-moments.ts";
import type { DesignColumn } from "../../design/contrasts.ts";
import type { Design } from "../../design/design.ts";

/** A model's columns as kernel/groups/solve.ts takes them. */
export interface Pieces {
  readonly monomials: readonly number[];
  /** Four integers each: a column, the monomial of the shifts, a binomial coefficient, and a source. */
  readonly pieces: readonly number[];
  /** The pieces of each stratum, then those that are earlier columns, lie between these bounds. */
  readonly bounds: readonly number[];
}

/**
 * Multiplies out each column, the response last, into shifted monomials. With x = d + s, x² is d² + 2s·d + s². A piece
 * is left to an earlier column if that has been reduced to just this monomial on the same strata, so that in
 * y ~ x + I(x^2) the products are those of 1, d and d², however large s is.
 */
export function piecesOf(
  { features, intercept }: Design,
  columns: readonly DesignColumn[],
  strata: readonly GroupStratum[],
): Pieces {
  const lists = strata.map((): number[] => []);
  const earlier: number[] = [];
  const reduced = new Map<string, number>();
  const monomials = columns.map(({ atoms }) => features.monomial(atoms));
  for (const [column, { levels }] of columns.entries()) {
    const isOn = strata.map(({ labels }) => levels.every(({ factor, label }) => labels[factor] === label));
    const where = isOn.map(Number).join("");
    // Without an intercept R² is measured about zero, so the response must keep its shift.
    const mayLeave = intercept || column < columns.length - 1;
    let kept = 0;
    for (const { monomial, times, rest } of features.monomials[monomials[column]].divisors) {
      const piece = [column, features.monomial(rest), times];
      const source = mayLeave && rest.length > 0 ? reduced.get(`${monomial} ${where}`) : undefined;
      if (source !== undefined) earlier.push(...piece, source);
      else {
        kept++;
        for (const [stratum, list] of lists.entries()) if (isOn[stratum]) list.push(...piece, monomial);
      }
    }
    if (kept === 1) reduced.set(`${monomials[column]} ${where}`, column);
  }
  const bounds = [0];
  for (const list of [...lists, earlier]) bounds.push(bounds[bounds.length - 1] + list.length / 4);
  return { monomials, pieces: [...lists, earlier].flat(), bounds };
}
