import { range } from "../core/numbers.ts";

/** An equation must give the curve to within this share of its height. */
const TOLERANCE = 1e-5;
const CHECKS = 41;
/** A polynomial that needs more digits than this is written about the middle of its range instead. */
const READABLE_DIGITS = 10;

/** The equation as a reader would evaluate it. `value` gives y, or ln y where that is what was fitted. */
interface Written {
  readonly text: string;
  value(x: number): number;
}

type Round = (value: number) => number;

/** The equation of a trend, in the fewest digits that reproduce `fits`, the model's own values, over the range of x. */
export function writeEquation(
  type: string,
  coefficients: readonly number[],
  [least, most]: readonly number[],
  fits: (xs: number[]) => number[],
): string {
  // Chebyshev's points crowd towards the ends, where a polynomial strays most.
  const nodes = (count: number) =>
    range(count).map((at) => least + (most - least) * Math.sin((Math.PI * at) / (2 * count - 2)) ** 2);
  const isLogged = type === "exponential" || type === "power";
  const toY = isLogged ? Math.exp : (fit: number) => fit;
  const xs = nodes(CHECKS);
  const ys = fits(xs).map(toY);
  const allowed = TOLERANCE * (Math.max(...ys) - Math.min(...ys) || Math.abs(ys[0]));
  const shortest = (write: (round: Round) => Written, mostDigits: number) => {
    for (let digits = 3; digits <= mostDigits; digits++) {
      const { text, value } = write((number) => Number(number.toPrecision(digits)));
      if (digits === 17 || xs.every((x, at) => Math.abs(toY(value(x)) - ys[at]) <= allowed))
        return `y = ${text}`;
    }
    return "";
  };
  if (isLogged) return shortest((round) => growth(coefficients, type === "power", round), 17);
  if (type === "logarithmic") {
    return shortest((round) => {
      const { text, value } = polynomial(coefficients.map(round), " ln(x)");
      return { text, value: (x) => value(Math.log(x)) };
    }, 17);
  }
  const plain = shortest((round) => polynomial(coefficients.map(round), "x"), READABLE_DIGITS);
  if (plain) return plain;
  const power = Math.floor(Math.log10((most - least) / 2));
  const middle = Number(`${Math.round((least + most) / 2 / 10 ** power)}e${power}`);
  const points = nodes(coefficients.length);
  const centred = interpolate(
    points.map((x) => x - middle),
    fits(points),
  );
  return shortest((round) => {
    const { text, value } = polynomial(
      centred.map(round),
      middle === 0
        ? "x"
        : `(${sum([
            [1, "x"],
            [-middle, ""],
          ])})`,
    );
    return { text, value: (x) => value(x - middle) };
  }, 17);
}

/** The coefficients run from the constant up. */
function polynomial(coefficients: readonly number[], variable: string): Written {
  const terms = coefficients.map(
    (coefficient, power) =>
      [coefficient, power === 0 ? "" : power === 1 ? variable : `${variable}^${power}`] as const,
  );
  return {
    text: sum(terms.reverse()),
    value: (x) => coefficients.reduceRight((total, coefficient) => total * x + coefficient, 0),
  };
}

/** a exp(bx) or a xᵇ, from the line that was fitted to ln y. */
function growth([intercept, slope]: readonly number[], isPower: boolean, round: Round): Written {
  const rate = round(slope);
  const along = isPower ? Math.log : (x: number) => x;
  // Far from x = 0 the multiplier is beyond the range of doubles, so it stays in the exponent.
  if (Math.abs(intercept) > 300) {
    const { text, value } = polynomial([round(intercept), rate], isPower ? " ln(x)" : "x");
    return { text: `exp(${text})`, value: (x) => value(along(x)) };
  }
  const multiplier = round(Math.exp(intercept));
  return {
    text: sum([[multiplier, isPower ? `x^${rate}` : ` exp(${sum([[rate, "x"]])})`]]),
    value: (x) => Math.log(multiplier) + rate * along(x),
  };
}

/** "2x^2 - x + 3", without the terms that are 0. */
function sum(terms: readonly (readonly [coefficient: number, variable: string])[]): string {
  const parts = terms.flatMap(([coefficient, variable]) => {
    const size = Math.abs(coefficient);
    return size === 0
      ? []
      : `${coefficient < 0 ? "-" : "+"} ${size === 1 && variable ? variable.trim() : size + variable}`;
  });
  return parts.join(" ").replace(/^\+ /, "").replace(/^- /, "-") || "0";
}

/** The coefficients of the polynomial through these points, from Newton's divided differences. */
function interpolate(xs: readonly number[], ys: readonly number[]): number[] {
  const values = [...ys];
  const last = xs.length - 1;
  for (let order = 1; order <= last; order++) {
    for (let at = last; at >= order; at--)
      values[at] = (values[at] - values[at - 1]) / (xs[at] - xs[at - order]);
  }
  for (let order = last - 1; order >= 0; order--) {
    for (let at = order; at < last; at++) values[at] -= xs[order] * values[at + 1];
  }
  return values;
}
