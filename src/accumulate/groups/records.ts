import type { Extended } from "../../core/extended.ts";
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
    this.#headerDoubles = arena.kernel.headerBytes() / 8;
    this.#triangleDoubles = arena.kernel.triangleBytes() / 8;
  }

  /** The memory that so many groups and triangles take. */
  doublesFor(groups: number, triangles: number): number {
    return groups * this.#headerDoubles + triangles * this.#triangleDoubles;
  }

  /** Makes sure of so many groups and triangles. */
  extend(groups: number, triangles: number): void {
    this.#headers = withRoom(this.#headers, groups);
    this.#triangles = withRoom(this.#triangles, triangles);
    let next = this.arena.zeros(this.doublesFor(groups - this.#groupCount, triangles - this.#triangleCount));
    const claim = (doubles: number) => {
      next += 8 * doubles;
      return next - 8 * doubles;
    };
    while (this.#groupCount < groups) {
      this.#headers[this.#groupCount++] = claim(this.#headerDoubles);
      // A triangle next to its header shares its page of memory.
      if (!this.#hasFactors) this.#triangles[this.#triangleCount++] = claim(this.#triangleDoubles);
    }
    while (this.#triangleCount < triangles)
      this.#triangles[this.#triangleCount++] = claim(this.#triangleDoubles);
  }

  /** Adds each row to the group and the triangle of its codes. */
  add(groups: Int32Array, triangles: Int32Array, { columns, weights }: GroupRows): void {
    const { arena } = this;
    const { top } = arena;
    arena.kernel.addRows(
      this.#putAddresses(this.#headers, groups),
      this.#putAddresses(this.#triangles, triangles),
      arena.putIntegers(columns.map((column) => arena.put(column))),
      weights ? arena.put(weights) : 0,
      groups.length,
      arena.zeros(arena.kernel.scratchBytes() / 8),
    );
    arena.top = top;
  }

  #putAddresses(addresses: Int32Array, codes: Int32Array): Address {
    const list = this.arena.reserve(codes.length / 2);
    const target = this.arena.integers.subarray(list / 4);
    for (let row = 0; row < codes.length; row++) target[row] = addresses[codes[row]];
    return list;
  }

  headerAt(group: number): Address {
    return this.#headers[group];
  }

  triangleAt(triangle: number): Address {
    return this.#triangles[triangle];
  }

  /** The rows that a group's rows stand for. */
  n(group: number): number {
    const place = this.#tallies[0] === "frequency" ? 1 : 0;
    return this.arena.doubles[this.#headers[group] / 8 + 4 * this.#atoms + place];
  }

  /** Nothing if that tally is not kept. */
  tally(group: number, tally: Tally): number | undefined {
    const place = this.#tallies.indexOf(tally);
    return place < 0 ? undefined : this.arena.doubles[this.#headers[group] / 8 + 4 * this.#atoms + 1 + place];
  }

  atom(group: number, atom: number): AtomRecord {
    const [shift, gain, min, negatedMax] = this.arena.view(this.#headers[group] + 32 * atom, 4);
    return { shift, gain, min, max: -negatedMax };
  }

  /** Σ w·a·b over a triangle's rows, for two monomials. */
  product(triangle: number, a: number, b: number): Extended {
    const at = (this.#triangles[triangle] + this.arena.kernel.productAt(a, b)) / 8;
    return [this.arena.doubles[at], this.arena.doubles[at + 2]];
  }
}
