import { advice, option } from "../../core/advice.ts";
import { LeastsqError, warning } from "../../core/error.ts";
import { quote, quoteList, suggest } from "../../core/text.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import type { Source } from "../../data/source.ts";
import { heldSource } from "../held.ts";
import type { Input } from "../input.ts";
import { gridSource } from "../layout/grid.ts";
import type { Transform } from "../platform.ts";
import { damaged, unreadable } from "../signature.ts";
import { readTabs, type Tab } from "./workbook.ts";

/** Opens one sheet of an xlsx workbook: the first visible worksheet, unless `options.sheet` names another. */
export async function openWorkbook(input: Input, options: ReadOptions, gunzip: Transform): Promise<Source> {
  const file = input.name;
  const refuse = (error: unknown): never => {
    throw damaged(error, "xlsx", file);
  };
  const tabs = await readTabs(input, gunzip).catch(refuse);
  const tab = options.sheet === undefined ? firstWorksheet(tabs, file) : findTab(tabs, options.sheet, file);
  const grid = await tab.read().catch(refuse);
  const others = namesOfWorksheets(tabs.filter((other) => other !== tab));
  const wasChosenHere = options.sheet === undefined && others.length > 0;
  if (wasChosenHere && isNotes(grid)) {
    throw new LeastsqError("AMBIGUOUS", "The first sheet is empty, or holds only lines of text.", {
      remedy: advice`Pass ${option("sheet")} with one of ${quoteList(namesOfWorksheets(tabs))}.`,
      place: { file },
    });
  }
  const table = gridSource(grid, options, (row) => ({ file, row: row + 1 }));
  const source = heldSource(table, table.preview, input);
  if (!wasChosenHere) return source;
  const choice = advice`The sheet ${quote(tab.name)} was read. To read ${quoteList(others)} instead, pass ${option("sheet")}.`;
  return { ...source, warnings: () => [warning("SHEET_CHOSEN", choice), ...source.warnings()] };
}

function firstWorksheet(tabs: readonly Tab[], file: string): Tab {
  const worksheets = tabs.filter((tab) => tab.isWorksheet);
  if (worksheets.length === 0)
    throw unreadable(file, "a workbook without worksheets", "Name the file that has the data.");
  return worksheets.find((tab) => tab.isVisible) ?? worksheets[0];
}

/** A number is a position before it is a name. Text, which is all that a command line gives, is first a name. */
function findTab(tabs: readonly Tab[], wanted: string | number, file: string): Tab {
  const text = String(wanted);
  const named = tabs.find(({ name }) => name.toLowerCase() === text.toLowerCase());
  const counted = /^\d+$/.test(text) ? tabs[Number(text) - 1] : undefined;
  const tab = typeof wanted === "number" ? (counted ?? named) : (named ?? counted);
  if (tab?.isWorksheet) return tab;
  const problem = tab
    ? `The sheet ${quote(tab.name)} holds no cells.`
    : `There is no sheet ${quote(wanted)}.`;
  throw new LeastsqError("BAD_OPTION", problem, {
    remedy: suggest(typeof wanted === "string" && !tab ? wanted : "", namesOfWorksheets(tabs)),
    place: { file },
    value: wanted,
  });
}

function namesOfWorksheets(tabs: readonly Tab[]): string[] {
  return tabs.filter((tab) => tab.isWorksheet).map((tab) => tab.name);
}

function isNotes(grid: readonly unknown[][]): boolean {
  return grid.every((row) => {
    const cells = row.filter((cell) => cell !== undefined);
    return cells.length < 2 && cells.every((cell) => typeof cell === "string");
  });
}
