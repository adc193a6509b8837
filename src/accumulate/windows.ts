// The fit of every window of N consecutive rows. kernel/windows does the arithmetic, in plain doubles where that
// leaves ten digits and in extended precision where it does not. A window that is still in doubt is fitted afresh.

import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { countOf } from "../core/text.ts";
import type { Batch } from "../data/source.ts";
import { designColumns } from "../design/contrasts.ts";
import type { Design } from "../design/design.ts";
import { loadRows, pickRows, type Rows, spread } from "../design/load-batch.ts";
import { withKernel } from "../wasm/algebra.ts";
import { type Address, Arena, type Heap } from "../wasm/arena.ts";
import { binary } from "../wasm/generated/windows.ts";
import { type Moments, momentsOf } from "./moments.ts";

/** The functions of kernel/windows, which documents them. */
interface Kernel extends Heap {
  configure(
    window: number,
    size: number,
    intercept: boolean,
    recipes: Address,
    recipeLength: number,
    weights: Address,
    counts: Address,
    results: Address,
    scratch: Address,
  ): number;
  fitBlock(from: number, to: number, pivot: number, extended: boolean, mayAlias: boolean): number;
}

/** A window's rows times the products of two columns. Each takes 32 bytes. */
const MOST_PRODUCTS = 30_000_000;

/** Each estimate and then each standard error, of rows whose moments are given. */
export type FreshFit = (moments: Moments) => readonly number[];

/** Borrows the results of `count` windows: a column for each estimate, one for each standard error, and the rows used. */
export type TakeFits = (columns: readonly Float64Array[], count: number) => void;

/** A batch's weights, then each atom. All are NaN on a row that is not used. */
export type WindowRows = readonly Float64Array[];

export function windowRows(design: Design, batch: Batch): WindowRows {
  return withKernel((arena) => {
    const rows = loadRows(arena, design, batch);
    return [rows.weights, ...rows.atoms].map((address) => {
      const values = address ? arena.take(address, rows.count) : new Float64Array(rows.count).fill(1);
      return spread(values, rows, batch.length);
    });
  });
}

/** Fits a design of numeric columns to the window that ends at each row. */
export class RollingWindows {
  readonly terms: readonly string[];
  readonly #design: Design;
  readonly #window: number;
  readonly #freshFit: FreshFit;
  readonly #kernel: Kernel;
  /** The earlier block of rows and then the later: each atom, and the weights, which are 0 on rows not used. */
  readonly #atoms: Float64Array[];
  readonly #weights: Float64Array;
  readonly #counts: Float64Array;
  readonly #results: Float64Array[];
  readonly #trusted: Float64Array;
  /** Shifting a product of atoms does not make it well conditioned, and uneven weights can hide any row. */
  readonly #isSimple: boolean;
  #filled = 0;
  #isFirstBlock = true;

  constructor(design: Design, window: number, freshFit: FreshFit) {
    const frame = { shift: design.atoms.map(() => 0), scale: design.atoms.map(() => 1) };
    const { predictors, response } = designColumns(design, { frame, strata: [] });
    const columns = [...predictors, response];
    checkWindow(window, predictors.length);
    const arena = new Arena<Kernel>(binary);
    const atoms = design.atoms.map(() => arena.reserve(2 * window));
    const weights = arena.reserve(2 * window);
    const counts = arena.reserve(window);
    const results = arena.reserve((2 * predictors.length + 1) * window);
    const degree = Math.max(...columns.map((column) => column.atoms.length));
    const recipes = arena.putIntegers(
      columns.flatMap((column) =>
        Array.from({ length: degree + 1 }, (_, at) => atoms[column.atoms[at]] ?? 0),
      ),
    );
    const { kernel, top } = arena;
    const shape = [window, columns.length, design.intercept] as const;
    arena.reserve(kernel.configure(...shape, recipes, degree + 1, weights, counts, results, top) / 8);
    const result = (column: number) => arena.view(results + 8 * column * window, window);

    this.terms = predictors.map(({ name }) => name);
    this.#design = design;
    this.#window = window;
    this.#freshFit = freshFit;
    this.#kernel = kernel;
    this.#atoms = atoms.map((address) => arena.view(address, 2 * window));
    this.#weights = arena.view(weights, 2 * window);
    this.#counts = arena.view(counts, window);
    this.#results = Array.from({ length: 2 * predictors.length }, (_, column) => result(column));
    this.#results.push(this.#counts);
    this.#trusted = result(2 * predictors.length);
    this.#isSimple = degree === 1 && design.weights === undefined;
  }

  /** Results come a block of N rows at a time, so up to N − 1 of them wait for the next batch or for `finish`. */
  add([weights, ...atoms]: WindowRows, take: TakeFits): void {
    const { length } = weights;
    const window = this.#window;
    for (let from = 0; from < length; ) {
      const to = Math.min(length, from + window - this.#filled);
      const offset = window + this.#filled - from;
      for (let row = from; row < to; row++) this.#weights[offset + row] = weights[row] || 0;
      for (const [atom, values] of atoms.entries())
        this.#atoms[atom].set(values.subarray(from, to), offset + from);
      this.#filled += to - from;
      from = to;
      if (this.#filled < window) return;
      this.finish(take);
      for (const values of [this.#weights, ...this.#atoms]) values.copyWithin(0, window);
      this.#filled = 0;
      this.#isFirstBlock = false;
    }
  }

  /** Gives the results that are waiting. Call it once, after the last batch. */
  finish(take: TakeFits): void {
    const window = this.#window;
    const to = this.#filled;
    const from = this.#isFirstBlock ? Math.min(to, window - 1) : 0;
    if (from < to) {
      this.#weights.fill(0, window + to);
      this.#countRows();
      const pivot = this.#pivot();
      const mayAlias = this.#isSimple && pivot === window;
      const fit = (extended: boolean) => this.#kernel.fitBlock(from, to, pivot, extended, mayAlias);
      if (!fit(false) && !fit(true)) {
        for (let end = from; end < to; end++) if (!this.#trusted[end]) this.#fitAfresh(end);
      }
    }
    if (from > 0) for (const column of this.#results) column.fill(Number.NaN, 0, from);
    take(this.#results, to);
  }

  #countRows(): void {
    const weights = this.#weights;
    const counts = this.#counts;
    const window = this.#window;
    let count = 0;
    for (let row = 0; row < window; row++) if (weights[row] > 0) count++;
    for (let row = 0; row < window; row++) {
      count += +(weights[window + row] > 0) - +(weights[row] > 0);
      counts[row] = count;
    }
  }

  /** The later block's first row is in every window. If it is not used, the nearest row that is stands in. */
  #pivot(): number {
    const window = this.#window;
    for (let away = 0; away < window; away++) {
      if (this.#weights[window + away] > 0) return window + away;
      if (this.#weights[window - 1 - away] > 0) return window - 1 - away;
    }
    return window;
  }

  #fitAfresh(end: number): void {
    const design = this.#design;
    const inWindow = (values: Float64Array) => values.subarray(end + 1, end + 1 + this.#window);
    const weights = inWindow(this.#weights);
    const used = Int32Array.from(weights.keys()).filter((row) => weights[row] > 0);
    const moments = withKernel((arena) => {
      const atoms = this.#atoms.map((values) => arena.put(inWindow(values)));
      const rows: Rows = {
        count: weights.length,
        atoms,
        weights: design.weights === undefined ? 0 : atoms[design.weights],
        frequency: 0,
        factors: [],
        labels: [],
        keys: [],
        extents: { min: [], max: [], mean: [] },
        locate: () => ({}),
      };
      return momentsOf(arena, design, pickRows(arena, rows, used, true), true);
    });
    for (const [column, value] of this.#freshFit(moments).entries()) this.#results[column][end] = value;
  }
}

function checkWindow(window: number, terms: number): void {
  const most = Math.floor(MOST_PRODUCTS / (((terms + 1) * (terms + 4)) / 2));
  if (window >= terms && window <= most) return;
  const problem = `A window of ${countOf(window, "row")} is too ${window > most ? "long" : "short"} for ${countOf(terms, "coefficient")}.`;
  throw new LeastsqError(window > most ? "LIMIT" : "TOO_FEW_ROWS", problem, {
    remedy: advice`Change the formula, or give ${option("window", window > most ? most : terms + 1)} or ${window > most ? "less" : "more"}.`,
  });
}
