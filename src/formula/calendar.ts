import { DAY, readDate, readMonth } from "../data/cells/dates.ts";

export const DATE_PARTS = ["year", "quarter", "month", "day", "weekday", "hour"] as const;
export type DatePart = (typeof DATE_PARTS)[number];

/** Days since 1970 of a month, or of a date whose order of day and month is not in doubt. NaN for any other text. */
export function dateOf(text: string): number {
  const readings = readDate(text);
  if (!readings) return readMonth(text) ?? Number.NaN;
  const { dmy, mdy, ymd } = readings;
  return dmy === ymd && mdy === ymd ? ymd : Number.NaN;
}

/** The days in 400 years, after which the calendar repeats, and from 1 March of the year 0 to 1970. */
const ERA = 146_097;
const EPOCH = 719_468;

/** A part of each date, in UTC. Weekdays run from 1 on Monday to 7 on Sunday. */
export function datePart(part: DatePart, dates: Float64Array, out: Float64Array): void {
  for (let row = 0; row < out.length; row++) {
    // A time of day is a rounded fraction, so 13:00 may be stored as a hair before it.
    const milliseconds = Math.round(dates[row] * DAY);
    const days = Math.floor(milliseconds / DAY);
    if (!(Math.abs(days) <= 1e8)) out[row] = Number.NaN;
    else if (part === "hour") out[row] = Math.floor((milliseconds - days * DAY) / 3_600_000);
    else if (part === "weekday") out[row] = days + 4 - 7 * Math.floor((days + 3) / 7);
    else out[row] = calendarPart(part, days);
  }
}

/** Years are counted from March, which puts the leap day last. */
function calendarPart(part: DatePart, days: number): number {
  const era = Math.floor((days + EPOCH) / ERA);
  const inEra = (days + EPOCH - era * ERA) | 0;
  const century = ((4 * inEra + 3) / ERA) | 0;
  const inCentury = inEra - ((century * ERA) >> 2);
  const year = ((4 * inCentury + 3) / 1461) | 0;
  const inYear = inCentury - ((year * 1461) >> 2);
  // Five months from March, or from August, have 153 days.
  const fromMarch = ((5 * inYear + 2) / 153) | 0;
  if (part === "year") return 400 * era + 100 * century + year + Number(fromMarch >= 10);
  if (part === "day") return inYear - (((153 * fromMarch + 2) / 5) | 0) + 1;
  const month = ((fromMarch + 2) % 12) + 1;
  return part === "month" ? month : Math.ceil(month / 3);
}
