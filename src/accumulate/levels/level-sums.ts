import { lookUp } from "../../data/keys/arrays.ts";
import { type KeyPart, keyPart } from "../../data/keys.ts";
import type { Column } from "../../data/source.ts";
import type { Design } from "../../design/design.ts";
import type { Rows } from "../../design/load-batch.ts";
import { type Combinations, CombinationTable } from "./combinations.ts";
import { type EffectLevels, LevelDirectory } from "./directory.ts";
import { conversion, type Framing, type Layout, placeOf, plainLayout } from "./layout.ts";
import { identity, Records } from "./records.ts";

/** What absorbing needs beside the moments: DᵀWX and DᵀWD, where D holds the indicators of the levels. */
export interface LevelSums {
  readonly layout: Layout;
  /** A record for each level of every effect. */
  readonly records: Float64Array;
  readonly effects: readonly EffectLevels[];
  readonly combinations: Combinations;
}

/** Where each record of `sums` goes, given where each level goes. Unused records are zeros, and can go anywhere. */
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

/** The rows' keys, for each absorbed effect. Columns of numbers are borrowed from the batch. */
export function absorbedKeys(design: Design, rows: Rows): KeyPart[] {
  return design.absorbed.map(({ inputs }) =>
    inputs.flatMap((input) => {
      const column = rows.keys[input] as Column;
      return column instanceof Float64Array ? [column] : keyPart([column]);
    }),
  );
}

/** With one effect there is no table to keep: a combination is a level. */
export function combinationTable({ absorbed, weights }: Design): CombinationTable | undefined {
  return absorbed.length > 1 ? new CombinationTable(absorbed.length, weights !== undefined) : undefined;
}

export function finishLevelSums(
  layout: Layout,
  records: Float64Array,
  directory: LevelDirectory,
  table: CombinationTable | undefined,
  design: Design,
): LevelSums {
  const effects = directory.finish();
  if (table) return { layout, records, effects, combinations: table.finish() };
  const { places } = effects[0];
  const column = (place: number) => columnOf(records, layout.width, places, place);
  const weights = design.weights !== undefined && {
    weights: column(placeOf(1)),
    lows: column(placeOf(1) + 2),
  };
  const combinations = {
    count: places.length,
    codes: [identity(places.length)],
    rows: column(0),
    ...weights,
  };
  return { layout, records, effects, combinations };
}

/** One double from each of some records. */
export function columnOf(
  records: Float64Array,
  width: number,
  places: Int32Array,
  offset: number,
): Float64Array {
  const values = new Float64Array(places.length);
  for (let level = 0; level < values.length; level++) values[level] = records[places[level] * width + offset];
  return values;
}

/** The level sums of several sets of rows together. `merged` is the merge of their moments. */
export function mergeLevelSums(design: Design, parts: readonly LevelSums[], merged: Framing): LevelSums {
  const layout = plainLayout(design, merged);
  const directory = new LevelDirectory(design);
  const records = new Records(layout.width);
  const table = combinationTable(design);
  for (const part of parts.filter(({ combinations }) => combinations.count > 0)) {
    const levels = directory.add(part.effects.map(({ keys }) => keys));
    const targets = levels.map((own, effect) => directory.place(effect, own, new Int32Array(own.length)));
    records.growTo(directory.count);
    records.add(
      destinations(part, targets),
      part.records,
      part.layout.width,
      conversion(design, part.layout, layout),
    );
    const codes = levels.map((own, effect) => lookUp(own, part.combinations.codes[effect]));
    table?.add({ ...part.combinations, codes });
  }
  return finishLevelSums(layout, records.finish(), directory, table, design);
}
