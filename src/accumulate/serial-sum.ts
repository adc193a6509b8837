import { range } from "../core/numbers.ts";
import { describeColumns } from "../design/block.ts";
import { RecordQueue } from "../design/time/queue.ts";
import { withKernel } from "../wasm/algebra.ts";
import { addMatrices, type ExtendedMatrix, submatrix } from "../wasm/matrix.ts";
import { productsOf } from "./products.ts";

const SLAB_ROWS = 4096;
/** The fewest subtractions between two fresh sums of the window. */
const REFRESH = 256;

/** A score is its `dense` first features, then an index and a value for each family, where only one is not zero. */
export interface ScoreShape {
  readonly dense: number;
  readonly families: number;
}

/**
 * Bartlett's weighted sum, in a time that does not grow with the lags. Two rows that are d steps apart share
 * L + 1 − d windows of L + 1 steps, so the sum is Σ m mᵀ / (L + 1) over all windows, where m is a window's total score.
 */
export class BartlettSum {
  readonly #size: number;
  readonly #dense: number;
  readonly #scoreLength: number;
  readonly #span: number;
  /** The rows in the window: the period at which each leaves, then its score. */
  readonly #window: RecordQueue;
  readonly #moving: Float64Array;
  /** Windows that wait to be multiplied out: a column of weights, then one for each feature. */
  readonly #slab: Float64Array;
  readonly #slabRows: number;
  #filled = 0;
  #period = 0;
  #subtractions = 0;
  #total?: ExtendedMatrix;

  constructor(size: number, { dense, families }: ScoreShape, lags: number, rows: number) {
    this.#size = size;
    this.#dense = dense;
    this.#scoreLength = dense + 2 * families;
    this.#span = lags + 1;
    this.#window = new RecordQueue(1 + this.#scoreLength);
    this.#moving = new Float64Array(size);
    // An odd length keeps the columns out of one another's cache sets.
    this.#slabRows = Math.min(2 * rows, Math.max(SLAB_ROWS, 4 * size)) + 9;
    this.#slab = new Float64Array((1 + size) * this.#slabRows);
  }

  /** Adds the score that starts at `from`, `steps` after the row before it. A new unit is Infinity steps on. */
  add(steps: number, scores: Float64Array, from: number): void {
    this.#advance(Math.min(steps, this.#span));
    const at = this.#window.push();
    const { values } = this.#window;
    const length = this.#scoreLength;
    values[at] = this.#period + this.#span;
    for (let part = 0; part < length; part++) values[at + 1 + part] = scores[from + part];
    this.#move(scores, from, 1);
  }

  total(): ExtendedMatrix {
    this.#advance(this.#span);
    if (this.#filled > 0) this.#multiply();
    return submatrix(this.#total as ExtendedMatrix, range(this.#size + 1).slice(1));
  }

  /** Windows that hold the same rows are written once, with their number as a weight. */
  #advance(steps: number): void {
    const window = this.#window;
    const { values } = window;
    const end = this.#period + steps;
    while (window.first < window.end && this.#period < end) {
      const oldest = window.at(window.first);
      const until = Math.min(end, values[oldest]);
      this.#write(until - this.#period);
      this.#period = until;
      if (until < values[oldest]) break;
      const left = window.end - ++window.first;
      if (left === 0 || ++this.#subtractions > REFRESH + left) this.#refresh();
      else this.#move(values, oldest + 1, -1);
    }
    this.#period = window.first < window.end ? end : 0;
  }

  #move(scores: Float64Array, from: number, sign: number): void {
    const moving = this.#moving;
    const dense = this.#dense;
    for (let feature = 0; feature < dense; feature++) moving[feature] += sign * scores[from + feature];
    for (let at = from + dense; at < from + this.#scoreLength; at += 2)
      moving[scores[at]] += sign * scores[at + 1];
  }

  /** Sums the window afresh, so that the rounding of rows that have left does not build up. */
  #refresh(): void {
    const window = this.#window;
    this.#moving.fill(0);
    for (let row = window.first; row < window.end; row++) this.#move(window.values, window.at(row) + 1, 1);
    this.#subtractions = 0;
  }

  #write(windows: number): void {
    const slab = this.#slab;
    const moving = this.#moving;
    const rows = this.#slabRows;
    let at = this.#filled++;
    slab[at] = windows / this.#span;
    for (let feature = 0; feature < moving.length; feature++) {
      at += rows;
      slab[at] = moving[feature];
    }
    if (this.#filled === rows) this.#multiply();
  }

  #multiply(): void {
    const [weights, ...columns] = range(1 + this.#size).map((column) =>
      this.#slab.subarray(column * this.#slabRows, column * this.#slabRows + this.#filled),
    );
    // Few windows cost little to multiply precisely, and are too few to judge their own conditioning by.
    const precise = this.#filled < SLAB_ROWS;
    const products = withKernel((arena) =>
      productsOf(arena, describeColumns(arena, columns), arena.put(weights), precise),
    );
    this.#total = this.#total ? addMatrices(this.#total, products) : products;
    this.#filled = 0;
  }
}
