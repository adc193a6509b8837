import { CellReader } from "../data/cells/cell-reader.ts";
import { formatDate } from "../data/cells/dates.ts";
import type { Notes } from "../data/cells/notes.ts";
import { cleanText } from "../data/fields.ts";
import type { Input } from "../design/inputs.ts";
import { keyReading } from "./keys.ts";
import { Relation } from "./relation.ts";
import { fieldOf, type OpenTable } from "./table.ts";
import { Translator } from "./translate.ts";

/** An input from its column. Cleaning is slow, so the levels of a plain factor are left for the client to clean. */
export function inputValue(table: OpenTable, { name, as }: Input, isCleaned = true): string {
  const { dialect } = table;
  const field = fieldOf(table, name);
  if (as === "key") return keyReading(dialect, field).value;
  if (as === "number") return field.number;
  // NaN is a missing value here too, and not a level.
  const cell =
    field.type === "number" ? `CASE WHEN ${field.number} IS NOT NULL THEN ${field.column} END` : field.column;
  const label = dialect.label(field.type === "date" ? field.number : cell);
  return isCleaned && field.type === "text" ? dialect.clean(label) : label;
}

/** A table's rows, for expressions on some inputs. */
export function readInputs(
  table: OpenTable,
  inputs: readonly Input[],
): { rows: Relation; translator: Translator } {
  const { rows, columns } = Relation.of(
    table,
    inputs.map((input) => inputValue(table, input)),
  );
  return { rows, translator: new Translator(table.dialect, inputs, columns) };
}

/** A level as the file readers spell it, from the database's text; undefined if it is missing. */
export function levelOf({ name, type }: Input, cell: unknown, notes: Notes = new Map()): string | undefined {
  if (type === "date") return formatDate(Number(cell));
  // A number's level does not depend on how many decimals its type has. A long whole number keeps every digit.
  if (type === "number") return /^(-?[1-9]\d*)(\.0*)?$/.exec(String(cell))?.[1] ?? String(Number(cell));
  // A database has NULL for what is missing, so the text "NA" is a level.
  const keep = type === "text" ? [cleanText(String(cell))] : undefined;
  return new CellReader({ name, type, keep }, { type, as: "label" }, notes, () => ({})).label(
    String(cell),
    0,
  );
}
