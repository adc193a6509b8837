import { KeyIndex, type KeyPart, keyPart } from "../data/keys.ts";
import type { Column } from "../data/source.ts";
import type { Block } from "../design/block.ts";
import type { Design, Key } from "../design/design.ts";
import type { Rows } from "../design/load-batch.ts";
import type { Address, Arena } from "../wasm/algebra.ts";

declare module "../wasm/algebra.ts" {
  interface Kernel {
    scatterScores(
      sums: Address,
      features: Address,
      values: Address,
      bins: Address,
      scores: Address,
      rows: number,
    ): void;
  }
}

/** A batch's scores, added up in bins. With one way of clustering a bin is a cluster, and with more it is a row. */
export interface ClusterScores {
  /** For each way, each bin's key. */
  readonly clusters: readonly KeyPart[];
  /** Each row's bin. */
  readonly bins: Int32Array;
  /** The block's `offsets`. The first is the number of dense features, and the last that of all features. */
  readonly offsets: readonly number[];
  /** A row of sums over the dense features for each bin. */
  readonly sums: Float64Array;
  /** For one family after another, each row's one non-zero indicator feature, and its score. */
  readonly features: Int32Array;
  readonly values: Float64Array;
  /** Each row's key for each absorbed effect, unless the effect is nested in the clusters by definition. */
  readonly effects: readonly (KeyPart | undefined)[];
}

/** `scores` holds w·e for each row of the block. */
export function clusterScores(
  arena: Arena,
  design: Design,
  block: Block,
  keys: Rows["keys"],
  scores: Float64Array,
): ClusterScores {
  const partOf = ({ inputs }: Key) => keyPart(inputs.map((input) => keys[input] as Column));
  const { rows, dense, offsets } = block;
  const { clusters, bins, count } = intoBins(design.clusters.map(partOf), rows);
  const listed = rows * (offsets.length - 1);
  const scoresAt = arena.put(scores);
  const [sums, features, values] = [
    arena.zeros(count * dense),
    arena.reserve(listed / 2),
    arena.reserve(listed),
  ];
  arena.kernel.scatterScores(sums, features, values, arena.putIntegers(bins), scoresAt, rows);
  return {
    clusters,
    bins,
    offsets,
    sums: arena.take(sums, count * dense),
    features: arena.integers.slice(features / 4, features / 4 + listed),
    values: arena.take(values, listed),
    effects: design.absorbed.map((effect) =>
      design.clusters.some((way) => way.inputs.every((input) => effect.inputs.includes(input)))
        ? undefined
        : partOf(effect),
    ),
  };
}

function intoBins(ways: KeyPart[], rows: number): { clusters: KeyPart[]; bins: Int32Array; count: number } {
  if (ways.length === 1) {
    const index = new KeyIndex(ways[0].length);
    const bins = index.add(ways[0]);
    return { clusters: [index.toPart()], bins, count: index.count };
  }
  const bins = new Int32Array(rows);
  for (let row = 0; row < rows; row++) bins[row] = row;
  return { clusters: ways, bins, count: rows };
}
