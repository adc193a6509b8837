import { type Command, InvalidArgumentError } from "commander";
import type { FitOptions } from "../api/options.ts";
import type { ReadOptions } from "../data/read-options.ts";
import { usage } from "./failure.ts";
import { STANDARD_OUTPUT } from "./terminal.ts";

// Each flag has the name of the library's option. Flags only turn text into values; the library judges them.
export type ReadFlags = ReadOptions & { readonly threads?: number };
export type ModelFlags = ReadFlags & FitOptions & { readonly formula?: string };

export function parseNumber(text: string): number {
  const value = Number(text);
  if (text.trim() === "" || !Number.isFinite(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

function parseList(text: string): string[] {
  return text.split(",").map((item) => item.trim());
}

export function parseNumbers(text: string): number[] {
  return parseList(text).map(parseNumber);
}

/** Catches a forgotten path, as in `--save --json`, before it becomes a file's name. */
export function parseOutputPath(text: string): string {
  if (text === "" || text.startsWith("-")) {
    throw new InvalidArgumentError(
      "It must be a file's path. Write ./ before a name that starts with a dash.",
    );
  }
  return text;
}

/** An unquoted formula arrives as its first word, since the shell splits it and expands the ~. */
function parseFormula(text: string): string {
  if (!text.includes("~"))
    throw new InvalidArgumentError('Write it with a ~ and in quotes, as in -f "y ~ a + b".');
  return text;
}

/** For a flag that may be given several times. */
export function collect(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

function collectFormulas(text: string, earlier?: readonly string[]): string[] {
  return collect(parseFormula(text), earlier);
}

/** A flag that holds one value may be given once, since keeping only the last would drop the others in silence. */
export function refuseRepeats(command: Command): void {
  const given = new Map<string, string>();
  for (const option of command.options) {
    if (([collect, collectFormulas] as unknown[]).includes(option.parseArg)) continue;
    command.on(`option:${option.name()}`, () => {
      const flag = `--${option.name()}`;
      const earlier = given.get(option.attributeName());
      given.set(option.attributeName(), flag);
      if (earlier === undefined || (earlier === flag && !option.required)) return;
      const problem =
        earlier === flag ? `${flag} was given twice.` : `Both ${earlier} and ${flag} were given.`;
      throw usage(problem, "Keep the one that you mean.");
    });
  }
}

const parsePenalty = (text: string) => (text === "cv" || text === "1se" ? text : parseNumber(text));

export function addReadFlags(command: Command): Command {
  return command
    .optionsGroup("Reading (each is worked out from the file unless given):")
    .option("--names <a,b>", "names for the columns", parseList)
    .option("--header", "the first row holds names")
    .option("--no-header", "the first row holds data")
    .option("--skip <n>", "pass over this many lines at the top", parseNumber)
    .option("--delimiter <char>", "what separates cells; tab for a tab")
    .option("--decimal <char>", "the decimal mark: . or ,")
    .option("--na <text>", "another spelling of missing; may be repeated", collect)
    .option("--keep <text>", "a real level, though spelt like NA or Total; may be repeated", collect)
    .option("--date-order <order>", "how to read 03/04/2020: dmy, mdy or ymd")
    .option(
      "--first-year <year>",
      "the first of the hundred years that two-digit years stand for",
      parseNumber,
    )
    .option("--clock <parts>", "how to read 18:30: h:mm or m:ss")
    .option("--numeric <column>", "a column whose 20231101 is a number, not a date; may be repeated", collect)
    .option("--encoding <name>", "such as utf-8, windows-1252 or gbk")
    .option("--sheet <sheet>", "a workbook's sheet, by name or by position from 1")
    .option("--threads <n>", "the most threads to use", parseNumber)
    .optionsGroup("Options:");
}

/** For a result that goes to standard output unless a file is named. */
export function addOutputFlag(command: Command): Command {
  return command.option("-o, --output <file>", "write to this file instead of standard output", (text) =>
    text === "-" ? STANDARD_OUTPUT : parseOutputPath(text),
  );
}

/** The flags that decide what is taken from each row, which is all that a summary needs. */
export function addFormulaFlags(command: Command, { several = false } = {}): Command {
  return command
    .optionsGroup("Model:")
    .option(
      "-f, --formula <formula>",
      `such as "y ~ a + b"${several ? "; may be repeated" : ""} (default: the last column on the others)`,
      (several ? collectFormulas : parseFormula) as (text: string) => unknown,
    )
    .option("--weights <expression>", 'inverse variances: a column, or such as "1 / x^2"')
    .option("--frequency <column>", "how many rows each row stands for")
    .option("--subset <condition>", 'use only the rows where this holds, such as "year < 2009"')
    .option("--time <column>", "the column that orders rows, for lag() and Newey-West errors")
    .option("--panel <column>", "the units within which time runs")
    .optionsGroup("Options:");
}

export function addFitFlags(command: Command, { several = false } = {}): Command {
  return addFormulaFlags(command, { several })
    .optionsGroup("Gradient descent:")
    .option("--method <method>", "exact or descent (default: exact, unless a flag below is given)")
    .option("--alpha <rate>", "the learning rate (default: a safe one)", parseNumber)
    .option("--iterations <n>", "how many steps (default: until it converges)", parseNumber)
    .option("--theta <a,b>", "where to start, in the scaled space (default: zeros)", parseNumbers)
    .option("--scale <scale>", "scale predictors by std (default), range or none")
    .optionsGroup("Inference:")
    .option("--se <kind>", "standard errors: classical (default), robust, hc0 to hc3, or newey-west")
    .option("--cluster <column>", "cluster the standard errors by this column; may be repeated", collect)
    .option("--lags <n>", "how far apart in time Newey-West errors let rows be correlated", parseNumber)
    .option("--level <level>", "the level of confidence intervals (default: 0.95)", parseNumber)
    .option("--anova", "add the sequential analysis of variance")
    .option("--test <hypothesis>", 'test such as "a = b", or a whole term; may be repeated', collect)
    .option("--effects", "add each predictor's average effect, and slopes by level")
    .option("--diagnostics", "add VIF, Durbin-Watson and Breusch-Pagan")
    .optionsGroup("Penalties and validation:")
    .option("--ridge <lambda|cv|1se>", "a ridge penalty; cv or 1se chooses it", parsePenalty)
    .option("--lasso <lambda|cv|1se>", "a lasso penalty; cv or 1se chooses it", parsePenalty)
    .option("--l1-ratio <ratio>", "elastic net: the lasso's share of the penalty", parseNumber)
    .option("--cv <k>", "cross-validate on k folds", parseNumber)
    .option("--seed <n>", "the seed of the folds", parseNumber)
    .optionsGroup("Options:");
}

/** Ends a command's help with examples, each given without the program's name. */
export function addExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText(
    "after",
    `\nExamples:\n${examples.map((line) => `  leastsq ${line}`).join("\n")}`,
  );
}
