import { gridSource } from "../../src/read/layout/grid.ts";

/** Every named column of a source, by name: text as labels (null where missing), the rest as numbers. */
export function readAll(source, { batchRows = 3, as, only } = {}) {
  const columns = source.fields
    .map(({ name, type }, field) => ({
      name,
      field,
      type: type === "empty" ? "number" : type,
      as: as ?? (type === "text" ? "label" : "number"),
    }))
    .filter(({ name }) => (only ? only.includes(name) : name !== ""));
  const copy = (column) =>
    column.codes ? Array.from(column.codes, (code) => column.labels[code] ?? null) : [...column];
  const batches = [...source.run({ columns, batchRows }, { run: (batch) => batch.columns.map(copy) })];
  return Object.fromEntries(columns.map(({ name }, at) => [name, batches.flatMap((batch) => batch[at])]));
}

/** A sheet from text whose rows are separated by line breaks and cells by `delimiter`, without quoting. */
export function sheet(text, options = {}) {
  const { delimiter = "," } = options;
  const grid = text.split("\n").map((line) => line.split(delimiter));
  return gridSource(grid, { ...options, delimiter }, (row) => ({ line: row + 1 }));
}

export const codesOf = (source) => source.warnings().map(({ code }) => code);

export function errorOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("Nothing was thrown.");
}
