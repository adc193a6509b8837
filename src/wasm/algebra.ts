import { allocateDoubles, MOST_POOLED } from "../core/doubles.ts";
import { binary } from "./generated/algebra.ts";
import { instantiate } from "./instantiate.ts";

/** A byte offset in the kernel's memory. */
export type Address = number;

/** The functions of kernel/algebra, which documents them. */
interface Kernel {
  readonly memory: WebAssembly.Memory;
  heapStart(): Address;
  measure(column: Address, rows: number, out: Address): void;
  innerProduct(column: Address, weights: Address, rows: number, factor: number): number;
  markMissing(column: Address, rows: number, marks: Address): number;
  gather(target: Address, source: Address, picks: Address, rows: number): void;
  blockBytes(dense: number): number;
  describe(recipes: Address, dense: number, groups: Address, groupCount: number, block: Address): void;
  innerProducts(
    gram: Address,
    size: number,
    rows: number,
    weights: Address,
    slices: number,
    spare: Address,
  ): void;
  combine(out: Address, vector: Address, size: number, rows: number): void;
  project(out: Address, vectors: Address, count: number, size: number, rows: number, square: boolean): void;
  scatter(out: Address, size: number, bins: Address, factors: Address, rows: number): void;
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
  inflation(lower: Address, size: number, first: number, squares: Address, pivots: Address): number;
}

const PAGE_BYTES = 65_536;
/** Up to this many values, a loop copies faster than a call into the engine. */
const FEW = 128;

/** The one owner of the kernel's memory: a stack of allocations. Views last until the next allocation. */
class Arena {
  readonly kernel = instantiate<Kernel>(binary);
  top = Math.ceil((this.kernel.heapStart() + 1) / 64) * 64;
  doubles = new Float64Array(this.kernel.memory.buffer);
  integers = new Int32Array(this.kernel.memory.buffer);

  /** Room for `count` doubles and for the kernel to run on to the end of a group of eight. */
  reserve(count: number): Address {
    const address = this.top;
    this.top += (Math.ceil(count / 8) + 1) * 64;
    const lacking = this.top - this.doubles.length * 8;
    if (lacking > 0) {
      // Growing is slow and untouched pages are free, so take plenty.
      this.kernel.memory.grow(Math.ceil(lacking / PAGE_BYTES) + 128);
      this.doubles = new Float64Array(this.kernel.memory.buffer);
      this.integers = new Int32Array(this.kernel.memory.buffer);
    }
    return address;
  }

  zeros(count: number): Address {
    const address = this.reserve(count);
    this.doubles.fill(0, address / 8, address / 8 + count);
    return address;
  }

  put(values: ArrayLike<number>): Address {
    const address = this.reserve(values.length);
    if (!Array.isArray(values)) this.doubles.set(values, address / 8);
    else
      for (let index = 0; index < values.length; index++) this.doubles[address / 8 + index] = values[index];
    return address;
  }

  putIntegers(values: ArrayLike<number>): Address {
    const address = this.reserve(values.length / 2);
    this.integers.set(values, address / 4);
    return address;
  }

  view(address: Address, count: number): Float64Array {
    return this.doubles.subarray(address / 8, address / 8 + count);
  }

  take(address: Address, count: number): Float64Array {
    if (count > MOST_POOLED) return this.doubles.slice(address / 8, address / 8 + count);
    const copy = allocateDoubles(count);
    if (count > FEW) copy.set(this.view(address, count));
    else for (let index = 0; index < count; index++) copy[index] = this.doubles[address / 8 + index];
    return copy;
  }
}

export type { Arena };

let arena: Arena | undefined;

/** Runs `work` with the kernel, then frees what it reserved. Calls may nest. */
export function withKernel<Result>(work: (arena: Arena) => Result): Result {
  arena ??= new Arena();
  const top = arena.top;
  try {
    return work(arena);
  } finally {
    arena.top = top;
  }
}
