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
  const names = fields.map((field) => field.name);
  let [keys, key] = [names, cleanText(name)];
  if (!names.includes(key)) [keys, key] = [names.map(looseText), looseText(name)];
  const index = keys.indexOf(key);
  if (index < 0) {
    throw new LeastsqError("UNKNOWN_COLUMN", `There is no column ${quote(name)}.`, {
      remedy: names.length > 0 ? suggest(name, names.filter(Boolean)) : "The table has no columns.",
      value: name,
    });
  }
  if (keys.includes(key, index + 1)) {
    const matches = names.filter((_, at) => keys[at] === key);
    throw new LeastsqError(
      "AMBIGUOUS",
      `More than one column is called ${quote(name)}: ${quoteList(matches)}.`,
      {
        remedy: "Rename one, or name every column with --names (names in the library).",
        value: name,
      },
    );
  }
  return index;
}

/** pandas stores its row names in Arrow and Parquet under such a name. */
export function isPandasIndex(name: string): boolean {
  return /^__index_level_\d+__$/.test(name);
}
