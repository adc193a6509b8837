import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { LeastsqError } from "../core/error.ts";
import type { Partition } from "../read/partitions.ts";

interface FoundFile {
  readonly path: string;
  readonly partition: Partition;
}

/** Markers such as _SUCCESS, hidden files, and Excel's lock files. A partition's key may begin with "_". */
const NOT_DATA = /^(?:\.|~\$|_[^=]*$)/;

/** Such a table keeps the files of its older versions, and only its log says which are current. */
const TABLE_LOGS = ["_delta_log", ".hoodie"];

/** What Hive and those that follow it write for a missing value. */
const MISSING = "__HIVE_DEFAULT_PARTITION__";

/** The files of data in a folder and below it, in the order of their names, with part-2 before part-10. */
export function filesInFolder(folder: string): FoundFile[] {
  const files = [...walk(folder, [], new Intl.Collator("en", { numeric: true }))];
  if (files.length > 0) return files;
  throw new LeastsqError("BAD_FILE", "The folder holds no files of data.", {
    remedy: "Name a file, or a folder of files that have the same columns.",
    place: { file: folder },
  });
}

function* walk(folder: string, partition: Partition, order: Intl.Collator): Generator<FoundFile> {
  const names = readdirSync(folder).sort(order.compare);
  if (names.some((name) => TABLE_LOGS.includes(name))) {
    throw new LeastsqError(
      "UNSUPPORTED",
      "The folder is a Delta or Hudi table, whose files may hold deleted rows.",
      {
        remedy: "Export the table to plain Parquet.",
        place: { file: folder },
      },
    );
  }
  for (const name of names) {
    if (NOT_DATA.test(name)) continue;
    const path = join(folder, name);
    const facts = statSync(path);
    if (facts.isDirectory()) yield* walk(path, [...partition, ...pairIn(name)], order);
    else if (facts.isFile() && facts.size > 0) yield { path, partition };
  }
}

function pairIn(name: string): Partition {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(name) ?? [];
  return key ? [[unescapeName(key), value === MISSING ? "" : unescapeName(value)]] : [];
}

/** Writers escape such characters as "/" in the way of URLs. A percent sign that escapes nothing stays. */
function unescapeName(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
