import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { quote, quoteList, suggest } from "../core/text.ts";
import { describeUnit, unitsAgree } from "./cells/units.ts";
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
      remedy: advice`Rename one, or name every column with ${option("names")}.`,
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

/** The part of a field that a model or a summary remembers. A source's own fields carry its reader's settings too. */
export function plainField(field: Field): Field {
  const { name, type, incidental, unit, decimal, places, dateOrder, firstYear, clock, na } = field;
  return {
    name,
    type,
    ...(incidental && { incidental }),
    ...(type === "number" && {
      ...(unit !== undefined && { unit }),
      ...(decimal && { decimal }),
      ...(places && { places }),
      ...(clock && { clock }),
    }),
    ...(type === "date" && { ...(dateOrder && { dateOrder }), ...(firstYear && { firstYear }) }),
    ...(na?.length && { na: [...na] }),
  };
}

/** Refuses two parts of one column whose numbers are in different units. `owners` names the file or summary of each. */
export function checkAgreement(first: Field, second: Field, owners: readonly [string, string]): void {
  if (first.unit === undefined || second.unit === undefined || unitsAgree(first.unit, second.unit)) return;
  const problem = `The numbers have ${describeUnit(second.unit)}, but those in ${quote(owners[0])} have ${describeUnit(first.unit)}.`;
  throw new LeastsqError("BAD_VALUE", problem, {
    remedy: "Write the column in one unit in every file.",
    place: { file: owners[1], column: second.name },
  });
}

/**
 * Refuses two parts of a factor if one wrote a level as 3.10 and the other as 3.1, since they may be different codes.
 * `shared` lists the levels that both have.
 */
export function checkSharedLevels(first: Field, second: Field, shared: readonly string[]): void {
  if (first.places === second.places || !first.decimal || !second.decimal) return;
  const places = Math.max(first.places ?? 0, second.places ?? 0);
  const level = shared.find((label) => (label.split(".")[1]?.length ?? places) < places);
  if (level === undefined) return;
  const padded = level.padEnd(level.indexOf(".") + 1 + places, "0");
  throw new LeastsqError(
    "AMBIGUOUS",
    `The level ${quote(level)} is written ${quote(padded)} in only some of the rows.`,
    {
      remedy: advice`If they are the same, write them alike. If they are different codes, summarize again and pass both to ${option("keep")}.`,
      place: { column: first.name },
    },
  );
}

/** What is known of a column from two of its parts. A spelling in which they differ is not remembered. */
export function joinFields(first: Field, second: Field): Field {
  const shared = <Value>(one?: Value, other?: Value) =>
    one === undefined || other === undefined || one === other ? (one ?? other) : undefined;
  return plainField({
    ...first,
    type: first.type === "empty" ? second.type : first.type,
    unit: first.unit || (second.unit ?? first.unit),
    decimal: shared(first.decimal, second.decimal),
    places: first.places ?? second.places,
    dateOrder: shared(first.dateOrder, second.dateOrder),
    firstYear: shared(first.firstYear, second.firstYear),
    clock: shared(first.clock, second.clock),
  });
}
