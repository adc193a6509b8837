import { LIMITS } from "../core/limits.ts";
import { formatCount, printable, quote } from "../core/text.ts";
import { absorbedEffects } from "./absorbed.ts";
import { columnsOf } from "./expression.ts";
import { holdsPlaceholder, Scope } from "./scope.ts";
import { CONDITION_REMEDY, type Fail, isComparison, parse, quoteName, type Syntax } from "./syntax.ts";
import type { Columns, Terms, Variable } from "./terms.ts";
import { columnVariable, expressionsOf, toNumber, toVariables } from "./variables.ts";

export { columnsOf, quoteName };

/** Terms in order of arrival, each an ascending list of variables, keyed by that list. */
type TermSet = Map<string, readonly number[]>;

/** Variables handled in one expansion: far more than any model within the limits needs. */
const WORK_LIMIT = 1_000 * LIMITS.modelColumns;

/**
 * Reads a formula as R's `terms` does. The text is parsed, never run.
 *
 * @example
 * expandFormula("y ~ a * b", columns).terms; // [[0], [1], [0, 1]]
 */
export function expandFormula(text: string, columns: Columns): Terms {
  const scope = new Scope(text, columns);
  const fail: Fail = scope.fail;
  const [left, right, effects, instrumented, instrumenting] = parse(text, fail);
  const { expression, label } = toNumber(left, scope);
  const absorbed = effects ? absorbedEffects(effects, scope) : [];
  /** The columns that `.` leaves out. */
  const taken = new Set([...columnsOf(expression), ...absorbed.flat()]);

  const mentions: { variable: Variable; at: number }[] = [];
  const indices = new Map<string, number>();
  /** The order of first mention within the part being read, which is the order of names in an interaction. */
  const ranks = new Map<number, number>();
  let intercept = true;
  let usesDot = false;
  let work = 0;

  function mention(variable: Variable, at: number): number[] {
    const key = JSON.stringify(variable);
    if (!indices.has(key)) indices.set(key, mentions.push({ variable, at }) - 1);
    const index = indices.get(key) as number;
    if (!ranks.has(index)) ranks.set(index, ranks.size);
    return [index];
  }

  function tooMany(at: number): never {
    const problem = `it expands to more than ${formatCount(LIMITS.modelColumns)} terms.`;
    return fail(
      at,
      problem,
      "Use fewer predictors, or limit the interactions, as in (a + b + c)^2.",
      "LIMIT",
    );
  }

  function add(set: TermSet, terms: Iterable<readonly number[]>, at: number): TermSet {
    for (const term of terms) {
      work += term.length;
      if (work > WORK_LIMIT) tooMany(at);
      set.set(term.join(), term);
    }
    return set;
  }

  function interact(first: TermSet, second: TermSet, { text: sign, at }: Syntax): TermSet {
    if (first.size === 0 || second.size === 0) {
      fail(at, `"${sign}" needs a predictor on each side.`, "For arithmetic, write I(2 * x).");
    }
    const product: TermSet = new Map();
    for (const one of first.values()) {
      const unions = [...second.values()].map((other) =>
        [...new Set([...one, ...other])].sort((a, b) => a - b),
      );
      if (add(product, unions, at).size > LIMITS.modelColumns) tooMany(at);
    }
    return product;
  }

  function power(base: TermSet, node: Syntax): TermSet {
    const [subject, exponent] = node.operands;
    const order = exponent.kind === "number" ? Number(exponent.text) : Number.NaN;
    if (base.size < 2 && !(subject.kind === "operator" && subject.text === ".")) {
      const name = subject.kind === "name" ? printable(quoteName(subject.text)) : "x";
      const degree = order > 1 && Number.isInteger(order) ? order : 2;
      const remedy = `Write I(${name}^${degree}) for that power alone, or poly(${name}, ${degree}) for all up to it.`;
      fail(node.at, '"^" crosses terms, and does not raise a column to a power.', remedy);
    }
    if (!Number.isInteger(order) || order < 2) {
      fail(
        node.at,
        '"^" needs a whole number from 2.',
        "Write (a + b)^2 for all pairs, or I(…) for arithmetic.",
      );
    }
    let result = base;
    for (let step = 1; step < Math.min(order, base.size + 1); step++) result = interact(base, result, node);
    return result;
  }

  function leaf(node: Syntax, adding: boolean): TermSet {
    const { kind, text: sign, at, operands } = node;
    if (kind === "number") {
      const value = Number(sign);
      if (value !== 0 && value !== 1) {
        fail(at, "only 0 and 1 can be terms.", "For arithmetic, write I(2 * x); for a name, use backticks.");
      }
      intercept = (value === 1) === adding;
      return new Map();
    }
    const single = (variables: Variable[]) =>
      add(
        new Map(),
        variables.map((variable) => mention(variable, at)),
        at,
      );
    if (kind !== "operator" || isComparison(node)) return single(toVariables(node, scope));
    checkOperator(node, fail);
    if (sign === ".") {
      usesDot = true;
      return single(
        columns.dot.filter((name) => !taken.has(name)).map((name) => columnVariable(name, scope)),
      );
    }
    if (sign !== "-") return expand(operands[0], adding);
    expand(operands[0], !adding);
    return new Map();
  }

  /** `adding` is false under an odd number of minus signs, where 0 and 1 swap their meanings. */
  function expand(root: Syntax, adding: boolean): TermSet {
    // A sum of thousands of terms is ordinary, so the left edge of the tree is walked without recursion.
    const steps: Syntax[] = [];
    let first = root;
    for (
      ;
      first.kind === "operator" && first.operands.length === 2 && !isComparison(first);
      first = first.operands[0]
    ) {
      checkOperator(first, fail);
      steps.push(first);
    }
    let set = leaf(first, adding);
    for (const node of steps.reverse()) {
      const { text: sign, at } = node;
      if (sign === "^") {
        set = power(set, node);
        continue;
      }
      const other = expand(node.operands[1], sign === "-" ? !adding : adding);
      if (sign === "-") for (const key of other.keys()) set.delete(key);
      else if (sign === ":") set = interact(set, other, node);
      else add(set, [...other.values(), ...(sign === "*" ? interact(set, other, node).values() : [])], at);
    }
    return set;
  }

  function termsOf(part: Syntax | undefined): number[][] {
    if (!part) return [];
    ranks.clear();
    const terms = [...expand(part, true).values()].sort((first, second) => first.length - second.length);
    if (terms.length > LIMITS.modelColumns) tooMany(part.at);
    return terms.map((term) => term.toSorted((a, b) => (ranks.get(a) as number) - (ranks.get(b) as number)));
  }

  // These come first, so that `.` among the predictors can leave their columns out.
  const [endogenous, instruments] = [instrumented, instrumenting].map((part) => {
    const terms = termsOf(part);
    if (part && (usesDot || !intercept || terms.length === 0)) {
      fail(
        part.at,
        'this part must name its terms, without "." or "0".',
        "Write it as in y ~ x | p ~ z1 + z2.",
      );
    }
    return terms;
  });
  for (const name of mentions.flatMap(({ variable }) => expressionsOf(variable).flatMap(columnsOf)))
    taken.add(name);
  const terms = termsOf(right);
  if (terms.length + endogenous.length === 0 && !intercept && !effects) {
    fail(right.at, "nothing is left to fit.", "Add a predictor, or write y ~ 1 for the mean.");
  }
  const nameOf = (term: readonly number[]) =>
    quote(term.map((index) => mentions[index].variable.label).join(":"));
  const holds = (term: number[], inner: number[]) => inner.every((index) => term.includes(index));
  for (const term of endogenous) {
    const clash = [...terms, ...instruments].find((other) => holds(other, term));
    if (!clash) continue;
    const role = terms.includes(clash) ? "an exogenous predictor" : "an instrument";
    const remedy = 'Write it only between the last "|" and "~", as in y ~ x | p + p:x ~ z + z:x.';
    fail(
      instrumented?.at ?? 0,
      `${nameOf(term)} is endogenous, so ${nameOf(clash)} cannot be ${role}.`,
      remedy,
    );
  }
  for (const term of instruments) {
    if (!terms.some((other) => other.length === term.length && holds(other, term))) continue;
    const remedy = 'After the second "~", list only the instruments that are not predictors.';
    fail(
      instrumenting?.at ?? 0,
      `${nameOf(term)} is a predictor, and so is already its own instrument.`,
      remedy,
    );
  }

  const used = [...new Set([terms, endogenous, instruments].flat(2))].sort((a, b) => a - b);
  const response = JSON.stringify(expression);
  const labels = new Set<string>();
  const variables = used.map((index) => {
    const { variable, at } = mentions[index];
    const same = variable.kind === "value" && JSON.stringify(variable.expression) === response;
    if ((same && !holdsPlaceholder(expression)) || (variable.kind === "factor" && variable.label === label)) {
      fail(at, `the response ${quote(label)} is also a predictor.`, 'Remove it from the right of "~".');
    }
    if (labels.has(variable.label)) {
      const remedy = "Spell it the same way each time, or rename the column that looks like it.";
      fail(at, `two different variables are both called ${quote(variable.label)}.`, remedy);
    }
    labels.add(variable.label);
    return variable;
  });
  const position = new Map(used.map((index, place) => [index, place]));
  const placed = (list: number[][]) => list.map((term) => term.map((index) => position.get(index) as number));
  return {
    response: { label, expression },
    intercept,
    usesDot,
    variables,
    terms: placed(terms),
    endogenous: placed(endogenous),
    instruments: placed(instruments),
    absorbed,
  };
}

/** What to write in place of each operator that has no meaning between terms. */
const NOT_BETWEEN_TERMS = new Map([
  ["/", "Write I(a / b) for a ratio, or a + a:b for b nested in a."],
  ["%in%", 'Write a + a:b for b nested in a, or I(g %in% c("a", "b")) for a condition.'],
  ["%%", "Write I(a %% b)."],
  ["%/%", "Write I(a %/% b)."],
  [
    "|",
    "There are no random effects. Write y ~ x | g or factor(g) for fixed ones, or I(a | b) for a condition.",
  ],
  ["&", CONDITION_REMEDY],
  ["!", CONDITION_REMEDY],
]);

function checkOperator({ text, at }: Syntax, fail: Fail): void {
  const remedy = NOT_BETWEEN_TERMS.get(text);
  if (remedy) fail(at, `"${text}" is not supported between terms.`, remedy);
}
