import type { Command } from "commander";
import { scoreSource } from "../api/source.ts";
import { countOf, formatCount, formatNumber, printable } from "../core/text.ts";
import { predictionCellOptions } from "../model/prediction-columns.ts";
import { readModel } from "../node/model-file.ts";
import { addDatabaseFlags, type DatabaseFlags, pathsUnlessDatabase } from "./database/flags.ts";
import { addExamples, addReadFlags, type ReadFlags } from "./flags.ts";
import { withSource } from "./inputs.ts";
import { print, printJson, printWarnings } from "./terminal.ts";

export function define(command: Command): void {
  command
    .description("Judge a saved model's predictions against rows whose responses are known.")
    .argument("<model>", "a model that fit --save wrote")
    .argument("[files...]", "the rows; - or none for standard input")
    .option("--subset <condition>", 'use only the rows where this holds, such as "year == 2009"')
    .option("--json", "print the figures as JSON")
    .action(score);
  addExamples(addReadFlags(addDatabaseFlags(command)), [
    'fit houses.csv -f "price ~ area" --subset "age > 10" --save model.json',
    'score model.json houses.csv --subset "age <= 10"',
    "score model.json --db postgres://analyst@localhost/sales --table houses",
  ]);
}

async function score(
  path: string,
  files: readonly string[],
  flags: ReadFlags & DatabaseFlags & { readonly subset?: string; readonly json?: boolean },
): Promise<void> {
  const paths = pathsUnlessDatabase(files, flags);
  const model = await readModel(path);
  const options = { subset: flags.subset };
  const { found, notes } =
    flags.db === undefined
      ? await withSource(paths, { ...flags, ...predictionCellOptions(model, flags) }, async (source) => ({
          found: await scoreSource(model, source, options),
          notes: source.warnings(),
        }))
      : {
          found: await (await import("./database.ts")).scoreDatabase(paths, flags, model, options),
          notes: [],
        };
  const { n, dropped, rmse, mae, rSquared } = found;
  const rows = `${countOf(n, "row")} of ${printable(model.response)} scored${dropped > 0 ? `, ${formatCount(dropped)} dropped` : ""}`;
  if (flags.json) printJson(found);
  else print(`${rows}\nRMSE ${formatNumber(rmse)}, MAE ${formatNumber(mae)}, R² ${formatNumber(rSquared)}\n`);
  printWarnings(notes);
}
