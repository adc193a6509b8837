import { FIT_RULES, type FitOptions } from "../api/options.ts";
import type { Analysis } from "../api/plan.ts";
import { settle } from "../api/settings.ts";
import { analyzeSource, fitSource } from "../api/source.ts";
import { pickOptions } from "../core/options.ts";
import type { Model } from "../model/model.ts";
import { usage } from "./failure.ts";
import type { ModelFlags } from "./flags.ts";
import { inputPaths, isSummaryFile, withSource } from "./inputs.ts";
import { flagOf } from "./spelling.ts";

export type Outcome = Analysis | { readonly model: Model; readonly sample?: undefined };

/** The library's options among the flags. A fault in them is found now, not after waiting for input. */
export function fitOptions(flags: ModelFlags): FitOptions {
  const options = pickOptions<FitOptions>(flags, FIT_RULES);
  settle(options);
  return options;
}

/** Fits data files, saved summaries, or both together. */
export async function fitInputs(files: readonly string[], flags: ModelFlags): Promise<Model> {
  const options = fitOptions(flags);
  const paths = inputPaths(files);
  if (paths.some(isSummaryFile)) return (await import("./summaries.ts")).fitSummaries(paths, flags, options);
  return withSource(paths, flags, (source) => fitSource(source, flags.formula, options));
}

/** As `fitInputs`, with the sample of rows that pictures draw. A summary has none to give. */
export async function analyzeInputs(files: readonly string[], flags: ModelFlags): Promise<Outcome> {
  const options = fitOptions(flags);
  const paths = inputPaths(files);
  if (paths.some(isSummaryFile)) return { model: await fitInputs(paths, flags) };
  return withSource(paths, flags, (source) => analyzeSource(source, flags.formula, options));
}

/** Refuses the flags whose results a table of several fits would leave unseen. */
export function refuseAdditions(flags: object, table: string, otherwise: string): void {
  const unseen = ["anova", "diagnostics", "test", "effects"].find((name) => name in flags);
  if (!unseen) return;
  throw usage(
    `${table} has no place for what ${flagOf(unseen)} adds.`,
    `Print it with --json, or ${otherwise}.`,
  );
}
