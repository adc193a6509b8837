import { LIMITS } from "../core/limits.ts";
import type { Expression } from "../formula/expression.ts";
import type { FactorVariable, Variable } from "../formula/terms.ts";
import { type Atoms, repeat } from "./atoms.ts";

export interface Factor {
  readonly label: string;
  /** Its column's name, or its label if it is computed. */
  readonly name: string;
  /** The first of `inputs`, which holds its levels unless it is computed. */
  readonly input: number;
  readonly inputs: readonly number[];
  /** Set where the levels are computed. */
  readonly expression?: Expression;
  readonly reference?: string;
  /** Set where a column is a factor only because it holds text. */
  readonly guessed?: boolean;
  /** Set for `i()`: what its columns' names begin with, and the levels that get no column. */
  readonly indicators?: { readonly prefix: string; readonly omitted: readonly string[] };
}

/** A variable of the formula: a factor, or one product of atoms for each of its columns. */
export type Part = { readonly label: string } & (
  | {
      readonly factor: number;
      /** In i(year, x), the x that multiplies each indicator. */
      readonly slope?: { readonly label: string; readonly atoms: readonly number[] };
    }
  | { readonly powers: readonly { readonly suffix: string; readonly atoms: readonly number[] }[] }
);

/** A variable as a part. Its atoms and its factor are added to those given. */
export function toPart(variable: Variable, atoms: Atoms, factors: Factor[]): Part {
  const { label } = variable;
  if (variable.kind === "factor") return factorPart(variable, atoms, factors);
  const numbered = (columns: readonly number[][]) => ({
    label,
    powers: columns.map((column, index) => ({
      suffix: columns.length > 1 ? String(index + 1) : "",
      atoms: column,
    })),
  });
  if (variable.kind === "basis")
    return numbered(variable.columns.map((column) => [atoms.add(column, label)]));
  if (variable.kind === "value")
    return numbered([atoms.product(variable.expression, label, LIMITS.polynomialDegree)]);
  const base = atoms.product(variable.expression, label, 1);
  return numbered(Array.from({ length: variable.degree }, (_, index) => repeat(base, index + 1)));
}

function factorPart(variable: FactorVariable & { label: string }, atoms: Atoms, factors: Factor[]): Part {
  const { label, expression, reference, guessed, indicators } = variable;
  const inputs = atoms.read(expression);
  const factor = factors.length;
  factors.push({
    label,
    ...(expression.kind === "labels" ? { name: expression.name } : { name: label, expression }),
    input: inputs[0],
    inputs,
    reference,
    ...(guessed && { guessed }),
    ...(indicators && { indicators: { prefix: indicators.prefix, omitted: indicators.omitted } }),
  });
  const slope = indicators?.slope;
  if (!slope) return { label, factor };
  const product = atoms.product(slope.expression, slope.label, LIMITS.polynomialDegree);
  return { label, factor, slope: { label: slope.label, atoms: product } };
}

/** The products of atoms that a part's columns have. */
export function productsOf(part: Part): (readonly number[])[] {
  return "powers" in part ? part.powers.map(({ atoms }) => atoms) : [part.slope?.atoms ?? []];
}
