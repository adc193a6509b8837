import { advice, option } from "../../core/advice.ts";
import { LeastsqError, type Place } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { countOf, formatCount, quote } from "../../core/text.ts";

const CLOSE_QUOTE = 'Close the quote, or write a quote that is part of the text as "" inside a quoted cell.';
const LONGEST = `${LIMITS.lineBytes / 2 ** 20} MB`;

export function notText(place: Place): LeastsqError {
  return new LeastsqError("BAD_FILE", "This is binary data, not a table of text.", {
    remedy: advice`Save the table as CSV. If it is text, name its encoding with ${option("encoding")}.`,
    place,
  });
}

export function longLine(place: Place): LeastsqError {
  return new LeastsqError("LIMIT", `The line is longer than the limit of ${LONGEST}.`, {
    remedy: "Check that the file is a table with one row on each line.",
    place,
  });
}

export function longComments(file: string): LeastsqError {
  return new LeastsqError("LIMIT", `The comments above the table are longer than the limit of ${LONGEST}.`, {
    remedy: "Remove some of them.",
    place: { file },
  });
}

export function tooWide(place: Place, cells: number): LeastsqError {
  return new LeastsqError(
    "LIMIT",
    `The row has ${countOf(cells, "cell")}, past the limit of ${formatCount(LIMITS.lineCells)}.`,
    {
      remedy: "Put each observation on a line of its own, or leave out columns that are not needed.",
      place,
    },
  );
}

/** `text` starts at the quote. */
export function unclosedQuote(place: Place, text: string, atEnd: boolean): LeastsqError {
  const problem = `The quote that opens ${quote(text)} is not closed ${atEnd ? "before the input ends" : `within ${LONGEST}`}.`;
  return new LeastsqError("BAD_FILE", problem, { remedy: CLOSE_QUOTE, place, value: text });
}

export function runawayQuote(place: Place, text: string): LeastsqError {
  const problem = `The quote that opens ${quote(text)} is not closed: it runs into a cell on a later line.`;
  return new LeastsqError("BAD_FILE", problem, { remedy: CLOSE_QUOTE, place, value: text });
}

export function swallowedRows(place: Place, text: string, lines: number): LeastsqError {
  const problem = `A quote in the row ${quote(text)} opens a cell that swallows ${countOf(lines, "more row")}.`;
  const remedy =
    'Remove the stray quotes, or write each as """". If the cell is real, take out its line breaks.';
  return new LeastsqError("BAD_FILE", problem, { remedy, place, value: text });
}

export function raggedRow(place: Place, text: string, cells: number, width: number): LeastsqError {
  const problem = `The row ${quote(text)} has ${countOf(cells, "cell")}, but the table has ${countOf(width, "column")}.`;
  const repair =
    cells > width
      ? "Put quotes around any cell that holds the delimiter"
      : "Complete the row, leaving missing cells empty, or remove it";
  const remedy = advice`${repair}. If the top of the file was misjudged, pass ${option("delimiter")} or ${option("skip")}.`;
  return new LeastsqError("BAD_SHAPE", problem, { remedy, place, value: text });
}

export function shrank(file: string): LeastsqError {
  return new LeastsqError("SOURCE_CHANGED", "The file became shorter while it was being read.", {
    remedy: "Run again once nothing is writing to it.",
    place: { file },
  });
}

/** For numbers with commas below a line of one cell, which is either their name or a title. */
export function oneColumnOrMore(text: string | undefined, file: string): LeastsqError {
  return new LeastsqError("AMBIGUOUS", `The row ${quote(text)} could be one number or several.`, {
    remedy: advice`Pass ${option("delimiter", ";")} for one column, or ${option("delimiter", ",")} for several.`,
    place: { file },
    value: text,
  });
}
