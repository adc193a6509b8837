import { LeastsqError } from "../core/error.ts";
import { addMultiple, multiply, type Sparse } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import type { Solution } from "../estimate/normal-equation.ts";
import { onRows } from "../estimate/problem.ts";
import type { Fitted } from "../inference/fitted.ts";
import { buildMatrix, type ExtendedMatrix, extendedEntry, sparseRow } from "../wasm/matrix.ts";
import { flush } from "./columns.ts";
import type { Layout } from "./products.ts";
import type { RowFeatures, Vector } from "./row-features.ts";
import { joinSql, type Sql, sql } from "./statement.ts";
import { type WithinRows, withinRows } from "./within.ts";

/** A fit, and the rows that it was made from. */
export interface FittedTable {
  readonly fitted: Fitted;
  readonly layout: Layout;
  readonly features: RowFeatures;
}

/** Each row's residual and orthogonal columns. Both are scaled to a weighted length of 1, to stay within range. */
export interface RowScores extends Omit<WithinRows, "values" | "levelLeverage"> {
  /** w·e. */
  readonly multiplier: Sql;
  readonly orthogonal: readonly Sql[];
  /** Where it was asked for: h = w (‖Qᵀx‖² + 1 / the weight of the row's level). */
  readonly leverage?: Sql;
}

function dense(vector: Sparse, size: number, divisor: number): Vector {
  return range(size).map((feature) => (vector.get(feature)?.[0] ?? 0) / divisor);
}

/** The length that the residual is divided by. */
function residualLength({ rss }: Solution): number {
  return Math.sqrt(rss) || 1;
}

export function rowScores(
  { fitted, layout: { scan }, features }: FittedTable,
  solution: Solution,
  wants: { readonly columns: boolean; readonly leverage?: boolean },
): RowScores {
  const { dialect, weight, frequency } = scan;
  const { basis, decomposition, kept, keptLengths } = solution;
  const size = fitted.moments.gram.width;
  const columns = wants.columns || wants.leverage ? kept : [];
  if (columns.length > dialect.combined) {
    throw new LeastsqError(
      "LIMIT",
      `These errors can be had in ${dialect.name} for at most ${dialect.combined} coefficients, and there are ${kept.length}.`,
      {
        remedy: "Absorb a factor with many levels, by moving it after a |.",
      },
    );
  }
  const orthogonal = columns.map((column, at) => {
    const vector: Sparse = new Map();
    for (const [other, share] of sparseRow(decomposition.lower, column))
      addMultiple(vector, basis.vectors[other], share);
    return dense(onRows(fitted, vector), size, keptLengths[at]);
  });
  const residual = dense(onRows(fitted, solution.residual), size, residualLength(solution));
  const within = withinRows(scan, features, fitted, [residual, ...orthogonal], wants.leverage);
  const [error, ...values] = within.values;
  const squares = [...values.map((value) => sql`${value} * ${value}`), within.levelLeverage ?? "0"];
  const single = weight && frequency ? sql`${weight} / ${frequency}` : (weight ?? "1");
  return {
    rows: within.rows,
    kept: within.kept,
    multiplier: weight ? flush(dialect, sql`${flush(dialect, weight, 1e-200)} * ${error}`) : error,
    orthogonal: values,
    leverage: wants.leverage ? sql`(${single} * (${joinSql(squares, " + ")}))` : undefined,
  };
}

/** A meat of scaled scores, as that of the orthogonal columns at their own lengths. */
export function unscaled(solution: Solution, meat: ExtendedMatrix): ExtendedMatrix {
  const lengths = solution.keptLengths.map((length) => length * residualLength(solution));
  return buildMatrix(meat.width, meat.width, (a, b) =>
    multiply(multiply(extendedEntry(meat, a, b), [lengths[a], 0]), [lengths[b], 0]),
  );
}

/** The usable rows without the singletons, with the scan's columns. */
export function keptRows({ fitted, layout: { scan }, features }: FittedTable) {
  const { rows, kept } = fitted.absorption?.singletons
    ? withinRows(scan, features, fitted, [])
    : { rows: scan.usableRows(), kept: undefined };
  return kept ? rows.keeping(scan.columns, kept) : rows;
}
