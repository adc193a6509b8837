// What the diagnostics show, and what to do about it.
import { type Advice, advice, option } from "../../core/advice.ts";
import { productsOf } from "../../design/parts.ts";
import { normalQuantile } from "../../inference/distributions.ts";
import type { Diagnostics } from "../../inference/result.ts";
import type { RowSample } from "../../inference/row-figures.ts";
import { Model } from "../../model/model.ts";
import { formatPValue } from "../../model/print.ts";
import { findBend } from "./bend.ts";
import { listed, present, spoken } from "./wording.ts";

const HIGH_COOKS_DISTANCE = 0.5;
const HIGH_INFLATION = 10;
const TIME_NAME = /^(t|time|date|day|week|month|quarter|year|period)$/i;

export function checkFit(model: Model, sample: RowSample | undefined): Advice[] {
  const isExact = model.warnings.some(({ code }) => code === "PERFECT_FIT");
  if (!model.hasInference || !model.sigma || isExact) return [];
  const found = present([
    sample && bend(model, sample),
    sample && (influence(sample) ?? outlier(model, sample)),
    spread(model),
    isInTimeOrder(model, sample) && serialCorrelation(model),
    invalidInstruments(model),
    inflation(model),
  ]);
  if (found.length > 0 || !sample) return found;
  return [
    advice`The checks that apply to this model found nothing amiss. Look at the pictures all the same.`,
  ];
}

/** Whether neighbouring rows are known to be neighbours in time. Otherwise Durbin–Watson only tells how they were sorted. */
export function isInTimeOrder(model: Model, sample: RowSample | undefined): boolean {
  const { spec, lags } = Model.fitted(model).design;
  if (spec.time !== undefined || lags.length > 0 || model.se === "newey-west") return true;
  const dates = model.columns.filter(({ type }) => type === "date").map(({ name }) => name);
  return (sample?.columns ?? []).some(({ name, values }) => {
    if (!(values instanceof Float64Array) || !(dates.includes(name) || TIME_NAME.test(name))) return false;
    const steps = values.slice(1).map((value, row) => Math.sign(value - values[row]));
    return !(steps.includes(1) && steps.includes(-1));
  });
}

/** The inflation factors of the numbers that enter once, by themselves. A product, a power or a level inflates its own. */
export function plainInflation(model: Model): Diagnostics["vif"] {
  const { design, columns } = Model.fitted(model);
  const uses = new Map<string, number>();
  for (const name of design.terms.flat().flatMap((part) => [...new Set(design.columnsOf(part))]))
    uses.set(name, (uses.get(name) ?? 0) + 1);
  const isPlain = design.terms.map(
    ([part, ...others]) =>
      others.length === 0 &&
      "powers" in part &&
      productsOf(part).length === 1 &&
      design.columnsOf(part).every((name) => uses.get(name) === 1),
  );
  const names = new Set(columns.predictors.filter(({ term }) => isPlain[term]).map(({ name }) => name));
  return model.diagnostics?.vif.filter(({ term, vif }) => vif !== null && names.has(term)) ?? [];
}

function bend(model: Model, sample: RowSample): Advice | undefined {
  const found = findBend({ model, sample });
  if (!found) return undefined;
  const [ends, middle] = found.isValley ? ["low", "high"] : ["high", "low"];
  const remedy = found.remedy
    ? `Try adding ${found.remedy} to the formula.`
    : "Try a logarithm, a square or an interaction.";
  return advice`The residuals bend: the model predicts too ${ends} at both ends and too ${middle} in the middle. ${remedy}`;
}

/** The sampled rows whose figure exceeds `limit` in size, the largest first. A sample holds the extremes of all rows. */
function beyond(values: Float64Array, limit: number): number[] {
  const size = (index: number) => Math.abs(values[index]);
  return [...values.keys()].filter((index) => size(index) > limit).sort((a, b) => size(b) - size(a));
}

function influence({ row, cooksDistance }: RowSample): Advice | undefined {
  const [worst, ...others] = beyond(cooksDistance, HIGH_COOKS_DISTANCE);
  if (worst === undefined) return undefined;
  const more =
    others.length > 0
      ? ` It is also above ${HIGH_COOKS_DISTANCE} in row${others.length > 1 ? "s" : ""} ${listed(others.map((index) => String(row[index])))}.`
      : "";
  return advice`Row ${row[worst]} sways the fit by itself: its Cook’s distance is ${spoken(cooksDistance[worst])}.${more} Check its values, and see whether the findings hold without it.`;
}

function outlier({ n }: Model, { row, standardized }: RowSample): Advice | undefined {
  // Among n normal errors, the largest passes this limit in one table out of a hundred.
  const [worst] = beyond(standardized, -normalQuantile(0.005 / n));
  if (worst === undefined) return undefined;
  return advice`Row ${row[worst]} lies ${spoken(Math.abs(standardized[worst]))} standard deviations from its fitted value, further than normal errors would. Check its values. If they are right, prediction intervals understate the extremes.`;
}

function spread({ diagnostics, se }: Model): Advice | undefined {
  const pValue = diagnostics?.breuschPagan.pValue ?? 1;
  if (pValue >= 0.01) return undefined;
  const fact = `The residuals’ spread changes with the predictors (Breusch–Pagan p ${formatPValue(pValue)})`;
  if (se !== "classical") return advice`${fact}. These standard errors allow for that.`;
  return advice`${fact}, so these standard errors may mislead. Robust ones allow for it: use ${option("se", "hc3")}.`;
}

function serialCorrelation({ diagnostics, se, cluster, n }: Model): Advice | undefined {
  const statistic = diagnostics?.durbinWatson ?? 2;
  // Without correlation the statistic is near 2, with a standard deviation of 2 / √n.
  if (se === "newey-west" || cluster || Math.abs(statistic - 2) <= Math.max(0.5, 6 / Math.sqrt(n)))
    return undefined;
  return advice`Rows that are near in time have related residuals (Durbin–Watson ${spoken(statistic)}), so these standard errors may mislead. Use ${option("se", "newey-west")}.`;
}

function invalidInstruments({ sargan }: Model): Advice | undefined {
  if (!sargan || (sargan.pValue ?? 1) >= 0.05) return undefined;
  return advice`The instruments disagree with each other (Sargan p ${formatPValue(sargan.pValue)}), so some may act on the response directly. Fit with each alone, and compare.`;
}

function inflation(model: Model): Advice | undefined {
  // With instruments, a factor also measures their weakness, which the first stage tells better.
  const terms = model.firstStage
    ? []
    : plainInflation(model).filter(({ vif }) => (vif ?? 0) > HIGH_INFLATION);
  if (terms.length === 0) return undefined;
  return advice`Other terms nearly repeat ${listed(terms.map(({ term }) => term))} (variance inflation above ${HIGH_INFLATION}). That widens their intervals and does not harm predictions. Leave a term out only if another measures the same thing.`;
}
