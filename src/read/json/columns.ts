import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { countOf } from "../../core/text.ts";
import { keysOf } from "../../data/row-keys.ts";
import { ownValue } from "../values.ts";

export type KeyedColumn = readonly [key: string, cells: readonly unknown[]];

/** The columns of a JSON document, in any of the shapes that programs write tables in. */
export function columnsOf(document: object, file: string): KeyedColumn[] {
  if (Array.isArray(document)) return columnsOfRows(document, file);
  if (isSplit(document)) return splitColumns(document, file);
  const entries = Object.entries(document);
  const values = Object.values(document);
  if (values.every(isRecord)) {
    // pandas writes an object of objects: by column and then by row number, or the other way round.
    const crosswise = columnsOfRows(values, file);
    const numbered = (list: readonly (readonly [string, unknown])[]) =>
      list.every(([key]) => /^\d+$/.test(key));
    if (numbered(entries) && !numbered(crosswise)) return crosswise;
    return entries.map(([key], column) => [key, crosswise.map(([, row]) => row[column])]);
  }
  // Web services wrap their rows, as in { "count": 2, "data": […] }.
  const lists = values.filter(Array.isArray);
  if (lists.length === 1 && isRecord(lists[0][0])) return columnsOfRows(lists[0], file);
  return lists.length > 0 ? entries : columnsOfRows([document], file);
}

/** Names apart from rows, as pandas writes with orient="split". Its index is left out. */
interface Split {
  readonly columns: readonly unknown[];
  readonly data: readonly (readonly unknown[])[];
}

function isSplit(document: object): document is Split {
  const { columns, data } = document as Partial<Split>;
  return (
    Array.isArray(columns) && !columns.some(isRecord) && Array.isArray(data) && data.every(Array.isArray)
  );
}

function splitColumns({ columns, data }: Split, file: string): KeyedColumn[] {
  const odd = data.findIndex((row) => row.length !== columns.length);
  if (odd >= 0) {
    const problem = `The row has ${countOf(data[odd].length, "value")} for ${countOf(columns.length, "column")}.`;
    throw new LeastsqError("BAD_SHAPE", problem, {
      remedy: "Give every row one value for each column, with null for a missing one.",
      place: { file, row: odd + 1 },
    });
  }
  // A name with several levels is a list.
  return columns.map((name, at) => [[name].flat().join(" "), data.map((row) => row[at])]);
}

function columnsOfRows(rows: readonly object[], file: string): KeyedColumn[] {
  const keys = keysOf(rows);
  // Rows that each have keys of their own make a table far larger than their text.
  if (keys.length * rows.length > LIMITS.workbookCells) {
    throw new LeastsqError(
      "LIMIT",
      `There are ${countOf(keys.length, "key")} in ${countOf(rows.length, "row")}.`,
      {
        remedy: "Give every row the same keys, and write a large table as JSON Lines.",
        place: { file },
      },
    );
  }
  return keys.map((key) => [key, rows.map((row) => ownValue(row, key))]);
}

function isRecord(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
