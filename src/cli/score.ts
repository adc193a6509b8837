import type { Command } from "commander";
import { scoreSource } from "../api/source.ts";
import { countOf, formatCount, formatNumber, printable } from "../core/text.ts";
import { predictionCellOptions } from "../model/prediction-columns.ts";
import { readModel } from "../node/model-file.ts";
import { addExamples, addReadFlags, type ReadFlags } from "./flags.ts";
import { inputPaths, withSource } from "./inputs.ts";
import { print, printJson, printWarnings } from "./terminal.ts";

export function define(command: Command): void {
  command
    .description("Judge a saved model's predictions against rows whose responses are known.")
    .argument("<model>", "a model that fit --save wrote")
    .argument("[files...]", "the rows; - or none for standard input")
    .option("--subset <condition>", 'use only the rows where this holds, such as "year == 2009"')
    .option("--json", "print the figures as JSON")
    .action(score);
  addExamples(addReadFlags(command), [
    'fit houses.csv -f "price ~ area" --subset "age > 10" --save model.json',
    'score model.json houses.csv --subset "age <= 10"',
  ]);
}

async function score(
  path: string,
  files: readonly string[],
  flags: ReadFlags & { readonly subset?: string; readonly json?: boolean },
): Promise<void> {
  const paths = inputPaths(files);
  const model = await readModel(path);
  const { found, notes } = await withSource(
    paths,
    { ...flags, ...predictionCellOptions(model, flags) },
    async (source) => ({
      found: await scoreSource(model, source, { subset: flags.subset }),
      notes: source.warnings(),
    }),
  );
  const { n, dropped, rmse, mae, rSquared } = found;
  const rows = `${countOf(n, "row")} of ${printable(model.response)} scored${dropped > 0 ? `, ${formatCount(dropped)} dropped` : ""}`;
  if (flags.json) printJson(found);
  else print(`${rows}\nRMSE ${formatNumber(rmse)}, MAE ${formatNumber(mae)}, R² ${formatNumber(rSquared)}\n`);
  printWarnings(notes);
}
