import type { Packing } from "../design/packing.ts";
import { type ExtendedMatrix, gapOf, lengthOf } from "../wasm/matrix.ts";

/** The square matrix of inner products that a packed one stands for. */
export function unpack(packed: ExtendedMatrix, { dense, size, width, families }: Packing): ExtendedMatrix {
  if (families.length === 0) return packed;
  const values = new Float64Array(lengthOf(size, size));
  const [gap, packedGap] = [gapOf(size), gapOf(width)];
  /** Copies `count` entries of a row, from its packed `column` on, as products with the features from `first` on. */
  const copy = (row: number, column: number, first: number, count: number) => {
    for (let index = 0; index < count; index++) {
      const from = 2 * row * packedGap + column + index;
      const at = 2 * row * gap + first + index;
      const mirrored = 2 * (first + index) * gap + row;
      values[at] = values[mirrored] = packed.values[from];
      values[at + gap] = values[mirrored + gap] = packed.values[from + packedGap];
    }
  };
  for (let row = 0; row < dense; row++) copy(row, 0, 0, row + 1);
  for (const family of families) {
    for (let stratum = 0; stratum < family.count; stratum++) {
      const row = family.start + stratum;
      copy(row, 0, 0, dense);
      for (const { rank, column, start, count, isPacked } of families) {
        if (rank < family.rank) copy(row, column, start, count);
        else if (rank === family.rank) copy(row, column + (isPacked ? 0 : stratum), start + stratum, 1);
      }
    }
  }
  return { height: size, width: size, values };
}
