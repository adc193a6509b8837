// With any effects α, the products of X − Dα are XᵀWX − Sᵀα − αᵀr, where S = DᵀWX and r = S − (DᵀWD)α. They differ from
// the products after absorbing only by the square of α's error. S and r are extended, so cancellation costs no digits.

import { add, type Extended, negate } from "../../core/extended.ts";
import { range } from "../../core/numbers.ts";
import type { Address } from "../../wasm/arena.ts";
import { buildMatrix, type ExtendedMatrix, entry, extendedEntry } from "../../wasm/matrix.ts";
import { ConjugateGradients, notConverged } from "./conjugate-gradients.ts";
import { PANEL, panelOffset, reserve, type System, weightAt } from "./system.ts";

/** The error allowed in a column's effects, as a share of the length that absorbing leaves of the column. */
const TOLERANCE = 1e-12;
/** A run aims this far below the squared error allowed, since it knows its own error only roughly. */
const MARGIN = 1e-2;
/** Effects are held as doubles, so their error cannot fall below about this share of their own length. */
const ROUNDING = 4 * Number.EPSILON;
/** The first run starts from plain doubles, whose rounding is about this share of a column's whole length. */
const FIRST_RUN = 1e-14;
/** Precise products are off by up to 1.6e-27 of the squared lengths, when one row outweighs those around it. */
const PRODUCTS = 4e-14;
const MOST_RUNS = 10;

export interface SolvedSystem {
  readonly within: ExtendedMatrix;
  /** For each panel, the effects of the lead's levels and then of the rest. */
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
  const { arena, records, panels, leads, rest } = system;
  const effects = range(panels).map(() => reserve(arena, PANEL * (leads + rest)));
  const meanLows = reserve(arena, PANEL * leads);
  const solver = new ConjugateGradients(system, mostIterations);
  const restOf = (panel: number) => effects[panel] + 8 * PANEL * leads;
  const blocks: Float64Array[][] = [];
  const errors = [0];
  let iterations = 0;

  /** Sᵀα + αᵀr, for the features of one panel and the effects and residual of the current one. */
  const explained = (other: number, panel: number) =>
    productBlock(system, (out) => {
      const sums = records.address + panelOffset(other);
      arena.kernel.addProducts(out, sums, records.bytes, effects[panel], meanLows, leads);
      arena.kernel.addProducts(out, sums + leads * records.bytes, records.bytes, restOf(panel), 0, rest);
      arena.kernel.addSmallProducts(out, restOf(other), solver.residual, rest);
    });

  for (const panel of range(panels)) {
    const features = range(PANEL).map((column) => 1 + PANEL * panel + column);
    const squares = features.map((feature) => (feature < gram.width ? entry(whole, feature, feature) : 0));
    const place = [records.address, records.bytes, panelOffset(panel), leads] as const;
    arena.view(restOf(panel), PANEL * rest).fill(0);
    solver.iterations = 0;
    if (rest > 0) {
      const taken = [
        ...arena.view(arena.kernel.start(...place, rest, solver.residual, solver.spare) >>> 0, PANEL),
      ];
      solver.improve(restOf(panel), (column, fall) =>
        Math.max(
          MARGIN * TOLERANCE ** 2 * (squares[column] - taken[column] - fall),
          FIRST_RUN ** 2 * squares[column],
        ),
      );
    }
    for (let run = 1; ; run++) {
      if (rest === 0) arena.kernel.settleAlone(...place, effects[panel], meanLows);
      else
        arena.kernel.settle(
          ...place,
          rest,
          restOf(panel),
          effects[panel],
          meanLows,
          solver.residual,
          solver.spare,
        );
      const own = explained(panel, panel);
      const left = features.map((feature, column) =>
        feature < gram.width ? less(extendedEntry(gram, feature, feature), own, column, column)[0] : 0,
      );
      const floors = squaredLengths(system, restOf(panel)).map(
        (square, column) => ROUNDING ** 2 * (square + squares[column]),
      );
      const allowed = (column: number, fall = 0) =>
        TOLERANCE ** 2 * Math.max(0, left[column] - fall) + floors[column];
      if (solver.squaredErrors().every((error, column) => error <= allowed(column))) {
        blocks.push([...range(panel).map((other) => explained(other, panel)), own]);
        errors.push(
          ...range(PANEL).map(
            (column) => 4 * Math.sqrt(allowed(column)) + PRODUCTS * Math.sqrt(squares[column]),
          ),
        );
        break;
      }
      if (run === MOST_RUNS) throw notConverged(solver.iterations);
      solver.improve(restOf(panel), (column, fall) => MARGIN * allowed(column, fall));
    }
    iterations = Math.max(iterations, solver.iterations);
  }
  return { within: subtractBlocks(gram, blocks, () => [0, 0]), effects, errors, iterations };
}

/** Σ weight × effect² over the levels other than the lead's, for each column. */
function squaredLengths(system: System, effects: Address): number[] {
  const values = system.arena.view(effects, PANEL * system.rest);
  const totals = new Array(PANEL).fill(0);
  for (let level = 0; level < system.rest; level++) {
    const weight = weightAt(system, system.leads + level);
    for (let column = 0; column < PANEL; column++)
      totals[column] += weight * values[PANEL * level + column] ** 2;
  }
  return totals;
}

/** The products of two panels, which `fill` adds to zeros. */
export function productBlock({ arena }: System, fill: (out: Address) => void): Float64Array {
  const { top } = arena;
  const out = arena.zeros(2 * PANEL ** 2);
  fill(out);
  arena.top = top;
  return arena.view(out, 2 * PANEL ** 2).slice();
}

function less(value: Extended, block: Float64Array, row: number, column: number): Extended {
  const at = 2 * PANEL * row + column;
  return add(value, negate([block[at], block[at + PANEL]]));
}

/** `gram` less a symmetric matrix, given as `blocks[j][i]` for panels i ≤ j. The constant's products are `edge`. */
export function subtractBlocks(
  gram: ExtendedMatrix,
  blocks: readonly (readonly Float64Array[])[],
  edge: (feature: number) => Extended,
): ExtendedMatrix {
  return buildMatrix(gram.width, gram.width, (row, column) => {
    const [i, j] = [Math.min(row, column) - 1, Math.max(row, column) - 1];
    if (i < 0) return edge(j + 1);
    const block = blocks[Math.floor(j / PANEL)][Math.floor(i / PANEL)];
    return less(extendedEntry(gram, i + 1, j + 1), block, i % PANEL, j % PANEL);
  });
}
