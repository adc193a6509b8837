// Newey–West errors. Their meat is Σ k(d) sᵢ sⱼᵀ over the pairs of rows in one unit, where s is a row's score, d is
// the number of steps of time between the two, and k(d) = max(0, 1 − d / (L + 1)) is Bartlett's weight for L lags.

import { advice, option } from "../core/advice.ts";
import { LeastsqError, type Warning } from "../core/error.ts";
import { countOf } from "../core/text.ts";
import { KeyIndex, type KeyPart, keyPart } from "../data/keys.ts";
import type { Column, Store } from "../data/source.ts";
import type { Block } from "../design/block.ts";
import type { Design } from "../design/design.ts";
import type { Rows } from "../design/load-batch.ts";
import { positionOf, type TimeStep } from "../design/time/step.ts";
import { PAYLOAD, TIME, Timeline, type TimeRoles, UNIT } from "../design/time/timeline.ts";
import type { Arena } from "../wasm/algebra.ts";
import type { ExtendedMatrix } from "../wasm/matrix.ts";
import { BartlettSum, type ScoreShape, withSerialKernel } from "./serial-sum.ts";

/** A batch's scores, as records of a timeline, with their rows' units and times. */
export interface SerialScores {
  readonly shape: ScoreShape;
  readonly records: Float64Array;
  readonly key: KeyPart;
  readonly times?: Float64Array;
}

/** `scores` holds w·e. The block may be of any columns of `rows`. */
export function serialScores(
  arena: Arena,
  design: Design,
  rows: Rows,
  block: Block,
  scores: Float64Array,
): SerialScores {
  const { dense, rows: count } = block;
  const families = block.families.length;
  const bins = new Int32Array(count);
  for (let row = 0; row < count; row++) bins[row] = row;
  const sums = arena.zeros(count * dense);
  const features = arena.reserve((count * families) / 2);
  const values = arena.reserve(count * families);
  arena.kernel.scatterScores(sums, features, values, arena.putIntegers(bins), arena.put(scores), count);
  const { doubles, integers } = arena;
  const records = new Float64Array(count * (PAYLOAD + dense + 2 * families));
  for (let row = 0, from = sums >>> 3, to = 0; row < count; row++) {
    to += PAYLOAD;
    for (let feature = 0; feature < dense; feature++) records[to++] = doubles[from++];
    for (let at = row; at < count * families; at += count) {
      records[to++] = integers[(features >>> 2) + at];
      records[to++] = doubles[(values >>> 3) + at];
    }
  }
  return {
    shape: { dense, families },
    records,
    key: keyPart(design.panel?.inputs.map((input) => rows.keys[input] as Column) ?? []),
    times: design.time === undefined ? undefined : arena.take(rows.atoms[design.time], rows.count),
  };
}

export interface SerialMeat {
  readonly meat: ExtendedMatrix;
  readonly lags: number;
  /** The number of distinct times, which stands where the number of clusters does in the small-sample correction. */
  readonly periods: number;
  readonly warnings: readonly Warning[];
}

/** The scores of all batches. They are put in order of time at the end, through a store if there is one. */
export class SerialTotals {
  readonly #roles: TimeRoles;
  readonly #features: number;
  /** The distinct times of a panel. In a single series, every row has its own. */
  readonly #times?: KeyIndex;
  /** The first batch shows how wide a record is. */
  #scores?: { readonly timeline: Timeline; readonly shape: ScoreShape };

  constructor({ spec, panel, inputs }: Design, features: number, createStore?: () => Store) {
    const time = inputs.find(({ name }) => name === spec.time);
    const columns = panel?.inputs.map((input) => inputs[input].name) ?? [];
    this.#roles = { time, panel: columns, createStore };
    this.#features = features;
    if (time && panel) this.#times = new KeyIndex(1);
  }

  add({ shape, records, key, times }: SerialScores): void {
    this.#scores ??= { timeline: new Timeline(this.#roles, shape.dense + 2 * shape.families), shape };
    this.#scores.timeline.add(records, key, times);
    if (times) this.#times?.add([times]);
  }

  finish(given?: number): SerialMeat {
    if (!this.#scores) throw new TypeError("No scores were added.");
    const { timeline, shape } = this.#scores;
    const periods = this.#times?.count ?? (timeline.longest || timeline.count);
    try {
      const lags = lagsFor(periods, this.#roles.panel.length > 0, given);
      return { ...this.#sum(timeline, shape, lags), lags, periods };
    } finally {
      timeline.records.close();
    }
  }

  #sum(timeline: Timeline, shape: ScoreShape, lags: number): Pick<SerialMeat, "meat" | "warnings"> {
    const step = timeline.findStep();

    const walk: Walk = { unit: -1, time: 0, gaps: 0, nearest: Infinity };
    const length = CHUNK_ROWS * timeline.records.width;
    const room = new Float64Array(CHUNK_ROWS);
    const meat = withSerialKernel((arena) => {
      const sum = new BartlettSum(arena, this.#features, shape, lags, timeline.count);
      for (const block of timeline.records.blocks()) {
        for (let first = 0; first < block.length; first += length) {
          const records = block.subarray(first, first + length);
          sum.add(records, stepsOf(records, timeline, step, walk, room));
        }
      }
      return sum.total();
    });
    const { gaps, nearest } = walk;
    if (lags > 0 && nearest > lags && nearest < Infinity) throw timeline.scattered(step, lags);
    return { meat, warnings: gapWarnings(timeline, step, gaps, lags) };
  }
}

/** By default a panel of T periods has ⌊T^¼⌋ lags, as in fixest, and a single series has ⌊4 (T / 100)^(2/9)⌋. */
export function lagsFor(periods: number, isPanel: boolean, given?: number): number {
  if (periods < 2) {
    throw new LeastsqError("TOO_FEW_ROWS", "Newey–West errors need two periods or more, and there is one.", {
      remedy: advice`Use ${option("se", "hc1")} for rows that are all of one time.`,
    });
  }
  // The scores of one series sum to 0, so weights near 1 on every pair would shrink the errors to nothing.
  if (!isPanel && given !== undefined && given >= periods) {
    throw new LeastsqError(
      "BAD_OPTION",
      `A series of ${countOf(periods, "period")} has no room for ${countOf(given, "lag")}.`,
      {
        remedy: advice`Give ${option("lags")} a small share of the periods, or leave it out.`,
        value: given,
      },
    );
  }
  const usual = isPanel ? Math.sqrt(Math.sqrt(periods)) : 4 * (periods / 100) ** (2 / 9);
  return given ?? Math.min(Math.floor(usual), periods - 1);
}

export function gapWarnings(timeline: Timeline, step: TimeStep, gaps: number, lags: number): Warning[] {
  const consequence = `Rows count as correlated up to ${countOf(lags, "step")} apart, gaps included.`;
  return timeline.warnings(step, lags > 0 ? gaps : 0, consequence);
}

/** Rows to go through at a time: few enough to stay in the cache. */
const CHUNK_ROWS = 1024;

/** The last row so far, the gaps between rows, and the fewest steps between two. */
interface Walk {
  unit: number;
  time: number;
  gaps: number;
  nearest: number;
}

/** The steps from each record back to the one before it, or Infinity for a unit's first. They are written in `room`. */
function stepsOf(
  records: Float64Array,
  timeline: Timeline,
  step: TimeStep,
  walk: Walk,
  room: Float64Array,
): Float64Array {
  const { width } = timeline.records;
  let { unit, time, gaps, nearest } = walk;
  let position = positionOf(time, step);
  for (let at = 0, row = 0; at < records.length; at += width, row++) {
    const next = positionOf(records[at + TIME], step);
    const steps = records[at + UNIT] === unit ? Math.floor((next - position) / step.size + 0.5) : Infinity;
    if (steps === 0) throw timeline.repeated(unit, time, records[at + TIME]);
    if (steps > 1 && steps < Infinity) gaps++;
    if (steps < nearest) nearest = steps;
    room[row] = steps;
    unit = records[at + UNIT];
    time = records[at + TIME];
    position = next;
  }
  Object.assign(walk, { unit, time, gaps, nearest });
  return room.subarray(0, records.length / width);
}
