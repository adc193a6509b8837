// The coefficients of a term such as i(year, treated, ref = 2019), in the order of its levels.
import { levelOrder } from "../design/contrasts.ts";
import type { Fitted } from "./fitted.ts";
import type { Coefficient } from "./result.ts";

export interface EventStudy {
  /** Index into the design's terms. */
  readonly term: number;
  readonly label: string;
  /** The column whose levels are the periods. */
  readonly period: string;
  /** What multiplies each indicator, if anything does. */
  readonly slope?: string;
  /** The periods are numbers or dates, so that some come before others. */
  readonly scale?: "number" | "date";
  readonly periods: readonly Period[];
}

export interface Period {
  readonly level: string;
  readonly isReference: boolean;
  /** Missing for a reference, and where the data cannot tell it. */
  readonly coefficient?: Coefficient;
}

/** One for each `i()` that is a term by itself and has a coefficient that the data can tell. */
export function eventStudies(
  { design, columns }: Fitted,
  coefficients: readonly Coefficient[],
): EventStudy[] {
  return design.terms.flatMap(([part, ...others], term) => {
    if (others.length > 0 || !("factor" in part)) return [];
    const { indicators, name, expression, input } = design.factors[part.factor];
    if (!indicators) return [];
    const own = new Map(
      columns.predictors.flatMap((column, index) =>
        column.term === term ? [[column.levels[0].label, coefficients[index]] as const] : [],
      ),
    );
    const periods = columns.levels[part.factor].toSorted(levelOrder(design, part.factor)).map((level) => {
      const found = own.get(level);
      const isKnown = found?.estimate !== null && found?.identified !== false;
      return { level, isReference: !found, coefficient: isKnown ? found : undefined };
    });
    if (!periods.some(({ coefficient }) => coefficient)) return [];
    const type = expression ? expression.kind === "spell" && expression.type : design.inputs[input].type;
    const scale = type === "number" || type === "date" ? type : undefined;
    const period = expression ? indicators.prefix.replace(/::$/, "") : name;
    return [{ term, label: part.label, period, slope: part.slope?.label, scale, periods }];
  });
}
