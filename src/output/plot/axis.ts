import { utcInterval } from "@observablehq/plot";
import { formatCount, formatNumber } from "../../core/text.ts";
import { DAY } from "../../data/cells/dates.ts";
import type { Range } from "./options.ts";

export interface Tick {
  readonly value: number;
  readonly text: string;
}

/** Every axis is linear in its values: logarithms, days and category numbers differ only in their ticks. */
export interface Axis {
  readonly label: string;
  /** From left to right, or from bottom to top. */
  readonly domain: Range;
  /** About `count` of them. */
  ticks(count: number): Tick[];
  /** The ticks are names, which may be shortened or turned to fit. */
  readonly named?: boolean;
}

/** The range of the finite values, widened at each end by a share of its length. It is never empty. */
export function extent(values: Iterable<number>, padding = 0.04): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  if (low > high) return [0, 1];
  const flat = high - low <= Math.abs(high) * 1e-14;
  const margin = flat ? Math.abs(high) / 10 || 1 : (high - low) * padding;
  return [low - margin, high + margin];
}

/** `count` values from one end of the range to the other. */
export function spaced([from, to]: Range, count: number): number[] {
  const at = (index: number) => (index === count - 1 ? to : from + ((to - from) * index) / (count - 1));
  return Array.from({ length: count }, (_, index) => at(index));
}

function typeset(number: string, grouped: boolean): string {
  const text = grouped ? number.replace(/\d+/, (whole) => formatCount(Number(whole))) : number;
  return text.replace("e+", "e").replace(/^-/, "−");
}

/** A number inside a picture, where there is no room for many digits. */
export function figureText(value: number, digits = 3): string {
  const long = Math.abs(value) >= 10 ** Math.max(digits, 6);
  return typeset(
    long ? Number(value.toPrecision(digits)).toExponential() : formatNumber(value, digits),
    true,
  );
}

/** Multiples of 1, 2 or 5 times a power of ten, with just the digits that tell them apart. */
function roundTicks([low, high]: Range, count: number, leastStep = 0): Tick[] {
  const rough = Math.max((high - low) / count, leastStep);
  const power = Math.floor(Math.log10(rough * Math.SQRT2));
  const multiple = [1, 2, 5].findLast((choice) => choice * 10 ** power <= rough * 1.55) ?? 1;
  const step = multiple * 10 ** power;
  const magnitude = Math.floor(Math.log10(Math.max(-low, high)));
  const digits = Math.min(Math.max(magnitude - power, 0), 16);
  const plain = power >= -5 && (magnitude < 8 || (digits > 4 && magnitude < 16));
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => {
    const value = (first + index) * step;
    const text = plain ? value.toFixed(Math.max(-power, 0)) : value.toExponential(digits);
    // Four digits alone are left ungrouped: they may be years.
    return { value, text: value === 0 ? "0" : typeset(text, magnitude > 3) };
  });
}

export function linearAxis(label: string, domain: Range): Axis {
  return { label, domain, ticks: (count) => roundTicks(domain, count) };
}

export function wholeAxis(label: string, domain: Range): Axis {
  return { label, domain, ticks: (count) => roundTicks(domain, count, 1) };
}

/** For values that are logarithms to base 10. The domain may run backwards. */
export function logAxis(label: string, domain: Range): Axis {
  const [low, high] = extent(domain, 0);
  const ticks = (count: number) =>
    high - low >= 2
      ? roundTicks([low, high], count, 1).map(({ value }) => ({
          value,
          text: figureText(Number(`1e${value}`)),
        }))
      : roundTicks([10 ** low, 10 ** high], count).map(({ value, text }) => ({
          value: Math.log10(value),
          text,
        }));
  return { label, domain, ticks };
}

/** Each calendar unit, its rough length in days, its round multiples, and the part of an ISO date to show. */
const CALENDAR = [
  ["second", 1 / 86_400, [1, 5, 15, 30], -5],
  ["minute", 1 / 1440, [1, 5, 15, 30], -8],
  ["hour", 1 / 24, [1, 3, 6, 12], -8],
  ["day", 1, [1, 2, 7, 14], -14],
  ["month", 30, [1, 3, 6], -17],
  ["year", 365, [1, 2, 5, 10, 20, 50, 100, 500, 2000, 100_000], -20],
] as const;

/** For days since 1970, shown in UTC. */
export function dateAxis(label: string, domain: Range): Axis {
  const ticks = (count: number) => {
    for (const [unit, days, multiples, end] of CALENDAR) {
      const multiple = multiples.find((choice) => choice * days * count * 1.4 >= domain[1] - domain[0]);
      if (multiple === undefined) continue;
      return utcInterval(`${multiple} ${unit}s`)
        .range(new Date(domain[0] * DAY), new Date(domain[1] * DAY))
        .map((date) => ({ value: +date / DAY, text: date.toISOString().slice(0, end).replace("T", " ") }));
    }
    return [];
  };
  return { label, domain, ticks };
}

/** The names stand at 0, 1, 2, … */
export function namedAxis(label: string, names: readonly string[]): Axis {
  const ticks = (count: number) =>
    names
      .map((text, value) => ({ value, text }))
      .filter(({ value }) => value % Math.ceil(names.length / count) === 0);
  return { label, domain: [-0.5, names.length - 0.5], ticks, named: true };
}

/** The most ticks, up to about `count`, whose texts keep apart along `length` pixels. */
export function spreadTicks(
  axis: Axis,
  length: number,
  count: number,
  size: (text: string) => number,
): Tick[] {
  const pixels = length / Math.abs(axis.domain[1] - axis.domain[0]);
  const apart = (one: Tick, other: Tick) =>
    Math.abs(one.value - other.value) * pixels >= (size(one.text) + size(other.text)) / 2;
  // Asking for fewer can leave a single tick, which gives no scale; skipping some of a finer set cannot.
  let best: Tick[] = [];
  for (let wanted = Math.max(Math.floor(count), 3); wanted >= 1; wanted--) {
    const ticks = axis.ticks(wanted);
    const kept: Tick[] = [];
    for (const tick of ticks) if (kept.length === 0 || apart(tick, kept[kept.length - 1])) kept.push(tick);
    if (kept.length === ticks.length && kept.length > 1) return kept;
    if (kept.length >= Math.min(best.length, 2)) best = kept;
  }
  return best;
}
