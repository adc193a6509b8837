import { cleanText } from "../fields.ts";
import type { ReadOptions } from "../read-options.ts";
import { type DecimalMark, readNumeral } from "./numbers.ts";

export type MissingOptions = Pick<ReadOptions, "na" | "keep">;

const USUAL = /^(?:na|n\/a|-?nan|null|\?|#n\/a|<na>|\\n)$/i;

/** Whether clean, non-empty text is a spelling of a missing value. */
export function isMissingText(text: string, { na, keep }: MissingOptions, isLevel = false): boolean {
  if (na?.some((spelling) => cleanText(String(spelling)) === text)) return true;
  // Among levels, "Na" and "Nan" are an element and a name.
  return USUAL.test(text) && !(isLevel && (keep?.includes(text) || /^N[a-z]+$/.test(text)));
}

/** Whether text is a mark that statistical offices print in place of a number. In a text column it is a level. */
export function isMissingMark(text: string): boolean {
  return /^(?:\.{1,3}|…|:|\*{3,})$/.test(text);
}

/** The numbers among the `na` spellings. */
export function missingNumbers({ na = [] }: MissingOptions, decimal: DecimalMark = "."): number[] {
  return na.flatMap((spelling) => {
    if (typeof spelling === "number") return spelling;
    const numeral = readNumeral(spelling.trim());
    if (!numeral) return [];
    return Number.isNaN(numeral[decimal]) ? numeral[decimal === "." ? "," : "."] : numeral[decimal];
  });
}
