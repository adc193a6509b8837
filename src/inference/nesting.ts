// Models hold no rows, so nesting is read from the formulas: x lies within factor(x), and I(a + b) within a + b.
import { columnsOf } from "../formula/expand.ts";
import type { Expression } from "../formula/terms.ts";
import type { Fitted } from "./fitted.ts";

/** A design column as the names of its factors and the values that it multiplies. */
interface Product {
  readonly factors: readonly string[];
  readonly values: readonly Expression[];
}

function columnProducts({ design, columns }: Fitted): Product[] {
  return columns.predictors.map(({ levels, atoms }) => ({
    factors: levels.map(({ factor }) => design.factors[factor].name),
    values: atoms.map((atom) => design.atoms[atom].expression),
  }));
}

function keyOf(values: readonly Expression[]): string {
  return String(values.map((value) => JSON.stringify(value)).sort());
}

function effectProducts({ design }: Fitted): Product[] {
  return design.absorbed.map(({ inputs }) => ({
    factors: inputs.map((input) => design.inputs[input].name),
    values: [],
  }));
}

/** Beside a constant, a natural spline spans the straight line in its argument. */
function straightLines(fitted: Fitted): Product[] {
  if (!fitted.design.intercept && !fitted.absorption) return [];
  return columnProducts(fitted).flatMap(({ factors, values: [value, ...rest] }) =>
    value?.kind === "piecewise" && factors.length + rest.length === 0
      ? [{ factors, values: [value.argument] }]
      : [],
  );
}

/** The predictors of `model` that the terms and effects of `other` do not span. */
export function columnsOutside(model: Fitted, other: Fitted): number[] {
  const isSpanned = spanOf(other);
  return columnProducts(model).flatMap((product, column) => (isSpanned(product) ? [] : [column]));
}

/** Whether the terms and effects of `larger` span those of `smaller`. */
export function isNested(smaller: Fitted, larger: Fitted): boolean {
  return [...columnProducts(smaller), ...effectProducts(smaller)].every(spanOf(larger));
}

function spanOf(model: Fitted): (product: Product) => boolean {
  const candidates = [...columnProducts(model), ...effectProducts(model), ...straightLines(model)].map(
    ({ factors, values }) => ({
      factors,
      key: keyOf(values),
    }),
  );
  const isSpanned = ({ factors, values }: Product): boolean => {
    const key = keyOf(values);
    const direct = candidates.some((candidate) => {
      const isFactor = (name: string) => candidate.factors.includes(name);
      if (!factors.every(isFactor)) return false;
      if (candidate.key === key || candidate.factors.length === 0) return candidate.key === key;
      return candidate.key === keyOf(values.filter((value) => !columnsOf(value).every(isFactor)));
    });
    const position = values.findIndex((value) => summands(value));
    const parts = direct || position < 0 ? undefined : summands(values[position]);
    return (
      parts?.every((part) => isSpanned({ factors, values: values.toSpliced(position, 1, ...part) })) ?? direct
    );
  };
  return isSpanned;
}

/** The products that a linear expression is a combination of; the empty one is a constant. */
function summands(value: Expression): Expression[][] | undefined {
  const constant = (part: Expression) => columnsOf(part).length === 0;
  if (constant(value)) return [[]];
  if (value.kind === "negate") return [[value.argument]];
  if (value.kind !== "binary") return undefined;
  const { operator, left, right } = value;
  if (operator === "+" || operator === "-") return [[left], [right]];
  return operator === "*" || (operator === "/" && constant(right)) ? [[left, right]] : undefined;
}
