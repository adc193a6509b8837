import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { formatCount, quote, quoteList, suggest } from "../core/text.ts";
import { quoteName } from "../formula/expand.ts";
import type { Design } from "./design.ts";
import { checkWidth, compareStrata, indexStrata, type Strata } from "./features.ts";
import type { Rows } from "./load-batch.ts";
import { pickIntegers } from "./pick.ts";

export interface RowStrata {
  readonly strata: Strata;
  /** For each set, each row's stratum. */
  readonly indices: readonly Int32Array[];
}

/** The strata that rows fall in: those that occur, or else among the `known` strata of a fitted model. */
export function findStrata(design: Design, rows: Rows, known?: Strata): RowStrata {
  const strata: Strata[number][] = [];
  const indices: Int32Array[] = [];
  const { sets } = design.features;

  // Single factors first: their strata number the levels that combinations are made of.
  const order = [...sets.keys()].sort((a, b) => sets[a].factors.length - sets[b].factors.length);
  for (const set of order) {
    const { factors, parent } = sets[set];
    if (known && factors.some((factor) => !rows.factors[factor])) {
      // A prediction does not load a factor that is only an instrument. Its features play no part, so any stratum serves.
      [strata[set], indices[set]] = [known[set], new Int32Array(rows.count)];
      continue;
    }
    const last = design.features.set(factors.slice(-1));
    const { codes, labels } = rows.factors[factors[factors.length - 1]];
    const keys = parent < 0 ? codes : pair(indices[parent], indices[last], strata[last].length);
    const firstRows = firstRowOfEach(
      keys,
      parent < 0 ? labels.length : strata[parent].length * strata[last].length,
    );
    const seen = Array.from(firstRows.filter((row) => row >= 0).sort(), (row) => ({
      row,
      labels: factors.map((factor) => rows.factors[factor].labels[rows.factors[factor].codes[row]]),
    }));
    if (!known) checkCount(design, set, seen.length);
    strata[set] = known ? known[set] : seen.map((stratum) => stratum.labels).sort(compareStrata);
    const find = indexStrata(strata[set]);
    for (const stratum of seen) {
      const index = find(stratum.labels);
      if (index === undefined)
        throw unknownStratum(design, set, stratum.labels, strata[set], rows, stratum.row);
      firstRows[keys[stratum.row]] = index;
    }
    indices[set] = pickIntegers(firstRows, keys);
  }
  checkWidth(design.features.offsets(strata)[design.features.families.length]);
  return { strata, indices };
}

function pair(outer: Int32Array, inner: Int32Array, innerCount: number): Int32Array {
  const keys = new Int32Array(outer.length);
  for (let row = 0; row < keys.length; row++) keys[row] = outer[row] * innerCount + inner[row];
  return keys;
}

function firstRowOfEach(keys: Int32Array, count: number): Int32Array {
  const firstRows = new Int32Array(count).fill(-1);
  for (let row = keys.length - 1; row >= 0; row--) firstRows[keys[row]] = row;
  return firstRows;
}

function columnsOfSet(design: Design, set: number): string[] {
  return design.features.sets[set].factors.map((factor) => design.factors[factor].name);
}

/** Refuses a set with too many strata. */
export function checkCount(design: Design, set: number, count: number): void {
  const [column, ...others] = columnsOfSet(design, set);
  if (others.length === 0 && count > LIMITS.levels) {
    const problem = `This column has more than ${formatCount(LIMITS.levels)} different values, like an identifier, and each would need a coefficient.`;
    throw new LeastsqError("LIMIT", problem, {
      place: { column },
      remedy: `Absorb it, as in "y ~ x | ${quoteName(column)}", leave it out, as in "y ~ . - ${quoteName(column)}", or group its values.`,
    });
  }
  checkWidth(count);
}

function unknownStratum(
  design: Design,
  set: number,
  labels: readonly string[],
  known: Strata[number],
  rows: Rows,
  row: number,
): LeastsqError {
  const columns = columnsOfSet(design, set);
  if (labels.length === 1) {
    return new LeastsqError("UNKNOWN_LEVEL", `The level ${quote(labels[0])} was not in the fitted data.`, {
      place: { ...rows.locate(row), column: columns[0] },
      value: labels[0],
      remedy: `${suggest(labels[0], known.flat())} Or refit on data that has this level.`,
    });
  }
  const problem = `The levels ${quoteList(labels)} of ${quoteList(columns)} were never together in the fitted data, so their interaction is unknown.`;
  return new LeastsqError("UNKNOWN_LEVEL", problem, {
    place: rows.locate(row),
    value: labels,
    remedy: "Refit without the interaction, or on data that has this combination.",
  });
}
