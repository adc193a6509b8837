import { readFileSync } from "node:fs";
import { loadSummary } from "../accumulate/load-summary.ts";
import { Summary } from "../accumulate/summary.ts";
import { fit, settleWithoutRows } from "../api/memory.ts";
import type { FitOptions } from "../api/options.ts";
import { summarizeSource } from "../api/source.ts";
import { LeastsqError } from "../core/error.ts";
import { quote } from "../core/text.ts";
import { failIn, parse } from "../formula/syntax.ts";
import type { Model } from "../model/model.ts";
import { ioError } from "../node/io-error.ts";
import { inFile } from "../read/held.ts";
import type { ModelFlags } from "./flags.ts";
import { isSummaryFile, withSource } from "./inputs.ts";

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
  if (total && data.length === 0) return total;
  const formula = total?.formula ?? flags.formula;
  const weights = total?.weights ?? flags.weights;
  const earlier = total && Summary.contents(total);
  const cells = earlier?.design.cellOptions(earlier.moments.strata, flags);
  const added = await withSource(data, { ...flags, ...cells }, (source) =>
    summarizeSource(source, formula, { weights }),
  );
  return total ? total.merge(added) : added;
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

function checkAgreement(summary: Summary, shape: string | undefined, { weights }: ModelFlags): void {
  const refuse = (problem: string, flag: string) =>
    new LeastsqError("INCOMPATIBLE", problem, {
      remedy: `Leave out ${flag}, or summarize the rows again.`,
    });
  if (shape !== undefined && shape !== shapeOf(summary.formula)) {
    throw refuse(`This summary was made for the formula ${quote(summary.formula)}.`, "--formula");
  }
  if (weights !== undefined && weights !== summary.weights) {
    throw refuse(`This summary was not made with the weights ${quote(weights)}.`, "--weights");
  }
}
