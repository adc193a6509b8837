import type { SortedSpool } from "../../run/spool.ts";
import { RecordQueue } from "./queue.ts";
import { positionOf, type TimeStep } from "./step.ts";
import { PAYLOAD, TIME, UNIT } from "./timeline.ts";

/** A record of the timeline holds its row's number, then the value of each lag's column. */
export const ROW = PAYLOAD;
export const VALUES = ROW + 1;
/** A matched record holds its row's number, a zero, then the value of each lag. */
export const LAGGED = 2;

const BLOCK_RECORDS = 4096;

export interface Matches {
  /** Neighbours in a unit, those of them that are within the longest lag, and those more than a step apart. */
  neighbours: number;
  near: number;
  gaps: number;
  /** The first two records that fall in one step of time. The matching stops there. */
  repeat?: { readonly unit: number; readonly times: number[]; readonly rows: number[] };
}

/** Walks through the ordered records, holding only those within the longest lag, and adds each row's lags to `out`. */
export function matchLags(
  ordered: SortedSpool,
  steps: readonly number[],
  step: TimeStep,
  out: SortedSpool,
): Matches {
  const { size, slack } = step;
  const count = steps.length;
  const reach = Math.max(...steps.map(Math.abs)) * size + slack;
  // A queued record is a matched record, then its position, then its own values.
  const POSITION = LAGGED + count;
  const OWN = POSITION + 1;
  const queue = new RecordQueue(OWN + count);
  /** For each lag, the oldest queued record that is not too old for it. */
  const partners = steps.map(() => 0);
  const matches: Matches = { neighbours: 0, near: 0, gaps: 0 };
  let block = new Float64Array(BLOCK_RECORDS * POSITION);
  let length = 0;
  let [unit, time, position, row] = [-1, 0, 0, 0];

  const release = (before: number) => {
    for (const { values } = queue; queue.first < queue.end; queue.first++) {
      const at = queue.at(queue.first);
      if (values[at + POSITION] >= before) return;
      for (let part = 0; part < POSITION; part++) block[length++] = values[at + part];
      if (length < block.length) continue;
      out.add(block);
      [block, length] = [new Float64Array(length), 0];
    }
  };

  const enter = (records: Float64Array, from: number) => {
    const at = queue.push();
    const { values } = queue;
    values[at] = row;
    values[at + POSITION] = position;
    for (let lag = 0; lag < count; lag++) {
      values[at + OWN + lag] = records[from + VALUES + lag];
      values[at + LAGGED + lag] = Number.NaN;
      const distance = Math.abs(steps[lag]) * size;
      let partner = Math.max(partners[lag], queue.first);
      while (position - values[queue.at(partner) + POSITION] > distance + slack) partner++;
      partners[lag] = partner;
      const earlier = queue.at(partner);
      if (position - values[earlier + POSITION] < distance - slack) continue;
      if (steps[lag] < 0) values[earlier + LAGGED + lag] = values[at + OWN + lag];
      else values[at + LAGGED + lag] = values[earlier + OWN + lag];
    }
  };

  for (const records of ordered.blocks()) {
    for (let from = 0; from < records.length; from += ordered.width) {
      const next = positionOf(records[from + TIME], step);
      if (records[from + UNIT] === unit) {
        if (next - position <= slack) {
          const repeat = { unit, times: [time, records[from + TIME]], rows: [row, records[from + ROW]] };
          return { ...matches, repeat };
        }
        matches.neighbours++;
        if (next - position <= reach) matches.near++;
        if (next - position > size + slack) matches.gaps++;
        release(next - reach);
      } else release(Infinity);
      unit = records[from + UNIT];
      time = records[from + TIME];
      row = records[from + ROW];
      position = next;
      enter(records, from);
    }
  }
  release(Infinity);
  out.add(block.subarray(0, length));
  return matches;
}
