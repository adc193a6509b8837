import { strataOfSets } from "../accumulate/groups/group-moments.ts";
import type { GroupTotals } from "../accumulate/groups.ts";
import { LeastsqError } from "../core/error.ts";
import { countOf, quote } from "../core/text.ts";
import { designColumns } from "../design/contrasts.ts";
import { GroupFigures } from "./groups/figures.ts";
import { piecesOf } from "./groups/pieces.ts";

/** What the kernel's `solve` says of a group, unless it gives the first aliased column. */
const SOLVED = -1;
const DOUBTFUL = -2;

const NO_ROWS = "The group has no rows to fit.";

function tooFewRows(coefficients: number): string {
  return `The group has too few rows for its ${countOf(coefficients, "coefficient")}.`;
}

export function singular(term: string): string {
  return `The group is singular: ${quote(term)} is constant in it, or a combination of other terms.`;
}

/** What `work` gives, or the fault in the data that stopped it. */
export function attempt<Result>(work: () => Result): Result | LeastsqError {
  try {
    return work();
  } catch (error) {
    if (error instanceof LeastsqError) return error;
    throw error;
  }
}

/**
 * Least squares with classical errors for every group, in about a microsecond each. The `doubtful` groups are left for
 * the full solver: they are nearly singular or fit exactly, and it alone judges what is only rounding.
 */
export function solveGroups(totals: GroupTotals): { figures: GroupFigures; doubtful: number[] } {
  const figures = new GroupFigures(totals.groups.count);
  const doubtful: number[] = [];
  // Groups with the same strata have the same columns.
  const alike = new Map<string, number[]>();
  for (let group = 0; group < figures.count; group++) {
    figures.n[group] = totals.records.n(group);
    const { signature } = totals.trianglesOf(group);
    if (figures.n[group] === 0) figures.setProblem(group, NO_ROWS);
    else if (!alike.get(signature)?.push(group)) alike.set(signature, [group]);
  }
  const { arena } = totals.records;
  const { top } = arena;
  for (const groups of alike.values()) {
    const fault = attempt(() => solveAlike(totals, groups, figures, doubtful));
    if (fault) for (const group of groups) figures.setProblem(group, fault.message);
    arena.top = top;
  }
  return { figures, doubtful };
}

function solveAlike(
  totals: GroupTotals,
  groups: readonly number[],
  figures: GroupFigures,
  doubtful: number[],
): void {
  const { design, records } = totals;
  const { arena } = records;
  const strata = totals.strataOf(groups[0]);
  const frame = { shift: design.atoms.map(() => 0), scale: design.atoms.map(() => 1) };
  const { predictors, response } = designColumns(design, { frame, strata: strataOfSets(design, strata) });
  const terms = predictors.map(({ name }) => name);
  const { monomials, pieces, bounds } = piecesOf(design, [...predictors, response], strata);
  arena.kernel.describeModel(
    monomials.length,
    design.intercept,
    design.weights !== undefined,
    arena.putIntegers(monomials),
    arena.putIntegers(pieces),
    arena.putIntegers(bounds),
    strata.length,
    arena.reserve(arena.kernel.workBytes(monomials.length) / 8),
  );
  const addresses = arena.reserve(strata.length / 2);
  const out = arena.reserve(1 + 2 * terms.length);
  const values = arena.view(out, 1 + 2 * terms.length);
  const [tooFew, aliased] = [tooFewRows(terms.length), terms.map(singular)];
  for (const group of groups) {
    const df = figures.n[group] - terms.length;
    if (df < 0) {
      figures.setProblem(group, tooFew);
      continue;
    }
    const { triangles } = totals.trianglesOf(group);
    for (let at = 0; at < triangles.length; at++)
      arena.integers[addresses / 4 + at] = records.triangleAt(triangles[at]);
    const verdict = arena.kernel.solve(records.headerAt(group), addresses, df, out);
    if (verdict === SOLVED) figures.set(group, { terms, df, values });
    else if (verdict === DOUBTFUL) doubtful.push(group);
    else figures.setProblem(group, aliased[verdict]);
  }
}
