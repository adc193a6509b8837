import type { Scope } from "./scope.ts";
import type { Syntax } from "./syntax.ts";
import { isFactorCall } from "./variables.ts";

/** The columns of each effect in `firm + state^year`. An effect that is written twice counts once. */
export function absorbedEffects(part: Syntax, scope: Scope): string[][] {
  const effects = new Map<string, string[]>();
  for (const effect of joinedBy(["+"], part)) {
    const columns = [...new Set(joinedBy(["^", ":"], effect).map((node) => identifier(node, scope)))];
    const key = JSON.stringify(columns.toSorted());
    if (!effects.has(key)) effects.set(key, columns);
  }
  return [...effects.values()];
}

function joinedBy(signs: readonly string[], node: Syntax): Syntax[] {
  const pieces: Syntax[] = [];
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { kind, text, operands } = next;
    const joins = kind === "operator" && (text === "(" || (signs.includes(text) && operands.length === 2));
    if (joins) pending.push(...operands.toReversed());
    else pieces.push(next);
  }
  return pieces;
}

function identifier(node: Syntax, scope: Scope): string {
  const { kind, operands } = node;
  if (kind === "name") return scope.column(node);
  const wrapped = isFactorCall(node) && operands.length === 1;
  if (wrapped) return identifier(operands[0], scope);
  return scope.fail(
    node.at,
    "an absorbed effect is a column, or several joined by ^.",
    'Write it as in y ~ x | firm + state^year, and put anything computed before the "|", as factor(…).',
  );
}
