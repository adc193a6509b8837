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

/** Two-digit years run from 1969 to 2068, as in POSIX. */
const USUAL_FIRST_YEAR = 1969;
/** But Excel takes 30 to 68 for the 1900s, as years of birth are. Where the two differ, the user must say. */
export const CAUTIOUS_FIRST_YEAR = 1930;

/** Reads trimmed text as a date. A time without an offset is UTC, whatever the machine's time zone. */
export function readDate(text: string, firstYear = USUAL_FIRST_YEAR): DateReadings | undefined {
  if (text.length > 60) return undefined;
  const time = TIME.exec(text);
  const date = time ? text.slice(0, time.index) : text;
  const clock = time ? millisecondsOf(time) : 0;
  const fullYear = (year: string) =>
    year.length > 2 ? +year : firstYear + ((+year + 100 - (firstYear % 100)) % 100);
  const days = (year: string, month: string | number, day: string) =>
    (midnight(fullYear(year), +month, +day) + clock) / DAY;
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
  const month = monthNumber(parts[2] ?? parts[3]);
  return month > 0 ? always(days(parts[5], month, parts[1] ?? parts[4])) : undefined;
}

/** From 1, or 0 if the name begins no English month. */
function monthNumber(name: string): number {
  return MONTHS.split(" ").findIndex((full) => full.startsWith(name.toLowerCase())) + 1;
}

/** The first day of a month written as 2020-01, 2020/01, 2020M01 or Jan 2020, in days since 1970. */
export function readMonth(text: string): number | undefined {
  const parts = /^(?:([12]\d{3})[-/M](\d\d?)|([a-z]{3,9})\.?[- ]([12]\d{3}))$/i.exec(text);
  if (!parts) return undefined;
  const time = midnight(+(parts[1] ?? parts[4]), parts[2] ? +parts[2] : monthNumber(parts[3]), 1);
  return Number.isNaN(time) ? undefined : time / DAY;
}

/** A number such as 20231101 in days since 1970. NaN unless it spells a day from 1900 to 2099. */
export function compactDate(number: number): number {
  if (!Number.isInteger(number) || number < 19e6 || number >= 21e6) return NaN;
  return midnight(Math.floor(number / 1e4), Math.floor(number / 100) % 100, number % 100) / DAY;
}

/** 24-01-31 is as likely a shortened ISO date as a day in 2031. */
export function mayStartWithYear(text: string, readings: DateReadings): boolean {
  return /^\d\d-\d\d-\d\d\b/.test(text) && !Number.isNaN(readings.ymd);
}

function midnight(year: number, month: number, day: number): number {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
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
