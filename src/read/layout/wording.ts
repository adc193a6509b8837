// What the words in and around a table say about its rows.
import { advice, option } from "../../core/advice.ts";
import { describePlace, type Place, type Warning, warning } from "../../core/error.ts";
import { quote } from "../../core/text.ts";
import { typeOfCell } from "../../data/cells/column-format.ts";
import type { Mark } from "./ledger.ts";

/** How a table's first rows are worded, against which later rows are judged. Plain data. */
export interface Wording {
  readonly width: number;
  /** The columns of text or dates that are usually filled. */
  readonly naming: readonly number[];
  /** Whether the first column holds text. */
  readonly startsWithText: boolean;
  /** Words such as Total with which rows of the table start, so that they mark no footer. */
  readonly levels: readonly string[];
  /** The column in which the first rows prove a word such as Total to mark a row of sums. */
  readonly labelColumn?: number;
  /** The user's list of texts that are data. */
  readonly keep: readonly string[];
}

const TOTAL =
  "(?:grand |sub-?)?totals?|sum|(?:zwischen|gesamt)?summe|gesamt(?:ergebnis)?|total g[ée]n[ée]ral|totale|totaal|suma|итого|[合总總小][计計]";
const ONLY_TOTAL = /* @__PURE__ */ new RegExp(`^(?:${TOTAL}|mean)(?: \\(.*\\))? ?:?$`, "i");
const WITH_TOTAL = /* @__PURE__ */ new RegExp(`(?:^|\\s)(?:${TOTAL})(?:$|[\\s:])`, "i");
/** Also a grade, so it is never enough to make a footer. */
const AVERAGE = /^average:?$/i;
const LONGEST_LABEL = 40;
const HINT = /^(?:all|both|overall)\b/i;

/** A footer is looked for in this many rows, not counting empty ones. */
export const MOST_FOOTER_ROWS = 50;

const firstText = (cells: readonly string[]) => cells.find((cell) => cell.trim() !== "")?.trim() ?? "";

/** The word with which a row starts, if it is one such as Total or Mean. */
export function totalLabel(cells: readonly string[]): string | undefined {
  const text = firstText(cells);
  return Number.isNaN(Number(text)) && ONLY_TOTAL.test(text) ? text : undefined;
}

/** The same, or Average. */
export function summaryLabel(text: string): string | undefined {
  return AVERAGE.test(text) ? text : totalLabel([text]);
}

export function namesTotal(cell = ""): boolean {
  return cell.length <= LONGEST_LABEL && Number.isNaN(Number(cell)) && WITH_TOTAL.test(cell.trim());
}

export function markOfCell(text: string): Mark {
  if (namesTotal(text) || summaryLabel(text)) return "label";
  return HINT.test(text) ? "hint" : "none";
}

export function markOf(cells: readonly string[], { naming, levels }: Wording, ownLabel?: string): Mark {
  const texts = cells.map((cell) => cell.trim());
  if (texts.some(namesTotal) || (AVERAGE.test(texts[0]) && !levels.includes(texts[0]))) return "label";
  if (ownLabel && texts.includes(ownLabel)) return "hint";
  return naming.some((column) => !texts[column] || HINT.test(texts[column])) ? "hint" : "none";
}

/** The cell by which a message names a row. */
export function captionOf(cells: readonly string[]): string {
  const texts = cells.map((cell) => cell.trim());
  return texts.find((text) => namesTotal(text) || HINT.test(text)) ?? firstText(texts);
}

/** Whether a row is no data if none follows it: it is labelled as a total, or is a rule or a note such as "Source: ONS". */
export function isFooterRow(cells: readonly string[], wording: Wording): boolean {
  const { width, startsWithText, levels, keep } = wording;
  const text = firstText(cells);
  if (keep.includes(text) || levels.includes(text)) return false;
  if (totalLabel(cells) || (cells.length < width && /^[`=_*-]{3,}$/.test(text))) return true;
  if (width < 2 || !/[\s:]/.test(text) || !/\p{L}{3}/u.test(text) || typeOfCell(text, {}) !== "text")
    return false;
  const isAlone = cells.slice(1).every((cell) => cell.trim() === "");
  const isKeyed = /:(?: |$)/.test(text);
  // "New York,," is a row with gaps.
  return cells.length === width ? isAlone && (isKeyed || !startsWithText) : isAlone || isKeyed;
}

/** For rows at either end of the table that were left out on their wording. It names a total before a note. */
export function leftOutWarning(
  rows: readonly (readonly string[])[],
  locate: (row: number) => Place,
): Warning {
  const total = rows.findIndex(totalLabel);
  const row = Math.max(total, 0);
  const what = total < 0 ? "a note below the table" : "a totals row";
  const others = rows.length > 1 ? ", with the rest of the footer" : "";
  return warning(
    total < 0 ? "ROWS_SKIPPED" : "TOTALS_ROW",
    advice`${describePlace(locate(row))}: The row ${quote(firstText(rows[row]))} was left out as ${what}${others}. If it is data, pass that text to ${option("keep")}.`,
  );
}

const CODE = String.raw`["']?(-\d+(?:\.\d+)?|9{2,}(?:\.\d+)?)(?!\d)["']?`;
const MISSING = "(?:missing|no[ _]?data|_?fill_?value)";
const DECLARATIONS = /* @__PURE__ */ [
  String.raw`${MISSING}(?:[ _](?:values?|data|codes?|flags?|indicator|is|are|coded|denoted|marked|shown|given|set|as|by|to|with))*[\s:=(]+${CODE}`,
  String.raw`(?<![\w.])${CODE}\s*(?:[:=]|is|means|marks|denotes|indicates|for)\s*(?:an? )?${MISSING}`,
];

/**
 * The codes for a missing value that lines above a table declare, as "Missing: -99" does. A code is negative or all
 * nines, for "Missing: 12" is more likely a count.
 */
export function declaredCodes(lines: string): number[] {
  if (!/missing|data|fill/i.test(lines)) return [];
  const found = DECLARATIONS.flatMap((pattern) => [...lines.matchAll(new RegExp(pattern, "gi"))]);
  return [...new Set(found.map((match) => Number(match[1])))];
}
