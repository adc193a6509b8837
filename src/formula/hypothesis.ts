import { LeastsqError } from "../core/error.ts";
import { quote, suggest } from "../core/text.ts";
import { checkDepth, type Fail, failIn } from "./syntax.ts";

/** The claim that Σ weights[j] × coefficient j = value. */
export interface Restriction {
  /** As it was written. */
  readonly text: string;
  /** One for each name. */
  readonly weights: readonly number[];
  readonly value: number;
}

/** A weight for each name, and then a constant. */
type Linear = readonly number[];

const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/y;
const QUOTED = /`((?:[^`\\]|\\.)*)`/sy;
const WORD = /[\w.]|[^\0-\x7f\s]/;
const EXAMPLE = 'Write it as in "a = b" or "2 * a + b = 1, c = 0".';

/**
 * Reads linear restrictions on coefficients, separated by commas. One without "=" says that it is 0, and a = b = c is
 * two. A name may hold any character: the longest that fits is taken, unless backticks say where it ends.
 *
 * @example
 * parseHypothesis("2 * a = log(b) + 1", ["a", "log(b)"]); // [{ text: "2 * a = log(b) + 1", weights: [2, -1], value: 1 }]
 */
export function parseHypothesis(text: string, names: readonly string[]): Restriction[] {
  const fail: Fail = failIn(text, [], "hypothesis");
  const size = names.length;
  const unit = (index: number, weight: number) =>
    Array.from({ length: size + 1 }, (_, at) => (at === index ? weight : 0));
  const isConstant = (form: Linear) => form.every((weight, index) => index === size || weight === 0);
  let at = 0;

  function skipSpace(): number {
    while (/\s/.test(text.charAt(at))) at++;
    return at;
  }

  function take(sign: string): boolean {
    const found = text.startsWith(sign, skipSpace());
    if (found) at += sign.length;
    return found;
  }

  function match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(text);
  }

  function named(name: string, candidates: readonly number[]): Linear {
    if (candidates.length === 1) return unit(candidates[0], 1);
    if (candidates.length > 1)
      fail(at, `more than one coefficient is called ${quote(name)}.`, "Rename one of their columns.");
    throw new LeastsqError("UNKNOWN_COLUMN", `The model has no coefficient ${quote(name)}.`, {
      remedy: suggest(name, names),
      value: name,
    });
  }

  function operand(depth: number): Linear {
    const start = skipSpace();
    checkDepth(depth, { at }, fail);
    const quoted = match(QUOTED);
    if (quoted) {
      at += quoted[0].length;
      const name = quoted[1].replace(/\\(.)/gs, "$1");
      return named(
        name,
        [...names.keys()].filter((index) => names[index] === name),
      );
    }
    const ends = names.map((name) => endOfName(text, start, name));
    const end = Math.max(start, ...ends);
    const number = match(NUMBER)?.[0] ?? "";
    if (end > start + number.length) {
      const written = text.slice(start, end);
      const fitting = [...names.keys()].filter((index) => ends[index] === end);
      const exact = fitting.filter((index) => names[index] === written);
      at = end;
      return named(written, exact.length > 0 ? exact : fitting);
    }
    if (number && !WORD.test(text.charAt(at + number.length))) {
      at += number.length;
      return unit(size, Number(number));
    }
    if (take("-")) return operand(depth + 1).map((weight) => 0 - weight);
    if (take("+")) return operand(depth + 1);
    if (take("(")) {
      const inner = sum(depth + 1);
      return take(")") ? inner : fail(at, 'a ")" is missing.', EXAMPLE);
    }
    const unknown = match(/(?:\([^()]*\)|[^-+*/=,()<>])+/y)?.[0].trim();
    return unknown ? named(unknown, []) : fail(at, "a coefficient or a number is missing.", EXAMPLE);
  }

  function product(depth: number): Linear {
    let form = operand(depth);
    for (let sign = skipSpace(); take("*") || take("/"); sign = skipSpace()) {
      const other = operand(depth);
      const divides = text[sign] === "/";
      if (!isConstant(other) && (divides || !isConstant(form))) {
        fail(
          sign,
          "only linear claims can be tested.",
          "Write a = 2 * b in place of a / b = 2, and a:b for an interaction.",
        );
      }
      const [scaled, by] = isConstant(other) ? [form, other[size]] : [other, form[size]];
      form = scaled.map((weight) => (divides ? weight / by : weight * by) + 0);
    }
    return form;
  }

  function sum(depth: number): Linear {
    let form = product(depth);
    for (let sign = skipSpace(); take("+") || take("-"); sign = skipSpace()) {
      const other = product(depth);
      form = form.map((weight, index) =>
        text[sign] === "+" ? weight + other[index] : weight - other[index],
      );
    }
    return form;
  }

  const restrictions: Restriction[] = [];
  do {
    const sides: { start: number; form: Linear; end: number }[] = [];
    do sides.push({ start: skipSpace(), form: sum(0), end: at });
    while (take("==") || take("="));
    if (sides.length === 1) sides.push({ ...sides[0], form: unit(size, 0) });
    for (const [index, right] of sides.slice(1).entries()) {
      const { start, form } = sides[index];
      const difference = form.map((weight, place) => weight - right.form[place]);
      if (!difference.every(Number.isFinite)) fail(start, "a number in it is not finite.", EXAMPLE);
      if (isConstant(difference)) {
        fail(
          start,
          "this says nothing about a coefficient.",
          "Name one, in backticks if its name is a number.",
        );
      }
      const written = text.slice(start, right.end).trim();
      restrictions.push({ text: written, weights: difference.slice(0, size), value: 0 - difference[size] });
    }
  } while (take(","));
  if (skipSpace() < text.length) {
    const remedy = /[<>!]/.test(text[at])
      ? 'Only "=" can be tested. Halve the p-value for one side.'
      : EXAMPLE;
    fail(at, `${quote(text[at])} cannot stand here.`, remedy);
  }
  return restrictions;
}

/** Where a name ends if the text spells it from `start`, give or take spaces within brackets. Otherwise −1. */
function endOfName(text: string, start: number, name: string): number {
  let at = start;
  let depth = 0;
  for (const character of name) {
    if (depth > 0 && /\s/.test(character)) continue;
    while (depth > 0 && /\s/.test(text.charAt(at))) at++;
    if (!text.startsWith(character, at)) return -1;
    at += character.length;
    depth += Number(character === "(") - Number(character === ")" || character === "]");
  }
  const following = text.charAt(at);
  return WORD.test(following) || following === ":" || following === "(" ? -1 : at;
}

/** A term's name without what R would print differently: spaces, backticks, the kind of quote and the order of its parts. */
function termKey(parts: readonly string[]): string {
  const plain = parts.join(":").replace(/[\s`]/g, "").replaceAll("'", '"');
  return plain.split(":").sort().join(":");
}

/**
 * The index of the term that a text names as a whole, such as "factor(year)" or "g:x", or −1.
 *
 * @example
 * findTerm("x:g", design.terms);
 */
export function findTerm(text: string, terms: readonly (readonly { readonly label: string }[])[]): number {
  const labels = terms.map((parts) => parts.map(({ label }) => label));
  const exact = labels.findIndex((parts) => parts.join(":") === text.trim());
  return exact >= 0 ? exact : labels.findIndex((parts) => termKey(parts) === termKey([text]));
}
