export type DateOrder = "dmy" | "mdy" | "ymd";

export const DAY = 86_400_000;

/** A date in days since 1970-01-01 UTC, read in each order. NaN where that order gives no real day. */
type DateReadings = Readonly<Record<DateOrder, number>>;

const MONTHS = "january february march april may june july august september october november december";
const TIME =
  /(?:T|,? )(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?$/;
// Points need two digits throughout, or a full year, to tell a date from a version number.
const YEAR_LAST = /^(?!\d\.\d+\.\d\d$|\d\d\.\d\.\d\d$)(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/;
const NAMED_MONTH =
  /^(?:[a-z]{3,9}, )?(?:(\d\d?)(?:st|nd|rd|th|\.)?[- /]?([a-z]{3,9})\.?,?[- /]?|([a-z]{3,9})\.?[- ](\d\d?)(?:st|nd|rd|th)?,?[- ])(\d{4}|\d\d)$/i;

/** Reads trimmed text as a date. A time without an offset is UTC, whatever the machine's time zone. */
export function readDate(text: string): DateReadings | undefined {
  if (text.length > 60) return undefined;
  const time = TIME.exec(text);
  const date = time ? text.slice(0, time.index) : text;
  const clock = time ? millisecondsOf(time) : 0;
  const days = (year: string, month: string | number, day: string) =>
    (midnight(year, +month, +day) + clock) / DAY;
  const always = (value: number) => ({ dmy: value, mdy: value, ymd: value });

  let parts = YEAR_FIRST.exec(date);
  if (parts) return always(days(parts[1], parts[2], parts[3]));
  parts = YEAR_LAST.exec(date);
  if (parts) {
    const [, first, , second, last] = parts;
    return { dmy: days(last, second, first), mdy: days(last, first, second), ymd: days(first, second, last) };
  }
  parts = NAMED_MONTH.exec(date);
  if (!parts) return undefined;
  const name = (parts[2] ?? parts[3]).toLowerCase();
  const month = MONTHS.split(" ").findIndex((full) => full.startsWith(name)) + 1;
  return month > 0 ? always(days(parts[5], month, parts[1] ?? parts[4])) : undefined;
}

/** 24-01-31 is as likely a shortened ISO date as a day in 2031. */
export function mayStartWithYear(text: string, readings: DateReadings): boolean {
  return /^\d\d-\d\d-\d\d\b/.test(text) && !Number.isNaN(readings.ymd);
}

function midnight(year: string, month: number, day: number): number {
  // Two-digit years run from 1969 to 2068, as in POSIX.
  const fullYear = year.length > 2 ? +year : +year + (+year < 69 ? 2000 : 1900);
  const date = new Date(0);
  date.setUTCFullYear(fullYear, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : NaN;
}

function millisecondsOf(time: RegExpExecArray): number {
  const [, hours, minutes, seconds = "0", half, sign, offsetHours = 0, offsetMinutes = 0] = time;
  const second = Number(seconds.replace(",", "."));
  if (+hours > (half ? 12 : 24) || +minutes > 59 || second >= 61) return NaN;
  const hour = half ? (+hours % 12) + (/p/i.test(half) ? 12 : 0) : +hours;
  const offset = (+offsetHours * 60 + +offsetMinutes) * (sign === "-" ? -1 : 1);
  return (hour * 60 + +minutes - offset) * 60_000 + second * 1000;
}

/** Days since 1970 as an ISO date, with the time only where it is not midnight. */
export function formatDate(days: number): string {
  return new Date(Math.round(days * DAY)).toJSON()?.replace("T00:00:00.000Z", "") ?? String(days);
}
