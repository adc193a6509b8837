import { type Address, type Arena as ArenaOf, type Heap, lender } from "./arena.ts";
import { binary } from "./generated/algebra.ts";

export type { Address };

/** The functions of kernel/algebra, which documents them. Another file adds its own with `declare module`. */
export interface Kernel extends Heap {
  measure(column: Address, rows: number, out: Address): void;
  innerProduct(column: Address, weights: Address, rows: number, multiplier: number): number;
  markMissing(column: Address, rows: number, marks: Address): number;
  gather(target: Address, source: Address, picks: Address, rows: number): void;
  blockBytes(dense: number): number;
  describe(recipes: Address, dense: number, families: Address, familyCount: number, block: Address): void;
  binBytes(count: number): number;
  innerProducts(
    gram: Address,
    width: number,
    rows: number,
    weights: Address,
    slices: number,
    bins: Address,
    binCount: number,
  ): void;
  residualProducts(
    gram: Address,
    width: number,
    rows: number,
    weights: Address,
    vector: Address,
    size: number,
    linear: Address,
    bins: Address,
    binCount: number,
  ): void;
  combine(out: Address, vector: Address, size: number, rows: number): void;
  project(out: Address, vectors: Address, count: number, size: number, rows: number, square: boolean): void;
  evaluate(rows: Address, z: Address, size: number, n: number, theta: Address, gradient: Address): number;
  combineRows(target: Address, source: Address, width: number, operations: Address, count: number): void;
  transpose(target: Address, source: Address, height: number, width: number): void;
  cholesky(
    gram: Address,
    lower: Address,
    size: number,
    floors: Address,
    noise: Address,
    pivots: Address,
    extended: boolean,
  ): void;
  inflation(
    lower: Address,
    size: number,
    first: number,
    end: number,
    squares: Address,
    pivots: Address,
  ): number;
}

export type Arena = ArenaOf<Kernel>;

/** Runs `work` with the algebra kernel, then frees what it reserved. Calls may nest. */
export const withKernel = /* @__PURE__ */ lender<Kernel>(binary);
