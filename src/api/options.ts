import type { Split } from "../accumulate/folds.ts";
import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import {
  checkOptions,
  isFlag,
  isFunction,
  isList,
  isOneOf,
  isWhole,
  type Rule,
  type Rules,
} from "../core/options.ts";
import { DESCENT_RULES } from "../estimate/cost.ts";
import type { DescentRequest } from "../estimate/descent.ts";
import type { Scale } from "../estimate/scaling.ts";
import type { StandardErrors } from "../inference/result.ts";
import type { RowFigures } from "../inference/row-figures.ts";
import { type Model, SCALE_RULE } from "../model/model.ts";
import { LAMBDA_RULE, PATH_RULES } from "../model/path.ts";
import { LEVEL_RULE } from "../model/predictor.ts";

export interface SummaryOptions {
  /** A column's name or, for data in memory, one weight a row. As in R's `lm`, a weight is an inverse variance. */
  readonly weights?: string | ArrayLike<number>;
}

export interface FitOptions extends SummaryOptions {
  /** The default is "exact", unless an option of descent is given. */
  readonly method?: "exact" | "descent";
  /** The learning rate. The default is half the largest stable one. */
  readonly alpha?: number;
  /** Steps to take. Without it, descent runs to the exact answer or fails. */
  readonly iterations?: number;
  /** Where descent starts, in the scaled space. The default is zeros. */
  readonly theta?: ArrayLike<number>;
  /** How descent scales the predictors. The default is "std". */
  readonly scale?: Scale;
  /** The default is "classical", or "hc1" with clusters. */
  readonly se?: StandardErrors;
  /** A column's name or, for data in memory, one label a row. */
  readonly cluster?: string | ArrayLike<unknown>;
  /** Of the confidence intervals. The default is 0.95. */
  readonly level?: number;
  /** Adds the sequential analysis of variance to the result. */
  readonly anova?: boolean;
  /** λ of an L2 penalty, or "cv" to choose it by cross-validation. */
  readonly ridge?: number | "cv";
  /** λ of an L1 penalty or, with `l1Ratio`, of an elastic net. */
  readonly lasso?: number | "cv";
  readonly l1Ratio?: number;
  /** Folds of cross-validation. The default is 10 when choosing λ. */
  readonly cv?: number;
  /** Decides the folds. The default is 1. */
  readonly seed?: number;
  /** Adds Durbin–Watson, Breusch–Pagan and variance inflation factors to the result. */
  readonly diagnostics?: boolean;
  /** Gets the model as soon as its table is known, when a second pass for diagnostics is still to come. */
  readonly onEstimate?: (model: Model) => unknown;
  /** Gets every row's figures, in order; `firstRow` counts from 1. A returned promise is awaited, except by `fit`. */
  readonly onRows?: (figures: RowFigures, firstRow: number) => unknown;
}

const isColumn: Rule = [
  "a column's name, or one value a row",
  (value) => typeof value === "string" || isList(value),
];
const isPenalty: Rule = [`${LAMBDA_RULE[0]}, or "cv"`, (value) => value === "cv" || LAMBDA_RULE[1](value)];

export const SUMMARY_RULES: Rules<SummaryOptions> = { weights: isColumn };

export const FIT_RULES: Rules<FitOptions> = {
  ...SUMMARY_RULES,
  ...DESCENT_RULES,
  method: isOneOf("exact", "descent"),
  scale: SCALE_RULE,
  se: isOneOf("classical", "hc0", "hc1", "hc2", "hc3"),
  cluster: isColumn,
  level: LEVEL_RULE,
  anova: isFlag,
  ridge: isPenalty,
  lasso: isPenalty,
  l1Ratio: PATH_RULES.l1Ratio,
  cv: isWhole(2, LIMITS.folds),
  seed: isWhole(0, 2 ** 32 - 1),
  diagnostics: isFlag,
  onEstimate: isFunction,
  onRows: isFunction,
};

/** Options that have been checked against each other, with their defaults. */
export interface Settings {
  readonly level: number;
  readonly se: StandardErrors;
  readonly anova: boolean;
  readonly descent?: DescentRequest & { readonly scale: Scale };
  readonly penalty?: { readonly lambda: number | "cv"; readonly l1Ratio: number };
  readonly split?: Split;
  /** The first option given that needs more than a summary. */
  readonly needsRows?: keyof FitOptions;
}

export function settle(options: FitOptions): Settings {
  checkOptions(options, FIT_RULES);
  const { method, alpha, iterations, theta, scale = "std", ridge, lasso, cluster, cv, seed = 1 } = options;
  const given = (...names: (keyof FitOptions)[]) => names.find((name) => (options[name] ?? false) !== false);
  const descending =
    given("alpha", "iterations", "theta", "scale") ?? (method === "descent" ? "method" : undefined);
  const penalized = given("ridge", "lasso");
  const se = options.se ?? (cluster === undefined ? "classical" : "hc1");
  const robust = se === "classical" ? undefined : given("cluster", "se");
  const lambda = ridge ?? lasso;
  const folds = cv ?? (lambda === "cv" ? 10 : undefined);

  refuse(method === "exact" && descending, 'method "exact"', "It belongs to gradient descent.");
  refuse(ridge !== undefined && given("lasso"), "ridge", "For both penalties, give lasso with an L1 ratio.");
  refuse(penalized && descending, penalized, "Penalised fits have their own solver.");
  refuse(penalized && (robust ?? given("anova")), penalized, "A penalised fit has no errors or tests.");
  refuse(descending && given("cv"), "gradient descent", "Cross-validate the exact fit.");
  refuse(!["hc0", "hc1"].includes(se) && given("cluster"), `se "${se}"`, "Clustered errors are hc1 or hc0.");
  refuse(ridge !== undefined && given("l1Ratio"), "ridge", "An elastic net is lasso with an L1 ratio.");
  refuse(!penalized && given("l1Ratio"), "a fit with no penalty", "Give lasso as well.");
  refuse(
    !folds && given("seed"),
    "a fit with no cross-validation",
    "It decides the folds, so give cv as well.",
  );
  return {
    level: options.level ?? 0.95,
    se,
    anova: options.anova ?? false,
    descent: descending && { alpha, iterations, theta, scale },
    penalty:
      lambda === undefined
        ? undefined
        : { lambda, l1Ratio: options.l1Ratio ?? (ridge === undefined ? 1 : 0) },
    split: folds === undefined ? undefined : { folds, seed },
    needsRows:
      robust ?? given("diagnostics", "onRows") ?? (folds ? given("cv", "ridge", "lasso") : undefined),
  };
}

function refuse(option: string | false | undefined, other: string | undefined, remedy: string): void {
  if (option)
    throw new LeastsqError("BAD_OPTION", `The option ${option} does not go with ${other}.`, { remedy });
}
