import type { SummaryContents } from "../accumulate/summary.ts";
import { LeastsqError } from "../core/error.ts";
import { range } from "../core/numbers.ts";
import type { DesignColumns } from "../design/contrasts.ts";
import { type Absorbed, absorb, type SolvedEffect } from "../estimate/absorb/absorb.ts";
import { type FixedEffects, fixedEffects } from "../estimate/absorb/fixed-effects.ts";
import { type Estimation, type Estimator, whyNoInference } from "../estimate/estimator.ts";
import type { Estimate, Solution } from "../estimate/normal-equation.ts";
import type { Problem } from "../estimate/problem.ts";
import { type Dependency, dependenciesOf } from "./aliasing.ts";
import { type Equation, equationOf } from "./equation.ts";

/** A summary made ready to solve: without its singletons, and with its effects absorbed, if it has any. */
export interface Prepared extends SummaryContents, Problem {
  readonly absorbed?: { readonly found: Absorbed; readonly summary: SummaryContents };
}

export function prepare(summary: SummaryContents): Prepared {
  if (!summary.levels) return summary;
  const found = absorb(summary.design, summary.moments, summary.levels);
  const within = { gram: found.within, floors: found.floors, levels: found.levels, rank: found.df };
  return { ...summary, moments: found.moments, within, absorbed: { found, summary } };
}

export interface Absorption {
  readonly effects: FixedEffects;
  readonly singletons: number;
  /** A saved model keeps neither of these: the effects of every feature, and the summary with its sums by level. */
  readonly solved?: readonly SolvedEffect[];
  readonly summary?: SummaryContents;
}

/** A model's insides. In a loaded model, `solution` is worked out only when something first asks for it. */
export interface Fitted extends SummaryContents, Problem, Equation {
  readonly columns: DesignColumns;
  readonly estimator: Estimator;
  /** The solution itself, unless it was found by descent or under a penalty. */
  readonly estimate: Estimate;
  readonly dependencies: readonly Dependency[];
  readonly absorption?: Absorption;
  /** Of the confidence intervals. */
  readonly level: number;
}

/** A fit with classical errors. */
export function assemble(
  contents: Prepared,
  solution: Solution,
  { estimator, estimate }: Estimation,
  level: number,
): Fitted {
  const { design, moments, within, omitted, notes, parts, absorbed } = contents;
  const { dfResidual, sigma, covariance } = equationOf(contents, solution);
  // A penalty settles what the data leaves open.
  const dependencies =
    estimator.kind === "penalty" ? [] : dependenciesOf(contents, solution, absorbed?.found);
  const { columns } = solution;
  const absorption = absorbed && {
    effects: fixedEffects(absorbed.found, estimate.residual, columns.response.unit),
    singletons: absorbed.found.singletons,
    solved: absorbed.found.solved,
    summary: absorbed.summary,
  };
  return {
    design,
    moments,
    within,
    omitted,
    notes,
    parts,
    columns,
    solution,
    dfResidual,
    sigma,
    covariance,
    estimator,
    estimate,
    dependencies,
    absorption,
    level,
  };
}

export function hasInference({ estimator }: Fitted): boolean {
  return whyNoInference(estimator) === undefined;
}

export function requireInference({ estimator }: Fitted, wanted: string): void {
  const lack = whyNoInference(estimator);
  if (lack) throw new LeastsqError("UNSUPPORTED", `${lack.cause}, so it has no ${wanted}.`, lack);
}

/** Refuses what is defined only for least squares on the columns as they stand. */
export function requirePlain({ design }: Pick<Fitted, "design">, wanted: string): void {
  if (design.absorbed.length + design.endogenous.length === 0) return;
  const [cause, remedy] =
    design.absorbed.length > 0
      ? ["absorbed effects", "Write the effects as terms, such as + factor(year)."]
      : ["instruments", "Fit it without them."];
  throw new LeastsqError("UNSUPPORTED", `A model with ${cause} has no ${wanted}.`, { remedy });
}

/** The predictors that have a coefficient. */
export function estimated({ estimate }: Fitted): number[] {
  return range(estimate.coefficients.length).filter((column) => !Number.isNaN(estimate.coefficients[column]));
}
