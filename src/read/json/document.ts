import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { columnSource } from "../../data/column-source.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { PREVIEW_ROWS, type Source } from "../../data/source.ts";
import { heldSource, inFile, readWhole } from "../held.ts";
import type { Input } from "../input.ts";
import { gridSource } from "../layout/grid.ts";
import { withoutHeldTotals } from "../layout/held-totals.ts";
import { chooseNames } from "../names.ts";
import { unreadable } from "../signature.ts";
import { cellText } from "../values.ts";
import { columnsOf, type KeyedColumn } from "./columns.ts";
import { decodeText, keepLongIntegers, parseJson } from "./parse.ts";

/** Opens an array of objects or of arrays, or an object of columns. It is parsed whole. */
export async function openDocument(input: Input, options: ReadOptions): Promise<Source> {
  const file = input.name;
  const tooLarge = () =>
    new LeastsqError("LIMIT", `The JSON document is over ${LIMITS.jsonBytes / 2 ** 20} MB.`, {
      remedy: "Write it as JSON Lines, one object on each line, which may be of any size.",
      place: { file },
    });
  const text = decodeText(await readWhole(input, LIMITS.jsonBytes, tooLarge), file, 1);
  const document = parseJson(keepLongIntegers(text), file, 1) as object;
  const { format } = document as { format?: unknown };
  const saved = typeof format === "string" && /^leastsq-(model|summary)$/.exec(format)?.[1];
  if (saved) throw unreadable(file, `a saved ${saved}, which holds no rows`, "Name the data instead.");
  try {
    if (Array.isArray(document) && document.length > 0 && document.every(Array.isArray)) {
      const grid = gridSource(document, options, (row) => ({ file, row: row + 1 }));
      return heldSource(grid, grid.preview, input);
    }
    return openColumns(columnsOf(document, file), input, options);
  } catch (error) {
    throw inFile(error, file);
  }
}

function openColumns(columns: readonly KeyedColumn[], input: Input, options: ReadOptions): Source {
  if (columns.length === 0) {
    throw new LeastsqError("TOO_FEW_ROWS", "The file has no rows.", { remedy: "Check how it was made." });
  }
  const lists = columns.map(([, values]) => values);
  const names = chooseNames(
    columns.map(([key]) => key),
    options,
    input.name,
  );
  const table = columnSource(names, lists, options);
  const cells = (row: number) => lists.map((values) => cellText(values[row]));
  const preview = Array.from({ length: Math.min(PREVIEW_ROWS, table.estimatedRows) }, (_, row) => cells(row));
  return heldSource(withoutHeldTotals(table, options.keep, input.name), preview, input);
}
