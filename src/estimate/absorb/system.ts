// The equations (DᵀWD) α = DᵀWX for the effects α of every feature, laid out in a kernel's memory.

import { conversion, plainLayout } from "../../accumulate/levels/layout.ts";
import { destinations, type LevelSums } from "../../accumulate/levels/level-sums.ts";
import { checkMemory, Records } from "../../accumulate/levels/records.ts";
import type { Moments } from "../../accumulate/moments.ts";
import { sum } from "../../core/numbers.ts";
import type { Design } from "../../design/design.ts";
import type { LevelArena } from "../../wasm/absorb.ts";
import type { Address } from "../../wasm/arena.ts";
import type { Singletons } from "./singletons.ts";

/** The kernel works on this many features at a time. The constant is in no bundle. */
export const BUNDLE = 4;

/** The combinations, ordered by their level of the major effect. See `useGraph` in the kernel. */
export interface Graph {
  readonly count: number;
  /** How many effects are solved for beside the major. */
  readonly width: number;
  readonly starts: Address;
  readonly others: Address;
  /** 0 if every weight is 1. */
  readonly weights: Address;
}

export interface System {
  readonly arena: LevelArena;
  /** The major's levels, then the rest that are solved for, then the singleton rows, then all other levels. */
  readonly records: Records;
  /** For each effect, the record of each level. */
  readonly places: readonly Int32Array[];
  readonly bundles: number;
  /** The levels of the largest effect, which is eliminated. */
  readonly majors: number;
  /** The levels of each of the other effects that are solved for, and their total. */
  readonly sizes: readonly number[];
  readonly rest: number;
  readonly graph: Graph;
}

/** `solved` lists the effects to solve for, the major first. */
export function buildSystem(
  arena: LevelArena,
  design: Design,
  moments: Moments,
  sums: LevelSums,
  singletons: Singletons,
  solved: readonly number[],
): System {
  const bundles = Math.ceil((moments.gram.width - 1) / BUNDLE);
  const layout = plainLayout(design, moments, 1 + BUNDLE * bundles);
  const [majors, ...sizes] = solved.map((effect) => singletons.levels[effect]);
  const rest = sum(sizes);
  const places = placeLevels(sums, singletons, solved);
  const records = new Records(layout.width, arena);
  records.growTo(sum(places.map(({ length }) => length)));
  records.add(
    destinations(sums, places),
    sums.records,
    sums.layout.width,
    conversion(design, sums.layout, layout),
  );
  removeSingletons(records, sums, singletons, places, layout.slots);
  const graph = placeGraph(arena, sums, singletons, solved, places, majors);
  return { arena, records, places, bundles, majors, sizes, rest, graph };
}

/** Room for doubles, which the levels may need more of than a kernel has. */
export function reserve(arena: LevelArena, count: number): Address {
  checkMemory(arena.top + 8 * count);
  return arena.reserve(count);
}

export function integersAt(arena: LevelArena, address: Address, count: number): Int32Array {
  return arena.integers.subarray(address / 4, address / 4 + count);
}

function placeLevels(sums: LevelSums, singletons: Singletons, solved: readonly number[]): Int32Array[] {
  const places = sums.effects.map((effect) => new Int32Array(effect.places.length).fill(-1));
  let next = 0;
  for (const effect of solved) {
    const [own, rows] = [places[effect], singletons.rows[effect]];
    for (let level = 0; level < own.length; level++) if (rows[level] > 0) own[level] = next++;
  }
  singletons.effects.forEach((effect, at) => {
    places[effect][sums.combinations.codes[effect][singletons.combinations[at]]] = next++;
  });
  for (const own of places)
    for (let level = 0; level < own.length; level++) if (own[level] < 0) own[level] = next++;
  return places;
}

/** When a singleton's turn comes, the sums of the level that it is alone in are its own. They leave its other levels. */
function removeSingletons(
  records: Records,
  { combinations: { codes } }: LevelSums,
  { combinations, effects }: Singletons,
  places: readonly Int32Array[],
  slots: readonly number[],
): void {
  const { arena, address, bytes } = records;
  const count = combinations.length * (codes.length - 1);
  const { top } = arena;
  const operations = arena.put(slots.flatMap((slot) => [slot, slot, -1, 0]));
  const [targets, sources] = [reserve(arena, count / 2), reserve(arena, count / 2)];
  let pair = 0;
  combinations.forEach((combination, at) => {
    const alone = effects[at];
    for (let effect = 0; effect < codes.length; effect++) {
      if (effect === alone) continue;
      arena.integers[targets / 4 + pair] = places[effect][codes[effect][combination]];
      arena.integers[sources / 4 + pair++] = places[alone][codes[alone][combination]];
    }
  });
  arena.kernel.addCombined(address, bytes, targets, address, bytes, sources, count, operations, slots.length);
  arena.top = top;
}

/** A counting sort of the combinations by their major level. */
function placeGraph(
  arena: LevelArena,
  { combinations }: LevelSums,
  { dropped, rows }: Singletons,
  [major, ...rest]: readonly number[],
  places: readonly Int32Array[],
  majors: number,
): Graph {
  const width = rest.length;
  if (width === 0) return { count: 0, width, starts: 0, others: 0, weights: 0 };
  const { codes, lows, weights: given = combinations.rows } = combinations;
  const lengths = combinations.rows ? countByLevel(codes[major], dropped, rows[major].length) : rows[major];
  const next = startsOf(lengths, majors);
  const count = next[majors];
  const starts = arena.putIntegers(next);
  const others = reserve(arena, (count * width) / 2);
  const [weights, lowParts] = [given, lows].map((values) => (values ? reserve(arena, count) : 0));
  const offsets = rest.map((effect) => places[effect].map((place) => 8 * BUNDLE * (place - majors)));
  const room = new Int32Array(CHUNK);
  for (let first = 0; first < combinations.count; first += CHUNK) {
    const spots = room.subarray(0, combinations.count - first);
    findSpots(spots, codes[major].subarray(first), places[major], dropped.subarray(first), next);
    rest.forEach((effect, column) => {
      const out = integersAt(arena, others + 4 * column, count * width);
      scatterLevels(out, width, spots, codes[effect].subarray(first), offsets[column]);
    });
    if (given) scatterValues(arena.view(weights, count), spots, given.subarray(first));
    if (lows) scatterValues(arena.view(lowParts, count), spots, lows.subarray(first));
  }
  arena.kernel.useGraph(starts, others, width, weights, lowParts);
  return { count, width, starts, others, weights };
}

/** Combinations to sort at a time. */
const CHUNK = 2048;

function countByLevel(codes: Int32Array, dropped: Uint8Array, levels: number): Float64Array {
  const counts = new Float64Array(levels);
  for (let at = 0; at < codes.length; at++) counts[codes[at]] += 1 - dropped[at];
  return counts;
}

/** The running total of the lengths that are not zero. */
function startsOf(lengths: Float64Array, majors: number): Int32Array {
  const starts = new Int32Array(majors + 1);
  for (let level = 0, major = 0; level < lengths.length; level++) {
    if (lengths[level] === 0) continue;
    starts[major + 1] = starts[major] + lengths[level];
    major++;
  }
  return starts;
}

/** Each combination's position in the order, or −1. */
function findSpots(
  spots: Int32Array,
  codes: Int32Array,
  places: Int32Array,
  dropped: Uint8Array,
  next: Int32Array,
): void {
  for (let at = 0; at < spots.length; at++) spots[at] = dropped[at] ? -1 : next[places[codes[at]]]++;
}

function scatterLevels(
  out: Int32Array,
  step: number,
  spots: Int32Array,
  codes: Int32Array,
  offsets: Int32Array,
): void {
  for (let at = 0; at < spots.length; at++) if (spots[at] >= 0) out[spots[at] * step] = offsets[codes[at]];
}

function scatterValues(out: Float64Array, spots: Int32Array, values: Float64Array): void {
  for (let at = 0; at < spots.length; at++) if (spots[at] >= 0) out[spots[at]] = values[at];
}

/** The total weight of the level in a record. */
export function weightAt({ arena, records }: System, place: number): number {
  return arena.doubles[records.address / 8 + place * records.width + 1];
}

/** The byte at which a bundle's sums start in a record. */
export function bundleOffset(bundle: number): number {
  return 32 + 16 * BUNDLE * bundle;
}
