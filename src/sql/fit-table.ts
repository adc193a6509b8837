import { checkWays } from "../accumulate/cluster-totals.ts";
import { estimate, prepareModelFrom } from "../api/estimate.ts";
import type { FitOptions } from "../api/options.ts";
import { wantedDesign } from "../api/plan.ts";
import { type Settings, settle, settleFor } from "../api/settings.ts";
import { LeastsqError } from "../core/error.ts";
import type { Design } from "../design/design.ts";
import type { Covariance } from "../inference/covariance.ts";
import type { FeatureSums, WantedSums } from "../inference/effects.ts";
import type { Equation } from "../inference/equation.ts";
import { requireInference } from "../inference/fitted.ts";
import { sumSource } from "../inference/second-pass/feature-sums.ts";
import type { Model } from "../model/model.ts";
import { queryCovariance } from "./errors.ts";
import { RowFeatures } from "./row-features.ts";
import { querySlopeSums } from "./slope-sums.ts";
import { draftOn, summarizeTable } from "./summarize.ts";
import type { OpenTable } from "./table.ts";
import { timeOf } from "./ticks.ts";

const IN_ORDER = "Its folds are dealt by the order of the rows, and a table has none";

/** The options that a database cannot answer, and why. */
const LACKING: Partial<Record<keyof FitOptions, string>> = {
  diagnostics: "The Durbin–Watson test goes by the order of the rows, and a table has none",
  onRows: "It gives figures for each row, and the rows stay in the database",
  cv: IN_ORDER,
};

/** `settle`, refusing what cannot be done in a database. */
export function settleInDatabase(options: FitOptions): Settings {
  const settings = settle(options);
  const reasons = { ...LACKING, ...(settings.split && { ridge: IN_ORDER, lasso: IN_ORDER }) };
  const lack = Object.entries(reasons).find(([name]) => settings.given.includes(name as keyof FitOptions));
  if (!lack) return settings;
  throw new LeastsqError("NEEDS_ROWS", `The option ${lack[0]} needs to see the rows. ${lack[1]}.`, {
    remedy: settings.split
      ? "Fit one subset and score another, or export the rows and fit the file."
      : "Leave it out, or export the rows and fit the file.",
  });
}

/** Finds the faults in the options that the formula shows, before any rows are read. */
export function checkDraft(design: Design, settings: Settings): void {
  settleFor(design, settings);
  checkWays(design);
  if (settings.covariance.kind === "newey-west") timeOf(design, "Newey–West errors");
}

export async function fitTable(
  table: OpenTable,
  formula: string | undefined,
  options: FitOptions,
): Promise<Model> {
  const settings = settleInDatabase(options);
  const request = settings.covariance;
  const wanted = wantedDesign(formula, options);
  checkDraft(draftOn(table, wanted), settings);
  const { contents, layout, spellings, products } = await summarizeTable(table, wanted);
  const estimated = estimate(contents, settings);
  const { fitted } = estimated;
  if (request.kind !== "classical") requireInference(fitted, "standard errors");

  // Preparing the model says what it needs of the rows. The answers are filled in before it is built.
  const covariances = new Map<Equation, Covariance>();
  const askErrors = (equation: Equation) => {
    covariances.set(equation, equation.covariance);
    return () => ({ ...equation, covariance: covariances.get(equation) as Covariance });
  };
  const slopes: WantedSums[] = [];
  let slopeSums: FeatureSums[] = [];
  const askSums = sumSource(fitted, ({ order }) => {
    const at = slopes.push(order as typeof order & WantedSums) - 1;
    return () => slopeSums[at];
  });
  const buildModel = prepareModelFrom(estimated, settings, askErrors, askSums);

  const rows = { fitted, layout, features: new RowFeatures(layout.scan, fitted.moments, spellings) };
  for (const equation of covariances.keys()) {
    // With no residuals there are no errors of any kind.
    if (request.kind === "classical" || equation.dfResidual === 0) continue;
    const known =
      request.kind === "clustered" ? products?.covariance(fitted, equation, request.se) : undefined;
    covariances.set(equation, known ?? (await queryCovariance(rows, equation, request)));
  }
  if (slopes.length > 0) slopeSums = await querySlopeSums(rows, slopes);
  return buildModel();
}
