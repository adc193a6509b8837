import * as v from "valibot";
import { range, sum } from "../../core/numbers.ts";
import { KeyIndex, type KeyPart, keyPart } from "../../data/keys.ts";
import type { Design } from "../../design/design.ts";
import { type Framing, placeOf, plainLayout } from "./layout.ts";
import { type LevelSums, mergeLevelSums } from "./level-sums.ts";
import { identity } from "./records.ts";

export const integers = (least: number) => v.array(v.pipe(v.number(), v.safeInteger(), v.minValue(least)));

/** For each column of a key, each level's label. */
export const labelsSchema = () => v.array(v.array(v.string()));

export function levelSumsSchema() {
  const numbers = v.array(v.pipe(v.number(), v.finite()));
  return v.object({
    effects: v.array(v.object({ labels: labelsSchema(), sums: numbers })),
    combinations: v.object({
      levels: v.array(integers(0)),
      rows: integers(1),
      weights: v.optional(v.array(v.pipe(v.number(), v.finite(), v.gtValue(0)))),
      lows: v.optional(numbers),
    }),
  });
}

/**
 * Level sums as JSON, which is also what a database's GROUP BY can supply. An effect's `sums` hold, for each level and
 * then each feature of the moments, Σ w × feature as a high part and a low part. `combinations` has, for each effect,
 * each combination's level; then its rows; and in a weighted fit its total weight, with that number's low part.
 */
export type SavedLevelSums = v.InferOutput<ReturnType<typeof levelSumsSchema>>;

export function saveLevelSums(design: Design, sums: LevelSums, moments: Framing): SavedLevelSums {
  const { layout, records, effects, combinations } = mergeLevelSums(design, [sums], moments);
  const { count, codes, rows = new Array<number>(count).fill(1), weights, lows = [] } = combinations;
  return {
    effects: effects.map(({ keys, places }) => {
      const values: number[] = [];
      for (const place of places) {
        const start = place * layout.width;
        for (const slot of layout.slots)
          values.push(records[start + placeOf(slot)], records[start + placeOf(slot) + 2]);
      }
      return { labels: labelsOf(keys), sums: values };
    }),
    combinations: {
      levels: codes.map((levels) => [...levels]),
      rows: [...rows],
      ...(weights && { weights: [...weights], lows: [...lows] }),
    },
  };
}

/** Returns nothing if the saved parts do not fit the design, the moments or one another. */
export function loadLevelSums(
  design: Design,
  saved: SavedLevelSums,
  moments: Framing,
): LevelSums | undefined {
  const layout = plainLayout(design, moments);
  const { levels, rows, weights, lows } = saved.combinations;
  const parts = saved.effects.map(({ labels }, effect) =>
    keysOf(labels, design.absorbed[effect]?.inputs.length),
  );
  const counts = saved.effects.map(({ labels }) => labels[0]?.length);
  const sound =
    [parts, levels].every(({ length }) => length === design.absorbed.length) &&
    (weights === undefined) === (design.weights === undefined) &&
    [...levels, weights ?? rows, lows ?? rows].every(({ length }) => length === rows.length) &&
    saved.effects.every(
      ({ sums }, effect) =>
        parts[effect] &&
        sums.length === 2 * counts[effect] * layout.slots.length &&
        usesAll(levels[effect], counts[effect]),
    );
  if (!sound) return undefined;
  const records = new Float64Array(sum(counts) * layout.width);
  let placed = 0;
  const effects = saved.effects.map(({ sums }, effect) => {
    const places = identity(counts[effect]).map((level) => placed + level);
    placed += places.length;
    let at = 0;
    for (const place of places) {
      for (const slot of layout.slots) {
        records[place * layout.width + placeOf(slot)] = sums[at++];
        records[place * layout.width + placeOf(slot) + 2] = sums[at++];
      }
    }
    for (const [combination, level] of levels[effect].entries())
      records[places[level] * layout.width] += rows[combination];
    return { keys: parts[effect] as KeyPart, places };
  });
  return {
    layout,
    records,
    effects,
    combinations: {
      count: rows.length,
      codes: levels.map((codes) => Int32Array.from(codes)),
      rows: Float64Array.from(rows),
      ...(weights && {
        weights: Float64Array.from(weights),
        lows: lows ? Float64Array.from(lows) : new Float64Array(rows.length),
      }),
    },
  };
}

/** Whether the levels that occur are exactly those below `count`. */
function usesAll(levels: readonly number[], count: number): boolean {
  const used = new Uint8Array(count);
  for (const level of levels) used[level] = 1;
  return !used.includes(0) && levels.every((level) => level < count);
}

export function labelsOf(keys: KeyPart): string[][] {
  const index = KeyIndex.from(keys);
  const levels = range(index.count).map((level) => index.labels(level));
  return keys.map((_, column) => levels.map((labels) => labels[column]));
}

/** The inverse of `labelsOf`. Returns nothing unless there are `columns` of one length, and no level comes twice. */
export function keysOf(labels: readonly (readonly string[])[], columns?: number): KeyPart | undefined {
  if (labels.length !== columns || labels.some(({ length }) => length !== labels[0].length)) return undefined;
  const keys = keyPart(labels.map((column) => ({ codes: identity(column.length), labels: column })));
  return KeyIndex.from(keys).count === labels[0].length ? keys : undefined;
}
