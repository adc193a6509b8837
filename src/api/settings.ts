// Options become one estimator and one kind of errors. Each kind says what it takes, so there is no list of pairs.
import type { Split } from "../accumulate/folds.ts";
import { type Advice, advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { checkOptions } from "../core/options.ts";
import type { Design } from "../design/design.ts";
import type { EstimatorRequest } from "../estimate/estimator.ts";
import { CLASSICAL, type CovarianceRequest, type StandardErrors } from "../inference/covariance.ts";
import { FIT_RULES, type FitOptions } from "./options.ts";

type Name = keyof FitOptions;

/** Options that have been checked against each other, with their defaults. */
export interface Settings {
  readonly estimator: EstimatorRequest;
  readonly covariance: CovarianceRequest;
  readonly level: number;
  readonly anova: boolean;
  readonly hypotheses?: readonly string[];
  readonly effects: boolean;
  readonly split?: Split;
  /** The options that ask for more than the default. */
  readonly given: readonly Name[];
}

interface Kind {
  readonly title: string;
  /** The options that only this kind takes, and what to do about one that was given without it. */
  readonly own?: readonly [names: readonly Name[], remedy: string];
  /** Other options that it cannot answer, and why. */
  readonly lacks?: readonly [names: readonly Name[], remedy: string];
}

const DESCENT_OPTIONS: readonly Name[] = ["alpha", "iterations", "theta", "scale"];

const ESTIMATORS: Record<EstimatorRequest["kind"], Kind> = {
  exact: { title: "the exact fit" },
  descent: {
    title: "gradient descent",
    own: [DESCENT_OPTIONS, "It belongs to gradient descent, which has no penalty."],
    lacks: [["cv"], "Cross-validate the exact fit."],
  },
  penalty: {
    title: "a penalty",
    own: [["l1Ratio"], "Give lasso as well."],
    lacks: [["cluster", "se", "anova", "test", "effects"], "A penalised fit has no errors or tests."],
  },
  "two-stage": {
    title: "instruments",
    lacks: [["cv", "anova"], "It rests on least squares, which two-stage estimates are not."],
  },
};

const COVARIANCES: Record<CovarianceRequest["kind"], Kind> = {
  classical: { title: "classical errors" },
  robust: { title: "robust errors" },
  clustered: { title: "clustered errors", own: [["cluster"], "Clustered errors are hc1 or hc0."] },
  "newey-west": {
    title: "Newey–West errors",
    own: [["lags"], "It belongs to Newey–West errors. For a lagged predictor, write lag(x) in the formula."],
    lacks: [["frequency"], "Rows that stand for several have no single place in time."],
  },
};

const VALIDATION: Kind = {
  title: "cross-validation",
  lacks: [["frequency"], "The copies of a row would all fall in one fold. Expand the rows first."],
};

const ABSORBED: Kind = {
  title: "absorbed effects",
  lacks: [
    ["cv"],
    "Held-out rows may have levels that the others lack. Write the effects as terms, such as + factor(year).",
  ],
};

export function settle(options: FitOptions): Settings {
  checkOptions(options, FIT_RULES);
  const estimator = estimatorRequest(options);
  const covariance = covarianceRequest(options);
  const given = (Object.keys(options) as Name[]).filter(
    (name) => (options[name] ?? false) !== false && (name !== "se" || covariance.kind !== "classical"),
  );
  checkKind(ESTIMATORS[estimator.kind], given, Object.values(ESTIMATORS));
  checkKind(COVARIANCES[covariance.kind], given, Object.values(COVARIANCES));
  const choosesLambda = estimator.kind === "penalty" && typeof estimator.lambda === "string";
  const folds = options.cv ?? (choosesLambda ? 10 : undefined);
  if (folds) checkKind(VALIDATION, given);
  else if (given.includes("seed"))
    refuse("seed", "a fit with no cross-validation", "It decides the folds, so give cv as well.");
  const split = folds === undefined ? undefined : { folds, seed: options.seed ?? 1 };
  const { level = 0.95, anova = false, effects = false, test } = options;
  const hypotheses = test === undefined ? undefined : [test].flat();
  return { estimator, covariance, level, anova, hypotheses, effects, split, given };
}

function estimatorRequest(options: FitOptions): EstimatorRequest {
  const { method, ridge, lasso, l1Ratio, alpha, iterations, theta, scale = "std" } = options;
  const lambda = ridge ?? lasso;
  if (ridge !== undefined && (lasso ?? l1Ratio) !== undefined) {
    refuse(lasso === undefined ? "l1Ratio" : "lasso", "ridge", "An elastic net is lasso with an L1 ratio.");
  }
  if (lambda !== undefined) {
    if (method === "descent") refuse("method", "a penalty", "Penalised fits have their own solver.");
    return { kind: "penalty", lambda, l1Ratio: l1Ratio ?? (ridge === undefined ? 1 : 0) };
  }
  const descends = method
    ? method === "descent"
    : DESCENT_OPTIONS.some((name) => options[name] !== undefined);
  return descends ? { kind: "descent", alpha, iterations, theta, scale } : { kind: "exact" };
}

function covarianceRequest({ se: spelling, cluster, lags }: FitOptions): CovarianceRequest {
  const se = spelling?.toLowerCase().replace("robust", "hc1") as StandardErrors | undefined;
  if (se === "newey-west") return { kind: se, lags };
  if (cluster !== undefined && (se === undefined || se === "hc0" || se === "hc1")) {
    return { kind: "clustered", se: se ?? "hc1" };
  }
  return se === undefined || se === "classical" ? CLASSICAL : { kind: "robust", se };
}

/** The estimator, now that the formula is known. It refuses what the formula's effects or instruments rule out. */
export function settleFor(design: Design, { estimator, covariance, given }: Settings): EstimatorRequest {
  const hasInstruments = design.endogenous.length > 0;
  if (!hasInstruments && design.absorbed.length === 0) return estimator;
  const kind = hasInstruments ? ESTIMATORS["two-stage"] : ABSORBED;
  checkKind(kind, given);
  if (estimator.kind !== "exact") {
    const remedy = hasInstruments
      ? "Use the exact method."
      : "Use the exact method, or write the effects as terms, such as + factor(year).";
    throw new LeastsqError(
      "BAD_OPTION",
      `A model with ${kind.title} cannot be fitted with ${ESTIMATORS[estimator.kind].title}.`,
      { remedy },
    );
  }
  const needsLeverage = covariance.kind === "robust" && ["hc2", "hc3"].includes(covariance.se);
  if (needsLeverage && (hasInstruments || design.absorbed.length > 1)) {
    const remedy = advice`HC2 and HC3 need each row's leverage, which is not known there. Use ${option("se", "hc1")}.`;
    refuse("se", hasInstruments ? kind.title : "several absorbed effects", remedy);
  }
  return hasInstruments ? { kind: "two-stage" } : estimator;
}

/** `settle`, refusing what `holder`, which has no rows, cannot answer. */
export function settleWithoutRows(options: FitOptions, holder: string): Settings {
  const settings = settle(options);
  const needRows: Name[] = ["cluster", "se", "diagnostics", "onRows", "cv"];
  if (settings.split) needRows.push("ridge", "lasso");
  const name = needRows.find((candidate) => settings.given.includes(candidate));
  if (!name) return settings;
  const problem = `The option ${name} needs to see the rows, and ${holder} has only their totals.`;
  throw new LeastsqError("NEEDS_ROWS", problem, { remedy: "Leave it out, or fit the rows themselves." });
}

/** Refuses the options that `kind` lacks, and those that belong to another of its sort. */
function checkKind(kind: Kind, given: readonly Name[], sort: readonly Kind[] = []): void {
  for (const rule of [...sort.map((other) => (other === kind ? undefined : other.own)), kind.lacks]) {
    const name = rule?.[0].find((candidate) => given.includes(candidate));
    if (rule && name) refuse(name, kind.title, rule[1]);
  }
}

function refuse(name: Name, other: string, remedy: string | Advice): never {
  throw new LeastsqError("BAD_OPTION", `The option ${name} does not go with ${other}.`, { remedy });
}
