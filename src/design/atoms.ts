import {
  binary,
  columnsOf,
  constant,
  type Expression,
  isMissingWith,
  makesMissing,
  type Read,
  readsOf,
} from "../formula/expression.ts";
import { spellExpression } from "../formula/spelling.ts";
import type { Inputs } from "./inputs.ts";

/** A number on each row: an input, or a value computed from inputs. */
export interface Atom {
  /** Tells it from every other atom but the response, however the formula spells it. */
  readonly name: string;
  /** What messages call it. */
  readonly label: string;
  readonly expression: Expression;
  /** Set where the atom is an input as it stands. */
  readonly input?: number;
  readonly inputs: readonly number[];
  /** It is computed before incomplete rows are dropped, since it reads text or has its own say in what is missing. */
  readonly early: boolean;
}

const FAR = 1e100;

/** The atoms of a design, in order of first use. */
export class Atoms {
  readonly list: Atom[] = [];
  /** The inputs without which a row cannot be used. The others may be missing, as x may in is.na(x). */
  readonly required = new Set<number>();
  readonly #index = new Map<string, number>();

  constructor(readonly inputs: Inputs) {}

  /** The atom of a column, or −1. */
  find(column: string): number {
    return this.#index.get(spellExpression({ kind: "column", name: column })) ?? -1;
  }

  column(name: string): number {
    return this.add({ kind: "column", name }, name);
  }

  /** The index of an atom, which is added if it is new. An atom of its `own` is shared with no other use. */
  add(expression: Expression, label: string, own = false): number {
    const name = spellExpression(expression);
    const known = own ? undefined : this.#index.get(name);
    if (known !== undefined) return known;
    const input = expression.kind === "column" ? this.inputs.add(expression.name, "number") : undefined;
    if (input !== undefined) this.required.add(input);
    const inputs = input === undefined ? this.read(expression) : [input];
    const isAtom = ({ name, as }: Read) => as === "number" && this.find(name) >= 0;
    const early = input === undefined && (makesMissing(expression) || !readsOf(expression).every(isAtom));
    if (!own) this.#index.set(name, this.list.length);
    return this.list.push({ name, label, expression, input, inputs, early }) - 1;
  }

  /**
   * Two atoms whose least and greatest values are those of a column that may be missing in a fitted row. Where it is,
   * each holds a number that is too far out on the other side to count.
   */
  bounds(name: string): [least: number, greatest: number] {
    const left: Expression = { kind: "column", name };
    const isPresent = binary("==", { kind: "isMissing", argument: left }, constant(0));
    const test = binary(
      "&",
      isPresent,
      binary("<", { kind: "call", name: "abs", argument: left }, constant(FAR)),
    );
    const filledWith = (value: number) =>
      this.add({ kind: "choose", test, left, right: constant(value) }, name);
    return [filledWith(FAR), filledWith(-FAR)];
  }

  /** Adds what an expression reads, and returns those inputs. Each number that it cannot do without is an atom. */
  read(expression: Expression): number[] {
    const needed = new Set(
      columnsOf(expression).filter((name) => isMissingWith(expression, (other) => other === name)),
    );
    for (const { name, as } of readsOf(expression)) {
      const input = this.inputs.add(name, as);
      if (!needed.has(name)) continue;
      if (as === "number") this.column(name);
      this.required.add(input);
    }
    return this.inputs.addAll(expression);
  }

  /** Whole powers and products are kept apart, so that they are taken after shifting and lose no digits. */
  product(expression: Expression, label: string, most: number): number[] {
    if (expression.kind === "column") return [this.column(expression.name)];
    const degree = degreeOf(expression);
    if (expression.kind !== "binary" || degree === 1 || degree > most) return [this.add(expression, label)];
    const left = this.product(expression.left, label, most);
    if (expression.operator === "^") return repeat(left, degree / left.length);
    return [...left, ...this.product(expression.right, label, most)];
  }
}

export function repeat(atoms: readonly number[], times: number): number[] {
  return Array.from({ length: times }, () => atoms).flat();
}

/** How many values an expression multiplies; 1 for anything but a product or a whole power. */
function degreeOf(expression: Expression): number {
  if (expression.kind !== "binary" || columnsOf(expression.left).length === 0) return 1;
  const { operator, left, right } = expression;
  if (operator === "*" && columnsOf(right).length > 0) return degreeOf(left) + degreeOf(right);
  const wholePower =
    operator === "^" && right.kind === "number" && Number.isInteger(right.value) && right.value > 1;
  return wholePower ? degreeOf(left) * right.value : 1;
}
