// The shapes of format 2. They are built on demand, since most programs load nothing.

import * as v from "valibot";
import { levelSumsSchema } from "../../accumulate/levels/saved.ts";
import type { WarningCode } from "../../core/error.ts";
import { fixedEffectsSchema } from "../../estimate/absorb/fixed-effects.ts";
import { count, finite } from "./read.ts";

const numbers = () => v.array(finite());
const figure = () => v.nullable(finite());
const text = () => v.optional(v.string());
const texts = () => v.optional(v.array(v.string()));

export function fieldSchema() {
  return v.object({
    name: v.string(),
    type: v.picklist(["number", "date", "boolean", "text", "empty"]),
    incidental: v.optional(v.boolean()),
    unit: text(),
    decimal: v.optional(v.picklist([".", ","])),
    places: v.optional(count()),
    dateOrder: v.optional(v.picklist(["dmy", "mdy", "ymd"])),
    firstYear: v.optional(count()),
    clock: v.optional(v.picklist(["h:mm", "m:ss"])),
    na: v.optional(v.array(v.union([v.string(), finite()]))),
  });
}

function warningsSchema() {
  const use = v.object({ name: v.string(), value: v.optional(v.union([v.string(), finite(), v.boolean()])) });
  // A later release may write a code that this one does not know, and its message is still worth showing.
  const code = v.custom<WarningCode>((value) => typeof value === "string");
  return v.array(v.object({ code, message: v.string(), options: v.optional(v.array(use)) }));
}

export function summarySchema() {
  const [min, max, mean, shift] = [finite(), finite(), finite(), finite()];
  return v.object({
    design: v.object({
      formula: v.string(),
      fields: v.array(fieldSchema()),
      weights: text(),
      frequency: text(),
      subset: text(),
      clusters: texts(),
      by: texts(),
      time: text(),
      panel: text(),
      constants: v.optional(v.record(v.string(), numbers())),
    }),
    n: count(),
    logWeights: finite(),
    omitted: v.object({
      incomplete: count(),
      zeroWeight: count(),
      excluded: count(),
      missing: v.array(v.tuple([v.string(), count()])),
    }),
    values: v.array(
      v.object({ name: v.string(), min, max, mean, shift, scale: v.pipe(finite(), v.gtValue(0)) }),
    ),
    features: v.array(
      v.object({ values: v.array(v.string()), levels: v.array(v.tuple([v.string(), v.string()])) }),
    ),
    products: v.array(numbers()),
    levelSums: v.optional(levelSumsSchema()),
    notes: warningsSchema(),
    parts: v.array(v.string()),
  });
}

/** An object with these entries, and with a figure under each of `names`. */
function withFigures<Entries extends v.ObjectEntries, const Name extends string>(
  entries: Entries,
  names: readonly Name[],
) {
  return v.object({ ...entries, ...v.entriesFromList(names, figure()) });
}

export function resultSchema() {
  const term = v.string();
  const test = withFigures({ df: count() }, ["statistic", "pValue"]);
  const clusters = v.object({ column: v.string(), count: count() });
  const interval = ["estimate", "stdError", "pValue", "confLow", "confHigh"] as const;
  const optional = v.partial(
    v.object({
      excluded: count(),
      dfTest: count(),
      digits: v.pipe(count(), v.minValue(1), v.maxValue(17)),
      cluster: clusters,
      clusters: v.array(clusters),
      lags: count(),
      absorbed: v.array(v.object({ term, levels: count() })),
      singletons: count(),
      withinRSquared: figure(),
      firstStage: v.array(
        withFigures({ term, df: count(), dfResidual: count(), conditionalF: v.optional(figure()) }, [
          "fStatistic",
          "pValue",
        ]),
      ),
      tests: v.array(
        withFigures(
          {
            hypothesis: v.string(),
            df: count(),
            dfResidual: count(),
            estimate: v.optional(figure()),
            stdError: v.optional(figure()),
          },
          ["fStatistic", "pValue"],
        ),
      ),
      effects: v.array(
        withFigures({ term, at: v.record(v.string(), v.string()) }, [...interval, "statistic"]),
      ),
      sargan: test,
      wuHausman: v.object({ ...test.entries, dfResidual: count() }),
      descent: v.object({
        theta: numbers(),
        start: numbers(),
        alpha: finite(),
        iterations: count(),
        converged: v.boolean(),
        costHistory: numbers(),
        scale: v.picklist(["std", "range", "none"]),
      }),
      penalty: v.object({
        lambda: finite(),
        l1Ratio: finite(),
        lambdaMin: v.optional(finite()),
        lambda1se: v.optional(finite()),
      }),
      crossValidation: withFigures(
        { folds: count(), seed: count(), mse: finite(), rmse: finite(), foldMse: numbers() },
        ["rSquared"],
      ),
      anova: v.array(withFigures({ term, ...test.entries }, ["sumSq", "meanSq"])),
      diagnostics: withFigures({ breuschPagan: test, vif: v.array(withFigures({ term }, ["vif"])) }, [
        "durbinWatson",
      ]),
    }),
  );
  return withFigures(
    {
      formula: v.string(),
      n: count(),
      dropped: count(),
      dfResidual: count(),
      coefficients: v.array(
        withFigures({ term, identified: v.optional(v.literal(false)) }, [...interval, "statistic"]),
      ),
      aliased: v.array(term),
      level: v.pipe(finite(), v.gtValue(0), v.ltValue(1)),
      se: v.picklist(["classical", "hc0", "hc1", "hc2", "hc3", "newey-west"]),
      warnings: warningsSchema(),
      ...optional.entries,
    },
    ["cost", "rSquared", "adjRSquared", "sigma", "fStatistic", "fPValue", "logLik", "aic", "bic"],
  );
}

export function pathErrorsSchema() {
  return v.optional(v.array(v.object({ lambda: finite(), mse: finite(), mseStdError: finite() })));
}

/** What a model holds beside its result. */
export function modelSchema() {
  const root = v.array(numbers());
  const kind = v.literal;
  return v.object({
    summary: v.unknown(),
    estimator: v.variant("kind", [
      v.object({ kind: kind("exact") }),
      v.object({ kind: kind("two-stage") }),
      v.object({ kind: kind("descent") }),
      v.object({
        kind: kind("penalty"),
        lambda: finite(),
        l1Ratio: finite(),
        pathErrors: pathErrorsSchema(),
      }),
    ]),
    covariance: v.variant("kind", [
      v.object({ kind: kind("classical") }),
      v.object({ kind: kind("robust"), se: v.picklist(["hc0", "hc1", "hc2", "hc3"]), root }),
      v.object({
        kind: kind("clustered"),
        se: v.picklist(["hc0", "hc1"]),
        root,
        counts: v.pipe(v.array(v.pipe(count(), v.minValue(2))), v.nonEmpty()),
        repaired: v.boolean(),
      }),
      v.object({
        kind: kind("newey-west"),
        root,
        lags: count(),
        periods: v.optional(count()),
        notes: warningsSchema(),
      }),
    ]),
    residual: v.object({
      coefficients: v.array(v.tuple([finite(), finite()])),
      squares: v.pipe(finite(), v.minValue(0)),
    }),
    dependencies: v.array(
      v.object({
        term: v.string(),
        coefficients: numbers(),
        effects: v.optional(v.array(v.array(figure()))),
      }),
    ),
    fixedEffects: v.optional(fixedEffectsSchema()),
    within: v.optional(v.object({ products: v.array(numbers()), floors: numbers(), rank: count() })),
  });
}
