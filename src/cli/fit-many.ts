import { fitSourceMany } from "../api/many.ts";
import { usage } from "./failure.ts";
import { fitOptions } from "./fitting.ts";
import type { ModelFlags } from "./flags.ts";
import { isSummaryFile, withSource } from "./inputs.ts";
import { flagOf } from "./spelling.ts";
import { printWarningsOf, tableWriter } from "./table.ts";
import type { TableFlags } from "./table-flags.ts";
import { print, printJson } from "./terminal.ts";

/** The flags that several formulas cannot share, and why. */
const FOR_ONE_FORMULA = {
  save: "A file holds one model.",
  report: "A report is about one model.",
  rows: "The file has room for one model's figures.",
  fixedEffects: "The file has room for one model's effects.",
  by: "It already gives many fits, one for each group.",
  window: "It already gives many fits, one for each window.",
};

/** `fit -f A -f B`. */
export async function fitFormulas(
  paths: readonly string[],
  formulas: readonly string[],
  flags: ModelFlags & TableFlags & { readonly json?: boolean; readonly db?: string },
): Promise<void> {
  for (const [name, reason] of Object.entries(FOR_ONE_FORMULA)) {
    if (!(name in flags)) continue;
    throw usage(
      `${flagOf(name)} does not go with several formulas. ${reason}`,
      "Run fit once for each formula.",
    );
  }
  if (paths.some(isSummaryFile))
    throw usage("A summary is made for one formula, and several were given.", "Fit the rows themselves.");
  const writeTable = tableWriter(flags, formulas.length);
  const options = fitOptions(flags);
  const models = await (flags.db === undefined
    ? withSource(paths, flags, (source) => fitSourceMany(source, formulas, options))
    : (await import("./database.ts")).fitDatabaseMany(paths, flags, formulas, options));
  if (flags.json) printJson(models.map(({ result }) => result));
  else print(writeTable(models));
  printWarningsOf(models);
}
