import type { UsableRows } from "../design/load-batch.ts";

/** Rows that were read and not used. */
export interface Omitted {
  readonly incomplete: number;
  readonly zeroWeight: number;
  /** Rows that do not meet the subset's condition. */
  readonly excluded: number;
  /** Missing cells, by input. */
  readonly missing: readonly number[];
}

/** Of a batch of `length` rows. */
export function omittedFrom({ count, zeroWeight, excluded, missing }: UsableRows, length: number): Omitted {
  return { incomplete: length - count - zeroWeight - excluded, zeroWeight, excluded, missing };
}

export function addOmitted(a: Omitted, b: Omitted): Omitted {
  return {
    incomplete: a.incomplete + b.incomplete,
    zeroWeight: a.zeroWeight + b.zeroWeight,
    excluded: a.excluded + b.excluded,
    missing: a.missing.map((count, input) => count + b.missing[input]),
  };
}
