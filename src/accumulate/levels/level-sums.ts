import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { formatCount } from "../../core/text.ts";
import { lookUp } from "../../data/keys/arrays.ts";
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
  readonly effects: readonly EffectSums[];
  readonly combinations: Combinations;
}

export interface EffectSums {
  readonly count: number;
  /** Row i is level i. */
  readonly keys: KeyPart;
  /** A record for each level. */
  readonly records: Float64Array;
}

/** An empty index of an effect's levels. */
export function levelIndex({ label, inputs }: Key): KeyIndex {
  const most = LIMITS.absorbedLevels;
  const exceeded = () =>
    new LeastsqError("LIMIT", `This absorbed effect has more than ${formatCount(most)} levels.`, {
      place: { column: label },
      remedy: "Absorb a coarser column, or fit the data in parts.",
    });
  return new KeyIndex(inputs.length, { most, exceeded });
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
  const filled = parts.filter(({ combinations }) => combinations.count > 0);
  const conversions = filled.map((part) => conversion(design, part.layout, layout));
  const renumbered = filled.map((): Int32Array[] => []);
  const effects = design.absorbed.map((key, effect) => {
    const index = levelIndex(key);
    const records = new Records(layout.width);
    filled.forEach((part, at) => {
      const codes = index.add(part.effects[effect].keys);
      records.growTo(index.count);
      records.add(codes, part.effects[effect].records, part.layout.width, conversions[at]);
      renumbered[at].push(lookUp(codes, part.combinations.codes[effect]));
    });
    return { count: index.count, keys: index.toPart(), records: records.finish() };
  });
  const table = combinationTable(design);
  for (const [at, { combinations }] of filled.entries())
    table.add({ ...combinations, codes: renumbered[at] });
  return { layout, effects, combinations: table.finish() };
}
