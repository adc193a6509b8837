import { range } from "../core/numbers.ts";
import { evaluateConstant } from "./evaluate.ts";
import { columnsOf, type Expression } from "./expression.ts";
import { asNumber, type Context, holdsPlaceholder, type Value } from "./scope.ts";
import type { Syntax } from "./syntax.ts";

/** How a function is called. Parameters after "*" must be named. */
export interface Signature {
  readonly example: string;
  readonly parameters: readonly string[];
}

/** The most items in a range such as 1:12. */
const LONGEST_RANGE = 10_000;

/** The arguments of a call, matched to its parameters by name and then by position, as in R. */
export class Arguments {
  readonly #given = new Map<string, Syntax>();

  constructor(
    readonly call: Syntax,
    readonly signature: Signature,
    readonly context: Context,
  ) {
    const { parameters } = signature;
    for (const argument of call.operands.filter(isNamed)) {
      const [{ text: name }, value] = argument.operands;
      if (!parameters.includes(name) || name === "*" || this.#given.has(name)) this.misuse(argument);
      this.#given.set(name, value);
    }
    const free = parameters.filter((name) => !this.#given.has(name));
    for (const argument of call.operands.filter((operand) => !isNamed(operand))) {
      const name = free.shift();
      if (name === undefined || name === "*") this.misuse(argument);
      this.#given.set(name, argument);
    }
  }

  misuse({ at }: Syntax = this.call): never {
    const problem = `${this.call.text}() does not take these arguments.`;
    return this.context.scope.fail(at, problem, `Write it as in ${this.signature.example}.`);
  }

  has(name: string): boolean {
    return this.#given.has(name);
  }

  syntax(name: string): Syntax {
    return this.#given.get(name) ?? this.misuse();
  }

  value(name: string, steps?: number): Value {
    return this.context.value(this.syntax(name), steps);
  }

  number(name: string, steps?: number): Expression {
    return asNumber(this.value(name, steps), this.syntax(name), this.context.scope);
  }

  /** An argument that is the same on every row. */
  constant(name: string): number {
    return numberOf(this.value(name), this.syntax(name), this.context);
  }

  wholeNumber(name: string, otherwise?: number): number {
    const value = this.has(name) || otherwise === undefined ? this.constant(name) : otherwise;
    if (Number.isSafeInteger(value)) return value;
    return this.context.scope.fail(
      this.syntax(name).at,
      "a whole number is needed here.",
      `Write it as in ${this.signature.example}.`,
    );
  }

  flag(name: string, otherwise: boolean): boolean {
    const given = this.#given.get(name);
    if (!given) return otherwise;
    return truthOf(given) ?? this.misuse(given);
  }

  numbers(name: string): number[] {
    const node = this.syntax(name);
    return listOf(node, this.context).map((item) => numberOf(item, node, this.context));
  }
}

export function isNamed({ kind, text }: Syntax): boolean {
  return kind === "operator" && text === "=";
}

export function truthOf({ kind, text }: Syntax): boolean | undefined {
  return kind === "name" && /^(T|TRUE|F|FALSE)$/.test(text) ? text[0] === "T" : undefined;
}

/** The number that a value has on every row. It is NaN while it awaits a statistic. */
export function numberOf(value: Value, node: Syntax, { scope }: Context): number {
  const expression = asNumber(value, node, scope);
  if (columnsOf(expression).length > 0 || expression.kind === "absent") {
    scope.fail(node.at, "a fixed value is needed here.", "Write a number, such as 2.");
  }
  const number = evaluateConstant(expression);
  if (Number.isNaN(number) && !holdsPlaceholder(expression)) {
    scope.fail(node.at, "this is undefined.", "Write a number, such as 2.");
  }
  return number;
}

const QUANTILE = { example: "quantile(x, c(0.25, 0.75))", parameters: ["x", "probs", "na.rm"] };

/** The items of c(…), a:b or quantile(…), or one value. */
export function listOf(node: Syntax, context: Context): Value[] {
  const { kind, text, operands } = node;
  const item = (value: number): Value => ({ expression: { kind: "number", value }, type: "number" });
  if (kind === "call" && text === "c") return operands.flatMap((operand) => listOf(operand, context));
  if (kind === "operator" && text === "(") return listOf(operands[0], context);
  if (kind === "call" && text === "quantile") {
    const given = new Arguments(node, QUANTILE, context);
    const shares = given.has("probs") ? given.numbers("probs") : [0, 0.25, 0.5, 0.75, 1];
    if (!shares.every((share) => share >= 0 && share <= 1)) given.misuse(given.syntax("probs"));
    return context.scope.statistic(given.number("x", 0), shares).map(item);
  }
  if (kind !== "operator" || text !== ":") return [context.value(node)];
  const [from, to] = operands.map((end) => numberOf(context.value(end), end, context));
  if (!(Math.abs(to - from) < LONGEST_RANGE)) {
    context.scope.fail(node.at, "this range is too long.", "Write x >= a & x <= b.");
  }
  return range(Math.floor(Math.abs(to - from)) + 1).map((step) => item(from + Math.sign(to - from) * step));
}
