// How long one period is, judged from the times that occur.

import { countOf, formatNumber } from "../../core/text.ts";
import { DAY } from "../../data/cells/dates.ts";

/** Two rows are k steps apart if their positions differ by k × size, give or take the slack. Dates count in days. */
export interface TimeStep {
  readonly size: number;
  readonly slack: number;
  /** Set where only five days of the week count: the time of some week's first working day. */
  readonly weekStart?: number;
}

/** Visits each two neighbouring times of a unit, in order, until `visit` returns false. Returns whether it never did. */
export type Neighbours = (visit: (earlier: number, later: number, opensUnit: boolean) => boolean) => boolean;

export const UNIT_STEP: TimeStep = { size: 1, slack: 0 };

/** The mean month. Dates such as each month's first day, last working day or third Friday stay within 11 days of it. */
const MONTH: TimeStep = { size: 365.2425 / 12, slack: 11 };
/** Local midnight moves by an hour with summer time. */
const WHOLE_DAY: TimeStep = { size: 1, slack: 1.5 / 24 };
const MILLISECOND: TimeStep = { size: 1 / DAY, slack: 0.4 / DAY };
const MOST_DECIMALS = 6;
/** Day 0, 1970-01-01, was a Thursday. */
const SATURDAY = 2;

export function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}

/** A time on the scale that steps are measured on: itself, or a count of working days. */
export function positionOf(time: number, { weekStart }: TimeStep): number {
  if (weekStart === undefined) return time;
  const day = Math.round(time - weekStart);
  const week = Math.floor(day / 7);
  const weekday = day - 7 * week;
  // New rows may fall on a weekend. They lie between Friday and Monday, a whole step from neither.
  return 5 * week + (weekday < 5 ? weekday : 4 + (weekday - 4) / 3);
}

/** The step of dates: whole months, whole days or working days, or else a part of a day. */
export function stepOfDates(neighbours: Neighbours): TimeStep | undefined {
  const step = multipleOf(MONTH, neighbours) ?? multipleOf(WHOLE_DAY, neighbours);
  if (!step) return evenStep(multipleOf(MILLISECOND, neighbours), neighbours);
  const weekStart = step.size === 1 ? findWeekStart(neighbours) : undefined;
  return weekStart === undefined ? step : { ...step, weekStart };
}

/** The step of numbers that are not all whole, such as the quarters 2020, 2020.25, 2020.5. */
export function stepOfFractions(neighbours: Neighbours): TimeStep | undefined {
  let exact: TimeStep | undefined;
  for (let decimals = 0; !exact && decimals <= MOST_DECIMALS; decimals++) {
    const size = 1 / 10 ** decimals;
    exact = multipleOf({ size, slack: size / 1000 }, neighbours);
  }
  return evenStep(exact, neighbours);
}

/** The largest multiple of `unit` that separates all neighbours, if they keep to its grid. */
function multipleOf({ size, slack }: TimeStep, neighbours: Neighbours): TimeStep | undefined {
  let multiple = 0;
  let drift = 0;
  let least = 0;
  let most = 0;
  const fits = neighbours((earlier, later, opensUnit) => {
    if (opensUnit) drift = least = most = 0;
    const count = Math.round((later - earlier) / size);
    drift += later - earlier - count * size;
    least = Math.min(least, drift);
    most = Math.max(most, drift);
    if (multiple !== 1) multiple = greatestDivisor(count, multiple);
    return count > 0 && most - least <= slack;
  });
  return fits ? { size: size * (multiple || 1), slack } : undefined;
}

/** Times that are rounded or jittered, such as the months 2020.083 and 2020.167, have a step longer than `exact`. */
function evenStep(exact: TimeStep | undefined, neighbours: Neighbours): TimeStep | undefined {
  let shortest = Infinity;
  neighbours((earlier, later) => {
    shortest = Math.min(shortest, later - earlier);
    return true;
  });
  if (exact && shortest < 1.5 * exact.size) return exact;
  let total = 0;
  let count = 0;
  neighbours((earlier, later) => {
    if (later - earlier < 1.4 * shortest) [total, count] = [total + later - earlier, count + 1];
    return true;
  });
  // A whole number of steps in a year, or in a day, is tried first.
  for (const size of [1 / Math.round(count / total), total / count]) {
    const step = size < Infinity && multipleOf({ size, slack: size / 4 }, neighbours);
    if (step) return step;
  }
  return exact;
}

/** Daily rows count in working days if they cross a weekend and never fall on one. */
function findWeekStart(neighbours: Neighbours): number | undefined {
  let origin = Number.NaN;
  let span = 0;
  let seen = 0;
  let crossings = 0;
  const weekdayOf = (time: number) => (((Math.floor(origin) + Math.round(time - origin)) % 7) + 7) % 7;
  neighbours((earlier, later) => {
    if (Number.isNaN(origin)) origin = earlier;
    seen |= (1 << weekdayOf(earlier)) | (1 << weekdayOf(later));
    span = Math.max(span, Math.abs(later - origin));
    if (later - earlier > 2.5) crossings++;
    return seen !== 127;
  });
  for (let first = 0; first < 7 && crossings > 0; first++) {
    const weekend = (1 << first) | (1 << ((first + 1) % 7));
    // Another country or time zone has another weekend, but that takes a few weeks to tell from chance.
    if (seen === 127 - weekend && (first === SATURDAY || span >= 21))
      return origin - weekdayOf(origin) + first + 2;
  }
  return undefined;
}

/** For messages: "5", "3 months", "1 working day". */
export function describeStep({ size, slack, weekStart }: TimeStep, isDate: boolean): string {
  if (!isDate) return formatNumber(size);
  if (weekStart !== undefined) return "1 working day";
  if (slack === MONTH.slack) return countOf(Math.round(size / MONTH.size), "month");
  return slack === WHOLE_DAY.slack ? countOf(size, "day") : `${formatNumber((size * DAY) / 1000)} s`;
}
