import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const root = mkdtempSync(join(tmpdir(), "leastsq-test-"));
afterAll(() => rmSync(root, { recursive: true }));

export const scratchFolder = () => mkdtempSync(join(root, "case-"));

export function scratchFile(name, contents) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, contents);
  return path;
}

export const fixture = (name) => new URL(`fixtures/${name}`, import.meta.url);

/** One pass over a source, as plain columns with null for what is missing. Text is read as labels. */
export async function readColumns(source, { names, labels = [], keys = [], batchRows = 1000, ...rest } = {}) {
  const wanted = names ?? source.fields.map(({ name }) => name);
  const columns = wanted.map((name) => {
    const field = source.fields.findIndex((candidate) => candidate.name === name);
    const { type } = source.fields[field];
    const as = type === "text" || labels.includes(name) ? "label" : "number";
    return { field, type: type === "empty" ? "number" : type, as: keys.includes(name) ? "key" : as };
  });
  const plain = (column) =>
    column.codes
      ? Array.from(column.codes, (code) => column.labels[code] ?? null)
      : Array.from(column, (value) => (Number.isNaN(value) ? null : value));
  const batches = [];
  const task = { run: (batch) => batch.columns.map(plain) };
  for await (const batch of source.run({ columns, batchRows, ...rest }, task)) batches.push(batch);
  return Object.fromEntries(wanted.map((name, at) => [name, batches.flatMap((batch) => batch[at])]));
}

/** Reads a source that is being opened, and closes it. */
export async function readAll(opening, request) {
  const source = await opening;
  return readColumns(source, request).finally(() => source.close());
}

/** Every row as written. */
export async function readEcho(source) {
  const rows = [];
  const run = (batch) => Array.from({ length: batch.length }, (_, row) => batch.echo.cells(row));
  for await (const batch of source.run({ columns: [], batchRows: 2, echo: true }, { run }))
    rows.push(...batch);
  return rows;
}

export async function* inPieces(bytes, size) {
  // One buffer for all the pieces, as some streams use.
  const buffer = Buffer.alloc(size);
  for (let start = 0; start < bytes.length; start += size) {
    yield buffer.subarray(0, bytes.copy(buffer, 0, start, start + size));
  }
}
