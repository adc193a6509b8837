import { withRoom } from "../../data/keys/arrays.ts";
import { NumberIndex } from "../../data/keys/numbers.ts";
import { sortByCode } from "../../data/keys/order.ts";
import { KeyIndex, type KeyPart } from "../../data/keys.ts";
import type { Batch, Column, ColumnRequest, Field, SyncSource } from "../../data/source.ts";
import { pickColumn } from "../../design/pick.ts";
import { rowsWhere } from "./dropped.ts";

export function placeOf(
  columns: readonly ColumnRequest[],
  wanted: Pick<ColumnRequest, "field" | "as">,
): number {
  return columns.findIndex(({ field, as }) => field === wanted.field && as === wanted.as);
}

/** The rows of a range of groups. Labels and keys are held as their codes. */
export class HeldRows {
  readonly #fields: readonly Field[];
  readonly #requests: readonly ColumnRequest[];
  readonly #indexes: (KeyIndex | undefined)[];
  readonly #columns: Float64Array[];
  /** Each held row's group, counted from the first of the range, and its number in the whole source. */
  #groups: Int32Array = new Int32Array(0);
  #numbers: Float64Array = new Float64Array(0);
  #length = 0;
  #read = 0;

  constructor(fields: readonly Field[], requests: readonly ColumnRequest[]) {
    this.#fields = fields;
    this.#requests = requests;
    this.#indexes = requests.map(({ as }) => (as === "number" ? undefined : new KeyIndex(1)));
    this.#columns = requests.map(() => new Float64Array(0));
  }

  add(part: KeyPart, groups: Int32Array, first: number, end: number): void {
    const picks = rowsWhere(groups.length, (row) => groups[row] >= first && groups[row] < end);
    const start = this.#length;
    this.#length += picks.length;
    this.#groups = withRoom(this.#groups, this.#length);
    this.#numbers = withRoom(this.#numbers, this.#length);
    for (let at = 0; at < picks.length; at++) {
      this.#groups[start + at] = groups[picks[at]] - first;
      this.#numbers[start + at] = this.#read + picks[at] + 1;
    }
    part.forEach((given, place) => {
      const values = this.#indexes[place]?.add([given]) ?? (given as Float64Array);
      const column = withRoom(this.#columns[place], this.#length);
      for (let at = 0; at < picks.length; at++) column[start + at] = values[picks[at]];
      this.#columns[place] = column;
    });
    this.#read += groups.length;
  }

  *sources(count: number): Iterable<[group: number, rows: SyncSource]> {
    const codes = this.#groups.subarray(0, this.#length);
    const { rows, bounds } = sortByCode({ codes, count }, codes);
    for (let group = 0; group < count; group++)
      yield [group, this.#sourceOf(rows.subarray(bounds[group], bounds[group + 1]))];
  }

  #sourceOf(rows: Int32Array): SyncSource {
    const batchOf = (requests: readonly ColumnRequest[], picks: Int32Array, index: number): Batch => ({
      index,
      length: picks.length,
      columns: requests.map((request) => this.#column(placeOf(this.#requests, request), picks)),
      locate: (row) => ({ row: this.#numbers[picks[row]] }),
    });
    return {
      fields: this.#fields,
      estimatedRows: rows.length,
      warnings: () => [],
      *run({ columns, batchRows }, task) {
        for (let index = 0; index * batchRows < rows.length; index++) {
          yield task.run(batchOf(columns, rows.subarray(index * batchRows, (index + 1) * batchRows), index));
        }
      },
    };
  }

  #column(place: number, picks: Int32Array): Column {
    const index = this.#indexes[place];
    const values = pickColumn(this.#columns[place], picks);
    if (!index) return values;
    const own = new NumberIndex();
    const codes = own.add(values.map((code) => (code < 0 ? Number.NaN : code)));
    return { codes, labels: Array.from(own.values.subarray(0, own.count), (code) => index.labels(code)[0]) };
  }
}
