import { describePlace, LeastsqError, type Place, type Warning } from "../../core/error.ts";
import { quote } from "../../core/text.ts";
import { PLACEHOLDER, typeOfCell } from "../../data/cells/column-format.ts";
import { DAY, formatDate } from "../../data/cells/dates.ts";
import { isUnit } from "../../data/cells/numbers.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { judgeFirstRow } from "./numeric-header.ts";
import { hasValue, type Kind, type Line, Shape } from "./shape.ts";

/** Rows of cells: text, or JavaScript values. */
export type Grid = readonly (readonly unknown[])[];

export function textOfCell(cell: unknown): string {
  return cell instanceof Date ? formatDate(cell.getTime() / DAY) : String(cell ?? "");
}

export function isBlank(cell: unknown): boolean {
  return cell === null || cell === undefined || (typeof cell === "string" && cell.trim() === "");
}

/** The length of a row without the blank cells at its end. */
export function usedWidth(row: Grid[number]): number {
  return row.findLastIndex((cell) => !isBlank(cell)) + 1;
}

interface Header {
  readonly header?: Grid[number];
  readonly firstRow: number;
  readonly warnings: Warning[];
}

/** Enough rows to see which columns hold values. */
const LINES_EXAMINED = 60;
const SETTLE = "Pass --header or --no-header (header: true or false in the library).";

/** Tells the header and the first row of data from comments, titles, group rows and units. */
export function findHeader(grid: Grid, options: ReadOptions, locate: (row: number) => Place): Header {
  const all = readLines(grid, options);
  const shape = new Shape(all);
  const lines = all.filter((line) => !shape.isComment(line));
  if (lines.length === 0) {
    throw new LeastsqError("BAD_FILE", "There is no table: the input is empty, or holds only comments.", {
      remedy: "Check that it is the right file, and that it was saved completely.",
      place: { file: locate(0).file },
    });
  }
  const warnings: Warning[] = [];
  const show = (line: Line) => quote(line.cells.filter(Boolean).join(", "));
  const warn = (code: string, line: Line, text: string) =>
    warnings.push({ code, message: `${describePlace(locate(line.index))}: ${show(line)} ${text}` });
  const above = (line?: Line) => (line ? lines.slice(0, lines.indexOf(line)) : lines);

  const firstData = lines.find((line) => shape.isData(line));
  const firstClean = lines.find((line) => shape.isData(line) && !shape.hasNames(line));
  let heading = chooseHeading(above(firstClean ?? firstData), shape, options);
  let start = heading ?? above(firstData).find((line) => shape.couldBeData(line)) ?? firstData ?? lines[0];
  const guessed = (line: Line, as: string) =>
    warn("HEADER_GUESSED", line, `was read as ${as}. Is that wrong? ${SETTLE}`);

  if (options.header === false) heading = undefined;
  else if (heading && shape.coverAsNames(heading) * 2 > shape.filled.length) {
    const { cells } = heading;
    const isOdd =
      shape.valued.length === 0
        ? hasValue(heading)
        : !shape.valued.some((column) => /^[^\d-]/.test(cells[column] ?? "-"));
    if (isOdd && !options.header) guessed(heading, "column names");
  } else {
    const commented = heading ? undefined : commentedNames(all[all.indexOf(start) - 1], shape, options);
    if (commented) return { header: commented, firstRow: start.index, warnings };
    const line = firstData ?? start;
    const verdict = firstData ? judgeFirstRow(line, lines.slice(lines.indexOf(line) + 1), shape) : "data";
    if (verdict === "likely names" || (options.header && !heading)) start = heading = line;
    if (verdict === "unclear" && !heading) {
      const problem = `The row ${show(line)} could be column names or data.`;
      throw new LeastsqError("AMBIGUOUS", problem, { remedy: SETTLE, place: locate(line.index) });
    }
    if (verdict !== "data" && !options.header) guessed(line, heading === line ? "column names" : "data");
  }

  const skipped = above(start).findLast(
    (line) => hasValue(line) || shape.cover(line) === shape.filled.length,
  );
  if (skipped) warn("ROWS_SKIPPED", skipped, "is above the table, and was not read.");
  if (!heading) return { firstRow: start.index, warnings };
  let next = lines.indexOf(heading) + 1;
  if (firstData && lines[next] && (isUnitsRow(lines[next], shape) || isAllWords(lines[next], shape))) {
    warn("ROWS_SKIPPED", lines[next++], "was taken for units or more headings, and not read.");
  }
  return { header: grid[heading.index], firstRow: lines[next]?.index ?? grid.length, warnings };
}

function readLines(grid: Grid, options: ReadOptions): Line[] {
  const lines: Line[] = [];
  const kindOf = (text: string): Kind => {
    if (text === "") return "blank";
    const type = typeOfCell(text, options);
    if (type === "empty" || (type === "text" && PLACEHOLDER.test(text))) return "missing";
    return type === "text" ? "word" : "value";
  };
  for (let index = 0, left = LINES_EXAMINED; index < grid.length && left > 0; index++) {
    if (usedWidth(grid[index]) === 0) continue;
    const cells = grid[index].map((cell) => textOfCell(cell).trim());
    const kinds = cells.map(kindOf);
    const isMarked = /^(?:#|\/\/|%(?: |%|$))/.test(cells[0]) && kinds[0] !== "missing";
    lines.push({ index, cells, kinds, isMarked });
    if (!isMarked && (left < LINES_EXAMINED || kinds.includes("value"))) left--;
  }
  return lines;
}

/** The line of names among those above the data: the fullest, and of those the first that is no title or group row. */
function chooseHeading(top: readonly Line[], shape: Shape, { delimiter }: ReadOptions): Line | undefined {
  const cover = (line: Line) => shape.coverAsNames(line);
  const wide = top.filter((line) => cover(line) >= Math.min(2, shape.filled.length));
  if (shape.valued.length === 0) return wide[0] ?? top[0];
  let best: Line | undefined;
  for (const line of wide) {
    if (!shape.hasNames(line) || shape.where(line, "value").length > 0) continue;
    if (
      best &&
      cover(best) >= shape.filled.length &&
      isUnitsRow(line, shape) &&
      line.index === best.index + 1
    ) {
      if (best.cells.length <= shape.length && !isGroupRow(best)) break;
    }
    // Spaces cut a title into as many cells as it has words.
    const isApart = !top.some(({ index }) => index === line.index - 1);
    const outranks = (other: Line) =>
      isApart || delimiter === " " || shape.filled.length === 1 || isGroupRow(other);
    if (!best || cover(line) > cover(best) || (cover(line) === cover(best) && outranks(best))) best = line;
  }
  return best;
}

/** Names of groups repeat, or span blank cells. */
function isGroupRow({ cells }: Line): boolean {
  const names = cells.slice(0, usedWidth(cells));
  return (
    new Set(names).size < names.length || names.includes("", 1) || (names.length === 2 && names[0] === "")
  );
}

function isUnitsRow(line: Line, shape: Shape): boolean {
  if (hasValue(line)) return false;
  const cells = line.cells.filter(Boolean);
  const units = cells.filter((text) => isUnit(text) || /^(?:-+|\(.*\)|\[.*\])$/.test(text));
  // "Alice, -" is data with a gap.
  const fits =
    shape.hasNames(line) || (units.length === cells.length && units.every((text) => text[0] === "-"));
  return fits && units.length * 2 >= cells.length;
}

/** A row with a word in every one of several columns of values cannot be data: it holds more headings, or rare units. */
function isAllWords(line: Line, shape: Shape): boolean {
  const isWord = (column: number) => line.kinds[column] === "word" && !/^-?\d/.test(line.cells[column]);
  return shape.valued.length > 1 && shape.valued.every(isWord);
}

/** Names on a comment line, as numpy's savetxt writes them, or a header whose first name is "#". */
function commentedNames(
  line: Line | undefined,
  shape: Shape,
  { delimiter }: ReadOptions,
): string[] | undefined {
  if (!line?.isMarked || hasValue(line) || line.cells.some((text) => text.includes(":"))) return undefined;
  const [first, ...rest] = line.cells;
  const bare = first.replace(/^(?:[#%]+|\/\/)\s*(?!\s|of\b)/, "");
  const names = bare === "" && delimiter === " " ? rest : [bare || first, ...rest];
  const isFull = usedWidth(names) > (shape.filled.at(-1) ?? 0) && names.length <= shape.length;
  return isFull && names.length > 1 ? names : undefined;
}
