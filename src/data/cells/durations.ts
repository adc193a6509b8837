/** A duration or a time of day. */
interface Duration {
  readonly seconds: number;
  /** Written as 5:30, which may be hours and minutes, minutes and seconds, or a ratio. */
  readonly isShort: boolean;
  /** Written as a time of day is, and a race's time is not: 09:30 or 5:30 pm. */
  readonly showsHours: boolean;
}

const CLOCK = /^(-?)(?:(\d+) days?,? \+?)?(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?(?: ?([ap])m)?$/i;
const ISO = /^(-?)P(?:(\d+)D)?T(?=\d)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?$/;

/** Reads 1:30:05, 9:30 pm, 1:23.45, 2 days 01:00:00 or PT1H30M. */
export function readDuration(text: string): Duration | undefined {
  const iso = ISO.exec(text);
  if (iso) {
    const [days, hours, minutes, seconds] = iso.slice(2).map((part) => Number(part ?? 0));
    const size = ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
    return { seconds: iso[1] ? -size : size, isShort: false, showsHours: false };
  }
  const parts = CLOCK.exec(text);
  if (!parts) return undefined;
  const [, minus, days, first, second, third, fraction = "", half] = parts;
  if (half && +first > 12) return undefined;
  const hours = half ? (+first % 12) + (/p/i.test(half) ? 12 : 0) : +first;
  // Only seconds have a fraction, so 1:23.45 begins with minutes.
  const whole = fraction && !third ? +first * 60 + +second : (hours * 60 + +second) * 60 + +(third ?? 0);
  const size = Number(whole + fraction.replace(",", "."));
  const sign = minus ? -1 : 1;
  // Python writes an hour less than nothing as -1 day, 23:00:00.
  const seconds = days ? sign * +days * 86_400 + size : sign * size;
  const isShort = !third && !fraction && !half && !days;
  return { seconds, isShort, showsHours: !!half || (isShort && /^0\d$/.test(first)) };
}
