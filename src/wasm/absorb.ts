import { type Address, Arena, type Heap, lender } from "./arena.ts";
import { binary } from "./generated/absorb.ts";

/** The functions of kernel/absorb, which documents them. */
interface Kernel extends Heap {
  addRows(
    records: Address,
    recordBytes: number,
    places: Address,
    effects: number,
    rows: number,
    weights: Address,
    frequency: Address,
    recipes: Address,
    dense: number,
    families: Address,
    familyCount: number,
    stage: Address,
  ): void;
  addCombined(
    targets: Address,
    targetBytes: number,
    targetCodes: Address,
    sources: Address,
    sourceBytes: number,
    sourceCodes: Address,
    count: number,
    operations: Address,
    operationCount: number,
  ): void;
  subtractEffects(
    columns: Address,
    columnBytes: number,
    width: number,
    effects: Address,
    levels: Address,
    rows: number,
  ): void;
  useGraph(starts: Address, others: Address, width: number, weights: Address, lows: Address): void;
  multiply(out: Address, x: Address, majors: number): void;
  start(
    records: Address,
    recordBytes: number,
    bundle: number,
    majors: number,
    rest: number,
    residual: Address,
    spare: Address,
  ): Address;
  settleAlone(
    records: Address,
    recordBytes: number,
    bundle: number,
    levels: number,
    means: Address,
    meanLows: Address,
  ): void;
  settle(
    records: Address,
    recordBytes: number,
    bundle: number,
    majors: number,
    rest: number,
    x: Address,
    means: Address,
    meanLows: Address,
    residual: Address,
    residualLows: Address,
  ): void;
  addProducts(
    out: Address,
    sums: Address,
    recordBytes: number,
    effects: Address,
    effectLows: Address,
    levels: number,
  ): void;
  addSmallProducts(out: Address, left: Address, right: Address, levels: number): void;
  dot(out: Address, a: Address, b: Address, levels: number): void;
  addScaled(out: Address, a: Address, b: Address, multipliers: Address, levels: number): void;
  precondition(
    x: Address,
    steps: number,
    order: Address,
    inverses: Address,
    starts: Address,
    neighbours: Address,
    shares: Address,
  ): void;
}

export type LevelArena = Arena<Kernel>;

export const withLevelKernel = /* @__PURE__ */ lender<Kernel>(binary);

/** A kernel of its own, for sums that outlast a call. */
export function levelArena(): LevelArena {
  return new Arena<Kernel>(binary);
}
