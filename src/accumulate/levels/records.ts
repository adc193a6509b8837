import { LeastsqError } from "../../core/error.ts";
import { formatCount } from "../../core/text.ts";
import { type LevelArena, levelArena } from "../../wasm/absorb.ts";
import type { Address } from "../../wasm/arena.ts";

/** WebAssembly addresses 4 GiB. */
const MOST_BYTES = 4e9;
/** Doubles to copy into the kernel at a time. */
const CHUNK = 2 ** 15;

export function checkMemory(bytes: number): void {
  if (bytes <= MOST_BYTES) return;
  throw new LeastsqError(
    "LIMIT",
    `Absorbing these effects needs more than ${formatCount(MOST_BYTES / 1e9)} GB: 16 bytes or more for each level and column.`,
    { remedy: "Use fewer predictors, or absorb a factor with many levels too, by moving it after the |." },
  );
}

/** Records in a kernel's memory, one for each level. */
export class Records {
  readonly address: Address;
  count = 0;

  /** The records lie at the top of the arena, so that they can grow where they are. */
  constructor(
    readonly width: number,
    readonly arena: LevelArena = levelArena(),
  ) {
    this.address = arena.top;
  }

  get bytes(): number {
    return 8 * this.width;
  }

  /** Appends records of zeros. Whatever was reserved after the records is freed. */
  growTo(count: number): void {
    const { arena, address, width } = this;
    checkMemory(address + count * this.bytes);
    arena.top = address;
    arena.reserve(count * width);
    arena.doubles.fill(0, address / 8 + this.count * width, address / 8 + count * width);
    this.count = count;
  }

  /** Adds record i of `source` to record `codes[i]`, through the operations of a `conversion`. */
  add(codes: Int32Array, source: Float64Array, sourceWidth: number, operations: readonly number[]): void {
    const { arena } = this;
    const { top } = arena;
    const list = arena.put(operations);
    const step = Math.ceil(CHUNK / sourceWidth);
    const [sources, targets] = [arena.reserve(step * sourceWidth), arena.reserve(step / 2)];
    for (let first = 0; first < codes.length; first += step) {
      const count = Math.min(step, codes.length - first);
      arena.doubles.set(source.subarray(first * sourceWidth, (first + count) * sourceWidth), sources / 8);
      arena.integers.set(codes.subarray(first, first + count), targets / 4);
      const length = operations.length / 4;
      arena.kernel.addCombined(
        this.address,
        this.bytes,
        targets,
        sources,
        8 * sourceWidth,
        0,
        count,
        list,
        length,
      );
    }
    arena.top = top;
  }

  /** The records, which must not change again. A view would keep a whole kernel alive, so a few are copied. */
  finish(): Float64Array {
    const view = this.arena.view(this.address, this.count * this.width);
    return view.length < 2 ** 19 ? view.slice() : view;
  }
}

export function identity(count: number): Int32Array {
  const codes = new Int32Array(count);
  for (let code = 0; code < count; code++) codes[code] = code;
  return codes;
}
