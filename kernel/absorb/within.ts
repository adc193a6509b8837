/**
 * Takes one effect out of some rows' features. There are `width` columns, `columnBytes` apart; `effects` has `width`
 * doubles for each level, and `levels` gives each row's. Columns need room for an even number of rows and of columns.
 */
export function subtractEffects(
  columns: usize,
  columnBytes: usize,
  width: i32,
  effects: usize,
  levels: usize,
  rows: i32,
): void {
  const levelBytes = usize(width) << 3;
  for (let row = 0; row < rows; row += 2) {
    const first = effects + load<usize>(levels + (usize(row) << 2)) * levelBytes;
    const second = effects + load<usize>(levels + (usize(min(row + 1, rows - 1)) << 2)) * levelBytes;
    let at = columns + (usize(row) << 3);
    for (let offset: usize = 0; offset < levelBytes; offset += 16, at += 2 * columnBytes) {
      const a = v128.load(first + offset);
      const b = v128.load(second + offset);
      v128.store(at, f64x2.sub(v128.load(at), v128.shuffle<f64>(a, b, 0, 2)));
      v128.store(at + columnBytes, f64x2.sub(v128.load(at + columnBytes), v128.shuffle<f64>(a, b, 1, 3)));
    }
  }
}
