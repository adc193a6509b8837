import { lookUp } from "./arrays.ts";
import type { KeyColumn } from "./column.ts";
import { textAt } from "./labels.ts";
import { NumberIndex } from "./numbers.ts";

/** A code below `count` for each row. */
export interface Coded {
  readonly codes: Int32Array;
  readonly count: number;
}

/** A stable counting sort. The rows of code k are `rows[bounds[k] … bounds[k + 1])`, and `carried` has their `values`. */
export function sortByCode({ codes, count }: Coded, values: Int32Array) {
  const bounds = new Int32Array(count + 2);
  for (let row = 0; row < codes.length; row++) bounds[codes[row] + 2]++;
  for (let code = 2; code < bounds.length; code++) bounds[code] += bounds[code - 1];
  const rows = new Int32Array(codes.length);
  const carried = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) {
    const place = bounds[codes[row] + 1]++;
    rows[place] = row;
    carried[place] = values[row];
  }
  return { rows, bounds, carried };
}

/** The rows in the order of their keys, by the first column first. Numbers rise, and texts follow them. */
export function sortedRows(columns: readonly KeyColumn[]): Int32Array {
  const ranks = columns.map(ranksOf);
  let order: Int32Array = ranks[0].codes.map((_, row) => row);
  for (const { codes, count } of ranks.toReversed()) {
    order = sortByCode({ codes: lookUp(codes, order), count }, order).carried;
  }
  return order;
}

function ranksOf(column: KeyColumn): Coded {
  if (column instanceof Float64Array) {
    const index = new NumberIndex();
    index.add(column.toSorted());
    return { codes: index.find(column), count: index.count };
  }
  const { numbers } = column;
  const texts = Array.from(numbers, (_, label) => textAt(column, label));
  const sorted = [...texts.keys()].sort((a, b) => {
    const [isText, isOtherText] = [Number.isNaN(numbers[a]), Number.isNaN(numbers[b])];
    if (isText && isOtherText) return texts[a] < texts[b] ? -1 : 1;
    return Number(isText) - Number(isOtherText) || numbers[a] - numbers[b];
  });
  const ranks = new Int32Array(sorted.length);
  for (let rank = 0; rank < sorted.length; rank++) ranks[sorted[rank]] = rank;
  return { codes: lookUp(ranks, column.codes), count: ranks.length };
}
