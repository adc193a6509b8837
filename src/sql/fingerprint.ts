import { LeastsqError } from "../core/error.ts";
import { type Sql, sql } from "./statement.ts";

/** What some rows were when a query read them. */
export interface Fingerprint {
  readonly n: number;
  readonly hash: bigint;
}

export const NO_ROWS: Fingerprint = { n: 0, hash: 0n };

/** The first two outputs of every query whose results are combined. The sum is text, as it may pass 2⁵³. */
export function fingerprintOutputs(hash: Sql): Sql[] {
  return [sql`count(${hash})`, sql`CAST(sum(${hash}) AS varchar)`];
}

/** Of the rows behind a reply, or behind one more page of it. */
export function readFingerprint(rows: readonly unknown[][], earlier = NO_ROWS): Fingerprint {
  return {
    n: rows.reduce((total, row) => total + Number(row[0]), earlier.n),
    hash: rows.reduce((total, row) => total + BigInt(String(row[1] ?? 0)), earlier.hash),
  };
}

export function checkFingerprint(found: Fingerprint, expected: Fingerprint): void {
  if (found.n !== expected.n || found.hash !== expected.hash) throw tableChanged();
}

/** Passes on the pages of a reply, and then checks that they were of the expected rows. */
export async function* checkedPages(
  pages: AsyncIterable<unknown[][]>,
  expected: Fingerprint,
): AsyncIterable<unknown[][]> {
  let found = NO_ROWS;
  for await (const page of pages) {
    found = readFingerprint(page, found);
    yield page;
  }
  checkFingerprint(found, expected);
}

export function tableChanged(): LeastsqError {
  return new LeastsqError("SOURCE_CHANGED", "The table's rows changed between two of the fit's queries.", {
    remedy:
      "Fit rows that stay as they are: a copy, a condition that leaves out new rows, or one repeatable-read transaction.",
  });
}
