import { add, type Extended } from "../core/extended.ts";
import type { Strata } from "../design/features.ts";
import { checkFingerprint, type Fingerprint, fingerprintOutputs, readFingerprint } from "./fingerprint.ts";
import type { Grouping, Member } from "./groupings.ts";
import { factorColumns, stratumReader } from "./levels.ts";
import { groupBy } from "./relation.ts";
import type { Scan } from "./scan.ts";
import type { Sql } from "./statement.ts";
import type { Column } from "./sums.ts";
import { divide, readSum, type Slices, sumWriter } from "./sums.ts";

/** The rows whose products are taken, and how they are grouped. */
export interface Layout {
  readonly scan: Scan;
  readonly fingerprint: Fingerprint;
  readonly strata: Strata;
  readonly groupings: readonly Grouping[];
}

/** Inner products of features, by `pairKey`. One that no row adds to is left out. */
export type Products = Map<number, Extended>;

export function pairKey(a: number, b: number): number {
  return a < b ? pairKey(b, a) : (a * (a + 1)) / 2 + b;
}

/** The aggregates for two columns, and the features whose products they are. */
interface Request {
  readonly sums: readonly Sql[];
  readonly targets: (readonly [Member, Member])[];
}

/** Sums the products of the columns that stand for each two monomials, unless `slicesOf` gives nothing. */
export async function queryProducts(
  layout: Layout,
  columns: readonly Column[],
  slicesOf: (a: number, b: number) => Slices | undefined,
): Promise<Products> {
  const { dialect } = layout.scan;
  const write = sumWriter(dialect, layout.fingerprint.n);
  const products: Products = new Map();
  for (const { factors, products: targets } of layout.groupings) {
    const requests = new Map<number, Request>();
    for (const target of targets) {
      const [a, b] = target.map(({ monomial }) => monomial);
      const slices = slicesOf(a, b);
      if (!slices) continue;
      const request = requests.get(pairKey(a, b)) ?? {
        sums: write(columns[a], columns[b], slices),
        targets: [],
      };
      request.targets.push(target);
      requests.set(pairKey(a, b), request);
    }
    for (const some of divide(requests.values(), dialect.aggregates))
      await ask(layout, factors, some, products);
  }
  return products;
}

async function ask(
  { scan, strata, fingerprint }: Layout,
  factors: readonly number[],
  requests: readonly Request[],
  products: Products,
): Promise<void> {
  const { design, dialect } = scan;
  const outputs = [
    ...fingerprintOutputs(scan.hash()),
    ...factorColumns(scan, factors),
    ...requests.flatMap(({ sums }) => sums.map(dialect.send)),
  ];
  const rows = await scan.usableRows().select(outputs, groupBy(2, factors.length));
  checkFingerprint(readFingerprint(rows), fingerprint);

  const strataOf = stratumReader(design, dialect, strata, factors);
  for (const row of rows) {
    const stratumIn = strataOf(row.slice(2));
    const featureOf = ({ set, start }: Member) => start + stratumIn(set);
    let at = 2 + factors.length;
    for (const { sums, targets } of requests) {
      const total = readSum(dialect, row, at, sums.length);
      at += sums.length;
      for (const [a, b] of targets) {
        const key = pairKey(featureOf(a), featureOf(b));
        products.set(key, add(products.get(key) ?? [0, 0], total));
      }
    }
  }
}
