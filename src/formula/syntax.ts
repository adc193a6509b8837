import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { printable, quote } from "../core/text.ts";

/** A piece of a formula as written. A leaf's `text` is its value; a call's, its function; else the operator. */
export interface Syntax {
  readonly kind: "name" | "number" | "string" | "call" | "operator";
  readonly text: string;
  /** Offset in the formula. */
  readonly at: number;
  readonly operands: readonly Syntax[];
}

/** Throws for a fault at an offset of the formula. */
export type Fail = (at: number, problem: string, remedy: string, code?: "LIMIT") => never;

// Anything outside ASCII counts as a letter: Unicode classes take longer to compile than a small fit takes.
const NAME = /(?!\.?\d)(?:[\w.]|[^\0-\x7f\s])+/y;
const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?L?/y;
const OPERATOR = /\*\*|%\w*%|\S/y;
const SPACE = /\s*/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** R's precedence. Signs bind between ":" and "^". */
const BINDING: Readonly<Record<string, number>> = { "+": 1, "-": 1, "*": 2, "/": 2, ":": 3, "^": 5 };
const SIGN_BINDING = 4;

const REMEDIES: Readonly<Record<string, string>> = {
  "|": "Random effects are not supported. Write y ~ x | g, or + factor(g), for one intercept a group.",
  "%in%": "Write a + a:b for b nested in a.",
  "~": 'Write one "~", as in y ~ a + b.',
  "=": 'Write "~" between the response and the predictors, as in y ~ a + b.',
  ",": 'Join predictors with "+", as in y ~ a + b.',
};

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
export function failIn(formula: string, names: readonly string[]): Fail {
  return (at, problem, remedy, code) => {
    const place = at < formula.length ? `character ${at + 1} (${quote(formula.slice(at))})` : "the end";
    throw new LeastsqError(code ?? "BAD_FORMULA", `At ${place} of the formula: ${problem}`, {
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
    const spaced = 'Join terms with "+", and put a name with spaces in backticks, as in `floor area`.';
    return fail(
      at,
      `${quote(text)} cannot stand here.`,
      kind === "operator" ? (REMEDIES[text] ?? remedy) : spaced,
    );
  }

  function close(): void {
    if (!take(")")) unexpected('Close each "(" with ")".');
  }

  function operand(depth: number): Syntax {
    const first = token;
    if (take("-") || take("+")) return { ...first, operands: [chain(SIGN_BINDING, depth)] };
    if (take(".")) return first;
    if (take("(")) {
      const operands = [chain(1, depth)];
      close();
      return { ...first, operands };
    }
    if (first.kind === "operator") unexpected("Write a column's name there, as in y ~ a + b.");
    token = scan();
    if (first.kind !== "name" || !take("(")) return first;
    const operands: Syntax[] = [];
    do {
      const argument = chain(1, depth);
      const sign = token;
      const named = argument.kind === "name" && take("=");
      operands.push(named ? { ...sign, operands: [argument, chain(1, depth)] } : argument);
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
      token = scan();
      // Only "^" groups to the right.
      const right = chain(operator.text === "^" ? binding : binding + 1, depth + 1);
      left = { ...operator, operands: [left, right] };
    }
  }

  const response = chain(1, 0);
  if (!take("~")) unexpected('Write the response, "~" and the predictors, as in y ~ a + b.');
  const predictors = chain(1, 0);
  const later: Syntax[] = [];
  while (later.length < 2 && take("|")) later.push(chain(1, 0));
  const instruments = later.length > 0 && take("~") ? chain(1, 0) : undefined;
  const endogenous = instruments && later.pop();
  if (later.length > 1 || (token.kind === "operator" && token.text === "|")) {
    fail(
      later[1]?.at ?? token.at,
      "this part has no meaning here.",
      "Write y ~ x | firm + year | p ~ z, in that order.",
    );
  }
  if (token.at < formula.length) unexpected("Remove it, or put the name that it is part of in backticks.");
  return [response, predictors, later[0], endogenous, instruments];
}

export function checkDepth(depth: number, { at }: Syntax, fail: Fail): void {
  if (depth <= LIMITS.formulaDepth) return;
  const problem = `it is nested more than ${LIMITS.formulaDepth} operations deep.`;
  fail(at, problem, "Compute the value beforehand, as a column.", "LIMIT");
}
