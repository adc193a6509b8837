import { lookUp, withRoom } from "../../data/keys/arrays.ts";
import { type Coded, sortByCode } from "../../data/keys/order.ts";
import type { ClusterScores } from "../cluster-scores.ts";
import { combine, earlierRows } from "./combine.ts";
import type { ClusterSums } from "./meat.ts";
import { SumTable } from "./sum-table.ts";

/** Lists are not merged while they hold fewer values than this. */
const LEAST_MERGED = 2 ** 21;

/**
 * Sums of scores for each combination of clusters, from two ways or more. Rows are appended to a list, and those of one
 * combination are merged whenever the list has grown severalfold. The scores of indicators have a sparse list of their
 * own, since a combination of a few rows meets only a few levels.
 */
export class Intersections {
  #length = 0;
  /** For each way, each row's cluster. */
  readonly #clusters: Int32Array[];
  #counts: readonly number[] = [];
  /** Absent if the combinations are only being counted. */
  #sums?: SumTable;
  readonly #dense: number;
  readonly #size: number;
  #entries = 0;
  #entryRows: Int32Array = new Int32Array(0);
  #entryFeatures: Int32Array = new Int32Array(0);
  #entryValues: Float64Array = new Float64Array(0);
  #mergeAt = LEAST_MERGED;
  /** Rows that `finish` left as zeros. */
  #emptied = 0;
  /** What `values` came to after the last merge: the least that the combinations so far need. */
  needed = 0;

  constructor(ways: number, offsets: readonly number[]) {
    this.#clusters = Array.from({ length: ways }, () => new Int32Array(0));
    this.#dense = offsets[0];
    this.#size = offsets[offsets.length - 1];
    this.#sums = new SumTable(this.#dense);
  }

  /** From here on, the combinations are only counted. */
  dropSums(): void {
    this.#sums = undefined;
  }

  /** The memory that the lists take when summing, in doubles. */
  get values(): number {
    return this.#length * (this.#dense + this.#clusters.length) + 2 * this.#entries;
  }

  /** `codes` has each way's cluster for each row, below that way's count. The lists are merged before passing `most`. */
  add(codes: readonly Int32Array[], counts: readonly number[], part: ClusterScores, most: number): void {
    const [first, rows] = [this.#length, part.bins.length];
    this.#counts = counts;
    this.#length += rows;
    codes.forEach((clusters, way) => {
      this.#clusters[way] = withRoom(this.#clusters[way], this.#length);
      this.#clusters[way].set(clusters, first);
    });
    this.#sums?.setRows(first, part.sums);

    const start = this.#entries;
    this.#entries += part.features.length;
    this.#entryRows = withRoom(this.#entryRows, this.#entries);
    this.#entryFeatures = withRoom(this.#entryFeatures, this.#entries);
    this.#entryValues = withRoom(this.#entryValues, this.#entries);
    for (let entry = 0; entry < part.features.length; entry++)
      this.#entryRows[start + entry] = first + (entry % rows);
    this.#entryFeatures.set(part.features, start);
    this.#entryValues.set(part.values, start);
    // Close to the limit, the list must still grow by a share between merges, or each batch would cause one.
    if (this.values > Math.min(this.#mergeAt, Math.max(most, 1.25 * this.needed))) this.merge();
  }

  /** Leaves one row for each combination, and one entry for each of its indicators. */
  merge(): void {
    const before = this.values;
    if (before === this.needed) return;
    const { codes, count } = this.#combined([...this.#clusters.keys()]);
    for (const clusters of this.#clusters) keepOneOfEach(clusters, codes);
    this.#sums?.merge(codes);
    this.#length = count;

    const rows = lookUp(codes, this.#entryRows.subarray(0, this.#entries));
    const features = { codes: this.#entryFeatures.subarray(0, this.#entries), count: this.#size };
    if (this.#entries > 0) {
      const entries = combine({ codes: rows, count }, features);
      const values = new Float64Array(entries.count);
      for (let entry = 0; entry < this.#entries; entry++)
        values[entries.codes[entry]] += this.#entryValues[entry];
      this.#entryRows = keepOneOfEach(rows, entries.codes);
      keepOneOfEach(this.#entryFeatures, entries.codes);
      this.#entryValues = values;
      this.#entries = entries.count;
    }
    this.needed = this.values;
    // A merge that freed little is not worth repeating soon.
    this.#mergeAt = Math.max(LEAST_MERGED, this.needed * (this.needed > 0.8 * before ? 8 : 3));
  }

  /** The last merge need not free memory, so where it can it leaves repeats in place as zeros, and moves no other row. */
  finish(): void {
    if (!this.#sums || this.#entries > 0) {
      this.merge();
      return;
    }
    const [first, ...others] = this.#clusters.keys();
    this.#emptied = this.#sums.moveToEarlier(earlierRows(this.#combined([first]), this.#combined(others)));
  }

  /** The sums for the combinations of some of the ways, once the lists are finished. */
  sumsOf(ways: readonly number[]): ClusterSums {
    const finest = this.#sums as SumTable;
    const coarser = ways.length < this.#clusters.length ? this.#combined(ways) : undefined;
    const table = coarser ? finest.merged(coarser.codes, coarser.count) : finest;
    const count = coarser?.count ?? this.#length;
    const entryRows = this.#entryRows.subarray(0, this.#entries);
    const owners = coarser ? lookUp(coarser.codes, entryRows) : entryRows;
    const sorted = this.#entries > 0 && sortByCode({ codes: owners, count }, this.#entryFeatures);
    const copyColumns = (first: number, columns: readonly Float64Array[]) => {
      table.copyColumns(first, columns);
      if (!sorted) return;
      const { rows, bounds, carried } = sorted;
      for (const column of columns.slice(this.#dense)) column.fill(0);
      for (let row = 0; row < columns[0].length; row++) {
        for (let place = bounds[first + row]; place < bounds[first + row + 1]; place++) {
          columns[carried[place]][row] += this.#entryValues[rows[place]];
        }
      }
    };
    return { count, clusters: coarser ? count : count - this.#emptied, copyColumns };
  }

  #combined(ways: readonly number[]): Coded {
    return ways
      .map(
        (way): Coded => ({ codes: this.#clusters[way].subarray(0, this.#length), count: this.#counts[way] }),
      )
      .reduce((joined, next) => combine(joined, next));
  }
}

/** Moves each row's value to the place of its code. Rows of one code agree, and no code is past its row. */
function keepOneOfEach(values: Int32Array, codes: Int32Array): Int32Array {
  for (let row = 0; row < codes.length; row++) values[codes[row]] = values[row];
  return values;
}
