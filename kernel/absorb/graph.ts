// The combinations of levels, in order of their level of the largest effect, the "major". The solver eliminates the major:
// each of its levels takes the weighted mean of what the other effects leave. It works on a bundle of four columns at a
// time, so a vector has four doubles for each level.

/** Where each major level's combinations start. */
export let starts: usize = 0;
/** For each combination, the byte in a vector of its level of each of the `width` other effects. */
export let others: usize = 0;
export let width = 0;
/** Each combination's weight and that number's low part. With 0 for a list, they are 1 and 0. */
export let weights: usize = 0;
export let lows: usize = 0;

export function useGraph(
  startList: usize,
  otherList: usize,
  otherCount: i32,
  weightList: usize,
  lowList: usize,
): void {
  starts = startList;
  others = otherList;
  width = otherCount;
  weights = weightList;
  lows = lowList;
}

/** Copies the other levels' sums for a bundle, whose records follow the major's, as high parts and low parts. */
export function copySums(sums: usize, recordBytes: usize, rest: i32, highs: usize, lowParts: usize): void {
  for (let half: usize = 0; half < usize(rest) << 1; half++) {
    const from = sums + (half >> 1) * recordBytes + ((half & 1) << 5);
    v128.store(highs + (half << 4), v128.load(from));
    v128.store(lowParts + (half << 4), v128.load(from, 16));
  }
}
