// With any effects α, the products of X − Dα are XᵀWX − Sᵀα − αᵀr, where S = DᵀWX and r = S − (DᵀWD)α. They differ from
// the products after absorbing only by the square of α's error. S and r are extended, so cancellation costs no digits.

import { add, type Extended, negate } from "../../core/extended.ts";
import { range } from "../../core/numbers.ts";
import type { Address } from "../../wasm/arena.ts";
import { buildMatrix, type ExtendedMatrix, entry, extendedEntry } from "../../wasm/matrix.ts";
import { ConjugateGradients, notConverged } from "./conjugate-gradients.ts";
import { BUNDLE, bundleOffset, reserve, type System, weightAt } from "./system.ts";

/** The error allowed in a column's effects, as a share of the length that absorbing leaves of the column. */
const TOLERANCE = 1e-12;
/** A run aims this far below the squared error allowed, since it knows its own error only roughly. */
const MARGIN = 1e-2;
/** Effects are held as doubles, so their error cannot fall below about this share of their own length. */
const ROUNDING = 4 * Number.EPSILON;
/** The first run starts from plain doubles, whose rounding is about this share of a column's whole length. */
const FIRST_RUN = 1e-14;
/** Later runs start from the true residual, so they can follow flatter directions. */
const FLATTEST = { first: 1e-7, later: 1e-14 };
/** Precise products are off by up to this share of a squared length, when one row outweighs those around it. */
const PRODUCT_ERROR = 1.6e-27;
/** Adding equal values rounds the same way each time, so a level's sums can be off by this share for each row. */
const SUM_ERROR = 4e-32;
const MOST_RUNS = 10;

export interface SolvedSystem {
  readonly within: ExtendedMatrix;
  /** For each bundle, the effects of the major's levels and then of the rest. */
  readonly effects: readonly Address[];
  /** For each feature, a bound on the length of the error that is left in it. */
  readonly errors: readonly number[];
  readonly iterations: number;
}

/** `gram` holds the products of the rows that are kept, and `whole` those of the rows that were summed. */
export function solveSystem(
  system: System,
  gram: ExtendedMatrix,
  whole: ExtendedMatrix,
  mostIterations: number,
): SolvedSystem {
  const { arena, records, bundles, majors, rest } = system;
  const effects = range(bundles).map(() => reserve(arena, BUNDLE * (majors + rest)));
  const meanLows = reserve(arena, BUNDLE * majors);
  const solver = new ConjugateGradients(system, mostIterations);
  const restOf = (bundle: number) => effects[bundle] + 8 * BUNDLE * majors;
  const blocks: Float64Array[][] = [];
  const errors = [0];
  const rounding = PRODUCT_ERROR + SUM_ERROR * mostRows(system);
  let iterations = 0;

  /** Sᵀα + αᵀr, for the features of one bundle and the effects and residual of the current one. */
  const explained = (other: number, bundle: number) =>
    productBlock(system, (out) => {
      const sums = records.address + bundleOffset(other);
      arena.kernel.addProducts(out, sums, records.bytes, effects[bundle], meanLows, majors);
      arena.kernel.addProducts(out, sums + majors * records.bytes, records.bytes, restOf(bundle), 0, rest);
      arena.kernel.addSmallProducts(out, restOf(other), solver.residual, rest);
    });

  for (const bundle of range(bundles)) {
    const features = range(BUNDLE).map((column) => 1 + BUNDLE * bundle + column);
    const squares = features.map((feature) => (feature < gram.width ? entry(whole, feature, feature) : 0));
    const place = [records.address, records.bytes, bundleOffset(bundle), majors] as const;
    arena.view(restOf(bundle), BUNDLE * rest).fill(0);
    solver.iterations = 0;
    if (rest > 0) {
      const taken = [
        ...arena.view(arena.kernel.start(...place, rest, solver.residual, solver.spare) >>> 0, BUNDLE),
      ];
      solver.improve(restOf(bundle), FLATTEST.first, (column, fall) =>
        Math.max(
          MARGIN * TOLERANCE ** 2 * (squares[column] - taken[column] - fall),
          FIRST_RUN ** 2 * squares[column],
        ),
      );
    }
    for (let run = 1; ; run++) {
      if (rest === 0) arena.kernel.settleAlone(...place, effects[bundle], meanLows);
      else
        arena.kernel.settle(
          ...place,
          rest,
          restOf(bundle),
          effects[bundle],
          meanLows,
          solver.residual,
          solver.spare,
        );
      const own = explained(bundle, bundle);
      const left = features.map((feature, column) =>
        feature < gram.width ? less(extendedEntry(gram, feature, feature), own, column, column)[0] : 0,
      );
      const floors = squaredLengths(system, restOf(bundle)).map(
        (square, column) => ROUNDING ** 2 * (square + squares[column]),
      );
      const allowed = (column: number, fall = 0) =>
        TOLERANCE ** 2 * Math.max(0, left[column] - fall) + floors[column];
      if (solver.squaredErrors().every((error, column) => error <= allowed(column))) {
        blocks.push([...range(bundle).map((other) => explained(other, bundle)), own]);
        errors.push(
          ...range(BUNDLE).map(
            (column) => 4 * Math.sqrt(allowed(column)) + Math.sqrt(rounding * squares[column]),
          ),
        );
        break;
      }
      if (run === MOST_RUNS) throw notConverged(solver.iterations);
      solver.improve(restOf(bundle), FLATTEST.later, (column, fall) => MARGIN * allowed(column, fall));
    }
    iterations = Math.max(iterations, solver.iterations);
  }
  return { within: subtractBlocks(gram, blocks, () => [0, 0]), effects, errors, iterations };
}

function mostRows({ arena, records, majors, rest }: System): number {
  const values = arena.view(records.address, (majors + rest) * records.width);
  let most = 0;
  for (let at = 0; at < values.length; at += records.width) most = Math.max(most, values[at]);
  return most;
}

/** Σ weight × effect² over the levels other than the major's, for each column. */
function squaredLengths(system: System, effects: Address): number[] {
  const values = system.arena.view(effects, BUNDLE * system.rest);
  const totals = new Array(BUNDLE).fill(0);
  for (let level = 0; level < system.rest; level++) {
    const weight = weightAt(system, system.majors + level);
    for (let column = 0; column < BUNDLE; column++)
      totals[column] += weight * values[BUNDLE * level + column] ** 2;
  }
  return totals;
}

/** The products of two bundles, which `fill` adds to zeros. */
export function productBlock({ arena }: System, fill: (out: Address) => void): Float64Array {
  const { top } = arena;
  const out = arena.zeros(2 * BUNDLE ** 2);
  fill(out);
  arena.top = top;
  return arena.view(out, 2 * BUNDLE ** 2).slice();
}

function less(value: Extended, block: Float64Array, row: number, column: number): Extended {
  const at = 2 * BUNDLE * row + column;
  return add(value, negate([block[at], block[at + BUNDLE]]));
}

/** `gram` less a symmetric matrix, given as `blocks[j][i]` for bundles i ≤ j. The constant's products are `edge`. */
export function subtractBlocks(
  gram: ExtendedMatrix,
  blocks: readonly (readonly Float64Array[])[],
  edge: (feature: number) => Extended,
): ExtendedMatrix {
  return buildMatrix(gram.width, gram.width, (row, column) => {
    const [i, j] = [Math.min(row, column) - 1, Math.max(row, column) - 1];
    if (i < 0) return edge(j + 1);
    const block = blocks[Math.floor(j / BUNDLE)][Math.floor(i / BUNDLE)];
    return less(extendedEntry(gram, i + 1, j + 1), block, i % BUNDLE, j % BUNDLE);
  });
}
