// The arithmetic of expressions, a column at a time. NaN is missing or undefined. An infinity may be compared, but
// arithmetic never makes it finite again, so that exp(log(0)) is undefined too.
import { datePart } from "./calendar.ts";
import type { Cut, FunctionName, Operator, Piecewise } from "./expression.ts";

const FUNCTIONS = {
  log1p: Math.log1p,
  log2: Math.log2,
  log10: Math.log10,
  asinh: Math.asinh,
  sign: Math.sign,
  ceiling: Math.ceil,
};

/** The common functions have their own loops, which the compiler turns into plain instructions. */
export function applyFunction(name: FunctionName, x: Float64Array, out: Float64Array): void {
  const rows = out.length;
  if (name === "log") for (let row = 0; row < rows; row++) out[row] = Math.log(x[row]);
  else if (name === "exp") for (let row = 0; row < rows; row++) out[row] = Math.exp(x[row]) + 0 * x[row];
  else if (name === "sqrt") for (let row = 0; row < rows; row++) out[row] = Math.sqrt(x[row]);
  else if (name === "abs") for (let row = 0; row < rows; row++) out[row] = Math.abs(x[row]);
  else if (name === "floor") for (let row = 0; row < rows; row++) out[row] = Math.floor(x[row]);
  else if (name === "sin") for (let row = 0; row < rows; row++) out[row] = Math.sin(x[row]);
  else if (name === "cos") for (let row = 0; row < rows; row++) out[row] = Math.cos(x[row]);
  else if (name in FUNCTIONS) {
    const apply = FUNCTIONS[name as keyof typeof FUNCTIONS];
    for (let row = 0; row < rows; row++) out[row] = apply(x[row]);
  } else datePart(name as Exclude<typeof name, keyof typeof FUNCTIONS>, x, out);
}

/** An operand of length 1 is a constant: its index is masked to 0. `out` may be either operand. */
type Loop = (a: Float64Array, b: Float64Array, out: Float64Array, i: number, j: number) => void;

const OPERATORS: Record<Exclude<Operator, ">" | ">=">, Loop> = {
  "+"(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++) out[row] = a[row & i] + b[row & j];
  },
  "-"(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++) out[row] = a[row & i] - b[row & j];
  },
  "*"(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++) out[row] = a[row & i] * b[row & j];
  },
  "/"(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++) out[row] = a[row & i] / b[row & j] + 0 * b[row & j];
  },
  "^"(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++) {
      const base = a[row & i];
      const power = b[row & j];
      out[row] = (power === 2 ? base * base : base ** power) + (0 * base + 0 * power);
    }
  },
  "%%"(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++) out[row] = remainder(a[row & i], b[row & j]);
  },
  "%/%"(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++) {
      out[row] = Math.round((a[row & i] - remainder(a[row & i], b[row & j])) / b[row & j]) + 0;
    }
  },
  pmin(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++) out[row] = Math.min(a[row & i], b[row & j]);
  },
  pmax(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++) out[row] = Math.max(a[row & i], b[row & j]);
  },
  round(a, [digits], out, i) {
    const unit = 10 ** Math.min(308, Math.abs(digits));
    for (let row = 0; row < out.length; row++) out[row] = roundToEven(a[row & i], unit, digits < 0);
  },
  "=="(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++)
      out[row] = known(a[row & i], b[row & j], +(a[row & i] === b[row & j]));
  },
  "!="(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++)
      out[row] = known(a[row & i], b[row & j], +(a[row & i] !== b[row & j]));
  },
  "<"(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++)
      out[row] = known(a[row & i], b[row & j], +(a[row & i] < b[row & j]));
  },
  "<="(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++)
      out[row] = known(a[row & i], b[row & j], +(a[row & i] <= b[row & j]));
  },
  // As in R, NA & FALSE is FALSE, and NA | TRUE is TRUE.
  "&"(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++) {
      const both = a[row & i] * b[row & j];
      out[row] = Number.isNaN(both) && (a[row & i] === 0 || b[row & j] === 0) ? 0 : both;
    }
  },
  "|"(a, b, out, i, j) {
    for (let row = 0; row < out.length; row++) {
      const either = a[row & i] + b[row & j] - a[row & i] * b[row & j];
      out[row] = Number.isNaN(either) && (a[row & i] === 1 || b[row & j] === 1) ? 1 : either;
    }
  },
};

export function applyOperator(operator: Operator, a: Float64Array, b: Float64Array, out: Float64Array): void {
  if (operator === ">" || operator === ">=") applyOperator(operator === ">" ? "<" : "<=", b, a, out);
  else OPERATORS[operator](a, b, out, a.length === 1 ? 0 : -1, b.length === 1 ? 0 : -1);
}

function known(a: number, b: number, result: number): number {
  return Number.isNaN(a) || Number.isNaN(b) ? Number.NaN : result;
}

/** It has the sign of the divisor, as in R. */
function remainder(a: number, b: number): number {
  const rest = a % b;
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest + 0;
}

/** R's rule: the nearer of the two candidates as doubles, and the even one at a tie. */
function roundToEven(value: number, unit: number, coarse: boolean): number {
  const size = Math.abs(value);
  const scaled = coarse ? size / unit : size * unit;
  if (!(scaled < 2 ** 52)) return value;
  const down = Math.floor(scaled);
  const lower = coarse ? down * unit : down / unit;
  const upper = coarse ? Math.ceil(scaled) * unit : Math.ceil(scaled) / unit;
  const nearer =
    size - lower < upper - size || (size - lower === upper - size && down % 2 === 0) ? lower : upper;
  return value < 0 ? 0 - nearer : nearer;
}

/** How many of some ascending breaks each value has passed. `reached` counts a break that the value equals. */
function countPassed(values: Float64Array, breaks: readonly number[], reached: boolean): Int32Array {
  const passed = new Int32Array(values.length);
  const sorted = Float64Array.from(breaks);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    // A binary search whose steps do not depend on the value, so that no branch is mispredicted.
    let first = 0;
    for (let length = sorted.length; length > 1; length -= length >> 1) {
      const middle = sorted[first + (length >> 1)];
      first += (length >> 1) & -(reached ? +(middle <= value) : +(middle < value));
    }
    passed[row] = first + (reached ? +(sorted[first] <= value) : +(sorted[first] < value));
  }
  return passed;
}

export function cutCodes({ breaks, closed, bothEnds }: Cut, values: Float64Array): Int32Array {
  const codes = countPassed(values, breaks, closed === "left");
  const count = breaks.length - 1;
  const [end, code] = closed === "left" ? [breaks[count], count - 1] : [breaks[0], 0];
  for (let row = 0; row < codes.length; row++) {
    codes[row] = bothEnds && values[row] === end ? code : codes[row] > count ? -1 : codes[row] - 1;
  }
  return codes;
}

/** Each value's piece, and its place u within it. All the columns of a spline share them. */
export interface Located {
  readonly pieces: Int32Array;
  readonly places: Float64Array;
}

export function locate({ knots }: Piecewise, values: Float64Array): Located {
  const pieces = countPassed(values, knots, true);
  const origins = Float64Array.of(knots[0], ...knots);
  const width = knots[knots.length - 1] - knots[0];
  const places = new Float64Array(values.length);
  for (let row = 0; row < places.length; row++) places[row] = (values[row] - origins[pieces[row]]) / width;
  return { pieces, places };
}

export function applyPieces(
  { coefficients }: Piecewise,
  { pieces, places }: Located,
  out: Float64Array,
): void {
  const c = Float64Array.from(coefficients);
  for (let row = 0, rows = out.length; row < rows; row++) {
    const at = pieces[row] << 2;
    const u = places[row];
    out[row] = c[at] + u * (c[at + 1] + u * (c[at + 2] + u * c[at + 3]));
  }
}
