// A stable radix sort of records in memory, whose time does not depend on how they are shuffled.

const DIGIT_BITS = 11;
const DIGITS = 2 ** DIGIT_BITS;

/** The records of all the blocks, ordered by their first double and then by their second. */
export function sortRecords(blocks: readonly Float64Array[], width: number): Float64Array {
  const records = new Float64Array(blocks.reduce((length, block) => length + block.length, 0));
  const count = records.length / width;
  let order: Int32Array = new Int32Array(count);
  for (let record = 0; record < count; record++) order[record] = record;
  for (const key of [1, 0]) {
    for (const words of wordsOf(keysOf(blocks, width, key, count))) order = sortByWords(order, words);
  }
  const places = new Int32Array(count);
  for (let place = 0; place < count; place++) places[order[place]] = place;
  let first = 0;
  for (const block of blocks) {
    scatter(records, block, places.subarray(first), width);
    first += block.length / width;
  }
  return records;
}

function scatter(records: Float64Array, block: Float64Array, places: Int32Array, width: number): void {
  for (let at = 0, record = 0; at < block.length; record++) {
    const to = places[record] * width;
    for (let part = 0; part < width; part++) records[to + part] = block[at++];
  }
}

function keysOf(blocks: readonly Float64Array[], width: number, key: number, count: number): Float64Array {
  const keys = new Float64Array(count);
  let record = 0;
  for (const block of blocks) for (let at = key; at < block.length; at += width) keys[record++] = block[at];
  return keys;
}

/** Unsigned integers that order the keys, the less significant first. Small whole numbers need only one. */
function wordsOf(keys: Float64Array): Uint32Array[] {
  let least = Infinity;
  for (let record = 0; record < keys.length; record++) if (keys[record] < least) least = keys[record];
  const low = new Uint32Array(keys.length);
  let small = true;
  for (let record = 0; small && record < keys.length; record++) {
    low[record] = keys[record] - least;
    small = low[record] + least === keys[record];
  }
  if (small) return [low];
  // A double's bits order as it does once the sign is flipped, along with every other bit if it is negative.
  const bits = new Int32Array(keys.buffer);
  const high = new Uint32Array(keys.length);
  for (let record = 0; record < keys.length; record++) {
    const flip = bits[2 * record + 1] >> 31;
    low[record] = bits[2 * record] ^ flip;
    high[record] = bits[2 * record + 1] ^ (flip | (1 << 31));
  }
  return [low, high];
}

function sortByWords(given: Int32Array, words: Uint32Array): Int32Array {
  let varying = 0;
  for (let record = 0; record < words.length; record++) varying |= words[record] ^ words[0];
  let order = given;
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    if ((varying >>> shift) % DIGITS !== 0) order = sortByDigit(order, words, shift);
  }
  return order;
}

function sortByDigit(order: Int32Array, words: Uint32Array, shift: number): Int32Array {
  const starts = new Int32Array(DIGITS + 1);
  for (let record = 0; record < words.length; record++)
    starts[((words[record] >>> shift) & (DIGITS - 1)) + 1]++;
  for (let digit = 0; digit < DIGITS; digit++) starts[digit + 1] += starts[digit];
  const sorted = new Int32Array(order.length);
  for (let place = 0; place < order.length; place++) {
    sorted[starts[(words[order[place]] >>> shift) & (DIGITS - 1)]++] = order[place];
  }
  return sorted;
}
