import type { Warning } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { quote, quoteList } from "../../core/text.ts";
import { looseText } from "../fields.ts";
import { typeOfCell } from "./column-format.ts";

interface ColumnNotes {
  /** Spellings, other than an empty cell, that were read as missing. */
  readonly missing: Set<string>;
  /** The levels seen, up to the most that a model may have. */
  readonly labels: Set<string>;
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

export function mergeNotes(into: Notes, from: Notes): void {
  for (const [column, { missing, labels }] of from) {
    const target = notesOn(into, column);
    for (const spelling of missing) target.missing.add(spelling);
    for (const label of labels) noteLabel(target, label);
  }
}

export function noteWarnings(notes: Notes): Warning[] {
  const warnings: Warning[] = [];
  for (const column of [...notes.keys()].sort()) {
    const { missing, labels } = notesOn(notes, column);
    if (missing.size > 0) {
      const remedy =
        labels.size > 0 ? " If that is a real level, pass it to --keep (keep in the library)." : "";
      const message = `In column ${quote(column)}, ${quoteList([...missing].sort())} counted as missing.${remedy}`;
      warnings.push({ code: "MISSING_SPELLINGS", message });
    }
    const words = [...labels].filter((label) => typeOfCell(label, {}) !== "number");
    if (words.length > 0 && words.length * 2 < labels.size) {
      const message = `Column ${quote(column)} was read as categories, although most of its levels are numbers. If it holds measurements, correct ${quoteList(words.sort(), 3)}, or pass that to --na (na in the library).`;
      warnings.push({ code: "NUMERIC_LEVELS", message });
    }
    const alike = new Map<string, string[]>();
    for (const label of labels) {
      const key = looseText(label).replace(/\.$/, "");
      alike.set(key, [...(alike.get(key) ?? []), label]);
    }
    const twins = [...alike.values()].filter((group) => group.length > 1).flat();
    if (twins.length > 0) {
      const message = `In column ${quote(column)}, ${quoteList(twins.sort())} are separate levels that differ only in case or punctuation. If they mean the same, spell them the same.`;
      warnings.push({ code: "SIMILAR_LEVELS", message });
    }
  }
  return warnings;
}
