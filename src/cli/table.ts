import type { Command } from "commander";
import type { FitOptions } from "../api/options.ts";
import { quote } from "../core/text.ts";
import type { Model } from "../model/model.ts";
import { readModel } from "../node/model-file.ts";
import { checkTableOptions, modelTable, type TableFormat } from "../output/table/model-table.ts";
import { usage } from "./failure.ts";
import { refuseAdditions } from "./fitting.ts";
import { addExamples } from "./flags.ts";
import { addTableFlags, type TableFlags, tableFlagsIn } from "./table-flags.ts";
import { print, printWarnings } from "./terminal.ts";

export function define(command: Command): void {
  command
    .description("Set saved models side by side, with standard errors in parentheses.")
    .argument("<models...>", "models that fit --save wrote")
    .action(table);
  addExamples(addTableFlags(command), [
    'fit houses.csv -f "price ~ area" --save small.json',
    'fit houses.csv -f "price ~ area + district" --save large.json',
    'table small.json large.json --stars --rename-term "area=Floor area" --format latex',
  ]);
}

async function table(files: readonly string[], flags: TableFlags): Promise<void> {
  const writeTable = tableWriter(flags, files.length);
  const models: Model[] = [];
  for (const file of files) models.push(await readModel(file));
  print(writeTable(models));
  printWarningsOf(models);
}

/** Checks the flags at once, and gives the function that sets out `count` models. */
export function tableWriter(
  flags: TableFlags & FitOptions & { readonly json?: boolean },
  count: number,
): (models: readonly Model[]) => string {
  const [given] = tableFlagsIn(flags);
  if (flags.json && given)
    throw usage(`${given} is for a table, and --json prints none.`, "Leave out one of them.");
  if (!flags.json)
    refuseAdditions(flags, "A table of models side by side", "fit one formula without the table's flags");
  const options = {
    format: flags.format as TableFormat | undefined,
    headings: flags.heading,
    keep: flags.keepTerm,
    drop: flags.dropTerm,
    rename: Object.fromEntries(flags.renameTerm?.map(splitRenaming) ?? []),
    digits: flags.digits,
    stars: flags.starLevels ?? flags.stars,
  };
  checkTableOptions(options, count);
  return (models) => modelTable(models, options);
}

/** At the first = outside parentheses, since a term such as ns(x, df = 3) has its own. */
function splitRenaming(text: string): [string, string] {
  for (let at = 0, depth = 0; at < text.length; at++) {
    depth += Number(text[at] === "(") - Number(text[at] === ")");
    if (text[at] === "=" && depth <= 0) return [text.slice(0, at).trim(), text.slice(at + 1).trim()];
  }
  throw usage(`--rename-term is ${quote(text)}.`, 'Write the old name and the new, as in "area=Floor area".');
}

/** A warning that several models have is printed once, after their numbers. */
export function printWarningsOf(models: readonly Model[]): void {
  const seen = new Set<string>();
  for (const warning of models.flatMap(({ warnings }) => warnings)) {
    const { message } = warning;
    if (seen.has(message)) continue;
    seen.add(message);
    const owners = models.flatMap(({ warnings }, at) =>
      warnings.some((other) => other.message === message) ? `(${at + 1})` : [],
    );
    printWarnings([
      models.length > 1 ? { ...warning, message: `${owners.join(", ")}: ${message}` } : warning,
    ]);
  }
}
