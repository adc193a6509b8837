const SLAB_BITS = 12;
export const SLAB_ROWS = 2 ** SLAB_BITS;
const IN_SLAB = SLAB_ROWS - 1;

/** Rows of sums, held in slabs so that growing never copies. */
export class SumTable {
  readonly #slabs: Float64Array[] = [];

  constructor(readonly width: number) {}

  /** Makes sure of `rows` rows. New ones are zeros. */
  extend(rows: number): void {
    while (this.#slabs.length * SLAB_ROWS < rows) this.#slabs.push(new Float64Array(SLAB_ROWS * this.width));
  }

  /** Adds row i of `sums`, whose rows have `width` values, to the start of row `targets[i]`. */
  addRows(targets: Int32Array, sums: Float64Array, width: number): void {
    const slabs = this.#slabs;
    const stride = this.width;
    for (let row = 0; row < targets.length; row++) {
      const slab = slabs[targets[row] >> SLAB_BITS];
      const to = (targets[row] & IN_SLAB) * stride;
      const from = row * width;
      for (let at = 0; at < width; at++) slab[to + at] += sums[from + at];
    }
  }

  /** Adds `values[i]` to row `targets[i % targets.length]`, in column `columns[i]`. */
  addEntries(targets: Int32Array, columns: Int32Array, values: Float64Array): void {
    for (let first = 0; first < values.length; first += targets.length) {
      for (let row = 0; row < targets.length; row++) {
        const at = (targets[row] & IN_SLAB) * this.width + columns[first + row];
        this.#slabs[targets[row] >> SLAB_BITS][at] += values[first + row];
      }
    }
  }

  /** Overwrites the rows from `first` on with those of `sums`. */
  setRows(first: number, sums: Float64Array): void {
    this.extend(first + sums.length / this.width);
    for (let row = first, from = 0; from < sums.length; row = (row | IN_SLAB) + 1) {
      const start = (row & IN_SLAB) * this.width;
      const piece = sums.subarray(from, from + SLAB_ROWS * this.width - start);
      this.#slabs[row >> SLAB_BITS].set(piece, start);
      from += piece.length;
    }
  }

  /** Row k becomes the sum of the rows whose code is k. Codes must be in order of first appearance. */
  merge(codes: Int32Array): void {
    const { width } = this;
    for (let row = 0, next = 0; row < codes.length; row++) {
      const code = codes[row];
      const isFirst = code === next;
      if (isFirst) next++;
      if (code === row) continue;
      const source = this.#slabs[row >> SLAB_BITS];
      const target = this.#slabs[code >> SLAB_BITS];
      const from = (row & IN_SLAB) * width;
      const to = (code & IN_SLAB) * width;
      if (isFirst) for (let at = 0; at < width; at++) target[to + at] = source[from + at];
      else for (let at = 0; at < width; at++) target[to + at] += source[from + at];
    }
  }

  /** Moves each row's sums to the row that `earlierRows` gave it, and leaves zeros. Returns how many rows were moved. */
  moveToEarlier(earlier: Int32Array): number {
    const { width } = this;
    let moved = 0;
    for (let row = 0; row < earlier.length; row++) {
      if (earlier[row] === 0) continue;
      const source = this.#slabs[row >> SLAB_BITS];
      const target = this.#slabs[(earlier[row] - 1) >> SLAB_BITS];
      const from = (row & IN_SLAB) * width;
      const to = ((earlier[row] - 1) & IN_SLAB) * width;
      for (let at = 0; at < width; at++) {
        target[to + at] += source[from + at];
        source[from + at] = 0;
      }
      moved++;
    }
    return moved;
  }

  /** A new table whose row k is the sum of the rows whose code is k. */
  merged(codes: Int32Array, count: number): SumTable {
    const table = new SumTable(this.width);
    table.extend(count);
    for (let first = 0; first < codes.length; first += SLAB_ROWS) {
      table.addRows(codes.subarray(first, first + SLAB_ROWS), this.#slabs[first >> SLAB_BITS], this.width);
    }
    return table;
  }

  /** Copies the slab that starts at row `first` into columns, as far as they are long. */
  copyColumns(first: number, columns: readonly Float64Array[]): void {
    const { width } = this;
    const slab = this.#slabs[first >> SLAB_BITS];
    // A few rows at a time, so that what is read stays in the cache until every column has taken its share.
    for (let top = 0; top < columns[0].length; top += 64) {
      const bottom = Math.min(top + 64, columns[0].length);
      for (let feature = 0; feature < width; feature++) {
        const column = columns[feature];
        for (let row = top; row < bottom; row++) column[row] = slab[row * width + feature];
      }
    }
  }
}
