import { range } from "../core/numbers.ts";
import { describeColumns } from "../design/block.ts";
import { PAYLOAD, TIME } from "../design/time/timeline.ts";
import { withKernel } from "../wasm/algebra.ts";
import { type Address, type Arena, type Heap, lender } from "../wasm/arena.ts";
import { binary } from "../wasm/generated/serial.ts";
import { addMatrices, type ExtendedMatrix, submatrix } from "../wasm/matrix.ts";
import { productsOf } from "./products.ts";

/** The functions of kernel/serial, which documents them. */
interface Kernel extends Heap {
  begin(
    totals: Address,
    size: number,
    dense: number,
    width: number,
    periods: number,
    slab: Address,
    rows: number,
    records: Address,
  ): void;
  compact(records: Address): Address;
  slide(end: Address): boolean;
  takeSlab(): number;
}

export const withSerialKernel = /* @__PURE__ */ lender<Kernel>(binary);

const SLAB_ROWS = 4096;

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
  readonly #arena: Arena<Kernel>;
  readonly #size: number;
  readonly #width: number;
  readonly #span: number;
  readonly #slab: Address;
  readonly #slabRows: number;
  /** The records lie at the top of the arena, where the window can grow. */
  readonly #records: Address;
  #period = 0;
  #total?: ExtendedMatrix;

  constructor(
    arena: Arena<Kernel>,
    size: number,
    { dense, families }: ScoreShape,
    lags: number,
    rows: number,
  ) {
    this.#arena = arena;
    this.#size = size;
    this.#width = PAYLOAD + dense + 2 * families;
    this.#span = lags + 1;
    // An odd length keeps the columns out of one another's cache sets.
    this.#slabRows = Math.min(2 * rows, Math.max(SLAB_ROWS, 4 * size)) + 9;
    this.#slab = arena.reserve((1 + size) * this.#slabRows);
    const totals = arena.zeros(size);
    this.#records = arena.top;
    arena.kernel.begin(
      totals,
      size,
      dense,
      this.#width,
      this.#span,
      this.#slab,
      this.#slabRows,
      this.#records,
    );
  }

  /** Adds records of a timeline. Each is `steps` after the row before it; a new unit is Infinity steps on. */
  add(records: Float64Array, steps: Float64Array): void {
    const arena = this.#arena;
    arena.top = arena.kernel.compact(this.#records) >>> 0;
    const address = arena.put(records);
    const placed = arena.view(address, records.length);
    const [width, span] = [this.#width, this.#span];
    let period = this.#period;
    for (let row = 0; row < steps.length; row++) {
      period += Math.min(steps[row], span);
      placed[row * width + TIME] = period;
    }
    this.#period = period;
    while (!arena.kernel.slide(address + records.byteLength)) this.#multiply();
  }

  total(): ExtendedMatrix {
    // A score of zeros in a new unit empties the window.
    this.add(new Float64Array(this.#width), Float64Array.of(Infinity));
    this.#multiply();
    return submatrix(this.#total as ExtendedMatrix, range(this.#size + 1).slice(1));
  }

  #multiply(): void {
    const rows = this.#arena.kernel.takeSlab();
    const [weights, ...columns] = range(1 + this.#size).map((column) =>
      this.#arena.view(this.#slab + 8 * column * this.#slabRows, rows),
    );
    // Few windows cost little to multiply precisely, and are too few to judge their own conditioning by.
    const precise = rows < SLAB_ROWS;
    const products = withKernel((arena) =>
      productsOf(arena, describeColumns(arena, columns), arena.put(weights), precise),
    );
    this.#total = this.#total ? addMatrices(this.#total, products) : products;
  }
}
