import { type Command, InvalidArgumentError } from "commander";
import { collect, parseNumber, parseNumbers } from "./flags.ts";
import { flagOf } from "./spelling.ts";

/** `--keep` is a flag for reading, so those that choose terms say so in their names. */
export interface TableFlags {
  readonly format?: string;
  readonly heading?: readonly string[];
  readonly keepTerm?: readonly string[];
  readonly dropTerm?: readonly string[];
  readonly renameTerm?: readonly string[];
  readonly digits?: number;
  readonly stars?: boolean;
  readonly starLevels?: readonly number[];
}

const NAMES = [
  "format",
  "heading",
  "keepTerm",
  "dropTerm",
  "renameTerm",
  "digits",
  "stars",
  "starLevels",
] as const;

export function addTableFlags(command: Command): Command {
  return command
    .optionsGroup("A table of models side by side:")
    .option("--format <format>", "text, markdown, latex, html or csv")
    .option("--heading <text>", "a column's heading; give one for each model", collect)
    .option("--keep-term <term>", "show only this coefficient or whole term; may be repeated", collect)
    .option("--drop-term <term>", "hide this coefficient or whole term; may be repeated", collect)
    .option(
      "--rename-term <old=new>",
      "show a term or a response under another name; may be repeated",
      collect,
    )
    .option("--digits <n>", "significant digits (default: 4)", parseNumber)
    .option("--stars", "mark p-values below 0.05, 0.01 and 0.001")
    .option("--star-levels <a,b>", "mark p-values below these instead", parseLevels)
    .optionsGroup("Options:");
}

function parseLevels(text: string): number[] {
  const levels = parseNumbers(text);
  if (levels.every((level) => level > 0 && level < 1)) return levels;
  throw new InvalidArgumentError("Each must be between 0 and 1, as in 0.1,0.05.");
}

/** Those of the table's flags that were given, as they are spelt. */
export function tableFlagsIn(flags: TableFlags): string[] {
  return NAMES.filter((name) => flags[name] !== undefined).map((name) => flagOf(name));
}
