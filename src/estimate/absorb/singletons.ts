import { columnOf, type LevelSums } from "../../accumulate/levels/level-sums.ts";

/** A singleton is a row that is alone in one of its levels. Its effect fits it exactly, so it tells nothing. */
export interface Singletons {
  /** Their combinations, in an order in which each is alone once those before it are gone. */
  readonly combinations: readonly number[];
  /** The effect in which each is alone. */
  readonly effects: readonly number[];
  /** 1 for each combination that is a singleton. */
  readonly dropped: Uint8Array;
  /** For each effect, the rows that each level has left. */
  readonly rows: readonly Float64Array[];
  /** For each effect, how many levels have rows left. */
  readonly levels: readonly number[];
}

/** Dropping one singleton can make another, so this goes on until none is left. */
export function findSingletons({ layout, records, effects, combinations }: LevelSums): Singletons {
  const { count, codes } = combinations;
  const rows = effects.map(({ places }) => columnOf(records, layout.width, places, 0));
  const levels = effects.map(({ places }) => places.length);
  const found = { combinations: [] as number[], effects: [] as number[], dropped: new Uint8Array(count) };
  if (!rows.some((counts) => counts.includes(1))) return { ...found, rows, levels };

  // The exclusive or of a level's combinations is, once it has only one, that combination.
  const remaining = levels.map((size, effect) => exclusiveOrs(codes[effect], size));
  const waiting: number[] = [];
  rows.forEach((counts, effect) => {
    for (let level = 0; level < counts.length; level++) if (counts[level] === 1) waiting.push(effect, level);
  });
  for (let next = 0; next < waiting.length; next += 2) {
    if (rows[waiting[next]][waiting[next + 1]] === 0) continue;
    const combination = remaining[waiting[next]][waiting[next + 1]];
    found.combinations.push(combination);
    found.effects.push(waiting[next]);
    found.dropped[combination] = 1;
    for (let effect = 0; effect < codes.length; effect++) {
      const level = codes[effect][combination];
      const left = --rows[effect][level];
      remaining[effect][level] ^= combination;
      if (left === 1) waiting.push(effect, level);
      if (left === 0) levels[effect]--;
    }
  }
  return { ...found, rows, levels };
}

function exclusiveOrs(codes: Int32Array, levels: number): Int32Array {
  const totals = new Int32Array(levels);
  for (let at = 0; at < codes.length; at++) totals[codes[at]] ^= at;
  return totals;
}
