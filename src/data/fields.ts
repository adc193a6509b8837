import { LeastsqError } from "../core/error.ts";
import { quote, quoteList, suggest } from "../core/text.ts";
import type { Field } from "./source.ts";

/** One spelling for text that looks the same: trimmed, NFC, with ordinary spaces. */
export function cleanText(text: string): string {
  const trimmed = text.trim();
  return /[^ -~]/.test(trimmed) ? trimmed.normalize("NFC").replace(/[\u00a0\u202f]/g, " ") : trimmed;
}

/** What is left of a name or label when case, full-width forms and line wrapping are set aside. */
export function looseText(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

/** The index of the field called `name`: the exact match, else the only one that differs just in case. */
export function findField(fields: readonly Pick<Field, "name">[], name: string): number {
  let matches = indicesOf(fields, cleanText(name));
  if (matches.length === 0) {
    const loose = fields.map((field) => ({ name: looseText(field.name) }));
    matches = indicesOf(loose, looseText(name));
  }
  if (matches.length === 1) return matches[0];
  const names = fields.map((field) => field.name);
  if (matches.length === 0) {
    throw new LeastsqError("UNKNOWN_COLUMN", `There is no column ${quote(name)}.`, {
      remedy: names.length > 0 ? suggest(name, names.filter(Boolean)) : "The table has no columns.",
      value: name,
    });
  }
  throw new LeastsqError(
    "AMBIGUOUS",
    `More than one column is called ${quote(name)}: ${quoteList(matches.map((at) => names[at]))}.`,
    {
      remedy: "Rename one, or name every column with --names (names in the library).",
      value: name,
    },
  );
}

function indicesOf(fields: readonly Pick<Field, "name">[], name: string): number[] {
  const indices: number[] = [];
  for (let index = 0; index < fields.length; index++) if (fields[index].name === name) indices.push(index);
  return indices;
}

/** pandas stores its row names in Arrow and Parquet under such a name. */
export function isPandasIndex(name: string): boolean {
  return /^__index_level_\d+__$/.test(name);
}
