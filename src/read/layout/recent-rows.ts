import { REACH } from "./outline.ts";

/** The last `REACH` rows of a table. Most are never looked at, so they are kept as columns until they are. */
export class RecentRows {
  #rows: number[][] = [];
  #unread: (readonly Float64Array[])[] = [];

  copy(): RecentRows {
    const copy = new RecentRows();
    copy.#rows = this.#rows.slice(-REACH);
    copy.#unread = [...this.#unread];
    return copy;
  }

  /** The columns must not change afterwards. */
  addColumns(columns: readonly Float64Array[]): void {
    if (columns[0]?.length >= REACH) [this.#rows, this.#unread] = [[], []];
    if (this.#unread.push(columns) > REACH) this.rows();
  }

  add(row: number[]): void {
    this.rows().push(row);
  }

  /** The latest is last. There may be more than `REACH`. */
  rows(): number[][] {
    for (const columns of this.#unread.splice(0)) {
      for (let row = Math.max(0, columns[0]?.length - REACH); row < columns[0]?.length; row++) {
        this.#rows.push(columns.map((column) => column[row]));
      }
    }
    if (this.#rows.length > 2 * REACH) this.#rows = this.#rows.slice(-REACH);
    return this.#rows;
  }
}
