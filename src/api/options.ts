import { LIMITS } from "../core/limits.ts";
import {
  isFlag,
  isFunction,
  isList,
  isOneOf,
  isText,
  isWhole,
  type Rule,
  type Rules,
} from "../core/options.ts";
import { DESCENT_RULES } from "../estimate/cost.ts";
import type { Scale } from "../estimate/scaling.ts";
import type { Heteroskedastic, StandardErrors } from "../inference/covariance.ts";
import type { RowFigures } from "../inference/row-figures.ts";
import { type Model, SCALE_RULE } from "../model/model.ts";
import { LAMBDA_RULE, PATH_RULES } from "../model/path.ts";
import { LEVEL_RULE } from "../model/predictor.ts";

export interface SummaryOptions {
  /**
   * A column, an expression such as "1 / x^2" or, for data in memory, one weight a row. As in R's `lm`, a weight is an
   * inverse variance.
   */
  readonly weights?: string | ArrayLike<number>;
  /** How many rows each row stands for: a column or, for data in memory, one count a row. */
  readonly frequency?: string | ArrayLike<number>;
  /** The condition that a row must meet, such as "year < 2009". */
  readonly subset?: string;
  /** The column that orders the rows, for lags and Newey–West errors. The default is their own order. */
  readonly time?: string;
  /** The column of the units of a panel, within which `time` runs. */
  readonly panel?: string;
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
  /** The default is "classical", or "hc1" with clusters. "robust" is "hc1". */
  readonly se?: StandardErrors | Uppercase<Heteroskedastic> | "robust";
  /** How far apart in time Newey–West errors let rows be correlated. The default grows with the number of times. */
  readonly lags?: number;
  /** A column, several as in "firm + year" or ["firm", "year"] or, for data in memory, one label a row. */
  readonly cluster?: string | ArrayLike<unknown>;
  /** Of the confidence intervals. The default is 0.95. */
  readonly level?: number;
  /** Adds the sequential analysis of variance to the result. */
  readonly anova?: boolean;
  /** Hypotheses to test, as `model.test` takes them. Their results are in `tests`. */
  readonly test?: string | readonly string[];
  /** Adds each predictor's average effect, and its effects by level where it interacts with a factor. */
  readonly effects?: boolean;
  /** λ of an L2 penalty, or "cv" for the one of least held-out error, or "1se" for the largest within one standard error of that. */
  readonly ridge?: number | "cv" | "1se";
  /** λ of an L1 penalty or, with `l1Ratio`, of an elastic net. */
  readonly lasso?: number | "cv" | "1se";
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

/** `FitOptions`, with the types of the flags that add a field to the result. */
export interface Asking<Anova extends boolean, Diagnostics extends boolean, Effects extends boolean>
  extends FitOptions {
  readonly anova?: Anova;
  readonly diagnostics?: Diagnostics;
  readonly effects?: Effects;
}

type Having<Flag, Name extends keyof Model> = [Flag] extends [true] ? Required<Pick<Model, Name>> : unknown;

/** A model that is known to have the fields whose flags were `true`. */
export type ModelWith<Anova, Diagnostics, Effects> = Model &
  Having<Anova, "anova"> &
  Having<Diagnostics, "diagnostics"> &
  Having<Effects, "effects">;

const isColumn: Rule = [
  "a column's name, or one value a row",
  (value) => typeof value === "string" || isList(value),
];
const isPenalty: Rule = [
  `${LAMBDA_RULE[0]}, or "cv" or "1se"`,
  (value) => value === "cv" || value === "1se" || LAMBDA_RULE[1](value),
];

export const SUMMARY_RULES: Rules<SummaryOptions> = {
  weights: isColumn,
  frequency: isColumn,
  subset: isText,
  time: isText,
  panel: isText,
};

const [SE_NAMES, isSe] = isOneOf("classical", "hc0", "hc1", "hc2", "hc3", "robust", "newey-west");

export const FIT_RULES: Rules<FitOptions> = {
  ...SUMMARY_RULES,
  ...DESCENT_RULES,
  method: isOneOf("exact", "descent"),
  scale: SCALE_RULE,
  se: [SE_NAMES, (value) => typeof value === "string" && isSe(value.toLowerCase())],
  lags: isWhole(0, 1_000_000),
  cluster: isColumn,
  level: LEVEL_RULE,
  anova: isFlag,
  test: ["a hypothesis, or a list of them", (value) => [value].flat().every(isText[1])],
  effects: isFlag,
  ridge: isPenalty,
  lasso: isPenalty,
  l1Ratio: PATH_RULES.l1Ratio,
  cv: isWhole(2, LIMITS.folds),
  seed: isWhole(0, 2 ** 32 - 1),
  diagnostics: isFlag,
  onEstimate: isFunction,
  onRows: isFunction,
};
