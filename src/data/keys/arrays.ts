type Typed = Float64Array | Int32Array | Uint32Array | Uint16Array | Uint8Array;

/** `array` if it has room for `length` values, else a copy padded with zeros. Doubling keeps the copying cheap. */
export function withRoom<Values extends Typed>(array: Values, length: number): Values {
  if (length <= array.length) return array;
  const grown = new (array.constructor as new (length: number) => Values)(Math.max(length, 2 * array.length));
  grown.set(array);
  return grown;
}

/** `table[index]` for each index. An index of −1 gives −1. */
export function lookUp(table: Int32Array, indices: Int32Array): Int32Array {
  const found = new Int32Array(indices.length);
  for (let row = 0; row < indices.length; row++) found[row] = indices[row] < 0 ? -1 : table[indices[row]];
  return found;
}

export function powerOfTwoAtLeast(least: number): number {
  return least <= 1 ? 1 : 2 ** (32 - Math.clz32(least - 1));
}
