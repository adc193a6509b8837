import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { range } from "../core/numbers.ts";
import { countOf, formatCount } from "../core/text.ts";
import { type Block, describeColumns } from "../design/block.ts";
import type { Design } from "../design/design.ts";
import type { Rows } from "../design/load-batch.ts";
import { type Arena, withKernel } from "../wasm/algebra.ts";
import { addMatrices, type ExtendedMatrix, submatrix } from "../wasm/matrix.ts";
import { isSmall } from "./first-pass.ts";
import { productsOf } from "./products.ts";

type Label = string | number;

/** Each row's cluster as a code below `count`. */
interface Clusters {
  readonly codes: Int32Array;
  readonly count: number;
  labelOf(code: number): Label;
}

export function clustersOf(arena: Arena, design: Design, rows: Rows, input: number): Clusters {
  const labelled = rows.labels[input];
  if (labelled)
    return { codes: labelled.codes, count: labelled.labels.length, labelOf: (code) => labelled.labels[code] };
  const column = design.inputs[input].name;
  const atom = design.atomOf(column);
  const [least, most] = [rows.extents.min[atom], rows.extents.max[atom]];
  const values = arena.view(rows.atoms[atom], rows.count);
  if (Math.max(-least, most) > Number.MAX_SAFE_INTEGER) {
    throw new LeastsqError(
      "BAD_VALUE",
      "These numbers are too long for a double to tell clusters apart by.",
      {
        place: { column },
        remedy: "Put a letter before each, so that they are text.",
      },
    );
  }
  const codes = new Int32Array(values.length);
  // Whole numbers that lie close together are their own codes.
  let whole = most - least < 8 * values.length;
  for (let row = 0; whole && row < values.length; row++) {
    codes[row] = values[row] - least;
    whole = codes[row] + least === values[row];
  }
  if (whole) return { codes, count: Math.ceil(most - least) + 1, labelOf: (code) => least + code };
  const labels: number[] = [];
  const known = new Map<number, number>();
  for (let row = 0; row < values.length; row++) {
    codes[row] = known.get(values[row]) ?? labels.length;
    if (codes[row] === labels.length) known.set(values[row], labels.push(values[row]) - 1);
  }
  return { codes, count: labels.length, labelOf: (code) => labels[code] };
}

/** A batch's sums of scores, a row of them for each of its clusters. */
export interface ClusterScores {
  readonly labels: readonly Label[];
  readonly sums: Float64Array;
}

export function clusterScores(
  arena: Arena,
  block: Block,
  clusters: Clusters,
  scores: Float64Array,
): ClusterScores {
  const { codes } = clusters;
  const labels: Label[] = [];
  const binOfCode = new Int32Array(clusters.count).fill(-1);
  const bins = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) {
    if (binOfCode[codes[row]] < 0) binOfCode[codes[row]] = labels.push(clusters.labelOf(codes[row])) - 1;
    bins[row] = binOfCode[codes[row]];
  }
  const sums = arena.zeros(labels.length * block.size);
  arena.kernel.scatter(sums, block.size, arena.putIntegers(bins), arena.put(scores), block.rows);
  return { labels, sums: arena.take(sums, labels.length * block.size) };
}

/** Clusters to a slab, so that growing never copies. */
const SLAB = 4096;

/** Sums of scores over all batches. A cluster's rows may lie anywhere, so every cluster is held until the end. */
export class ClusterTotals {
  readonly #index = new Map<Label, number>();
  readonly #slabs: Float64Array[] = [];
  readonly #size: number;

  constructor(
    readonly design: Design,
    features: number,
  ) {
    this.#size = features;
  }

  get count(): number {
    return this.#index.size;
  }

  add({ labels, sums }: ClusterScores): void {
    const size = this.#size;
    for (let bin = 0; bin < labels.length; bin++) {
      const cluster = this.#index.get(labels[bin]) ?? this.#open(labels[bin]);
      const slab = this.#slabs[Math.floor(cluster / SLAB)];
      const start = (cluster % SLAB) * size;
      for (let feature = 0; feature < size; feature++) slab[start + feature] += sums[bin * size + feature];
    }
  }

  meat(): ExtendedMatrix {
    const { design } = this;
    const size = this.#size;
    if (this.count < 2) {
      throw new LeastsqError(
        "TOO_FEW_ROWS",
        "Clustered errors need two clusters or more, and there is one.",
        {
          place: { column: design.spec.cluster },
          remedy: "Cluster by a column that varies.",
        },
      );
    }
    const gramOf = (index: number) => {
      const slab = this.#slabs[index];
      const rows = Math.min(SLAB, this.count - index * SLAB);
      const columns = range(size).map((feature) => {
        const column = new Float64Array(rows);
        for (let row = 0; row < rows; row++) column[row] = slab[row * size + feature];
        return column;
      });
      return withKernel((arena) =>
        productsOf(arena, describeColumns(arena, columns), 0, isSmall(design, this.count)),
      );
    };
    let total = gramOf(0);
    for (let index = 1; index < this.#slabs.length; index++) total = addMatrices(total, gramOf(index));
    return submatrix(total, range(size + 1).slice(1));
  }

  #open(label: Label): number {
    const cluster = this.count;
    const most = Math.min(LIMITS.clusters, Math.floor(LIMITS.clusterCells / this.#size));
    if (cluster >= most) {
      throw new LeastsqError(
        "LIMIT",
        `There are more than ${countOf(most, "cluster")}, the most for a model of ${formatCount(this.#size - 1)} columns.`,
        {
          place: { column: this.design.spec.cluster },
          remedy: "Cluster by a coarser column, or use hc1 if each row is its own cluster.",
        },
      );
    }
    if (cluster % SLAB === 0) this.#slabs.push(new Float64Array(SLAB * this.#size));
    this.#index.set(label, cluster);
    return cluster;
  }
}
