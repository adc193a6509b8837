import { type Advice, advice, option } from "../../core/advice.ts";
import {
  describePlace,
  LeastsqError,
  type Place,
  type Warning,
  type WarningCode,
  warning,
} from "../../core/error.ts";
import { quote } from "../../core/text.ts";
import { PLACEHOLDER, typeOfCell } from "../../data/cells/column-format.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { type Grid, textsOfRow, usedWidth } from "./cell-grid.ts";
import { chooseHeading, commentedNames, isMoreHeadings, joinHeadings, namesIndex } from "./headings.ts";
import { judgeFirstRow } from "./numeric-header.ts";
import { hasValue, type Kind, type Line, Shape } from "./shape.ts";

interface Header {
  readonly header?: Grid[number];
  /** The row after the headings, or without them the first row of data. */
  readonly firstRow: number;
  readonly warnings: Warning[];
}

/** Enough rows to see which columns hold values. */
const LINES_EXAMINED = 60;
const SETTLE = /* @__PURE__ */ advice`Pass ${option("header", true)} or ${option("header", false)}.`;

/** Tells the header and the first row of data from comments, titles, group rows and units. */
export function findHeader(grid: Grid, options: ReadOptions, locate: (row: number) => Place): Header {
  const all = readLines(grid, options);
  const shape = new Shape(all);
  const lines = all.filter((line) => !shape.isComment(line));
  if (lines.length === 0) {
    throw new LeastsqError("BAD_FILE", "There is no table: the input is empty, or holds only comments.", {
      remedy: options.skip
        ? advice`Pass a smaller number to ${option("skip")}.`
        : "Check that it is the right file, and that it was saved completely.",
      place: { file: locate(0).file },
    });
  }
  const warnings: Warning[] = [];
  const show = (line: Line) => quote(line.cells.filter(Boolean).join(", "));
  const warn = (code: WarningCode, line: Line, text: string | Advice) =>
    warnings.push(warning(code, advice`${describePlace(locate(line.index))}: ${show(line)} ${text}`));
  const above = (line?: Line) => (line ? lines.slice(0, lines.indexOf(line)) : lines);

  const firstData = lines.find((line) => shape.isData(line));
  const firstClean = lines.find((line) => shape.isData(line) && !shape.hasNames(line));
  let heading = chooseHeading(above(firstClean ?? firstData), shape, options.delimiter);
  let start = heading ?? above(firstData).find((line) => shape.couldBeData(line)) ?? firstData ?? lines[0];
  const guessed = (line: Line, as: string) =>
    warn("HEADER_GUESSED", line, advice`was read as ${as}. Is that wrong? ${SETTLE}`);

  if (options.header === false) heading = undefined;
  else if (heading && shape.coverAsNames(heading) * 2 > shape.filled.length) {
    const { cells } = heading;
    const isOdd =
      shape.valued.length === 0
        ? hasValue(heading)
        : !shape.valued.some((column) => /^[^\d-]|\p{L}{2}/u.test(cells[column] ?? "-"));
    if (isOdd && !options.header) guessed(heading, "column names");
  } else {
    const commented = heading
      ? undefined
      : commentedNames(all[all.indexOf(start) - 1], shape, options.delimiter);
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

  const at = lines.indexOf(heading);
  const hasGroups = lines[at - 1]?.index === heading.index - 1 && shape.cover(lines[at - 1]) > 1;
  const headings = lines.slice(hasGroups ? at - 1 : at, at + 1);
  let indexNames: string[] = [];
  let next = at + 1;
  for (; firstData && lines[next] && indexNames.length === 0; next++) {
    const line = lines[next];
    if (headings.length > 1 && namesIndex(line, heading, shape)) indexNames = line.cells.filter(Boolean);
    else if (isMoreHeadings(line, heading, shape)) headings.push(line);
    else break;
  }
  if (headings.includes(lines[at + 1]))
    warn("ROWS_SKIPPED", lines[at + 1], "was taken for units or more headings, and not read.");
  const header = [...indexNames, ...joinHeadings(headings, heading).slice(indexNames.length)];
  return { header, firstRow: lines[next - 1].index + 1, warnings };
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
    const texts = textsOfRow(grid[index]);
    const cells = texts.map((text) => text.trim());
    const isSpaced = texts.length > 1 && texts.slice(1).every((text) => /^ \S/.test(text));
    const kinds = cells.map(kindOf);
    const isMarked = /^(?:#|\/\/|%(?: |%|$))/.test(cells[0]) && kinds[0] !== "missing";
    lines.push({ index, cells, kinds, isMarked, isSpaced });
    if (!isMarked && (left < LINES_EXAMINED || kinds.includes("value"))) left--;
  }
  return lines;
}
