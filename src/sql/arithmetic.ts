// Arithmetic gives NaN or an infinity where JavaScript's does. PostgreSQL would stop, and name no value. NULL is a
// missing value, and NaN an undefined one. A value that is used twice is computed outside its CASE, so it must be safe.
import { DAY } from "../data/cells/dates.ts";
import type { DatePart } from "../formula/calendar.ts";
import type { Comparison, FunctionName, Operator, Piecewise } from "../formula/expression.ts";
import type { Dialect } from "./dialects.ts";
import { anyOf, joinSql, type Sql, sql } from "./statement.ts";
import { roundingWriter } from "./sums.ts";

/** Past these, e to the power is infinite or zero as a double. */
const LARGEST_EXPONENT = 709.782712893384;
const LEAST_EXPONENT = -745;
/** The days from 1970 to the first of the year 1 and the last of 9999, between which the engines' calendars agree. */
const [FIRST_DAY, LAST_DAY] = [-719_162, 2_932_896];

export function call(dialect: Dialect, name: FunctionName, x: Sql): Sql {
  const { number } = dialect;
  const logarithm = (of: Sql, value: Sql) =>
    sql`CASE WHEN ${of} < 0 THEN ${number(NaN)} WHEN ${of} = 0 THEN ${number(-Infinity)} ELSE ${value} END`;
  switch (name) {
    case "abs":
    case "floor":
    case "ceiling":
      return sql`${name}(${x})`;
    case "sign":
      return sql`CASE WHEN ${dialect.isNaN(x)} THEN ${x} ELSE sign(${x}) END`;
    case "sin":
    case "cos":
      return sql`CASE WHEN abs(${x}) < ${number(Infinity)} THEN ${name}(${x}) ELSE 0 * ${x} END`;
    case "sqrt":
      return sql`CASE WHEN ${x} < 0 THEN ${number(NaN)} ELSE sqrt(${x}) END`;
    case "exp":
      return sql`(CASE ${outOfRange(number, x)} ELSE exp(${x}) END + 0 * ${x})`;
    case "log":
      return logarithm(x, sql`ln(${x})`);
    case "log2":
      return logarithm(x, sql`ln(${x}) / ${number(Math.LN2)}`);
    case "log10":
      return logarithm(x, sql`log10(${x})`);
    case "log1p": {
      // Neither engine has it. The ratio undoes the rounding of 1 + x.
      const sum = sql`(1 + ${x})`;
      return logarithm(sum, sql`CASE WHEN ${sum} = 1 THEN ${x} ELSE ln(${sum}) * (${x} / (${sum} - 1)) END`);
    }
    case "asinh":
      return asinh(dialect, x);
    default:
      return datePart(dialect, name, x);
  }
}

/** Trino lacks it. For t = |x| it is log1p(t + t² / (1 + √(1 + t²))), which is t when tiny and log 2t when huge. */
function asinh(dialect: Dialect, x: Sql): Sql {
  const [tiny, huge] = [1e-8, 1e8].map(dialect.number);
  const t = sql`least(greatest(abs(${x}), ${tiny}), ${huge})`;
  const middle = call(dialect, "log1p", sql`(${t} + ${t} * ${t} / (1 + sqrt(1 + ${t} * ${t})))`);
  const large = sql`(ln(abs(${x})) + ${dialect.number(Math.LN2)})`;
  return sql`CASE WHEN abs(${x}) < ${tiny} THEN ${x} WHEN abs(${x}) < ${huge} THEN sign(${x}) * ${middle} ELSE sign(${x}) * ${large} END`;
}

function datePart({ number, date }: Dialect, part: DatePart, x: Sql): Sql {
  // A time of day is a rounded fraction, so 13:00 may be stored as a hair before it.
  const milliseconds = sql`floor(${x} * ${number(DAY)} + ${number(0.5)})`;
  const days = sql`floor(${milliseconds} / ${number(DAY)})`;
  const value =
    part === "hour"
      ? sql`floor((${milliseconds} - ${days} * ${number(DAY)}) / 3600000)`
      : part === "weekday"
        ? sql`${days} + 4 - 7 * floor((${days} + 3) / 7)`
        : sql`CAST(extract(${part} FROM ${date(days)}) AS double precision)`;
  return sql`CASE WHEN ${days} BETWEEN ${String(FIRST_DAY)} AND ${String(LAST_DAY)} THEN ${value} ELSE ${days} * ${number(NaN)} END`;
}

/** 1 or 0, and NULL if either side is. */
export function compare({ number }: Dialect, operator: Comparison, a: Sql, b: Sql): Sql {
  const sign = operator === "==" ? "=" : operator === "!=" ? "<>" : operator;
  return sql`CASE (${a} ${sign} ${b}) WHEN true THEN ${number(1)} WHEN false THEN ${number(0)} END`;
}

/** `suspects` are those of a and b that may be NaN, which PostgreSQL would compare as a number. */
export function combine(
  dialect: Dialect,
  operator: Exclude<Operator, "round">,
  a: Sql,
  b: Sql,
  suspects: readonly Sql[],
): Sql {
  const { number } = dialect;
  const guarded = (value: Sql) =>
    suspects.length > 0
      ? sql`CASE WHEN ${anyOf(suspects.map(dialect.isNaN))} THEN ${a} + ${b} ELSE ${value} END`
      : value;
  switch (operator) {
    case "+":
    case "-":
    case "*":
      return sql`(${a} ${operator} ${b})`;
    case "/":
      return sql`CASE WHEN ${b} = 0 THEN ${a} * ${number(Infinity)} ELSE ${a} / ${b} + 0 * ${b} END`;
    case "^": {
      const exponent = sql`(${b} * ln(abs(NULLIF(${a}, 0))))`;
      const pole = sql`WHEN ${a} = 0 AND ${b} < 0 THEN ${number(Infinity)}`;
      const complex = sql`WHEN ${a} < 0 AND ${b} <> floor(${b}) THEN ${number(NaN)}`;
      return sql`(CASE ${pole} ${complex} ${outOfRange(number, exponent)} ELSE power(${a}, ${b}) END + (0 * ${a} + 0 * ${b}))`;
    }
    case "%%":
      return remainder(dialect, a, b);
    case "%/%":
      return sql`floor((${a} - ${remainder(dialect, a, b)}) / ${nonZero(dialect, b)} + ${number(0.5)})`;
    case "pmin":
    case "pmax": {
      const [lesser, greater] = operator === "pmin" ? [a, b] : [b, a];
      return guarded(sql`CASE (${a} < ${b}) WHEN true THEN ${lesser} WHEN false THEN ${greater} END`);
    }
    // As in R, NA & FALSE is FALSE, and NA | TRUE is TRUE.
    case "&":
      return sql`CASE WHEN ${a} = 0 OR ${b} = 0 THEN ${number(0)} ELSE ${a} * ${b} END`;
    case "|":
      return sql`CASE WHEN ${a} = 1 OR ${b} = 1 THEN ${number(1)} ELSE ${a} + ${b} END`;
    default:
      return guarded(compare(dialect, operator, a, b));
  }
}

function nonZero({ number }: Dialect, x: Sql): Sql {
  return sql`CASE WHEN ${x} = 0 THEN ${number(NaN)} ELSE ${x} END`;
}

/** PostgreSQL has no remainder of doubles. This one is exact while the quotient is below 2⁵², and undefined past it. */
function remainder(dialect: Dialect, a: Sql, b: Sql): Sql {
  const { number } = dialect;
  const quotient = sql`floor(${a} / ${nonZero(dialect, b)})`;
  const product = sql`(${quotient} * ${b})`;
  const rest = sql`(${a} - ${product} - ${roundingWriter(dialect)(quotient, b, product)})`;
  // The division may have rounded up to a whole number.
  const wrapped = sql`CASE WHEN sign(${rest}) * sign(${b}) < 0 THEN ${rest} + ${b} ELSE ${rest} END`;
  return sql`CASE WHEN abs(${quotient}) < ${number(2 ** 52)} THEN ${wrapped} ELSE ${quotient} * ${number(NaN)} END`;
}

/** R's rule: the nearer of the two candidates as doubles, and the even one at a tie. */
export function round({ number }: Dialect, x: Sql, digits: number): Sql {
  const unit = number(10 ** Math.min(308, Math.abs(digits)));
  const [scale, restore] = digits < 0 ? ["/", "*"] : ["*", "/"];
  const scaled = sql`(abs(${x}) ${scale} ${unit})`;
  const [lower, upper] = ["floor", "ceiling"].map((name) => sql`(${name}(${scaled}) ${restore} ${unit})`);
  const [below, above] = [sql`(abs(${x}) - ${lower})`, sql`(${upper} - abs(${x}))`];
  const isEven = sql`floor(${scaled}) = 2 * floor(${scaled} / 2)`;
  const nearer = sql`CASE WHEN ${below} < ${above} OR (${below} = ${above} AND ${isEven}) THEN ${lower} ELSE ${upper} END`;
  return sql`CASE WHEN ${scaled} < ${number(2 ** 52)} THEN sign(${x}) * ${nearer} ELSE ${x} END`;
}

export function piecewise({ number }: Dialect, { knots, coefficients }: Piecewise, x: Sql): Sql {
  const width = number(knots[knots.length - 1] - knots[0]);
  const cubic = (piece: number) => {
    const u = sql`((${x} - ${number(knots[Math.max(0, piece - 1)])}) / ${width})`;
    const [c0, c1, c2, c3] = coefficients.slice(4 * piece, 4 * piece + 4).map(number);
    return sql`${c0} + ${u} * (${c1} + ${u} * (${c2} + ${u} * ${c3}))`;
  };
  const cases = knots.map((knot, piece) => sql`WHEN ${x} < ${number(knot)} THEN ${cubic(piece)}`);
  return sql`CASE ${joinSql(cases, " ")} ELSE ${cubic(knots.length)} END`;
}

/** PostgreSQL's NaN is above every number, so a product with the exponent keeps it NaN. */
function outOfRange(number: Dialect["number"], exponent: Sql): Sql {
  const above = sql`WHEN ${exponent} > ${number(LARGEST_EXPONENT)} THEN ${exponent} * ${number(Infinity)}`;
  return sql`${above} WHEN ${exponent} < ${number(LEAST_EXPONENT)} THEN ${number(0)}`;
}
