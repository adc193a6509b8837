// Parquet's mix of repeated and bit-packed runs, which holds the nulls and the dictionary indices of most files.
// Every array has 32 bytes to spare after it.

/** Forgets all earlier arrays, and gives the position of room for `bytes`. */
export function reserve(bytes: usize): usize {
  heap.reset();
  return heap.alloc(bytes);
}

/**
 * Writes `count` integers of `width` bits, and zeros to the end of their vector. False if the runs are damaged: cut
 * short, or repeating a value of too many bits, or more often than the page has `rows`.
 */
export function readRuns(at: usize, end: usize, width: u32, out: usize, count: u32, rows: u32): bool {
  const mask = ((<u64>1) << width) - 1;
  for (let left = count; left > 0; ) {
    let header: u32 = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      if (at >= end || shift > 28) return false;
      header |= (<u32>load<u8>(at) & 127) << shift;
      more = load<u8>(at++) > 127;
    }
    const isPacked = (header & 1) === 1;
    const length = isPacked ? (<u64>(header >> 1)) << 3 : <u64>(header >> 1);
    const taken = <u32>min<u64>(length, left);
    // A writer may leave out the padding of a last group of eight.
    const stored = !isPacked ? <u64>1 : length - taken < 8 ? <u64>taken : length;
    const bytes = (stored * width + 7) >> 3;
    if (bytes > end - at) return false;
    if (isPacked) unpack(at, width, mask, out, taken);
    else {
      const value = load<u64>(at) & (((<u64>1) << (8 * bytes)) - 1);
      if (value > mask || length > rows) return false;
      repeat(<i32>value, out, taken);
    }
    at += <usize>bytes;
    out += taken << 2;
    left -= taken;
  }
  v128.store(out, i32x4.splat(0));
  return true;
}

function unpack(at: usize, width: u32, mask: u64, out: usize, count: u32): void {
  for (let bit: u64 = 0, end = out + (count << 2); out < end; out += 4, bit += width) {
    store<u32>(out, <u32>((load<u64>(at + <usize>(bit >> 3)) >> (bit & 7)) & mask));
  }
}

function repeat(value: i32, out: usize, count: u32): void {
  const values = i32x4.splat(value);
  for (const end = out + (count << 2); out < end; out += 16) v128.store(out, values);
}

/** Whether what `readRuns` wrote is all below `limit`. */
export function areBelow(at: usize, count: u32, limit: u32): bool {
  let most = i32x4.splat(0);
  for (const end = at + (count << 2); at < end; at += 16) most = i32x4.max_u(most, v128.load(at));
  return count === 0 || i32x4.all_true(i32x4.lt_u(most, i32x4.splat(limit)));
}

/** The sum of what `readRuns` wrote. */
export function total(at: usize, count: u32): i32 {
  let sums = i32x4.splat(0);
  for (const end = at + (count << 2); at < end; at += 16) sums = i32x4.add(sums, v128.load(at));
  sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
}

/** Replaces each level of 1 by the next index or, with no `indices`, by its own number; and each 0 by −1. */
export function spread(levels: usize, count: u32, indices: usize): void {
  for (let present = 0, end = levels + (count << 2); levels < end; levels += 4) {
    const level = load<i32>(levels);
    store<i32>(levels, (indices ? load<i32>(indices + (present << 2)) : present) | (level - 1));
    present += level;
  }
}
