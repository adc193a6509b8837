// Predictions in the response's own units. An increasing transform keeps medians and quantiles, but not means. So
// undoing it gives the median response where the errors are symmetric, and carries intervals over exactly.
import { evaluateConstant } from "../formula/evaluate.ts";
import { columnsOf, type Expression, type FunctionName } from "../formula/expression.ts";

type Undo = (value: number) => number;

const INVERSES: Partial<Record<FunctionName, Undo>> = {
  log: Math.exp,
  log1p: Math.expm1,
  log2: (value) => 2 ** value,
  log10: (value) => 10 ** value,
  // No root is negative, so a fit below 0 is nearest to the root of 0.
  sqrt: (value) => Math.max(0, value) ** 2,
  asinh: Math.sinh,
};

export interface ResponseScale {
  /** What is left of the response once its transforms are undone: a column, or such as price / area. */
  readonly subject: Expression;
  /** A transform that is not linear was undone. */
  readonly isMedian: boolean;
  readonly undo: Undo;
}

export function responseScale(response: Expression): ResponseScale {
  const outer = outerStep(response);
  if (!outer) return { subject: response, isMedian: false, undo: (value) => value };
  const { subject, isMedian, undo } = responseScale(outer.argument);
  return {
    subject,
    isMedian: isMedian || response.kind === "call",
    undo: (value) => undo(outer.undo(value)),
  };
}

/** The last thing that an expression does, if that is to one argument and can be undone. */
function outerStep(expression: Expression): { argument: Expression; undo: Undo } | undefined {
  if (expression.kind === "negate") return { argument: expression.argument, undo: (value) => -value };
  if (expression.kind === "call") {
    const undo = INVERSES[expression.name];
    return undo && { argument: expression.argument, undo };
  }
  if (expression.kind !== "binary") return undefined;
  const { operator, left, right } = expression;
  const [hasLeft, hasRight] = [left, right].map((side) => columnsOf(side).length > 0);
  if (hasLeft === hasRight) return undefined;
  const [argument, number] = hasLeft ? [left, evaluateConstant(right)] : [right, evaluateConstant(left)];
  if (operator === "+") return { argument, undo: (value) => value - number };
  if (operator === "-") return { argument, undo: (value) => (hasLeft ? value + number : number - value) };
  if (operator === "*") return { argument, undo: (value) => value / number };
  return operator === "/" && hasLeft ? { argument, undo: (value) => value * number } : undefined;
}
