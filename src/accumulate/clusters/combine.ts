import { type Coded, sortByCode } from "../../data/keys/order.ts";

/**
 * Numbers the distinct pairs of codes in order of first appearance. Nearly every row may have its own pair, and then a
 * counting sort is several times quicker than a hash table, and leaves nothing to be kept.
 */
export function combine(a: Coded, b: Coded): Coded {
  const codes = earlierRows(a, b);
  let count = 0;
  for (let row = 0; row < codes.length; row++)
    codes[row] = codes[row] === 0 ? count++ : codes[codes[row] - 1];
  return { codes, count };
}

/** For each row, one more than the first row that has the same pair, or 0 if it is the first. */
export function earlierRows(a: Coded, b: Coded): Int32Array {
  const [few, many] = a.count <= b.count ? [a, b] : [b, a];
  return few.count * many.count <= few.codes.length ? earlierByTable(few, many) : earlierBySort(few, many);
}

function earlierByTable(few: Coded, many: Coded): Int32Array {
  const earlier = new Int32Array(few.codes.length);
  const firsts = new Int32Array(few.count * many.count);
  for (let row = 0; row < earlier.length; row++) {
    const pair = many.codes[row] * few.count + few.codes[row];
    if (firsts[pair] === 0) firsts[pair] = row + 1;
    else earlier[row] = firsts[pair];
  }
  return earlier;
}

/** The same, by visiting the rows of one of the few codes at a time. */
function earlierBySort(few: Coded, many: Coded): Int32Array {
  const earlier = new Int32Array(few.codes.length);
  const { rows, bounds, carried } = sortByCode(few, many.codes);
  // One more than the place in the sorted order where each of the many codes was last met for the first time.
  const met = new Int32Array(many.count);
  for (let code = 0; code < few.count; code++) {
    const start = bounds[code];
    for (let place = start, end = bounds[code + 1]; place < end; place++) {
      const first = met[carried[place]];
      if (first > start) earlier[rows[place]] = rows[first - 1] + 1;
      else met[carried[place]] = place + 1;
    }
  }
  return earlier;
}
