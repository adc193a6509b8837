// The meat of a sandwich is summed inside the engine, so that only a small matrix comes back.

import type { Extended } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import { buildMatrix, type ExtendedMatrix } from "../wasm/matrix.ts";
import { isWellConditioned } from "./conditioning.ts";
import { checkFingerprint, type Fingerprint, readFingerprint } from "./fingerprint.ts";
import { pairKey } from "./products.ts";
import type { Relation } from "./relation.ts";
import type { Sql } from "./statement.ts";
import type { Column } from "./sums.ts";
import { divide, isSmall, readSum, type Slices, slicesFor, sumWriter, toleratedInflation } from "./sums.ts";

/** Scores in the engine: of the rows, or of clusters. */
export interface Scores {
  readonly rows: Relation;
  readonly columns: readonly Column[];
  /** The other side of each product, where it is not the column itself. */
  readonly partners?: readonly Column[];
  /** Aggregates that give the fingerprint of the table's rows, and then any other figures that are wanted. */
  readonly checks: readonly Sql[];
}

/**
 * Σ s sᵀ, and the cells of the further `checks`. The scores are of orthogonal columns, so plain sums nearly always do.
 * If some direction has a far smaller variance than the others, they are taken again, exactly.
 */
export async function queryMeat(
  { rows, columns, partners, checks }: Scores,
  fingerprint: Fingerprint,
): Promise<{ meat: ExtendedMatrix; cells: unknown[] }> {
  const { dialect } = rows.table;
  const { n } = fingerprint;
  const size = columns.length;
  const query = async (slices: Slices) => {
    const write = sumWriter(dialect, n);
    const requests = range(size).flatMap((a) =>
      range(a + 1).map((b) => ({
        key: pairKey(a, b),
        sums: partners
          ? [...write(columns[a], partners[b], slices), ...write(partners[a], columns[b], slices)]
          : write(columns[a], columns[b], slices),
      })),
    );
    const products: Extended[] = [];
    let cells: unknown[] = [];
    for (const some of size > 0 ? divide(requests, dialect.aggregates) : [[]]) {
      const row = await rows.total([...checks, ...some.flatMap(({ sums }) => sums.map(dialect.send))]);
      checkFingerprint(readFingerprint([row]), fingerprint);
      cells = row.slice(2, checks.length);
      let at = checks.length;
      for (const { key, sums } of some) {
        products[key] = readSum(dialect, row, at, sums.length);
        at += sums.length;
      }
    }
    return { meat: buildMatrix(size, size, (a, b) => products[pairKey(a, b)]), cells };
  };
  if (isSmall(n, size)) return query(3);
  const slices = slicesFor(n);
  const found = await query(slices);
  return isWellConditioned(found.meat, range(size), () => toleratedInflation(n, slices, n))
    ? found
    : query(3);
}
