import { agreementOf, isSum, sumsUp } from "./coincidence.ts";
import { addUp, type Block, LEAP, type Outline, REACH } from "./outline.ts";
import { RecentRows } from "./recent-rows.ts";

/** What a row's text says: "label" for a word such as Total, "hint" for All or a blank in place of a name. */
export type Mark = "label" | "hint" | "none";

interface Total {
  readonly row: number;
  /** Against its being a coincidence. */
  readonly odds: number;
}

/** A row is a total if the odds against a coincidence reach this. */
export const SURE = 30_000;
/** The odds that suffice where a table is known to have subtotals, and one is due. */
export const LIKELY = 10;
const MARK_ODDS = { label: 10_000, hint: 30, none: 1 };
const LAST_ROW_ODDS = 30;
const MOST_LEVELS = 6;
/** So many rows at the top and the bottom of a table are tried even if they do not leap. */
export const TOP_ROWS = 48;
const BOTTOM_ROWS = 4;

/** The running sums of a table's columns, against which each row is tried in turn. Totals are not added to them. */
export class Ledger {
  /** The rows since the last subtotal, since the last total of subtotals, and so on. The last holds every row. */
  #levels: Block[];
  /** Every row, totals too, as a careless SUM() adds them. */
  #gross: Block;
  /** The latest rows, totals too. */
  #recent = new RecentRows();
  /** What marks the table's totals. Undefined until the table has shown one. */
  #usualMark: Mark | undefined;

  /** How many rows each subtotal sums, if that has been the same from the top. */
  #period: number | undefined;

  constructor(width: number) {
    this.#levels = [emptyBlock(width)];
    this.#gross = emptyBlock(width);
  }

  get isEmpty(): boolean {
    return this.#gross.count === 0;
  }

  get expectsTotals(): boolean {
    return this.#usualMark !== undefined;
  }

  /** From now on, rows that close a block with at least this mark need less evidence. */
  expectTotals(mark: Mark, period?: number): void {
    this.#period = period;
    this.#usualMark = mark;
  }

  copy(): Ledger {
    const copy = new Ledger(0);
    copy.#levels = this.#levels.map(copyBlock);
    copy.#gross = copyBlock(this.#gross);
    copy.#recent = this.#recent.copy();
    copy.#usualMark = this.#usualMark;
    copy.#period = this.#period;
    return copy;
  }

  /**
   * Takes the next rows by their outline, and says whether any could be a total, whatever its text. To be quick it
   * tries only the rows that leap, and those at either end of the table.
   */
  skim(outline: Outline, endsTable: boolean): boolean {
    return outline.some((part) => {
      if (Array.isArray(part)) return this.#skimRows(part, endsTable && part === outline.at(-1));
      this.#addData(part);
      this.#recent = new RecentRows();
      return false;
    });
  }

  #skimRows(columns: readonly Float64Array[], endsTable: boolean): boolean {
    const length = columns[0]?.length ?? 0;
    const rows = (from: number, to: number) => columns.map((column) => column.subarray(from, to));
    const isFound = (from: number, to: number) =>
      from < to && this.enterRows(rows(from, to), () => "label", endsTable && to === length).length > 0;
    let done = Math.min(length, Math.max(0, TOP_ROWS - this.#gross.count));
    if (isFound(0, done)) return true;
    const bottom = endsTable ? Math.max(done, length - BOTTOM_ROWS) : length;
    const leaps: number[] = [];
    const whole = addUp(columns, done, bottom, this.#gross.peaks, leaps);
    for (const row of [...new Set(leaps), bottom].sort((a, b) => a - b)) {
      this.#addData(leaps.length === 0 ? whole : addUp(columns, done, row));
      this.#recent.addColumns(rows(done, row));
      done = row === bottom ? length : row + 1;
      if (isFound(row, done)) return true;
    }
    return false;
  }

  #addData({ count, sums, peaks }: Block): void {
    for (const block of this.#levels) add(block, sums, peaks, count);
    add(this.#gross, sums, peaks, count);
  }

  /** Takes the next rows, and lists the totals among them. Rows without a number count for nothing. */
  enterRows(columns: readonly Float64Array[], markAt: (row: number) => Mark, endsTable: boolean): Total[] {
    const isEmpty = (row: number) => columns.every((column) => Number.isNaN(column[row]));
    let last = (columns[0]?.length ?? 0) - 1;
    while (last >= 0 && isEmpty(last)) last--;
    const totals: Total[] = [];
    for (let row = 0; row <= last; row++) {
      if (isEmpty(row)) continue;
      const numbers = columns.map((column) => column[row]);
      const total = this.#enter(numbers, () => markAt(row), endsTable && row === last);
      if (total) totals.push({ row, odds: total.odds });
    }
    return totals;
  }

  #enter(row: number[], markOf: () => Mark, isLast: boolean) {
    const total =
      this.#closePeriod(row, markOf) ??
      this.#closeLevel(row, markOf, isLast) ??
      this.#closeRecent(row, markOf, isLast);
    this.#recent.add(row);
    if (!total) this.#addData({ count: 1, sums: row, peaks: row });
    else {
      add(this.#gross, row, row, 1);
      if (!this.#usualMark || total.mark !== "none") this.#usualMark = total.mark;
    }
    return total;
  }

  /** Where a subtotal is due to the row, sums of any size will do. */
  #closePeriod(row: number[], markOf: () => Mark) {
    const [block] = this.#levels;
    if (block.count !== this.#period || !sumsUp(row, block)) return undefined;
    this.#restart(0);
    return { mark: markOf(), odds: SURE };
  }

  /** Tries the row as the sum of all rows since the top, or since an earlier total. */
  #closeLevel(row: number[], markOf: () => Mark, isLast: boolean) {
    const levels = this.#levels;
    for (let level = 0; level < levels.length + Number(this.expectsTotals); level++) {
      const block = levels[level] ?? this.#gross;
      if (!holdsSum(row, block)) continue;
      const mark = markOf();
      if (block.count < 2 && mark === "none") continue;
      const { share, odds, unexplained } = agreementOf(row, block, this.#recent.rows(), mark === "label");
      // One row in n tops the n above it. A row that does not top them is one of n that could have matched.
      const rank = exceeds(row, block.peaks, 1) ? block.count : 1 / block.count;
      const weight = rank * MARK_ODDS[mark] * (isLast ? lastRowOdds(block, mark) : 1);
      const isDue = this.expectsTotals && (mark !== "none" || this.#usualMark === "none");
      const fits = share >= (mark === "none" ? 1 : 0.5) && odds * weight >= LIKELY;
      if (share === 0 || !(unexplained * weight >= SURE || (isDue && fits))) continue;
      this.#restart(level);
      return { mark, odds: unexplained * weight };
    }
    return undefined;
  }

  /** Tries a row that stands out as the sum of the last 2, 3, … rows, and the table's last row as the mean. */
  #closeRecent(row: number[], markOf: () => Mark, isLast: boolean) {
    const all = this.#levels[this.#levels.length - 1];
    const weigh = (block: Block, tries: number) => {
      const mark = markOf();
      const { share, unexplained } = agreementOf(row, block, this.#recent.rows(), mark === "label");
      const odds = (unexplained * MARK_ODDS[mark]) / tries;
      if (share === 0 || odds < SURE) return undefined;
      this.#restart(0);
      return { mark, odds };
    };
    if (isLast && all.count > 1 && markOf() === "label") {
      const mean = weigh({ ...all, count: 1, sums: all.sums.map((sum) => sum / all.count) }, 1);
      if (mean) return mean;
    }
    const leaps = exceeds(row, all.peaks, LEAP);
    if (!leaps && this.#levels.length === 1) return undefined;
    const block = emptyBlock(row.length);
    const recent = this.#recent.rows();
    while (block.count < Math.min(recent.length, this.#levels[0].count, REACH)) {
      const above = recent[recent.length - 1 - block.count];
      add(block, above, above, 1);
      if (block.count > 1 && holdsSum(row, block)) {
        const total = weigh(block, block.count ** 2 * (leaps ? 1 : all.count));
        if (total) return total;
      }
      if (!leaps && !exceeds(row, block.sums, 0.5)) break;
    }
    return undefined;
  }

  /** Empties the levels up to this one. The block of every row is kept, as one more level. */
  #restart(level: number): void {
    const levels = this.#levels;
    const all = levels[levels.length - 1];
    const emptied = Math.min(level + 1, levels.length, MOST_LEVELS);
    const fresh = Array.from({ length: emptied }, () => emptyBlock(all.sums.length));
    this.#levels = [...fresh, ...levels.slice(emptied, -1), all];
  }
}

/** Totals are usually last, but few people add up two or three rows and leave the sum without a label. */
function lastRowOdds({ count }: Block, mark: Mark): number {
  return mark === "none" ? Math.min(LAST_ROW_ODDS, (count - 1) ** 3) : LAST_ROW_ODDS;
}

function emptyBlock(width: number): Block {
  return { count: 0, sums: new Array(width).fill(0), peaks: new Array(width).fill(0) };
}

function copyBlock({ count, sums, peaks }: Block): Block {
  return { count, sums: [...sums], peaks: [...peaks] };
}

function add(block: Block, sums: readonly number[], peaks: readonly number[], count: number): void {
  block.count += count;
  for (let column = 0; column < sums.length; column++) {
    if (Number.isNaN(sums[column])) continue;
    block.sums[column] += sums[column];
    block.peaks[column] = Math.max(block.peaks[column], Math.abs(peaks[column]));
  }
}

function holdsSum(row: readonly number[], { sums, count }: Block): boolean {
  for (let column = 0; column < row.length; column++)
    if (isSum(row[column], sums[column], count)) return true;
  return false;
}

/** Whether some number of the row is more than `times` its column's bound, signs aside. */
function exceeds(row: readonly number[], bounds: readonly number[], times: number): boolean {
  for (let column = 0; column < row.length; column++) {
    if (Math.abs(row[column]) > times * Math.abs(bounds[column])) return true;
  }
  return false;
}
