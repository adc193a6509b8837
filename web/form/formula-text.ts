// The pickers read and edit the formula's text, which may be half typed. An edit leaves the rest as it was written.
import { quoteName } from "leastsq";

const QUOTED = /`(?:\\.|[^`\\])*`|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/gs;
const WORD = new RegExp(`${QUOTED.source}|(?:[\\w.]|[^\\0-\\x7f\\s])+(\\s*\\()?`, "gs");

interface Term {
  readonly sign: string;
  readonly text: string;
}

/** The pieces of `text`, each but the first starting with one of `marks` that is outside brackets and quotes. */
function splitBefore(text: string, marks: string): string[] {
  const bare = text.replace(QUOTED, (quoted) => "_".repeat(quoted.length));
  const starts = [0];
  let depth = 0;
  for (let at = 0; at < bare.length; at++) {
    if (bare[at] === "(") depth++;
    else if (bare[at] === ")") depth--;
    else if (depth === 0 && marks.includes(bare[at])) starts.push(at);
  }
  return starts.map((start, index) => text.slice(start, starts[index + 1]));
}

/** `bars` has the absorbed effects and the instruments. */
function partsOf(formula: string): { left: string; terms: Term[]; bars: string } {
  const [left, ...rest] = splitBefore(formula, "~");
  const [right, ...bars] = splitBefore(rest.join("").slice(1), "|");
  return { left: left.trim(), terms: termsOf(right), bars: bars.join("") };
}

function termsOf(sum: string): Term[] {
  return splitBefore(sum, "+-")
    .map((piece, index) => ({ sign: index ? piece[0] : "+", text: piece.slice(index ? 1 : 0).trim() }))
    .filter(({ text }) => text !== "");
}

function sumOf(terms: readonly Term[]): string {
  return terms
    .map(({ sign, text }) => `${sign} ${text}`)
    .join(" ")
    .replace(/^\+ /, "");
}

function formulaFrom({ left, terms, bars }: ReturnType<typeof partsOf>): string {
  return `${left} ~ ${sumOf(terms) || "1"} ${bars}`.trimEnd();
}

/** The names in a text, without those of functions. */
function namesIn(text: string): string[] {
  return [...text.matchAll(WORD)]
    .filter(([word, call]) => !call && !/^["']/.test(word))
    .map(([word]) => (word.startsWith("`") ? word.slice(1, -1).replace(/\\(.)/gs, "$1") : word));
}

function isBare(text: string, column: string): boolean {
  return text === quoteName(column) || text === `\`${column}\``;
}

/** The column that is the whole of the left side, if one is. */
export function responseIn(formula: string, columns: readonly string[]): string | undefined {
  const { left } = partsOf(formula);
  return columns.find((column) => isBare(left, column));
}

/** The columns that the predictors use. A dot stands for those of `free` that have no other part in the formula. */
export function predictorsIn(formula: string, free: readonly string[]): Set<string> {
  const { left, terms, bars } = partsOf(formula);
  const added = terms.flatMap(({ sign, text }) => (sign === "+" ? namesIn(text) : []));
  if (!added.includes(".")) return new Set(added);
  const taken = new Set(namesIn(`${left} ${bars}`));
  const isSubtracted = (column: string) =>
    terms.some(({ sign, text }) => sign === "-" && isBare(text, column));
  return new Set([...added, ...free.filter((column) => !taken.has(column) && !isSubtracted(column))]);
}

export function withPredictor(formula: string, column: string, free: readonly string[]): string {
  const parts = partsOf(formula);
  const terms = parts.terms.filter(({ sign, text }) => (sign === "+" ? text !== "1" : !isBare(text, column)));
  const restored = formulaFrom({ ...parts, terms });
  if (predictorsIn(restored, free).has(column)) return restored;
  return formulaFrom({ ...parts, terms: [...terms, { sign: "+", text: quoteName(column) }] });
}

export function withoutPredictor(formula: string, column: string, free: readonly string[]): string {
  const parts = partsOf(formula);
  const terms = termsWithout(parts.terms, column);
  const pruned = formulaFrom({ ...parts, terms });
  if (!predictorsIn(pruned, free).has(column)) return pruned;
  return formulaFrom({ ...parts, terms: [...terms, { sign: "-", text: quoteName(column) }] });
}

/** A column that was the response takes no new part, and the new response stops being a predictor. */
export function withResponse(formula: string, column: string): string {
  const parts = partsOf(formula);
  return formulaFrom({ ...parts, left: quoteName(column), terms: termsWithout(parts.terms, column) });
}

/** Without b, `a * b` is `a`, `(a + b + c)^2` is `(a + c)^2`, and `a:b` and `log(b)` are nothing. */
function termsWithout(terms: readonly Term[], column: string): Term[] {
  const operandWithout = (operand: string): string => {
    if (!namesIn(operand).includes(column)) return operand;
    const [base, ...power] = splitBefore(operand, "^");
    const isBracketed = base.startsWith("(") && splitBefore(operand, ":/%").length === 1;
    const inner = isBracketed && sumOf(termsWithout(termsOf(base.trim().slice(1, -1)), column));
    return inner ? `(${inner})${power.join("")}` : "";
  };
  return terms.flatMap((term) => {
    if (!namesIn(term.text).includes(column)) return [term];
    const operands = splitBefore(term.text, "*").map((operand) => operand.replace(/^\*/, "").trim());
    const text = operands.map(operandWithout).filter(Boolean).join(" * ");
    return text ? [{ ...term, text }] : [];
  });
}
