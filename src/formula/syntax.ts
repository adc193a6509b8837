import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { printable, quote } from "../core/text.ts";
import { TOKEN_REMEDIES } from "./habits.ts";

/** A piece of a formula as written. A leaf's `text` is its value; a call's, its function; else the operator. */
export interface Syntax {
  readonly kind: "name" | "number" | "string" | "call" | "operator";
  readonly text: string;
  /** Offset in the formula. */
  readonly at: number;
  readonly operands: readonly Syntax[];
}

/** Throws for a fault at an offset of the formula. */
export type Fail = (at: number, problem: string, remedy: string, code?: "LIMIT" | "BAD_VALUE") => never;

/** What a text is, for messages. */
export type Subject = "formula" | "subset" | "weights" | "frequency" | "hypothesis";

// Anything outside ASCII counts as a letter: Unicode classes take longer to compile than a small fit takes.
const NAME = /(?!\.?\d)(?:[\w.]|[^\0-\x7f\s])+/y;
const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?L?/y;
const OPERATOR = /\*\*|%[\w/]*%|[=!]==|[=!<>~]=|<>|&&|\|\||::|\S/y;
const SPACE = /\s*/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** R's precedence, from the loosest. */
const [OR, AND, NOT, COMPARISON, SUM, PRODUCT, SPECIAL, RANGE, SIGN, POWER] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const BINDING: Readonly<Record<string, number>> = {
  ...{ "|": OR, "&": AND, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, ":": RANGE, "^": POWER },
  ...{
    "==": COMPARISON,
    "!=": COMPARISON,
    "<": COMPARISON,
    "<=": COMPARISON,
    ">": COMPARISON,
    ">=": COMPARISON,
  },
  ...{ "%in%": SPECIAL, "%%": SPECIAL, "%/%": SPECIAL },
};

export const CONDITION_REMEDY = "Put a condition in I(), as in I(x > 1 & z < 2).";

const FORMULA_REMEDIES: Readonly<Record<string, string>> = {
  "~": 'Write one "~", as in y ~ a + b. Instruments follow a bar, as in y ~ x | p ~ z.',
  "=": 'Write "~" between the response and the predictors, as in y ~ a + b, and instruments as in y ~ x | p ~ z.',
  ",": 'Join predictors with "+", as in y ~ a + b.',
};

export function isComparison({ kind, text }: Syntax): boolean {
  return kind === "operator" && BINDING[text] === COMPARISON;
}

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/**
 * A column's name as a formula must spell it.
 *
 * @example
 * quoteName("floor area"); // "`floor area`"
 */
export function quoteName(name: string): string {
  const plain = name !== "" && name !== "." && matchAt(NAME, name, 0) === name;
  return plain ? name : `\`${name.replace(/[`\\]/g, "\\$&")}\``;
}

/** Reports faults in `formula`. A name that lacks its backticks causes most, so it is looked for first. */
export function failIn(formula: string, names: readonly string[], subject: Subject = "formula"): Fail {
  return (at, problem, remedy, code) => {
    const place = at < formula.length ? `character ${at + 1} (${quote(formula.slice(at))})` : "the end";
    throw new LeastsqError(code ?? "BAD_FORMULA", `At ${place} of the ${subject}: ${problem}`, {
      remedy: backtickRemedy(formula, at, names) ?? remedy,
      value: formula,
    });
  };
}

/** The remedy if offset `at` lies in a column's name that was written without the backticks it needs. */
export function backtickRemedy(formula: string, at: number, names: readonly string[]): string | undefined {
  if (formula[at] === "`") return undefined;
  const [longest] = names
    .filter((name) => {
      const near = formula.slice(Math.max(0, at - name.length + 1), at + name.length);
      return name !== "" && quoteName(name) !== name && near.toLowerCase().includes(name.toLowerCase());
    })
    .sort((first, second) => second.length - first.length);
  return longest && `Put the column's name in backticks: ${printable(quoteName(longest))}.`;
}

/** The parts of `response ~ predictors | absorbed | endogenous ~ instruments`. */
export type FormulaSyntax = [
  response: Syntax,
  predictors: Syntax,
  absorbed?: Syntax,
  endogenous?: Syntax,
  instruments?: Syntax,
];

/** The parts of a formula as trees. */
export function parse(formula: string, fail: Fail): FormulaSyntax {
  const { chain, take, unexpected, finish, next } = reader(formula, fail, true);
  const response = chain(COMPARISON, 0);
  if (!take("~")) unexpected('Write the response, "~" and the predictors, as in y ~ a + b.');
  const predictors = chain(SUM, 0);
  const later: Syntax[] = [];
  while (later.length < 2 && take("|")) later.push(chain(SUM, 0));
  const instruments = later.length > 0 && take("~") ? chain(SUM, 0) : undefined;
  const endogenous = instruments && later.pop();
  const stray = later[1] ?? (next().kind === "operator" && next().text === "|" ? next() : undefined);
  if (stray)
    fail(stray.at, "this part has no meaning here.", "Write y ~ x | firm + year | p ~ z, in that order.");
  finish();
  return [response, predictors, later[0], endogenous, instruments];
}

/** A condition or arithmetic as a tree. */
export function parseExpression(text: string, fail: Fail): Syntax {
  const { chain, finish } = reader(text, fail, false);
  const tree = chain(OR, 0);
  finish();
  return tree;
}

function reader(formula: string, fail: Fail, isFormula: boolean) {
  let end = 0;
  let token = scan();

  function scan(): Syntax {
    const at = end + matchAt(SPACE, formula, end).length;
    const mark = formula.charAt(at);
    if (mark !== "" && "`\"'".includes(mark)) {
      let text = "";
      for (end = at + 1; formula[end] !== mark; end++) {
        if (end >= formula.length) fail(at, "the quotation never ends.", `Close it with ${mark}.`);
        const escaped = formula[end] === "\\";
        const character = formula.charAt(escaped ? ++end : end);
        text += (escaped && ESCAPES[character]) || character;
      }
      end++;
      return { kind: mark === "`" ? "name" : "string", text, at, operands: [] };
    }
    const name = matchAt(NAME, formula, at);
    const number = name ? "" : matchAt(NUMBER, formula, at);
    const text = name || number || matchAt(OPERATOR, formula, at);
    end = at + text.length;
    const kind = name && name !== "." ? "name" : number ? "number" : "operator";
    return { kind, text: number ? number.replace("L", "") : text === "**" ? "^" : text, at, operands: [] };
  }

  function take(operator: string): boolean {
    const found = token.kind === "operator" && token.text === operator;
    if (found) token = scan();
    return found;
  }

  function unexpected(remedy: string): never {
    const { kind, text, at } = token;
    if (at >= formula.length) fail(at, "something is missing.", remedy);
    const joining = isFormula ? 'Join terms with "+"' : 'Join conditions with "&" or "|", write "!" for not';
    const spaced = `${joining}, and put a name with spaces in backticks, as in \`floor area\`.`;
    const signRemedy = isFormula
      ? (FORMULA_REMEDIES[text] ?? (BINDING[text] <= COMPARISON ? CONDITION_REMEDY : undefined))
      : { "=": 'Write "==" to compare.', "~": 'Write "!" for not.' }[text];
    const habit = kind === "string" ? undefined : TOKEN_REMEDIES.get(text.toLowerCase());
    return fail(
      at,
      `${quote(text)} cannot stand here.`,
      habit ?? (kind === "operator" ? (signRemedy ?? remedy) : spaced),
    );
  }

  function close(): void {
    if (!take(")")) unexpected('Close each "(" with ")".');
  }

  function operand(depth: number): Syntax {
    const first = token;
    if (take("-") || take("+")) return { ...first, operands: [chain(SIGN, depth)] };
    if (take("!")) return { ...first, operands: [chain(NOT, depth)] };
    if (take(".")) return first;
    if (take("(")) {
      const operands = [chain(OR, depth)];
      close();
      return { ...first, operands };
    }
    if (first.kind === "operator")
      unexpected(`Write a column's name there, as in ${isFormula ? "y ~ a + b" : "x > 0"}.`);
    token = scan();
    if (first.kind !== "name" || !take("(")) return first;
    const operands: Syntax[] = [];
    do {
      const argument = chain(OR, depth);
      const sign = token;
      const named = argument.kind === "name" && take("=");
      operands.push(named ? { ...sign, operands: [argument, chain(OR, depth)] } : argument);
    } while (take(","));
    close();
    return { ...first, kind: "call", operands };
  }

  /** Operands joined by operators that bind at least as tightly as `least`. */
  function chain(least: number, depth: number): Syntax {
    checkDepth(depth, token, fail);
    let left = operand(depth + 1);
    for (;;) {
      const operator = token;
      const binding = (operator.kind === "operator" && BINDING[operator.text]) || 0;
      if (binding < least) return left;
      if (binding === COMPARISON && isComparison(left)) {
        fail(operator.at, "comparisons cannot be chained.", "Write 1 < x & x < 2.");
      }
      token = scan();
      // Only "^" groups to the right.
      const right = chain(operator.text === "^" ? binding : binding + 1, depth + 1);
      left = { ...operator, operands: [left, right] };
    }
  }

  function finish(): void {
    if (token.at < formula.length) unexpected("Remove it, or put the name that it is part of in backticks.");
  }

  return { chain, take, unexpected, finish, next: () => token };
}

export function checkDepth(depth: number, { at }: Pick<Syntax, "at">, fail: Fail): void {
  if (depth <= LIMITS.formulaDepth) return;
  const problem = `it is nested more than ${LIMITS.formulaDepth} operations deep.`;
  fail(at, problem, "Compute the value beforehand, as a column.", "LIMIT");
}
