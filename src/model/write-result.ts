import { anovaTable } from "../inference/anova.ts";
import { coefficientTable, fitStatistics, inflationFactors, untestable } from "../inference/coefficients.ts";
import type { Fitted } from "../inference/fitted.ts";
import type { FitResult } from "../inference/result.ts";
import { warningsOf } from "./warnings.ts";

const NONE: readonly never[] = Object.freeze([]);

/** Gives `result` its fields, each frozen. Copying them from another object would be a tenth of a small fit's time. */
export function writeResult(
  result: { -readonly [Name in keyof FitResult]: FitResult[Name] },
  fitted: Fitted,
): void {
  const { design, moments, omitted, estimate, dfResidual, state } = fitted;
  const { descent, penalty, crossValidation, clusters, residualTests } = state;
  const unknown = untestable(fitted);
  const coefficients = coefficientTable(fitted, unknown);
  const aliased = coefficients
    .filter((_, column) => Number.isNaN(estimate.coefficients[column]))
    .map(({ term }) => term);
  const statistics = fitStatistics(fitted, unknown);
  result.formula = design.spec.formula;
  result.n = moments.n;
  result.dropped = omitted.incomplete;
  result.dfResidual = dfResidual;
  result.coefficients = freezeItems(coefficients);
  result.aliased = freezeItems(aliased);
  result.cost = statistics.cost;
  result.rSquared = statistics.rSquared;
  result.adjRSquared = statistics.adjRSquared;
  result.sigma = statistics.sigma;
  result.fStatistic = statistics.fStatistic;
  result.fPValue = statistics.fPValue;
  result.logLik = statistics.logLik;
  result.aic = statistics.aic;
  result.bic = statistics.bic;
  result.level = state.level;
  result.se = state.se;
  result.warnings = freezeItems(warningsOf(fitted, aliased, unknown));
  if (clusters !== undefined)
    result.cluster = deepFreeze({ column: design.spec.cluster ?? "", count: clusters });
  if (descent) result.descent = deepFreeze(descent);
  if (penalty) result.penalty = deepFreeze({ lambda: penalty.lambda, l1Ratio: penalty.l1Ratio });
  if (crossValidation) result.crossValidation = deepFreeze(crossValidation);
  if (state.anova) result.anova = freezeItems(anovaTable(fitted));
  if (residualTests) result.diagnostics = deepFreeze({ ...residualTests, vif: inflationFactors(fitted) });
}

/** For items that hold no objects. */
function freezeItems<Item>(items: Item[]): readonly Item[] {
  for (const item of items) Object.freeze(item);
  return items.length > 0 ? Object.freeze(items) : NONE;
}

function deepFreeze<Value extends object>(value: Value): Value {
  for (const item of Object.values(value)) if (typeof item === "object" && item !== null) deepFreeze(item);
  return Object.freeze(value);
}
