import { lookUp } from "../../data/keys/arrays.ts";

import type { Design } from "../../design/design.ts";

import { entry } from "../../wasm/matrix.ts";
import type { Moments } from "../moments.ts";
import type { CombinationTable } from "./combinations.ts";
import { LevelDirectory } from "./directory.ts";
import { conversion, featureCount, type Layout, plainLayout, widthFor } from "./layout.ts";
import type { LevelRows } from "./level-rows.ts";
import { combinationTable, finishLevelSums, type LevelSums } from "./level-sums.ts";
import { identity, Records } from "./records.ts";

/** Sums lose digits to a shift that is far from the mean. They keep theirs until it is this many deviations off. */
const MOST_DRIFT = 8;
/** The rows that the kernel stages at a time. */
const STAGED_ROWS = 128;

/** Adds up level sums over the batches of a pass. */
export class LevelAccumulator {
  readonly #design: Design;
  readonly #directory: LevelDirectory;
  readonly #combinations?: CombinationTable;
  #records?: Records;
  #layout?: Layout;
  /** Indicators take slots as they appear, so that a new one moves none of the others. */
  #indicatorSlots = new Map<string, number>();

  constructor(design: Design) {
    this.#design = design;
    this.#directory = new LevelDirectory(design);
    this.#combinations = combinationTable(design);
  }

  /** `moments` are those of all the rows so far, these included. */
  add(rows: LevelRows, moments: Moments): void {
    if (rows.count === 0) return;
    const layout = this.#layOut(moments);
    const codes = this.#directory.add(rows.keys);
    const slots = this.#design.features.families.map(({ set }, family) => {
      const ofStrata = rows.found.strata[set].map((labels) => this.#slotOf(family, labels));
      return lookUp(Int32Array.from(ofStrata), rows.found.indices[set]);
    });
    const records = this.#records as Records;
    records.growTo(this.#directory.count);
    this.#addRows(records, codes, rows, slots, layout);
    this.#combinations?.add({ count: rows.count, codes, rows: rows.frequency, weights: rows.weights });
  }

  /** Ends the accumulation. `moments` are those of all the rows. */
  total(moments: Moments): LevelSums {
    const layout = this.#layout ?? plainLayout(this.#design, moments);
    const records = this.#records?.finish() ?? new Float64Array();
    return finishLevelSums(layout, records, this.#directory, this.#combinations, this.#design);
  }

  /** Restating every level is slow, so the layout stays for as long as its frame and its room will do. */
  #layOut(moments: Moments): Layout {
    const design = this.#design;
    const old = this.#layout;
    const size = featureCount(design, moments);
    const outgrown = old !== undefined && widthFor(size) > old.width;
    const keeps = old !== undefined && !outgrown && !this.#hasDrifted(old, moments);
    const base = keeps ? old : plainLayout(design, moments, outgrown ? Math.ceil(1.25 * size) : 0);
    if (!keeps) {
      this.#indicatorSlots.clear();
      const before = this.#records;
      this.#records = new Records(base.width);
      if (old && before) {
        this.#records.growTo(before.count);
        this.#records.add(identity(before.count), before.finish(), old.width, conversion(design, old, base));
      }
    }
    const { extents, strata } = moments;
    const { monomials, families } = design.features;
    const indicators = families.flatMap(({ set }, family) =>
      strata[set].map((labels) => this.#slotOf(family, labels)),
    );
    this.#layout = {
      ...base,
      extents,
      strata,
      slots: [...base.slots.slice(0, monomials.length), ...indicators],
    };
    return this.#layout;
  }

  #hasDrifted({ frame: held }: Layout, { frame, gram }: Moments): boolean {
    return this.#design.features.monomials.some(({ atoms }, feature) => {
      if (atoms.length !== 1) return false;
      const [atom] = atoms;
      const deviation = frame.scale[atom] * Math.sqrt(entry(gram, feature, feature) / entry(gram, 0, 0));
      const drift = Math.abs(frame.shift[atom] - held.shift[atom]);
      return frame.scale[atom] !== held.scale[atom] || drift > MOST_DRIFT * deviation;
    });
  }

  #slotOf(family: number, labels: readonly string[]): number {
    const slots = this.#indicatorSlots;
    const name = JSON.stringify([family, labels]);
    if (!slots.has(name)) slots.set(name, 1 + this.#design.features.monomials.length + slots.size);
    return slots.get(name) as number;
  }

  #addRows(
    records: Records,
    codes: readonly Int32Array[],
    rows: LevelRows,
    slots: Int32Array[],
    { frame }: Layout,
  ): void {
    const { arena } = records;
    const { monomials, families } = this.#design.features;
    const columns = rows.atoms.map((values) => (values ? arena.put(values) : 0));
    const recipes = monomials.slice(1).flatMap(({ atoms, parent }) => {
      const atom = atoms[atoms.length - 1];
      return [parent, columns[atom], frame.shift[atom], 1 / frame.scale[atom]];
    });
    const familyList = families.flatMap(({ monomial }, family) => [
      arena.putIntegers(slots[family]),
      monomial,
    ]);
    const places = codes.map((levels, effect) => {
      const address = arena.reserve(levels.length / 2);
      this.#directory.place(effect, levels, arena.integers.subarray(address / 4));
      return address;
    });
    arena.kernel.addRows(
      records.address,
      records.bytes,
      arena.putIntegers(places),
      places.length,
      rows.count,
      rows.weights ? arena.put(rows.weights) : 0,
      rows.frequency ? arena.put(rows.frequency) : 0,
      arena.put(recipes),
      monomials.length,
      arena.putIntegers(familyList),
      families.length,
      arena.zeros(STAGED_ROWS * widthFor(monomials.length)),
    );
  }
}
