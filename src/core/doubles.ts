const POOL_DOUBLES = 2048;
export const MOST_POOLED = POOL_DOUBLES / 4;

let pool = new ArrayBuffer(0);
let used = POOL_DOUBLES;

/** Zeros. Allocating a buffer takes longer than a small fit's arithmetic, so short arrays share one. */
export function allocateDoubles(count: number): Float64Array {
  if (count > MOST_POOLED) return new Float64Array(count);
  if (used + count >= POOL_DOUBLES) {
    pool = new ArrayBuffer(8 * POOL_DOUBLES);
    used = 0;
  }
  used += count;
  return new Float64Array(pool, 8 * (used - count), count);
}
