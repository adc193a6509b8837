// What to write in place of the notation of R's packages, Stata and patsy.
import { printable } from "../core/text.ts";

const SPLINE = "Write ns(x, df = 4) for a natural cubic spline.";
const ONE_RESPONSE = "Write one formula for each model, and fit them together with fitMany or a repeated -f.";
const REFERENCE = 'Write factor(g, ref = "b") to choose the reference level. Contrasts are always with it.';

const FUNCTIONS = new Map([
  ...["bs", "cr", "cc", "s", "te", "rcs", "pspline", "mkspline"].map((name) => [name, SPLINE] as const),
  ...["cbind", "sw", "sw0", "csw", "csw0", "mvsw"].map((name) => [name, ONE_RESPONSE] as const),
  ...["Treatment", "Sum", "Helmert", "ordered", "as.ordered", "fct_relevel"].map(
    (name) => [name, REFERENCE] as const,
  ),
  ["offset", "There are no offsets. Subtract it from the response, as in I(y - z) ~ x."],
  ["ln", "Write log(x), which is the natural logarithm."],
  ["Q", "Put the column's name in backticks, as in `floor area`."],
  ["center", "Write scale(x, scale = FALSE)."],
  ["standardize", "Write scale(x), which divides by n − 1."],
  ["interaction", "Write factor(a):factor(b), or absorb the combinations with y ~ x | a^b."],
  ["as.character", "Write factor(x)."],
  ["as.integer", "Write floor(x), or as.numeric(x > 0) for a condition."],
  ["missing", "Write is.na(x)."],
  ["isnan", "Write is.na(x)."],
  ["inlist", "Write x %in% c(1, 2)."],
  ["inrange", "Write x >= 1 & x <= 2."],
  ["between", "Write x >= 1 & x <= 2."],
  ["cond", "Write ifelse(x > 0, a, b)."],
  ["where", "Write ifelse(x > 0, a, b)."],
  ["if_else", "Write ifelse(x > 0, a, b)."],
  ["power", "Write I(x^2)."],
  ["pow", "Write I(x^2)."],
  ["square", "Write I(x^2)."],
  ["arcsinh", "Write asinh(x)."],
  ["ceil", "Write ceiling(x)."],
  ["minimum", "Write pmin(a, b)."],
  ["maximum", "Write pmax(a, b)."],
  ["std", "Write sd(x)."],
  ["shift", "Write lag(x) or lead(x)."],
  ["L", "Write lag(x)."],
  ["wday", "Write weekday(date), which is 1 on Monday."],
  ["weekdays", "Write factor(weekday(date)), which is 1 on Monday."],
  ["months", "Write factor(month(date))."],
  ["c", "A list can follow %in%, or be an argument such as knots or breaks."],
]);

/** The remedy for a function that does not exist, if it is another program's. */
export function functionRemedy(name: string, known: readonly string[]): string | undefined {
  const bare = name.replace(/^(?:np|numpy|math|Math|pd)\./, "");
  return FUNCTIONS.get(bare) ?? (known.includes(bare) ? `Write ${bare}(…), without the prefix.` : undefined);
}

const STATA_OPERATORS = new Map([
  ["l", "lag"],
  ["f", "lead"],
  ["d", "diff"],
]);

/** The remedy for a name such as Stata's `i.year` or `L2.x`. */
export function prefixRemedy(name: string, columns: readonly string[]): string | undefined {
  if (/^(?:np|numpy|math)\.pi$/.test(name)) return "Write pi.";
  if (/^(?:True|False|true|false)$/.test(name)) return `Write ${name.toUpperCase()}.`;
  if (name === "_cons") return "Leave it out: a model has an intercept unless the formula says 0.";
  const [, prefix, number, rest] = /^(i|i?b|i?bn|c|l|f|d)(\d*)\.(.+)$/i.exec(name) ?? [];
  if (!prefix) return undefined;
  const column = printable(columns.find((other) => other.toLowerCase() === rest.toLowerCase()) ?? rest);
  const letter = prefix.toLowerCase();
  const shift = STATA_OPERATORS.get(letter);
  if (letter === "c") return `Write ${column}: a numeric column is continuous as it stands.`;
  if (letter === "d" && Number(number) > 1) return `Nest the differences, as in diff(diff(${column})).`;
  if (shift) return `Write ${shift}(${column}${number && `, ${number}`}).`;
  if (letter.endsWith("b") && number) return `Write factor(${column}, ref = ${number}).`;
  return `Write factor(${column}) for a term for each level, or absorb it with y ~ x | ${column}.`;
}

/** The remedy for a sign or a word that cannot stand where it does. */
export const TOKEN_REMEDIES = new Map([
  ["#", "Write a:b for a#b, a * b for a##b, x for c.x, and factor(g) for i.g."],
  ["$", "Name the column alone, as in y ~ x."],
  ["::", "Write the function without its package."],
  ["[", "Write y ~ x + i(g, x) | g for a slope for each level, or c(1, 2) for a list."],
  ["&&", 'Write "&".'],
  ["||", 'Write "|".'],
  ["===", 'Write "==".'],
  ["!==", 'Write "!=".'],
  ["<>", 'Write "!=".'],
  ["~=", 'Write "!=".'],
  ["%", 'Write "%%" for a remainder.'],
  ["and", 'Write "&".'],
  ["or", 'Write "|".'],
  ["in", 'Write g %in% c("a", "b").'],
  ["is", "Write is.na(x), or !is.na(x)."],
  ["if", "Give the condition as the subset, apart from the formula."],
]);
