import { advice, option } from "../../core/advice.ts";
import { describePlace, LeastsqError, type Place, type Warning, warning } from "../../core/error.ts";
import { countOf, quote } from "../../core/text.ts";
import { type ColumnFormat, inferFormats } from "../../data/cells/column-format.ts";
import { cleanText } from "../../data/fields.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { findBody } from "./body.ts";
import { type Grid, isBlank, textOfCell, textsOfRow, usedWidth } from "./cell-grid.ts";
import { findHeader } from "./header.ts";
import { declaredCodes, type Wording } from "./wording.ts";

export interface Layout {
  /** One for each position in a row, without empty columns at the end. They serve as the source's fields. */
  readonly formats: readonly ColumnFormat[];
  /** Index into the grid of the first row of the table's body, which may be empty. */
  readonly firstRow: number;
  /** The spellings of a missing value: the user's, and those that the title declares. */
  readonly na: ReadOptions["na"];
  readonly wording: Wording;
  readonly warnings: Warning[];
  /** A warning of a row that is labelled as a total, for use if its numbers turn out not to be sums. */
  readonly doubt?: Warning;
}

/**
 * Finds the table in the top rows of a file, which may be ragged and may include blank and comment lines.
 * `options.delimiter` should be the one in use (" " for runs of spaces). `locate` gives a grid row's place.
 * `preamble` is any text that came before the grid.
 */
export function findLayout(
  grid: Grid,
  options: ReadOptions,
  locate: (row: number) => Place,
  preamble = "",
): Layout {
  const { header, firstRow: top, warnings } = findHeader(grid, options, locate);
  const { firstRow, rows, wording, doubt, leftOut } = findBody(grid, top, options, locate);
  if (leftOut) warnings.push(leftOut);
  const titles = grid.slice(0, top).map((row) => textsOfRow(row).join(" "));
  const codes = declaredCodes([preamble, ...titles].join("\n")).filter(
    (code) => ![...(options.na ?? []), ...(options.keep ?? [])].some((text) => Number(text) === code),
  );
  const na = codes.length > 0 ? [...(options.na ?? []), ...codes] : options.na;
  for (const code of codes) {
    const message = advice`The lines above the table declare ${quote(code)} a missing value, and it was read so. If it is a real value, pass it to ${option("keep")}.`;
    warnings.push(warning("MISSING_DECLARED", message));
  }

  let headings = header?.map((cell) => cleanText(textOfCell(cell)));
  const dataWidth = commonWidth(rows, headings === undefined);
  // R's write.table gives its row names no heading.
  if (headings && dataWidth === headings.length + 1 && hasRowNames(rows, dataWidth)) {
    headings = ["", ...headings];
    const message = `${describePlace(locate(firstRow))}: The rows have one cell more than the header, so the first was taken for a row name, as R writes them.`;
    if (!countsRows(rows) || options.delimiter === ",") warnings.push({ code: "HEADER_GUESSED", message });
  }

  const width = headings ? Math.max(usedWidth(headings), Math.min(dataWidth, headings.length)) : dataWidth;
  const samples = Array.from({ length: width }, (_, column) => rows.map((row) => row[column]));
  let columns = nameColumns(headings, samples);
  if (options.names) columns = rename(columns, options.names, locate(0).file);
  const names = columns.map(({ name }) => name);
  const formats = inferFormats(names, samples, { ...options, na }).map((format, column) =>
    columns[column].incidental ? { ...format, incidental: true } : format,
  );
  return { formats, firstRow, na, wording, warnings, doubt };
}

type Naming = Pick<ColumnFormat, "name" | "incidental">;

function nameColumns(headings: readonly string[] | undefined, samples: Grid): Naming[] {
  const first = samples.findIndex((cells, column) => headings?.[column] || !cells.every(isBlank));
  return samples.map((cells, column) => {
    if (column < first) return { name: "", incidental: true };
    if (!headings) return { name: column === samples.length - 1 ? "y" : `x${column - first + 1}` };
    const name = headings[column];
    if (name !== "" && !/^Unnamed: \d+(?:\.\d+)?$/.test(name)) return { name };
    if ((column === first || name.startsWith("Unnamed: 0")) && isIndex(cells))
      return { name, incidental: true };
    // A few cells under no heading are remarks in the margin.
    const incidental = cells.filter(isBlank).length * 2 > cells.length;
    return { name: name || (cells.every(isBlank) ? "" : `x${column + 1}`), incidental };
  });
}

/** The given names go to all the columns or, if that is their number, to those that are not incidental. */
function rename(columns: readonly Naming[], names: readonly string[], file: string | undefined): Naming[] {
  if (names.length === columns.length) return names.map((name) => ({ name }));
  const wanted = columns.filter(({ incidental }) => !incidental).length;
  if (names.length !== wanted) {
    throw new LeastsqError(
      "BAD_SHAPE",
      `The table has ${countOf(wanted, "column")}, but got ${countOf(names.length, "name")}.`,
      {
        remedy: advice`Give ${option("names")} one name for each column.`,
        place: { file },
      },
    );
  }
  let next = 0;
  return columns.map((column) => (column.incidental ? column : { name: names[next++] }));
}

/** How many columns hold data. A few overlong rows are faults to report, not columns. */
function commonWidth(rows: Grid, headerless: boolean): number {
  const lengths = rows.map((row) => row.length).sort((a, b) => a - b);
  const typical = headerless && rows.length < 3 ? rows[0]?.length : lengths[lengths.length >> 1];
  return rows.reduce((most, row) => (row.length > typical ? most : Math.max(most, usedWidth(row))), 0);
}

const countsRows = (rows: Grid) => rows.every((row, index) => Number(row[0]) === index + 1);

function hasRowNames(rows: Grid, width: number): boolean {
  const first = rows.map((row) => row[0]);
  if (rows.some((row) => row.length !== width) || new Set(first).size < rows.length) return false;
  const numbers = first.map(Number);
  if (numbers.every(Number.isNaN) || countsRows(rows)) return true;
  // A subset keeps its old row numbers. But unquoted decimal commas also give whole numbers, one too many a row.
  const isSubset = numbers.every(
    (number, row) => Number.isInteger(number) && number > (numbers[row - 1] ?? 0),
  );
  return (
    isSubset && numbers[0] <= 100 && rows.some((row) => row.some((cell) => !/^-?\d+$/.test(textOfCell(cell))))
  );
}

/** Row numbers or row names, as opposed to measurements or levels that lost their heading. */
function isIndex(cells: readonly unknown[]): boolean {
  const texts = cells.map(textOfCell);
  if (texts.every((text) => /^\s*\d+(?:\.0)?\s*$/.test(text))) return true;
  return (
    new Set(texts).size === texts.length &&
    !texts.every((text) => /^[-\d.,\s]*$/.test(text) && !/\d-/.test(text))
  );
}
