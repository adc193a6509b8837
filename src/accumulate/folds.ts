import { scramble } from "../core/numbers.ts";

/** How rows are shared among the folds of a cross-validation. */
export interface Split {
  readonly folds: number;
  readonly seed: number;
}

/** Deals each run of `folds` rows to the folds in a seeded random order, which keeps their sizes level. */
export function dealRows(rows: number, batch: number, { folds, seed }: Split): Int32Array[] {
  const hands = Array.from({ length: folds }, () => new Int32Array(Math.ceil(rows / folds)));
  const sizes = new Int32Array(folds);
  const order = Int32Array.from(hands.keys());
  const key = scramble(scramble(seed + 1) + batch);
  for (let row = 0; row < rows; row++) {
    const position = row % folds;
    const other = position + (scramble(key + Math.imul(row, 0x9e3779b9)) % (folds - position));
    const fold = order[other];
    order[other] = order[position];
    order[position] = fold;
    hands[fold][sizes[fold]++] = row;
  }
  return hands.map((hand, fold) => hand.subarray(0, sizes[fold]));
}
