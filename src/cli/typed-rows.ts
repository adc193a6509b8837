import { pickOptions } from "../core/options.ts";
import { quote } from "../core/text.ts";
import { cleanText } from "../data/fields.ts";
import { tableSource } from "../data/memory.ts";
import { READ_RULES, type ReadOptions } from "../data/read-options.ts";
import type { SyncSource } from "../data/source.ts";
import { usage } from "./failure.ts";

/** The rows given with --at. Their values are read as a file's cells would be. */
export function typedRows(texts: readonly string[], options: ReadOptions): SyncSource {
  const rows = texts.map(parseRow);
  const source = tableSource(rows.map(Object.fromEntries), pickOptions(options, READ_RULES));
  const cells = (row: number) => source.fields.map(({ name }) => rows[row].get(name) ?? "");
  return {
    fields: source.fields,
    estimatedRows: rows.length,
    warnings: () => source.warnings(),
    run: (request, task) =>
      source.run(
        { ...request, batchRows: rows.length },
        { run: (batch) => task.run({ ...batch, echo: { cells } }) },
      ),
  };
}

function parseRow(text: string): Map<string, string> {
  const row = new Map<string, string>();
  // Only a comma before the next "name=" separates, so a value such as "Paris, Texas" stays whole.
  for (const pair of text.split(/,(?=[^,=]*=)/)) {
    const equals = pair.indexOf("=");
    const name = cleanText(pair.slice(0, Math.max(equals, 0)));
    if (name === "") {
      throw usage(
        `--at has ${quote(pair)}, which names no column.`,
        "Write it as --at area=1650,bedrooms=3.",
      );
    }
    if (row.has(name)) throw usage(`--at gives ${quote(name)} twice.`, "Repeat --at for each further row.");
    row.set(name, pair.slice(equals + 1).trim());
  }
  return row;
}
