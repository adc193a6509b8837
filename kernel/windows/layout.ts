/** Bytes of two extended numbers: both high parts, then both low parts. */
export const PAIR: usize = 32;

// biome-ignore lint/complexity/noStaticOnlyClass: AssemblyScript compiles static fields to globals that any file can set
export class Layout {
  /** Rows in a window. */
  static window: i32;
  /** Columns: the predictors, then the response. With an intercept, the first is the constant. */
  static size: i32;
  static intercept: bool;
  /** For each column, the addresses of the atoms that it multiplies, then 0. An atom holds both blocks' rows. */
  static recipes: usize;
  static recipeBytes: usize;
  /** Of both blocks' rows; 0 where a row is not used. */
  static weights: usize;
  /** For each window, how many rows it uses. */
  static counts: usize;
  /** A column of N doubles for each estimate, one for each standard error, and one that is 1 for a trusted window. */
  static results: usize;
  /** Each column's shift, in both lanes. */
  static shifts: usize;
  /** The sum of the squares of each shifted column, for the two windows in hand. */
  static squares: usize;
  /** The packed triangle of the two windows in hand, and one of its columns before and after division. */
  static matrix: usize;
  static line: usize;
  /** Shifted columns. Pair t holds row t of the later block, and row N − 1 − t of the earlier one. */
  static columns: usize;
  /** For each product of two columns, N + 1 pairs: pair t is the sum of the first t pairs of products. */
  static sums: usize;
}

export function packed(row: i32, column: i32): usize {
  return usize(((row * (row + 1)) >> 1) + column);
}

/** Sets where things are. The kernel's own space starts at `scratch`, and the number of its bytes is returned. */
export function configure(
  window: i32,
  size: i32,
  intercept: bool,
  recipes: usize,
  recipeLength: i32,
  weights: usize,
  counts: usize,
  results: usize,
  scratch: usize,
): usize {
  Layout.window = window;
  Layout.size = size;
  Layout.intercept = intercept;
  Layout.recipes = recipes;
  Layout.recipeBytes = usize(recipeLength) << 2;
  Layout.weights = weights;
  Layout.counts = counts;
  Layout.results = results;
  Layout.shifts = scratch;
  Layout.squares = Layout.shifts + usize(size) * PAIR;
  Layout.matrix = Layout.squares + usize(size) * PAIR;
  Layout.line = Layout.matrix + packed(size + 1, 0) * PAIR;
  Layout.columns = Layout.line + usize(size + 1) * 2 * PAIR;
  Layout.sums = Layout.columns + usize(size * window) * PAIR;
  return Layout.sums + packed(size, 0) * usize(window + 1) * PAIR - scratch;
}
