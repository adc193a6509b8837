import { add, type Extended } from "../core/extended.ts";
import type { Dialect } from "./dialects.ts";
import { type Sql, sql } from "./statement.ts";

/** One number a row, already multiplied by the root of the row's weight. */
export interface Column {
  /** Left out where it is 1. */
  readonly value?: Sql;
  /** At least the root of its sum of squares. */
  readonly length: number;
}

/**
 * How many aggregates an inner product is taken in. With 1 it is the engine's own sum. With 2 the products are
 * rounded but their sum is not. With 3 neither is, which gives about 30 digits.
 */
export type Slices = 1 | 2 | 3;

const ROUNDING = Number.EPSILON / 2;

/**
 * The error to expect of a sum of `n` products, as a share of the columns' lengths. Roundings mostly cancel, but
 * those of a few repeated values add up. `slack` is how many times too large the bound on the sum was.
 */
function errorOfSum(n: number, slices: Slices, slack = 1): number {
  const plain = ROUNDING * (Math.sqrt(n) + n / 16);
  return ROUNDING + (slices === 1 ? plain : plain * Math.min(1, 8 * n * ROUNDING * slack));
}

/** Writes what rounding took from the product of a and b, by Dekker's split into halves whose products are exact. */
export function roundingWriter({ number }: Dialect): (a: Sql, b: Sql, product: Sql) => Sql {
  const halves = new Map<Sql, [upper: Sql, lower: Sql]>();
  const halve = (value: Sql) => {
    const spread = sql`(${value} * ${number(2 ** 27 + 1)})`;
    const upper = sql`(${spread} - (${spread} - ${value}))`;
    const found = halves.get(value) ?? [upper, sql`(${value} - ${upper})`];
    halves.set(value, found);
    return found;
  };
  return (a, b, product) => {
    const [[a1, a2], [b1, b2]] = [halve(a), halve(b)];
    return sql`(${a1} * ${b1} - ${product} + ${a1} * ${b2} + ${a2} * ${b1} + ${a2} * ${b2})`;
  };
}

/** The total of `count` cells of a row, from the one at `first`. */
export function readSum(
  { receive }: Dialect,
  row: readonly unknown[],
  first: number,
  count: number,
): Extended {
  let total: Extended = [0, 0];
  // The sum of no values is NULL.
  for (let at = first; at < first + count; at++)
    if (row[at] !== null) total = add(total, [receive(row[at]), 0]);
  return total;
}

/** Deals lists of aggregates into queries. Each slice after the first also takes a column of a subquery. */
export function divide<Request extends { readonly sums: readonly Sql[] }>(
  requests: Iterable<Request>,
  most: number,
): Request[][] {
  const queries: Request[][] = [];
  let room = 0;
  for (const request of requests) {
    const width = 2 * request.sums.length - 1;
    if (width > room) {
      queries.push([]);
      room = most;
    }
    queries[queries.length - 1].push(request);
    room -= width;
  }
  return queries;
}

/** Writes the aggregates that add up to the inner product of two columns, over `n` rows. */
export function sumWriter(dialect: Dialect, n: number): (a: Column, b: Column, slices: Slices) => Sql[] {
  const { number } = dialect;
  const lostIn = roundingWriter(dialect);
  // Adding and subtracting a power of two above any partial sum leaves multiples of one unit, whose sum is exact
  // in any order (Rump, Ogita and Oishi's extraction).
  const extract = (value: Sql, ceiling: number) => sql`(${value} + ${number(ceiling)} - ${number(ceiling)})`;
  const above = (bound: number) => 2 ** Math.ceil(Math.log2(4 * bound));

  return ({ value: a, length }, { value: b, length: otherLength }, slices) => {
    const product = a && b ? sql`(${a} * ${b})` : (a ?? b);
    if (!product) return [sql`CAST(count(*) AS double precision)`];
    if (slices === 1) return [sql`sum(${product})`];
    const ceiling = above(length * otherLength);
    const first = extract(product, ceiling);
    const rest = sql`(${product} - ${first})`;
    if (slices === 2) return [sql`sum(${first})`, sql`sum(${rest})`];

    const lost = a && b ? lostIn(a, b, product) : "0";
    const second = extract(sql`${rest} + ${lost}`, above(n * ROUNDING * ceiling));
    return [sql`sum(${first})`, sql`sum(${second})`, sql`sum(${rest} - ${second} + ${lost})`];
  };
}

/** The most that the error of the sums may come to, once the columns' conditioning has magnified it. */
const TOLERATED_ERROR = 1e-10;
/** A coefficient near 0 has fewer correct digits than the others, so small errors are not left to grow either. */
const TOLERATED_INFLATION = 256;

/** The slices that a sum over `n` rows is first taken in. */
export function slicesFor(n: number): Slices {
  return 8 * errorOfSum(n, 1) > TOLERATED_ERROR ? 2 : 1;
}

/** The largest variance inflation factor at which such sums can be trusted. */
export function toleratedInflation(n: number, slices: Slices, slack = 1): number {
  return Math.min(TOLERATED_INFLATION, TOLERATED_ERROR / errorOfSum(n, slices, slack));
}

/** Up to 12 columns, and 200,000 products of them over all rows, taking all exactly costs next to nothing. */
export function isSmall(n: number, columns: number): boolean {
  return columns <= 12 && n * columns ** 2 <= 200_000;
}
