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
const CORRELATIONS_SHOWN = 12;
const CELL_WIDTH = 30;

export function define(command: Command): void {
  command
    .description(
      "Show how a file is read: its first rows, then each column's type, counts, figures or levels, and the correlations.",
    )
    .argument("[files...]", "data files; - or none for standard input")
    .option("--subset <condition>", 'describe only the rows where this holds, such as "year < 2009"')
    .option("--json", "print the description as JSON")
    .action(describe);
  addExamples(addReadFlags(command), ["describe houses.csv", "describe sensors.csv --na -200 --json"]);
}

async function describe(
  files: readonly string[],
  flags: ReadFlags & { json?: boolean; subset?: string },
): Promise<void> {
  const description = await withSource(
    inputPaths(files),
    flags,
    (source) => describeSource(source, { subset: flags.subset }),
    { preview: true },
  );
  if (flags.json) printJson(description);
  else print(formatDescription(description));
  printWarnings(description.warnings);
}

function formatDescription({ rows, excluded, columns, correlations, preview }: Description): string {
  const firstRows = [columns.map(({ name }) => name), ...preview.slice(0, ROWS_SHOWN)];
  const heading = [
    "Column",
    "Type",
    "Count",
    "Missing",
    "Mean",
    "Deviation",
    "Min",
    "25%",
    "Median",
    "75%",
    "Max",
  ];
  const leftOut = excluded === undefined ? "" : `; the subset leaves out ${countOf(excluded, "row")}`;
  const blocks = [
    [`${countOf(rows, "row")}, ${countOf(columns.length, "column")}${leftOut}`],
    alignColumns(firstRows.map((row) => row.map(shorten))),
    alignColumns([heading, ...columns.map(figureCells)]),
    columns.flatMap(levelLine),
    columns.flatMap(unreadableLine),
    correlationLines(correlations),
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}

function figureCells(column: ColumnDescription): string[] {
  const { name, type, unit, count, missing, mean, deviation, min, max } = column;
  const counts = [name, unit ? `${type} (${unit})` : type, formatCount(count), formatCount(missing)];
  if (min === null || max === null) return counts;
  const spread = [min, column.lowerQuartile, column.median, column.upperQuartile, max];
  if (type !== "date")
    return [...counts, ...[mean, deviation, ...spread].map((value) => formatNumber(value))];
  // The day alone would put the mean of one day's times before all of them.
  const hasTimes = !Number.isInteger(min) || !Number.isInteger(max);
  const date = (days: number | null) =>
    days === null ? "NA" : formatDate(hasTimes ? days : Math.floor(days));
  return [...counts, date(mean), `${formatNumber(deviation)} days`, ...spread.map(date)];
}

function unreadableLine({ name, unreadable }: ColumnDescription): string[] {
  if (!unreadable) return [];
  const examples = unreadable.examples.map(shorten).join(", ");
  return [printable(`${name} has ${countOf(unreadable.count, "unreadable cell")}, such as: ${examples}`)];
}

/** The lower triangle. */
function correlationLines({ columns, matrix }: Description["correlations"]): string[] {
  if (columns.length < 2) return [];
  const names = columns.slice(0, CORRELATIONS_SHOWN).map(shorten);
  const rows = names.map((name, row) => [
    name,
    ...matrix[row].slice(0, row).map((r) => r?.toFixed(3) ?? "NA"),
  ]);
  const lines = alignColumns([["Correlation", ...names.slice(0, -1)], ...rows.slice(1)]);
  if (columns.length > names.length)
    lines.push(`With --json, ${countOf(columns.length, "column")} are correlated.`);
  return lines;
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
