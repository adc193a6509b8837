import * as v from "valibot";
import { count, damaged, finite, readSaved, readSummary } from "../accumulate/load-summary.ts";
import { solveNormalEquation } from "../estimate/normal-equation.ts";
import { assemble } from "../inference/fitted.ts";
import { Model } from "./model.ts";

function modelSchema() {
  const numbers = v.array(finite());
  const figure = v.nullable(finite());
  const descent = v.object({
    theta: numbers,
    start: numbers,
    alpha: finite(),
    iterations: count(),
    converged: v.boolean(),
    costHistory: numbers,
    scale: v.picklist(["std", "range", "none"]),
  });
  const state = v.object({
    level: v.pipe(finite(), v.gtValue(0), v.ltValue(1)),
    se: v.picklist(["classical", "hc0", "hc1", "hc2", "hc3"]),
    anova: v.boolean(),
    penalty: v.optional(v.object({ lambda: finite(), l1Ratio: finite(), theta: numbers })),
    effectRoot: v.optional(v.array(numbers)),
    clusters: v.optional(v.pipe(count(), v.minValue(2))),
    crossValidation: v.optional(
      v.object({
        folds: count(),
        seed: count(),
        mse: finite(),
        rmse: finite(),
        rSquared: figure,
        foldMse: numbers,
      }),
    ),
    pathErrors: v.optional(v.array(v.object({ lambda: finite(), mse: finite(), mseStdError: finite() }))),
    residualTests: v.optional(
      v.object({
        durbinWatson: figure,
        breuschPagan: v.object({ statistic: figure, df: count(), pValue: figure }),
      }),
    ),
  });
  const coefficients = v.array(v.object({ term: v.string(), estimate: figure }));
  return v.object({ summary: v.unknown(), state, descent: v.optional(descent), coefficients });
}

/**
 * Reads a model that was saved as JSON, given as text or already parsed. Nothing is lost: it gives the same
 * predictions, intervals and tables.
 *
 * @example
 * loadModel(JSON.parse(JSON.stringify(model))).predict([{ area: 1650, bedrooms: 3 }]);
 */
export function loadModel(saved: unknown): Model {
  return readSaved(saved, "model", modelSchema(), ({ summary, state, descent, coefficients }) => {
    const contents = readSummary(summary);
    const solution = solveNormalEquation(contents.design, contents.moments);
    const model = new Model(assemble(contents, solution, { ...state, ...(descent && { descent }) }));
    const agrees =
      contents.moments.n > 0 &&
      coefficients.length === model.coefficients.length &&
      coefficients.every(({ term, estimate }, index) => {
        const rebuilt = model.coefficients[index];
        return term === rebuilt.term && (estimate === null) === (rebuilt.estimate === null);
      });
    if (!agrees) throw damaged("model", "its coefficients do not match its summary");
    return model;
  });
}
