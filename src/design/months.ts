import { type Warning, warning } from "../core/error.ts";
import { printable, quote } from "../core/text.ts";
import { readMonth } from "../data/cells/dates.ts";
import { quoteName } from "../formula/syntax.ts";
import type { Design } from "./design.ts";

/** Says so where a column of months such as 2020-01 got a level for each, without being asked to by factor(). */
export function monthWarnings(design: Design, levels: readonly (readonly string[])[]): Warning[] {
  return design.factors.flatMap(({ name, guessed }, factor) => {
    const months = levels[factor];
    if (!guessed || months.length < 3 || !months.every((level) => readMonth(level) !== undefined)) return [];
    const column = printable(quoteName(name));
    const message = `${quote(name)} holds months, and each has its own term. Write as.Date(${column}) for a trend, factor(month(${column})) for seasons, or factor(${column}) to keep them.`;
    return [warning("MONTHS_AS_LEVELS", message)];
  });
}
