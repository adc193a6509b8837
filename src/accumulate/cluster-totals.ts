// Clustered errors need Σ s sᵀ over each cluster's sum of scores s. With several ways of clustering, inclusion and
// exclusion gives the meat as M(a) + M(b) − M(a ∩ b), and so on (Cameron, Gelbach and Miller 2011).

import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { range } from "../core/numbers.ts";
import { countOf, formatCount } from "../core/text.ts";
import { lookUp } from "../data/keys/arrays.ts";
import { KeyIndex } from "../data/keys.ts";
import type { Design } from "../design/design.ts";
import type { ExtendedMatrix } from "../wasm/matrix.ts";
import type { ClusterScores } from "./cluster-scores.ts";
import { Intersections } from "./clusters/intersections.ts";
import { type ClusterSums, meatOf } from "./clusters/meat.ts";
import { Nesting } from "./clusters/nesting.ts";
import { SumTable } from "./clusters/sum-table.ts";

export interface ClusterMeats {
  /** The number of clusters in each way. */
  readonly counts: readonly number[];
  /** One for each non-empty subset of the ways, whose clusters are the combinations that occur. */
  readonly meats: readonly {
    readonly ways: readonly number[];
    readonly sign: 1 | -1;
    readonly count: number;
    readonly meat: ExtendedMatrix;
  }[];
  /** For each absorbed effect, whether it is nested in any one way. */
  readonly nested: readonly boolean[];
}

export interface ClusterLimits {
  /** The most clusters in one way. */
  readonly clusters: number;
  /** The most sums, over all ways and their intersections. */
  readonly clusterCells: number;
}

/** The share of the limit on sums that may be spent before it is sure that the rest will fit. */
const SHARE_ON_TRUST = 1 / 8;
/** Each further way doubles the number of subsets. */
const MOST_WAYS = 6;

/**
 * Sums of scores over all batches. A cluster's rows may lie anywhere, so every cluster is held until the end. If the
 * sums grow large while the rows still to come could pass the limit, they are dropped and the clusters are only counted.
 * A refusal then costs little memory, and a fit that turns out to be allowed costs one more pass.
 */
export class ClusterTotals {
  readonly #design: Design;
  readonly #limits: ClusterLimits;
  readonly #indexes: KeyIndex[];
  readonly #nestings: Nesting[];
  #rowsLeft: number;
  #offsets: readonly number[] = [];
  #state: "trusting" | "counting" | "sure" = "trusting";
  /** The sums of a single way. With several, each way's are added up from the intersections at the end. */
  #table?: SumTable;
  #intersections?: Intersections;

  /** `rows` is the number of rows that the fit uses. */
  constructor(design: Design, rows: number, limits: ClusterLimits = LIMITS) {
    const ways = design.clusters;
    checkWays(design);
    this.#design = design;
    this.#limits = limits;
    this.#rowsLeft = rows;
    this.#indexes = ways.map(({ inputs, label }) => {
      const exceeded = () => tooMany(`There are more than ${countOf(limits.clusters, "cluster")}.`, label);
      return new KeyIndex(inputs.length, { most: limits.clusters, exceeded });
    });
    this.#nestings = design.absorbed.map(() => new Nesting(ways.length));
  }

  add(part: ClusterScores): void {
    const { bins, offsets } = part;
    this.#offsets = offsets;
    this.#rowsLeft -= bins.length;
    const binCodes = this.#indexes.map((index, way) => index.add(part.clusters[way]));
    const rowCodes = binCodes.length > 1 ? binCodes : [lookUp(binCodes[0], bins)];
    part.effects.forEach((keys, effect) => {
      if (keys) this.#nestings[effect].add(keys, rowCodes);
    });
    const counts = this.#indexes.map(({ count }) => count);
    if (counts.length > 1) {
      this.#intersections ??= new Intersections(counts.length, offsets);
      this.#intersections.add(rowCodes, counts, part, this.#limits.clusterCells - this.#waySums);
    }
    this.#checkRoom();
    if (this.#state === "counting" || counts.length > 1) return;
    this.#table ??= new SumTable(this.#size);
    this.#table.extend(counts[0]);
    this.#table.addRows(binCodes[0], part.sums, offsets[0]);
    this.#table.addEntries(rowCodes[0], part.features, part.values);
  }

  /** Gives nothing if the clusters were only counted. Then every part must be added again. */
  finish(): ClusterMeats | undefined {
    const counts = this.#indexes.map(({ count }) => count);
    checkClusterCounts(this.#design, counts);
    this.#intersections?.finish();
    if (this.#state === "counting") {
      this.#checkRoom();
      this.#state = "sure";
      this.#intersections = undefined;
      return undefined;
    }
    const meats = range(2 ** counts.length - 1).map((subset) => {
      const ways = range(counts.length).filter((way) => (subset + 1) & (1 << way));
      const sums = this.#sumsOf(ways);
      const meat = meatOf(this.#design, this.#offsets, sums);
      return { ways, sign: ways.length % 2 === 1 ? (1 as const) : (-1 as const), count: sums.clusters, meat };
    });
    return { counts, meats, nested: this.#nestings.map(({ nested }) => nested) };
  }

  get #size(): number {
    return this.#offsets[this.#offsets.length - 1];
  }

  get #waySums(): number {
    const width = this.#indexes.length > 1 ? this.#offsets[0] : this.#size;
    return this.#indexes.reduce((total, { count }) => total + count * width, 0);
  }

  #sumsOf(ways: readonly number[]): ClusterSums {
    if (this.#intersections) return this.#intersections.sumsOf(ways);
    const table = this.#table as SumTable;
    const { count } = this.#indexes[ways[0]];
    return { count, clusters: count, copyColumns: (first, columns) => table.copyColumns(first, columns) };
  }

  #checkRoom(): void {
    const { clusters, clusterCells } = this.#limits;
    const ways = this.#indexes.length;
    if (this.#waySums + (this.#intersections?.needed ?? 0) > clusterCells) {
      const columns = `a model of ${formatCount(this.#size - 1)} columns`;
      const problem =
        ways > 1
          ? `There are too many clusters and combinations of them for ${columns}.`
          : `There are more than ${countOf(Math.floor(clusterCells / this.#size), "cluster")}, the most for ${columns}.`;
      throw tooMany(problem, this.#design.clusters.map(({ label }) => label).join(" + "));
    }
    const held = this.#waySums + (this.#intersections?.values ?? 0);
    if (this.#state !== "trusting" || held <= SHARE_ON_TRUST * clusterCells) return;
    // At worst, each row to come opens a cluster in every way, and a combination of them.
    const perRow =
      ways > 1 ? (ways + 1) * this.#offsets[0] + ways + 2 * (this.#offsets.length - 1) : this.#size;
    const isSafe =
      held + this.#rowsLeft * perRow <= clusterCells &&
      this.#indexes.every(({ count }) => count + this.#rowsLeft <= clusters);
    this.#state = isSafe ? "sure" : "counting";
    if (isSafe) return;
    this.#table = undefined;
    this.#intersections?.dropSums();
  }
}

export function checkWays({ clusters: ways }: Design): void {
  if (ways.length > MOST_WAYS) {
    throw new LeastsqError("LIMIT", `Errors can be clustered in at most ${MOST_WAYS} ways.`, {
      remedy: "Cluster by fewer columns.",
    });
  }
}

export function checkClusterCounts(design: Design, counts: readonly number[]): void {
  const single = counts.findIndex((count) => count < 2);
  if (single >= 0) {
    throw new LeastsqError("TOO_FEW_ROWS", "Clustered errors need two clusters or more, and there is one.", {
      place: { column: design.clusters[single].label },
      remedy: "Cluster by a column that varies.",
    });
  }
}

function tooMany(problem: string, column: string): LeastsqError {
  return new LeastsqError("LIMIT", problem, {
    place: { column },
    remedy: "Cluster by a coarser column, or use hc1 if each row is its own cluster.",
  });
}
