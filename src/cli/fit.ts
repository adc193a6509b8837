import type { Command } from "commander";
import { formatTable } from "../model/print.ts";
import { addDatabaseFlags, pathsUnlessDatabase } from "./database/flags.ts";
import { usage } from "./failure.ts";
import type { EachFlags } from "./fit-each.ts";
import type { OutputFlags } from "./fit-outputs.ts";
import { analyzeInputs, fitInputs, fitOptions, type Outcome } from "./fitting.ts";
import {
  addExamples,
  addFitFlags,
  addReadFlags,
  collect,
  type ModelFlags,
  parseNumber,
  parseOutputPath,
} from "./flags.ts";
import { addTableFlags, type TableFlags, tableFlagsIn } from "./table-flags.ts";
import { print, printJson, printWarnings } from "./terminal.ts";

type FitFlags = EachFlags & OutputFlags & TableFlags;

export function define(command: Command): void {
  command
    .description(
      "Fit a linear model and print its table. Files may be delimited text, JSON, JSON Lines, Parquet or " +
        "xlsx, gzipped or not, or what summarize wrote. Columns of a file without a header are x1, x2, …, y.",
    )
    .argument("[files...]", "data files, folders or summaries; - or none for standard input")
    .optionsGroup("Output:")
    .option("--json", "print JSON instead of the table")
    .option("--save <model.json>", "save the model, for predict and compare", parseOutputPath)
    .option(
      "--report <out.html>",
      "write a page with the table, pictures and a plain reading",
      parseOutputPath,
    )
    .option("--rows <out.csv>", "write each row's fitted value, residual and influence", parseOutputPath)
    .option("--fixed-effects <out.csv>", "write the estimated effect of each absorbed level", parseOutputPath)
    .optionsGroup("Many fits:")
    .option("--by <column>", "fit each group of rows by itself; may be repeated", collect)
    .option("--window <n>", "fit each run of this many rows, and print them as CSV", parseNumber)
    .action(fit);
  addExamples(addReadFlags(addTableFlags(addFitFlags(addDatabaseFlags(command), { several: true }))), [
    "fit houses.csv",
    'fit houses.csv -f "log(price) ~ poly(area, 2) + district" --se hc3 --save model.json',
    "fit ex1data1.txt --method descent --alpha 0.01 --iterations 1500 --scale none",
    'fit wages.csv -f "log(wage) ~ union | worker + year" --cluster worker',
    'fit houses.csv -f "price ~ area" --by district --format csv',
    'fit houses.csv -f "price ~ area" -f "price ~ area + district" --stars --format latex',
    "fit houses.csv --lasso cv --report report.html",
    'fit --db postgres://analyst@localhost/sales --table houses -f "price ~ area"',
  ]);
}

type ParsedFlags = Omit<FitFlags, "formula"> & { readonly formula?: readonly string[] };

async function fit(
  files: readonly string[],
  { formula: formulas = [], ...others }: ParsedFlags,
): Promise<void> {
  const flags: FitFlags = { ...others, formula: formulas[0] };
  const { save, report, rows, fixedEffects } = flags;
  const paths = pathsUnlessDatabase(files, flags);
  if (formulas.length > 1) return (await import("./fit-many.ts")).fitFormulas(paths, formulas, flags);
  const tableFlags = tableFlagsIn(flags);
  if (flags.by || flags.window !== undefined) {
    const stray = tableFlags.find((flag) => flag !== "--format");
    if (stray)
      throw usage(`${stray} does not go with --by or --window.`, "It is for a table of models side by side.");
    const { fitGroups, fitWindows } = await import("./fit-each.ts");
    return flags.by ? fitGroups(paths, flags) : fitWindows(paths, flags);
  }
  const writeTable = tableFlags.length > 0 && (await import("./table.ts")).tableWriter(flags, 1);
  let text = "";
  const run = async (onRows?: ModelFlags["onRows"]) => {
    const outcome = await fitModel(paths, { ...flags, onRows });
    // A term that is misspelt fails the command before any file is written.
    if (!flags.json) text = writeTable ? writeTable([outcome.model]) : `${formatTable(outcome.model)}\n`;
    return outcome;
  };
  const writesFiles = (save ?? report ?? rows ?? fixedEffects) !== undefined;
  const { model } = await (writesFiles
    ? (await import("./fit-outputs.ts")).writeOutputs(paths, flags, run)
    : run());
  if (flags.json) printJson(model.result);
  else print(text);
  printWarnings(model.warnings);
}

async function fitModel(paths: readonly string[], flags: FitFlags): Promise<Outcome> {
  if (flags.db !== undefined)
    return { model: await (await import("./database.ts")).fitDatabase(paths, flags, fitOptions(flags)) };
  return flags.report === undefined ? { model: await fitInputs(paths, flags) } : analyzeInputs(paths, flags);
}
