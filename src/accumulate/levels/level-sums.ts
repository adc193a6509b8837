import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { formatCount } from "../../core/text.ts";
import { lookUp, withRoom } from "../../data/keys/arrays.ts";
import { KeyIndex, type KeyPart, keyPart } from "../../data/keys.ts";
import type { Column } from "../../data/source.ts";
import type { Design, Key } from "../../design/design.ts";
import type { Rows } from "../../design/load-batch.ts";
import { type Combinations, CombinationTable } from "./combinations.ts";
import { type Basis, conversion, type Layout, plainLayout } from "./layout.ts";
import { Records } from "./records.ts";

/** What absorbing needs beside the moments: DᵀWX and DᵀWD, where D holds the indicators of the levels. */
export interface LevelSums {
  readonly layout: Layout;
  /** A record for each level of every effect. */
  readonly records: Float64Array;
  readonly effects: readonly EffectLevels[];
  readonly combinations: Combinations;
}

export interface EffectLevels {
  /** Row i is level i. */
  readonly keys: KeyPart;
  /** Each level's record. */
  readonly places: Int32Array;
}

/** An empty index of an effect's levels. */
function levelIndex({ label, inputs }: Key): KeyIndex {
  const most = LIMITS.absorbedLevels;
  const exceeded = () =>
    new LeastsqError("LIMIT", `This absorbed effect has more than ${formatCount(most)} levels.`, {
      place: { column: label },
      remedy: "Absorb a coarser column, or fit the data in parts.",
    });
  return new KeyIndex(inputs.length, { most, exceeded });
}

/** Numbers the levels of every effect, and gives each a record, as they appear. */
export class LevelDirectory {
  /** Levels of all the effects together. */
  count = 0;
  readonly #indices: KeyIndex[];
  readonly places: Int32Array[];

  constructor({ absorbed }: Design) {
    this.#indices = absorbed.map(levelIndex);
    this.places = absorbed.map(() => new Int32Array(0));
  }

  /** For each effect, the level of each key. */
  add(keys: readonly KeyPart[]): Int32Array[] {
    return this.#indices.map((index, effect) => {
      const known = index.count;
      const codes = index.add(keys[effect]);
      const { count } = index;
      const places = withRoom(this.places[effect], count);
      for (let level = known; level < count; level++) places[level] = this.count++;
      this.places[effect] = places;
      return codes;
    });
  }

  finish(): EffectLevels[] {
    return this.#indices.map((index, effect) => ({
      keys: index.toPart(),
      places: this.places[effect].subarray(0, index.count),
    }));
  }
}

/** Where each of the records of `sums` goes, given for each effect where each level goes. */
export function destinations(
  { effects, records, layout }: LevelSums,
  targets: readonly Int32Array[],
): Int32Array {
  const byRecord = new Int32Array(records.length / layout.width);
  effects.forEach(({ places }, effect) => {
    for (let level = 0; level < places.length; level++) byRecord[places[level]] = targets[effect][level];
  });
  return byRecord;
}

/** The rows' keys, for each absorbed effect. */
export function absorbedKeys(design: Design, rows: Rows): KeyPart[] {
  return design.absorbed.map(({ inputs }) => keyPart(inputs.map((input) => rows.keys[input] as Column)));
}

export function combinationTable(design: Design): CombinationTable {
  return new CombinationTable(design.absorbed.length, design.weights !== undefined);
}

/** The level sums of several sets of rows together. `merged` is the merge of their moments. */
export function mergeLevelSums(design: Design, parts: readonly LevelSums[], merged: Basis): LevelSums {
  const layout = plainLayout(design, merged);
  const directory = new LevelDirectory(design);
  const records = new Records(layout.width);
  const table = combinationTable(design);
  for (const part of parts.filter(({ combinations }) => combinations.count > 0)) {
    const levels = directory.add(part.effects.map(({ keys }) => keys));
    const targets = levels.map((own, effect) => lookUp(directory.places[effect], own));
    records.growTo(directory.count);
    records.add(
      destinations(part, targets),
      part.records,
      part.layout.width,
      conversion(design, part.layout, layout),
    );
    const codes = levels.map((own, effect) => lookUp(own, part.combinations.codes[effect]));
    table.add({ ...part.combinations, codes });
  }
  return { layout, records: records.finish(), effects: directory.finish(), combinations: table.finish() };
}
