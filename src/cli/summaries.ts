import { readFileSync } from "node:fs";
import { Summary, summarizeLike } from "../accumulate/summary.ts";
import { fit } from "../api/memory.ts";
import { type FitOptions, SUMMARY_RULES, type SummaryOptions } from "../api/options.ts";
import { settleWithoutRows } from "../api/settings.ts";
import { summarizeSource } from "../api/source.ts";
import { LeastsqError } from "../core/error.ts";
import { pickOptions } from "../core/options.ts";
import { quote } from "../core/text.ts";
import { failIn, parse } from "../formula/syntax.ts";
import type { Model } from "../model/model.ts";
import { loadSummary } from "../model/saved/load-summary.ts";
import { ioError } from "../node/io-error.ts";
import { inFile } from "../read/held.ts";
import { carryOut } from "../run/pass.ts";
import type { ModelFlags } from "./flags.ts";
import { isSummaryFile, withSource } from "./inputs.ts";
import { flagOf } from "./spelling.ts";

/** One summary of saved summaries and data files. The data follows the saved formula, weights and spellings of missing. */
export async function summarizeInputs(paths: readonly string[], flags: ModelFlags): Promise<Summary> {
  const saved = paths.filter(isSummaryFile);
  const data = paths.filter((path) => !saved.includes(path));
  // Outside the loop, so that a fault in the formula is not laid at a file's door.
  const shape = saved.length > 0 && flags.formula !== undefined ? shapeOf(flags.formula) : undefined;
  let total: Summary | undefined;
  for (const file of saved) {
    try {
      const part = loadSummary(readFileSync(file, "utf8"));
      checkAgreement(part, shape, flags);
      total = total ? total.merge(part) : part;
    } catch (error) {
      throw inFile(ioError(error, "read", file), file);
    }
  }
  if (!total) {
    return withSource(data, flags, (source) =>
      summarizeSource(source, flags.formula, pickOptions<SummaryOptions>(flags, SUMMARY_RULES)),
    );
  }
  if (data.length === 0) return total;
  const earlier = Summary.contents(total);
  const reading = { ...flags, ...earlier.design.cellOptions(earlier.moments.strata, flags) };
  return total.merge(
    new Summary(await withSource(data, reading, (source) => carryOut(summarizeLike(earlier, source)))),
  );
}

export async function fitSummaries(
  paths: readonly string[],
  flags: ModelFlags,
  options: FitOptions,
): Promise<Model> {
  // Refused before any new data is read.
  settleWithoutRows(options, "a summary");
  return fit(await summarizeInputs(paths, flags), options);
}

/** Equal for formulas that differ only in spacing and quoting. A space within a name is part of it. */
function shapeOf(formula: string): string {
  return JSON.stringify(parse(formula, failIn(formula, [])), ["kind", "text", "operands"]);
}

function checkAgreement(summary: Summary, shape: string | undefined, flags: ModelFlags): void {
  const refuse = (problem: string, flag: string) =>
    new LeastsqError("INCOMPATIBLE", problem, {
      remedy: `Leave out ${flag}, or summarize the rows again.`,
    });
  if (shape !== undefined && shape !== shapeOf(summary.formula)) {
    throw refuse(`This summary was made for the formula ${quote(summary.formula)}.`, "--formula");
  }
  const { spec } = Summary.contents(summary).design;
  for (const name of Object.keys(SUMMARY_RULES) as (keyof SummaryOptions)[]) {
    if (flags[name] === undefined || flags[name] === spec[name]) continue;
    throw refuse(`This summary was not made with the ${name} ${quote(flags[name])}.`, flagOf(name));
  }
}
