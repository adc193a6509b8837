// The fits of many groups as text. There may be millions of lines, so each format comes in pieces.

import { formatCount, formatNumber, printable } from "../core/text.ts";
import type { GroupEstimates } from "../estimate/groups/figures.ts";
import { GroupFits, pValueOf } from "../model/group-fits.ts";
import { csvLine } from "./csv-line.ts";

const HEADINGS = ["term", "estimate", "stdError", "statistic", "pValue", "n", "rSquared", "problem"];
const PIECE_GROUPS = 128;

/** A line for each term of each group, or one line with the group's problem. */
export function* groupCsv(fits: GroupFits): Iterable<string> {
  const { index, figures, order } = GroupFits.contents(fits);
  const termCells = new Map<readonly string[], string[]>();
  yield `${csvLine([...fits.by, ...HEADINGS])}\n`;
  for (let first = 0; first < order.length; first += PIECE_GROUPS) {
    const groups = Array.from(order.subarray(first, first + PIECE_GROUPS));
    const outcomes = groups.map((group) => figures.get(group));
    const numbers: number[][] = [];
    for (const [place, found] of outcomes.entries()) listNumbers(numbers, figures.n[groups[place]], found);
    const texts = numberCells(numbers);
    let piece = "";
    let next = 0;
    for (const [place, found] of outcomes.entries()) {
      const start = csvLine(index.labels(groups[place]));
      const end = `,${texts[next++]},`;
      if (typeof found === "string") piece += `${start},,,,,${end}${csvLine([found])}\n`;
      else if (found.terms.length === 0) piece += `${start},,,,,${end}\n`;
      else {
        const cells = termCells.get(found.terms) ?? found.terms.map((term) => `,${csvLine([term])},`);
        termCells.set(found.terms, cells);
        for (const cell of cells) piece += `${start}${cell}${texts[next++]}${end}\n`;
      }
    }
    yield piece;
  }
}

/** Adds a group's n and R², then each term's estimate, error, t and p. */
function listNumbers(numbers: number[][], n: number, found: GroupEstimates | string): void {
  numbers.push([n, typeof found === "string" ? Number.NaN : found.values[0]]);
  if (typeof found === "string") return;
  const { values, df } = found;
  for (let at = 1; at < values.length; at += 2) {
    const statistic = values[at] / values[at + 1];
    numbers.push([values[at], values[at + 1], statistic, pValueOf(statistic, df)]);
  }
}

/** Each list as cells with every digit, empty where JSON has `null`. This is several times quicker than `String` on each. */
function numberCells(lists: readonly number[][]): string[] {
  return JSON.stringify(lists).slice(2, -2).replaceAll("null", "").split("],[");
}

/** An array with a line for each group. */
export function* groupJson(fits: GroupFits): Iterable<string> {
  let separator = "";
  yield "[";
  for (const result of fits.results()) {
    yield `${separator}\n${JSON.stringify(result)}`;
    separator = ",";
  }
  yield "\n]\n";
}

/** The columns of `groupCsv`, rounded and aligned for a terminal, for the first `most` groups. */
export function groupText(fits: GroupFits, most = 100): string {
  const lines = [{ cells: [...fits.by, "Term", "Estimate", "Std. error", "t", "p", "n", "R²"], problem: "" }];
  let shown = 0;
  for (const { group, n, rSquared, coefficients, problem } of fits) {
    if (shown++ === most) break;
    const labels = fits.by.map((column) => group[column]);
    const whole = [formatCount(n ?? 0), formatNumber(rSquared, 4)];
    if (problem) lines.push({ cells: labels, problem });
    else if (coefficients.length === 0)
      lines.push({ cells: [...labels, "", "", "", "", "", ...whole], problem: "" });
    for (const [column, { term, estimate, stdError, statistic, pValue }] of coefficients.entries()) {
      const figures = [
        formatNumber(estimate),
        formatNumber(stdError),
        formatNumber(statistic, 4),
        formatNumber(pValue, 3),
      ];
      const cells =
        column === 0 ? [...labels, term, ...figures, ...whole] : [...labels.map(() => ""), term, ...figures];
      lines.push({ cells, problem: "" });
    }
  }
  const widths = lines[0].cells.map((_, column) =>
    lines.reduce((width, { cells }) => Math.max(width, printable(cells[column] ?? "").length), 0),
  );
  const pad = (text: string, column: number) =>
    column <= fits.by.length ? printable(text).padEnd(widths[column]) : text.padStart(widths[column]);
  const table = lines.map(({ cells, problem }) =>
    [...cells.map(pad), printable(problem)].join("  ").trimEnd(),
  );
  const rest =
    fits.size > most
      ? [`… and ${formatCount(fits.size - most)} more. The CSV and the JSON have every group.`]
      : [];
  return [printable(fits.formula), "", ...table, ...rest].join("\n");
}
