import { add, type Extended } from "../../core/extended.ts";
import { withRoom } from "../../data/keys/arrays.ts";
import type { Design } from "../../design/design.ts";
import type { Address } from "../../wasm/arena.ts";
import { groupArena } from "../../wasm/groups.ts";
import { type GroupRows, type Tally, talliesOf } from "./group-rows.ts";

/** What a header says of an atom. The gain is 0 if the atom is constant in the group. */
export interface AtomRecord {
  readonly shift: number;
  readonly gain: number;
  readonly min: number;
  readonly max: number;
}

/**
 * The sums of the groups, in a kernel's memory: a header for each group, and a triangle of products for each stratum
 * that occurs in it. kernel/groups/layout.ts describes both. Without factors, a group's one triangle has its code.
 */
export class Records {
  readonly arena = groupArena();
  readonly #atoms: number;
  readonly #tallies: readonly Tally[];
  readonly #hasFactors: boolean;
  readonly #headerDoubles: number;
  readonly #triangleDoubles: number;
  /** Without factors, each header is followed by its triangle, at even steps from the start. */
  readonly #start: Address;
  readonly #stride: number;
  /** With factors, their addresses are listed. */
  #headers: Int32Array = new Int32Array(0);
  #triangles: Int32Array = new Int32Array(0);
  #groupCount = 0;
  #triangleCount = 0;

  constructor(design: Design) {
    const { arena } = this;
    const { monomials } = design.features;
    this.#atoms = design.atoms.length;
    this.#tallies = talliesOf(design);
    this.#hasFactors = design.factors.length > 0;
    const recipes = monomials.flatMap(({ parent, atoms }) => [parent, atoms.at(-1) ?? -1]);
    arena.kernel.describe(
      this.#atoms,
      1 + this.#tallies.length,
      monomials.length,
      arena.putIntegers(recipes),
    );
    this.#headerDoubles = arena.kernel.headerBytes() >> 3;
    this.#triangleDoubles = arena.kernel.triangleBytes() >> 3;
    this.#start = arena.top;
    this.#stride = 8 * this.doublesFor(1, 1);
  }

  /** The memory that so many groups and triangles take. */
  doublesFor(groups: number, triangles: number): number {
    return groups * this.#headerDoubles + triangles * this.#triangleDoubles;
  }

  /** Makes sure of so many groups and triangles. */
  extend(groups: number, triangles: number): void {
    const { arena } = this;
    const added = this.doublesFor(groups - this.#groupCount, triangles - this.#triangleCount);
    let next = arena.zeros(added);
    // The next records follow these without a gap.
    arena.top = next + 8 * added;
    const list = (addresses: Int32Array, from: number, to: number, doubles: number) => {
      const longer = withRoom(addresses, to);
      for (let code = from; code < to; code++, next += 8 * doubles) longer[code] = next;
      return longer;
    };
    if (this.#hasFactors) {
      this.#headers = list(this.#headers, this.#groupCount, groups, this.#headerDoubles);
      this.#triangles = list(this.#triangles, this.#triangleCount, triangles, this.#triangleDoubles);
    }
    [this.#groupCount, this.#triangleCount] = [groups, triangles];
  }

  /** Adds each row to the group and the triangle of its codes. */
  add(groups: Int32Array, triangles: Int32Array, { columns, weights }: GroupRows): void {
    const { arena } = this;
    const { top } = arena;
    const rows = groups.length;
    const addresses = arena.reserve(rows);
    const list = arena.integers.subarray(addresses / 4);
    for (let row = 0; row < rows; row++) {
      list[row] = this.headerAt(groups[row]);
      list[rows + row] = this.triangleAt(triangles[row]);
    }
    arena.kernel.addRows(
      addresses,
      addresses + 4 * rows,
      arena.putIntegers(columns.map((column) => arena.put(column))),
      weights ? arena.put(weights) : 0,
      rows,
      arena.zeros(arena.kernel.scratchBytes() / 8),
    );
    arena.top = top;
  }

  /** Takes sums that were made elsewhere. `tallies` has the count of rows, then those of `talliesOf`. */
  addHeader(group: number, atoms: readonly AtomRecord[], tallies: readonly number[]): void {
    const { doubles } = this.arena;
    let at = this.headerAt(group) / 8;
    for (const { shift, gain, min, max } of atoms)
      for (const value of [shift, gain, min, -max]) doubles[at++] = value;
    for (const tally of tallies) doubles[at++] += tally;
  }

  addProduct(triangle: number, a: number, b: number, value: Extended): void {
    const { doubles, kernel } = this.arena;
    const at = (this.triangleAt(triangle) + kernel.productAt(a, b)) / 8;
    [doubles[at], doubles[at + 2]] = add(this.product(triangle, a, b), value);
  }

  clear(group: number, triangles: readonly number[]): void {
    this.arena.view(this.headerAt(group), this.#headerDoubles).fill(0);
    for (const triangle of triangles)
      this.arena.view(this.triangleAt(triangle), this.#triangleDoubles).fill(0);
  }

  headerAt(group: number): Address {
    return this.#hasFactors ? this.#headers[group] : this.#start + group * this.#stride;
  }

  triangleAt(triangle: number): Address {
    return this.#hasFactors ? this.#triangles[triangle] : this.headerAt(triangle) + 8 * this.#headerDoubles;
  }

  /** The rows that a group's rows stand for. */
  n(group: number): number {
    const place = this.#tallies[0] === "frequency" ? 1 : 0;
    return this.arena.doubles[this.headerAt(group) / 8 + 4 * this.#atoms + place];
  }

  /** Nothing if that tally is not kept. */
  tally(group: number, tally: Tally): number | undefined {
    const place = this.#tallies.indexOf(tally);
    return place < 0 ? undefined : this.arena.doubles[this.headerAt(group) / 8 + 4 * this.#atoms + 1 + place];
  }

  atom(group: number, atom: number): AtomRecord {
    const [shift, gain, min, negatedMax] = this.arena.view(this.headerAt(group) + 32 * atom, 4);
    return { shift, gain, min, max: -negatedMax };
  }

  /** Σ w·a·b over a triangle's rows, for two monomials. */
  product(triangle: number, a: number, b: number): Extended {
    const at = (this.triangleAt(triangle) + this.arena.kernel.productAt(a, b)) / 8;
    return [this.arena.doubles[at], this.arena.doubles[at + 2]];
  }
}
