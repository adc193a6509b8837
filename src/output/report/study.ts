import type { Figures } from "../../inference/effects.ts";
import type { EventStudy, Period } from "../../inference/event-study.ts";
import { type ChangeWriter, includesZero } from "./change.ts";
import { present } from "./wording.ts";

/** The ends of an event study, and how many of its periods differ from the reference. */
export function readStudy(study: EventStudy, writer: ChangeWriter): string {
  const { period, slope, scale, periods } = study;
  const known = (some: readonly Period[]) =>
    some.flatMap(({ level, coefficient }) => (coefficient ? [{ ...coefficient, level }] : []));
  const references = periods.filter(({ isReference }) => isReference).map(({ level }) => level);
  const split = scale ? periods.findLastIndex(({ isReference }) => isReference) : -1;
  const [before, after] = [periods.slice(0, split + 1), periods.slice(split + 1)].map(known);
  const isSplit = before.length > 0 && after.length > 0;
  const told = isSplit ? after : known(periods);
  const ordered = scale ? told : told.toSorted((a, b) => (a.estimate ?? 0) - (b.estimate ?? 0));
  const ends = [...new Set([ordered[0], ordered[ordered.length - 1]])].map(
    (end) => `${writer.full(end)} where ${period} is ${end.level}`,
  );
  const opening = present([
    references.length > 0 && `compared with where ${period} is ${references.join(" or ")}`,
    slope && `for each increase of 1 in ${slope}`,
    `${writer.subject} is ${ends.join(", and ")}.`,
  ]).join(", ");
  const count = (some: readonly Figures[]) =>
    `${some.filter((figures) => !includesZero(figures)).length} of ${some.length}`;
  const tally = isSplit ? `${count(after)} after the reference, and ${count(before)} before it` : count(told);
  const isTested = known(periods).every(({ confLow }) => confLow !== null);
  const sentences = [
    references.length > 0 || slope ? opening[0].toUpperCase() + opening.slice(1) : opening,
    isTested && `Intervals that exclude 0: ${tally}.`,
  ];
  return present(sentences).join(" ");
}
