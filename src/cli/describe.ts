import type { Command } from "commander";
import { type ColumnDescription, type Description, describeSource } from "../api/describe.ts";
import { LIMITS } from "../core/limits.ts";
import { countOf, cutText, formatCount, formatNumber, printable } from "../core/text.ts";
import { formatDate } from "../data/cells/dates.ts";
import { alignColumns } from "../model/print.ts";
import { addExamples, addReadFlags, type ReadFlags } from "./flags.ts";
import { inputPaths, withSource } from "./inputs.ts";
import { print, printJson, printWarnings } from "./terminal.ts";

const ROWS_SHOWN = 10;
const LEVELS_SHOWN = 8;
const CELL_WIDTH = 30;

export function define(command: Command): void {
  command
    .description(
      "Show how a file is read: its first rows, then each column's type, counts, figures or levels.",
    )
    .argument("[files...]", "data files; - or none for standard input")
    .option("--json", "print the description as JSON")
    .action(describe);
  addExamples(addReadFlags(command), ["describe houses.csv", "describe sensors.csv --na -200 --json"]);
}

async function describe(files: readonly string[], flags: ReadFlags & { json?: boolean }): Promise<void> {
  const description = await withSource(inputPaths(files), flags, describeSource, { preview: true });
  if (flags.json) printJson(description);
  else print(formatDescription(description));
  printWarnings(description.warnings);
}

function formatDescription({ rows, columns, preview }: Description): string {
  const firstRows = [columns.map(({ name }) => name), ...preview.slice(0, ROWS_SHOWN)];
  const heading = ["Column", "Type", "Count", "Missing", "Mean", "Deviation", "Min", "Max"];
  const blocks = [
    [`${countOf(rows, "row")}, ${countOf(columns.length, "column")}`],
    alignColumns(firstRows.map((row) => row.map(shorten))),
    alignColumns([heading, ...columns.map(figureCells)]),
    columns.flatMap(levelLine),
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}

function figureCells({ name, type, count, missing, mean, deviation, min, max }: ColumnDescription): string[] {
  const counts = [name, type, formatCount(count), formatCount(missing)];
  if (min === null || max === null) return counts;
  if (type !== "date") return [...counts, ...[mean, deviation, min, max].map((value) => formatNumber(value))];
  // The day alone would put the mean of one day's times before all of them.
  const hasTimes = !Number.isInteger(min) || !Number.isInteger(max);
  const middle = mean === null ? "NA" : formatDate(hasTimes ? mean : Math.floor(mean));
  return [...counts, middle, `${formatNumber(deviation)} days`, formatDate(min), formatDate(max)];
}

function levelLine({ name, levels }: ColumnDescription): string[] {
  if (levels === undefined) return [];
  if (levels === null) return [printable(`${name} has more than ${countOf(LIMITS.levels, "level")}.`)];
  const shown = levels
    .slice(0, LEVELS_SHOWN)
    .map(({ level, count }) => `${shorten(level)} (${formatCount(count)})`);
  if (levels.length > LEVELS_SHOWN) shown.push("…");
  return [printable(`${name} has ${countOf(levels.length, "level")}: ${shown.join(", ")}`)];
}

function shorten(text: string): string {
  return text.length > CELL_WIDTH ? cutText(text, CELL_WIDTH - 1) : text;
}
