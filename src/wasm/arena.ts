import { instantiate } from "./instantiate.ts";

/** A byte offset in a kernel's memory. */
export type Address = number;

/** What an arena needs of a kernel. */
export interface Heap {
  readonly memory: WebAssembly.Memory;
  /** The first byte that the host may use. */
  heapStart(): Address;
}

const PAGE_BYTES = 65_536;

/** An instance of a kernel, with its memory as a stack of allocations. Views last until the next allocation. */
export class Arena<Exports extends Heap> {
  readonly kernel: Exports;
  top: Address;
  doubles: Float64Array;
  integers: Int32Array;

  /** `binary` is one of the modules in generated/. */
  constructor(binary: string) {
    this.kernel = instantiate<Exports>(binary);
    this.top = Math.ceil((this.kernel.heapStart() + 1) / 64) * 64;
    this.doubles = new Float64Array(this.kernel.memory.buffer);
    this.integers = new Int32Array(this.kernel.memory.buffer);
  }

  /** Room for `count` doubles and for the kernel to run on to the end of a set of eight. */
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
    this.doubles.set(values, address / 8);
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
    return this.doubles.slice(address / 8, address / 8 + count);
  }
}

/** Runs `work` with a kernel, then frees what it reserved. Calls may nest. */
export type Lender<Exports extends Heap> = <Result>(work: (arena: Arena<Exports>) => Result) => Result;

/** WebAssembly's memory cannot shrink, so between calls an arena larger than this is left to the garbage collector. */
const MOST_KEPT_BYTES = 32 * 2 ** 20;

/** Lends one arena, made on first use, to every caller. Nothing in its memory lasts from one call to the next. */
export function lender<Exports extends Heap>(binary: string): Lender<Exports> {
  let kept: Arena<Exports> | undefined;
  let released: WeakRef<Arena<Exports>> | undefined;
  let depth = 0;
  return (work) => {
    const arena = kept ?? released?.deref() ?? new Arena<Exports>(binary);
    const { top } = arena;
    kept = arena;
    depth++;
    try {
      return work(arena);
    } finally {
      arena.top = top;
      if (--depth === 0 && arena.doubles.byteLength > MOST_KEPT_BYTES) {
        released = new WeakRef(arena);
        kept = undefined;
      }
    }
  };
}
