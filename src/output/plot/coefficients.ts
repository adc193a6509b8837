import type { Analysis } from "../../api/plan.ts";
import { LeastsqError } from "../../core/error.ts";
import { checkOptions, isFlag, type Rules } from "../../core/options.ts";
import { countOf, formatCount } from "../../core/text.ts";
import { Scaling } from "../../estimate/scaling.ts";
import { Model } from "../../model/model.ts";
import type { Chart } from "./chart.ts";
import { ladderChart, roomForRungs } from "./ladder.ts";
import { PICTURE_RULES, type PictureOptions } from "./options.ts";
import { modelOf } from "./subject.ts";

export interface CoefficientsOptions extends PictureOptions {
  /** Draws the effect of one standard deviation of each term, so that terms in different units compare. */
  readonly standardized?: boolean;
}

export const COEFFICIENTS_RULES: Rules<CoefficientsOptions> = { ...PICTURE_RULES, standardized: isFlag };

/** Each estimate with its confidence interval. The intercept is left out unless it stands alone. */
export function coefficientsChart(subject: Model | Analysis, options: CoefficientsOptions = {}): Chart {
  checkOptions(options, COEFFICIENTS_RULES);
  const model = modelOf(subject);
  const all = rungsOf(model, options.standardized ?? false);
  const ranked = all.toSorted((one, other) => other.strength - one.strength);
  const strongest = new Set(ranked.slice(0, roomForRungs(options)));
  const shown = all.filter((rung) => strongest.has(rung));
  const notes = [
    shown.length < all.length && `The ${shown.length} strongest of ${formatCount(all.length)} terms`,
    model.aliased.length > 0 && `${countOf(model.aliased.length, "aliased term")} left out`,
    shown.some(({ identified }) => !identified) && "* Not identified by itself",
  ];
  const wording = {
    title: "Coefficients",
    subtitle: model.formula,
    footnote: notes.filter(Boolean).join(" · "),
    label: `Change in ${model.response} for one ${options.standardized ? "standard deviation" : "unit"}`,
    level: model.level,
  };
  return ladderChart(shown, wording, options);
}

function rungsOf(model: Model, standardized: boolean) {
  const spread = standardized || !model.hasInference ? deviations(model) : [];
  const estimated = model.coefficients
    .map((coefficient, index) => ({ ...coefficient, deviation: spread[index] ?? 1 }))
    .filter(({ estimate }) => estimate !== null);
  if (estimated.length === 0) {
    throw new LeastsqError("UNSUPPORTED", "The model has no coefficient to draw.", {
      remedy: "Add a term to the formula.",
    });
  }
  return estimated
    .map(({ term, estimate, confLow, confHigh, statistic, deviation, identified = true }) => {
      const [middle, low, high] = [estimate, confLow, confHigh].map(
        (value) => (value ?? NaN) * (standardized ? deviation : 1),
      );
      return {
        name: identified ? term : `${term} *`,
        identified,
        figures: { estimate: middle, confLow: low, confHigh: high },
        strength: Math.abs(statistic ?? (estimate ?? 0) * deviation),
      };
    })
    .slice(model.hasIntercept && estimated.length > 1 ? 1 : 0);
}

/** By coefficient. The cost function's will not do: it lacks dependent terms, which a penalty still estimates. */
export function deviations(model: Model): number[] {
  const { design, moments, solution } = Model.fitted(model);
  return new Scaling(design, moments, solution.columns, [...model.coefficients.keys()], "std").spread;
}
