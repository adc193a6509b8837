import type { Warning } from "../core/error.ts";
import type { DescentRecord } from "../estimate/descent.ts";
import type { Scale } from "../estimate/scaling.ts";

import type { StandardErrors } from "./covariance.ts";

export type { DescentRecord, Scale, StandardErrors };

/** A figure, or `null` where it is undefined, infinite or does not apply. */
export type Figure = number | null;

export function figure(value: number): Figure {
  // Adding 0 turns −0 into 0, which is what JSON would make of it.
  return Number.isFinite(value) ? value + 0 : null;
}

/** One row of the regression table, in the data's own units. Every figure of an aliased term is `null`. */
export interface Coefficient {
  readonly term: string;
  readonly estimate: Figure;
  readonly stdError: Figure;
  readonly statistic: Figure;
  readonly pValue: Figure;
  readonly confLow: Figure;
  readonly confHigh: Figure;
  /** Set where an aliased term depends on this one. Its figures then hold only if that term's coefficient is 0. */
  readonly identified?: false;
}

/** The fit at one λ. */
export interface PathPoint {
  readonly lambda: number;
  /** In the data's units, in the order of `coefficients`. */
  readonly estimates: readonly Figure[];
  /** The same on standardised predictors, where sizes can be compared. */
  readonly standardized: readonly Figure[];
  /** Cross-validated mean squared error and its standard error, where folds were made. */
  readonly mse?: number;
  readonly mseStdError?: number;
}

export interface PenaltyRecord {
  readonly lambda: number;
  /** 0 is ridge, 1 is lasso. */
  readonly l1Ratio: number;
  /** Where λ was chosen: the one of least held-out error, and the largest within one standard error of that. */
  readonly lambdaMin?: number;
  readonly lambda1se?: number;
}

export interface CrossValidation {
  readonly folds: number;
  readonly seed: number;
  /** Mean squared error over all held-out rows. */
  readonly mse: number;
  readonly rmse: number;
  /** 1 − held-out squared error / total sum of squares. */
  readonly rSquared: Figure;
  readonly foldMse: readonly number[];
}

export interface AnovaRow {
  /** A term of the formula, or "Residuals". */
  readonly term: string;
  readonly df: number;
  readonly sumSq: Figure;
  readonly meanSq: Figure;
  readonly statistic: Figure;
  readonly pValue: Figure;
}

export interface Test {
  readonly statistic: Figure;
  readonly df: number;
  readonly pValue: Figure;
}

/** How strongly the excluded instruments move an endogenous term, on the fit's kind of errors. */
export interface FirstStage {
  readonly term: string;
  readonly fStatistic: Figure;
  readonly df: number;
  readonly dfResidual: number;
  readonly pValue: Figure;
  /** With several endogenous terms: the F of moving this one apart from the others. */
  readonly conditionalF?: Figure;
}

export interface HypothesisTest {
  readonly hypothesis: string;
  readonly fStatistic: Figure;
  readonly df: number;
  readonly dfResidual: number;
  readonly pValue: Figure;
  /** For a single restriction: its left side less its right, and the error of that. */
  readonly estimate?: Figure;
  readonly stdError?: Figure;
}

/** A column's average slope, or a level's average difference from the reference, named as its coefficient is. */
export interface Effect extends Omit<Coefficient, "identified"> {
  /** The level whose rows are averaged over; empty for all rows. */
  readonly at: Readonly<Record<string, string>>;
}

export interface Clusters {
  readonly column: string;
  readonly count: number;
}

export interface Diagnostics {
  /** It is `null` in a panel, and where the rows are not in the order of a time that was given. */
  readonly durbinWatson: Figure;
  /** Koenker's studentised form. Its figures are `null` with absorbed effects or instruments. */
  readonly breuschPagan: Test;
  readonly vif: readonly { readonly term: string; readonly vif: Figure }[];
}

/** Everything that `leastsq fit --json` prints. A model has each of these fields. */
export interface FitResult {
  readonly formula: string;
  /** Rows used. */
  readonly n: number;
  /** Rows left out for a missing value. */
  readonly dropped: number;
  /** Rows that do not meet the subset's condition. */
  readonly excluded?: number;
  readonly dfResidual: number;
  /** The degrees of freedom of t and F, where they are not `dfResidual`. */
  readonly dfTest?: number;
  readonly coefficients: readonly Coefficient[];
  /** The significant digits that the estimates need to reproduce the fit, where that is more than six. */
  readonly digits?: number;
  readonly aliased: readonly string[];
  /** RSS / 2n. */
  readonly cost: Figure;
  readonly rSquared: Figure;
  readonly adjRSquared: Figure;
  readonly sigma: Figure;
  readonly fStatistic: Figure;
  readonly fPValue: Figure;
  readonly logLik: Figure;
  readonly aic: Figure;
  readonly bic: Figure;
  /** Of the confidence intervals. */
  readonly level: number;
  readonly se: StandardErrors;
  readonly warnings: readonly Warning[];
  /** With clusters in several ways, their columns joined by " + ", and the least of their counts. */
  readonly cluster?: Clusters;
  /** Each way, where there are several. */
  readonly clusters?: readonly Clusters[];
  /** Of Newey–West errors. */
  readonly lags?: number;
  readonly absorbed?: readonly { readonly term: string; readonly levels: number }[];
  /** Rows left out for being alone in a level of an absorbed effect. */
  readonly singletons?: number;
  /** The share explained of what the absorbed effects leave. */
  readonly withinRSquared?: Figure;
  readonly firstStage?: readonly FirstStage[];
  /** Where there are more instruments than endogenous terms. */
  readonly sargan?: Test;
  readonly wuHausman?: Test & { readonly dfResidual: number };
  readonly descent?: DescentRecord;
  readonly penalty?: PenaltyRecord;
  readonly crossValidation?: CrossValidation;
  readonly anova?: readonly AnovaRow[];
  readonly tests?: readonly HypothesisTest[];
  readonly effects?: readonly Effect[];
  readonly diagnostics?: Diagnostics;
}

/** A prediction with its interval; NaN where a predictor is missing. */
export interface Interval {
  readonly fit: number;
  readonly lower: number;
  readonly upper: number;
}

/** A column of the data that a model reads. */
export type ModelColumn =
  | {
      readonly name: string;
      readonly type: "number" | "date" | "boolean";
      /** Over the rows used. Dates are in days since 1970. */
      readonly min: number;
      readonly max: number;
    }
  | {
      readonly name: string;
      readonly type: "levels";
      readonly levels: readonly string[];
      /** Set where only conditions read the column. It takes any text, and `levels` are those that the formula names. */
      readonly partial?: true;
    };
