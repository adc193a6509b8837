// A level's sums are one record of extended numbers, in pairs: two high parts, then their two low parts.

import { range } from "../../core/numbers.ts";
import type { Design } from "../../design/design.ts";
import { featureMap } from "../merge.ts";
import type { Moments } from "../moments.ts";

/** What the features of some rows are. */
export type Framing = Pick<Moments, "extents" | "frame" | "strata">;

export interface Layout extends Framing {
  /** The slot of each feature's sum. Slot 0 counts the rows, so the constant, whose sum is their weight, has slot 1. */
  readonly slots: readonly number[];
  /** Doubles in a record. */
  readonly width: number;
}

/** The features in order, in records with room for `room` of them. */
export function plainLayout(design: Design, { extents, frame, strata }: Framing, room = 0): Layout {
  const size = featureCount(design, { strata });
  const slots = range(size).map((feature) => feature + 1);
  return { extents, frame, strata, slots, width: widthFor(Math.max(size, room)) };
}

export function featureCount({ features }: Design, { strata }: Pick<Framing, "strata">): number {
  return features.offsets(strata)[features.families.length];
}

export function widthFor(features: number): number {
  return 4 * Math.ceil((features + 1) / 2);
}

/** Where a slot's high part lies in a record. Its low part is two doubles on. */
export function placeOf(slot: number): number {
  return 2 * slot - (slot % 2);
}

/** The kernel's operations that add a record in one layout to a record in another, whose strata include its own. */
export function conversion(design: Design, from: Layout, to: Layout): number[] {
  const features = featureMap(design, from, to.frame, to.strata).flatMap((combination, feature) =>
    [...combination].flatMap(([source, multiplier]) => [
      to.slots[feature],
      from.slots[source],
      ...multiplier,
    ]),
  );
  return [0, 0, 1, 0, ...features];
}
