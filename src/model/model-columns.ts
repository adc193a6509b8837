// What a model knows of the columns that it reads: the range of each number, and the levels of each category.
import { KeyIndex } from "../data/keys.ts";
import type { Design } from "../design/design.ts";
import { type Expression, operandsOf } from "../formula/expression.ts";
import { byCodePoint } from "../formula/labels.ts";
import type { Fitted } from "../inference/fitted.ts";
import type { ModelColumn } from "../inference/result.ts";

export function describeInput(fitted: Fitted, input: number): ModelColumn {
  const { design, moments, columns } = fitted;
  const { name, type, as } = design.inputs[input];
  if (as === "number" && type !== "text") return { name, type, ...design.rangeOf(name, moments.extents) };
  const factor = design.factors.findIndex((one) => !one.expression && one.input === input);
  if (factor >= 0) return { name, type: "levels", levels: [...columns.levels[factor]] };
  if (as !== "key") return { name, type: "levels", levels: textsComparedWith(design, name), partial: true };
  let levels: string[] | undefined;
  return {
    name,
    type: "levels",
    // There may be millions, so they are listed only when asked for.
    get levels() {
      levels ??= absorbedLevels(fitted, input);
      return levels;
    },
  };
}

/** A column's values in the levels that have an effect, in the order in which the rows first had them. */
function absorbedLevels({ design, absorption }: Fitted, input: number): string[] {
  const effect = design.absorbed.findIndex(({ inputs }) => inputs.includes(input));
  if (!absorption || effect < 0) return [];
  const { keys, values } = absorption.effects.effects[effect];
  const index = KeyIndex.from(keys);
  const place = design.absorbed[effect].inputs.indexOf(input);
  const labels = new Set<string>();
  for (const [level, value] of values.entries())
    if (!Number.isNaN(value)) labels.add(index.labels(level)[place]);
  return [...labels];
}

function textsComparedWith({ atoms, factors }: Design, column: string): string[] {
  const within = (expression: Expression): string[] => {
    const operands = operandsOf(expression);
    const own = expression.kind === "compareText" || expression.kind === "among";
    if (!own || !operands.some((operand) => operand.kind === "labels" && operand.name === column))
      return operands.flatMap(within);
    if (expression.kind === "among") return expression.values.map(String);
    return operands.flatMap((operand) => (operand.kind === "text" ? [operand.value] : []));
  };
  const texts = [...atoms, ...factors].flatMap(({ expression }) => (expression ? within(expression) : []));
  return [...new Set(texts)].sort(byCodePoint);
}
