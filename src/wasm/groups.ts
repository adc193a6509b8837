import { type Address, Arena, type Heap } from "./arena.ts";
import { binary } from "./generated/groups.ts";

/** The functions of kernel/groups, which documents them. */
interface Kernel extends Heap {
  describe(atoms: number, tallies: number, monomials: number, recipes: Address): void;
  headerBytes(): number;
  triangleBytes(): number;
  productAt(a: number, b: number): number;
  scratchBytes(): number;
  addRows(
    headers: Address,
    triangles: Address,
    columns: Address,
    weights: Address,
    rows: number,
    scratch: Address,
  ): void;
  workBytes(columns: number): number;
  describeModel(
    columns: number,
    intercept: boolean,
    weighted: boolean,
    monomials: Address,
    pieces: Address,
    bounds: Address,
    strata: number,
    work: Address,
  ): void;
  solve(header: Address, triangles: Address, dfResidual: number, out: Address): number;
}

export type GroupArena = Arena<Kernel>;

/** The sums of the groups stay in the kernel's memory, so each fit by group has a kernel of its own. */
export function groupArena(): GroupArena {
  return new Arena<Kernel>(binary);
}
