import { advice, option } from "../../core/advice.ts";
import { LeastsqError, type Warning, warning } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { quote, quoteList } from "../../core/text.ts";
import { looseText } from "../fields.ts";
import { typeOfCell } from "./column-format.ts";
import { readMonth } from "./dates.ts";
import { PLAIN_NUMBER } from "./numbers.ts";
import { inFormula } from "./refusals.ts";

interface ColumnNotes {
  /** Spellings that were read as missing among levels of text. */
  readonly missing: Set<string>;
  /** The levels seen, up to the most that a model may have. */
  readonly labels: Set<string>;
  /** As in `ColumnRequest`. */
  guessed?: boolean;
  /** Numbers such as 20231101 were read as dates. */
  compact?: boolean;
  /** A currency that appeared only below the top of the column. */
  unit?: string;
}

/** What readers noticed, by column name. It is structured-cloneable, and merging twice does no harm. */
export type Notes = Map<string, ColumnNotes>;

export function notesOn(notes: Notes, column: string): ColumnNotes {
  let found = notes.get(column);
  if (!found) {
    found = { missing: new Set(), labels: new Set() };
    notes.set(column, found);
  }
  return found;
}

export function noteLabel({ labels }: ColumnNotes, label: string): void {
  if (labels.size < LIMITS.levels) labels.add(label);
}

/** Refuses batches that are in different currencies, which neither could see by itself. */
export function mergeNotes(into: Notes, from: Notes): void {
  for (const [column, { missing, labels, guessed, compact, unit }] of from) {
    const target = notesOn(into, column);
    target.unit ??= unit;
    if (unit && unit !== target.unit) {
      throw new LeastsqError("BAD_VALUE", `Some numbers have ${target.unit}, and later ones have ${unit}.`, {
        remedy: "Write the whole column in one unit.",
        place: { column },
      });
    }
    target.guessed ||= guessed;
    target.compact ||= compact;
    for (const spelling of missing) target.missing.add(spelling);
    for (const label of labels) noteLabel(target, label);
  }
}

export function noteWarnings(notes: Notes): Warning[] {
  return [...notes.keys()].sort().flatMap((column) => {
    const { missing, labels, guessed = false, compact = false } = notesOn(notes, column);
    const levels = [...labels].sort();
    return [
      missing.has("NA") && lostLevel(column, levels),
      guessed && numericLevels(column, levels),
      guessed && monthLevels(column, levels),
      similarLevels(column, levels),
      compact && compactDates(column),
    ].filter((found) => found !== false);
  });
}

/** Among codes such as EU and US, NA may be North America or Namibia. Elsewhere it is an ordinary gap. */
function lostLevel(column: string, levels: readonly string[]): Warning | false {
  if (!levels.some((level) => /^[A-Z]{2,5}$/.test(level))) return false;
  const message = advice`In column ${quote(column)}, "NA" counted as missing. If that is a real level, pass it to ${option("keep")}.`;
  return warning("MISSING_SPELLINGS", message);
}

function compactDates(column: string): Warning {
  const message = advice`Column ${quote(column)} was read as dates written like 20231101, which count days. If it holds plain numbers, pass its name to ${option("numeric")}.`;
  return warning("COMPACT_DATES", message);
}

function numericLevels(column: string, levels: readonly string[]): Warning | false {
  const words = levels.filter((level) => typeOfCell(level, {}) !== "number");
  if (words.length === 0 || words.length * 2 >= levels.length) return false;
  const message = advice`Column ${quote(column)} was read as categories, although most of its levels are numbers. If it holds measurements, correct ${quoteList(words, 3)}, or pass that to ${option("na")}.`;
  return warning("NUMERIC_LEVELS", message);
}

function monthLevels(column: string, levels: readonly string[]): Warning | false {
  if (levels.length < 3 || levels.some((level) => readMonth(level) === undefined)) return false;
  const message = `Each month in column ${quote(column)} is a level of its own. For a trend, write as.Date(${inFormula(column)}) in the formula.`;
  return warning("MONTH_LEVELS", message);
}

function similarLevels(column: string, levels: readonly string[]): Warning | false {
  const alike = new Map<string, string[]>();
  for (const level of levels) {
    const key =
      PLAIN_NUMBER.test(level) && level.length < 16 ? String(+level) : looseText(level).replace(/\.$/, "");
    alike.set(key, [...(alike.get(key) ?? []), level]);
  }
  const twins = [...alike.values()].filter((group) => group.length > 1).flat();
  if (twins.length === 0) return false;
  const message = `In column ${quote(column)}, ${quoteList(twins.sort())} are separate levels that differ only in case, punctuation or zeros. If they mean the same, spell them the same.`;
  return warning("SIMILAR_LEVELS", message);
}
