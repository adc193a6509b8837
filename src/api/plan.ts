import { firstPass } from "../accumulate/first-pass.ts";
import { contentsOf, Summary } from "../accumulate/summary.ts";
import { LeastsqError } from "../core/error.ts";
import { checkOptions } from "../core/options.ts";
import { quote } from "../core/text.ts";
import { designFor } from "../design/choose.ts";
import type { Design } from "../design/design.ts";
import { requireInference } from "../inference/coefficients.ts";
import { assemble } from "../inference/fitted.ts";
import type { RowSample } from "../inference/row-figures.ts";
import { Model } from "../model/model.ts";
import type { AnySource, Plan } from "../run/pass.ts";
import { estimate } from "./estimate.ts";
import { type FitOptions, SUMMARY_RULES, type SummaryOptions, settle } from "./options.ts";
import { rowPass } from "./second-pass.ts";

/** A model, with the rows that its pictures draw. */
export interface Analysis {
  readonly model: Model;
  readonly sample: RowSample;
}

export function planDesign(
  fields: AnySource["fields"],
  formula: string | undefined,
  { weights, cluster }: Pick<FitOptions, "weights" | "cluster">,
): Design {
  if (formula !== undefined && typeof formula !== "string") {
    throw new LeastsqError("BAD_FORMULA", `The formula is ${quote(formula)}.`, {
      remedy: 'Pass text, such as "price ~ area + bedrooms".',
    });
  }
  if (typeof weights === "object" || typeof cluster === "object") {
    throw new LeastsqError("BAD_OPTION", "Weights and clusters can be lists only for data in memory.", {
      remedy: "Give the name of a column.",
    });
  }
  return designFor({ formula, fields, weights, cluster });
}

export function* planSummary(
  source: AnySource,
  formula: string | undefined,
  options: SummaryOptions,
): Plan<Summary> {
  checkOptions(options, SUMMARY_RULES);
  const design = planDesign(source.fields, formula, options);
  const pass = firstPass(design, source);
  yield pass;
  return new Summary(contentsOf(design, pass.total(), source.warnings()));
}

export function* planFit(source: AnySource, formula: string | undefined, options: FitOptions): Plan<Model> {
  return (yield* planPasses(source, formula, options, false)).model;
}

export function* planAnalysis(
  source: AnySource,
  formula: string | undefined,
  options: FitOptions,
): Plan<Analysis> {
  return (yield* planPasses(source, formula, options, true)) as Analysis;
}

function* planPasses(
  source: AnySource,
  formula: string | undefined,
  options: FitOptions,
  sample: boolean,
): Plan<{ model: Model; sample?: RowSample }> {
  const settings = settle(options);
  const design = planDesign(source.fields, formula, options);
  const { onRows, diagnostics: tests = sample } = options;
  const again = sample || tests || onRows !== undefined || settings.se !== "classical";

  const first = firstPass(design, source, { split: settings.split, again });
  yield first;
  const folded = first.total();
  const contents = contentsOf(design, folded, source.warnings());
  const fitted = estimate(contents, settings, folded.folds);
  if (settings.se !== "classical") requireInference(fitted, "standard errors");
  if (!again) return { model: new Model(fitted) };

  if (settings.se === "classical") options.onEstimate?.(new Model(fitted));
  const second = rowPass(fitted, source, { tests, sample, onRows });
  yield second;
  const findings = second.findings();
  const model = new Model(assemble(contents, fitted.solution, { ...fitted.state, ...findings.state }));
  return { model, sample: findings.sample };
}
