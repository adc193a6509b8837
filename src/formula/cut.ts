import { LIMITS } from "../core/limits.ts";
import { range } from "../core/numbers.ts";
import { formatCount } from "../core/text.ts";
import { type Arguments, listOf, type Signature } from "./arguments.ts";
import type { Value } from "./scope.ts";

export const CUT: Signature = {
  example: "cut(x, c(0, 18, 65, Inf)), or cut(x, 4) for equal intervals",
  parameters: ["x", "breaks", "labels", "include.lowest", "right", "dig.lab"],
};

/** R's `cut`: a factor of the intervals between some breaks. */
export function cut(given: Arguments): Value {
  const { call, context } = given;
  const breaks = breaksOf(given);
  if (breaks.some((value, index) => value === breaks[index - 1])) {
    context.scope.fail(
      call.at,
      "two of the breaks are equal.",
      "Ask for fewer intervals, or give other breaks.",
    );
  }
  const closed = given.flag("right", true) ? "right" : "left";
  const bothEnds = given.flag("include.lowest", false);
  const digits = given.wholeNumber("dig.lab", 3);
  if (digits < 1 || digits > 17) given.misuse(given.syntax("dig.lab"));
  const labels = given.has("labels")
    ? chosenLabels(given, breaks.length - 1)
    : intervalLabels(breaks, closed, bothEnds, digits);
  return {
    expression: { kind: "cut", argument: given.number("x"), breaks, labels, closed, bothEnds },
    type: "text",
  };
}

function breaksOf(given: Arguments): number[] {
  const { scope } = given.context;
  if (given.value("x").type === "date") {
    scope.fail(
      given.call.at,
      "cut() takes numbers, and not dates.",
      'Write factor(year(date)), or I(date >= "2020-03-01").',
    );
  }
  const listed = given.numbers("breaks");
  const count = listed.length > 1 ? listed.length - 1 : given.wholeNumber("breaks");
  if (count > LIMITS.levels) {
    scope.fail(
      given.call.at,
      `it makes more than ${formatCount(LIMITS.levels)} intervals.`,
      "Ask for fewer.",
      "LIMIT",
    );
  }
  if (listed.length > 1) return listed.sort((a, b) => a - b);
  if (count < 2) given.misuse(given.syntax("breaks"));
  const [least, most] = scope.statistic(given.number("x", 0), "range");
  // The ends are moved out by a thousandth of the range, so that the extremes fall inside.
  const margin = (most > least ? most - least : Math.abs(least) || 1) / 1000;
  const [from, to] = most === least ? [least - margin, most + margin] : [least, most];
  const inner = range(count - 1).map((index) => from + (index + 1) * ((to - from) / count));
  return [least - margin, ...inner, most + margin];
}

function chosenLabels(given: Arguments, count: number): string[] {
  const node = given.syntax("labels");
  const labels = listOf(node, given.context).map(({ expression, type }) =>
    expression.kind === "text" || (expression.kind === "number" && type === "number")
      ? String(expression.value)
      : "",
  );
  if (labels.length === count && new Set(labels).size === count && !labels.includes("")) return labels;
  return given.context.scope.fail(
    node.at,
    `${count} different labels are needed.`,
    'Write them as in labels = c("low", "high").',
  );
}

function intervalLabels(
  breaks: readonly number[],
  closed: string,
  bothEnds: boolean,
  fewestDigits: number,
): string[] {
  const count = breaks.length - 1;
  for (let digits = fewestDigits; digits <= Math.max(12, fewestDigits); digits++) {
    const ends = breaks.map((value) => significant(value, digits));
    if (new Set(ends).size <= count) continue;
    return range(count).map((index) => {
      const opening = closed === "left" || (bothEnds && index === 0) ? "[" : "(";
      const closing = closed === "right" || (bothEnds && index === count - 1) ? "]" : ")";
      return `${opening}${ends[index]},${ends[index + 1]}${closing}`;
    });
  }
  return range(count).map((index) => `Range_${index + 1}`);
}

/** C's format "%.3g", for any number of digits. */
function significant(value: number, digits: number): string {
  if (!Number.isFinite(value)) return value < 0 ? "-Inf" : " Inf";
  // C rounds an exact tie to the even digit, and JavaScript away from zero.
  const [, kept, rest, power] =
    new RegExp(`^(-?\\d\\.\\d{${digits - 1}})(\\d*)(e.*)$`).exec(value.toExponential(60)) ?? [];
  const rounded = /^50*$/.test(rest) && /[02468]\.?$/.test(kept) ? Number(kept + power) : value;
  const [mantissa, exponent] = rounded.toExponential(digits - 1).split("e");
  const plain = Number(exponent) >= -4 && Number(exponent) < digits;
  return plain
    ? String(Number(`${mantissa}e${exponent}`))
    : `${Number(mantissa)}e${exponent.replace(/^(.)(.)$/, "$10$2")}`;
}
