/** Sizes past which leastsq refuses at once, so that it never runs out of time or memory instead. */
export const LIMITS = {
  /** Columns of the design, counting every level of a categorical. */
  modelColumns: 2_000,
  /** Levels of one categorical. */
  levels: 1_000,
  polynomialDegree: 20,
  formulaDepth: 100,
  iterations: 10_000_000,
  folds: 1_000,
  /** Folds times the square of the design's columns: each takes 32 bytes. */
  foldCells: 50_000_000,
  clusters: 10_000_000,
  /** Levels of one absorbed effect. */
  absorbedLevels: 10_000_000,
  /** Clusters times design columns: each takes 8 bytes. */
  clusterCells: 200_000_000,
  /** Groups that are fitted from their sums. */
  groups: 10_000_000,
  /** Sums over all groups. Each takes 8 bytes, and all must lie within the kernel's first 2 GB. */
  groupCells: 200_000_000,
  /** Groups that are fitted from their rows, and each keep a model. */
  heldGroups: 100_000,
  /** Values of one such group. */
  heldGroupValues: 100_000_000,
  /** Values of such groups that are held at a time, unless one group has more. */
  heldValues: 2 ** 24,
  /** Cells in one record of a text file. */
  lineCells: 100_000,
  /** Bytes in one record of a text file. */
  lineBytes: 16 * 2 ** 20,
  /** Bytes of a workbook once unpacked. */
  workbookBytes: 512 * 2 ** 20,
  workbookCells: 50_000_000,
  /** Bytes of a JSON document, which is parsed whole. JSON Lines has no limit. */
  jsonBytes: 256 * 2 ** 20,
} as const;
