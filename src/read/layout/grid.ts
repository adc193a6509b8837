import type { Place } from "../../core/error.ts";
import { type ColumnFormat, inferFormats, sampleOf } from "../../data/cells/column-format.ts";
import { HeldSource } from "../../data/held-source.ts";
import { gatherRows, type Row } from "../../data/object-rows.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { PREVIEW_ROWS, type SyncSource } from "../../data/source.ts";
import { type Grid, isBlank, textOfCell, usedWidth } from "./header.ts";
import { findLayout } from "./layout.ts";
import { isTotalsRow, strayTotalsWarnings, totalsWarning } from "./totals.ts";

const SAMPLE_ROWS = 2000;

/** The table in a whole sheet of cells, without its titles, empty rows and totals row. */
export function gridSource(
  sheet: Grid,
  options: ReadOptions,
  locate: (row: number) => Place,
): SyncSource & { readonly preview: string[][] } {
  const grid = withoutMargin(sheet.map((row, index) => (index < (options.skip ?? 0) ? [] : row)));
  const { formats: topFormats, firstRow, warnings } = findLayout(grid.slice(0, SAMPLE_ROWS), options, locate);
  const indices = [...grid.keys()].filter((index) => index >= firstRow && usedWidth(grid[index]) > 0);
  const rows = indices.map((index) => grid[index]);
  const last = rows.length - 1;
  if (last > 0 && isTotalsRow(rows[last], rows.slice(0, last), options)) {
    warnings.push(totalsWarning(rows[last], locate(indices[last])));
    rows.pop();
  }
  const unseen = indices.slice(0, rows.length).filter((index) => index >= SAMPLE_ROWS);
  warnings.push(
    ...strayTotalsWarnings(
      unseen.map((index) => grid[index]),
      options,
      (row) => locate(unseen[row]),
    ),
  );
  const formats = unseen.length > 0 ? lookFurther(topFormats, rows, options) : topFormats;
  const keys = [...formats.keys()];
  const source = new HeldSource(
    formats,
    rows.length,
    (requests) => gatherRows(rows as unknown as Row[], keys, requests),
    (row) => locate(indices[row]),
  );
  const cellsOf = (row: Grid[number]) => keys.map((key) => textOfCell(row[key]));
  return {
    fields: formats,
    estimatedRows: rows.length,
    preview: rows.slice(0, PREVIEW_ROWS).map(cellsOf),
    warnings: () => [...warnings, ...source.warnings()],
    run: (request, task) =>
      source.run(request, {
        run(batch) {
          const cells = (row: number) => cellsOf(rows[batch.index * request.batchRows + row]);
          return task.run(request.echo ? { ...batch, echo: { cells } } : batch);
        },
      }),
  };
}

/** Without the empty columns to the left of the table. */
function withoutMargin(sheet: Grid): Grid {
  let margin = Infinity;
  for (const row of sheet) {
    const first = row.findIndex((cell) => !isBlank(cell));
    if (first === 0) return sheet;
    if (first > 0) margin = Math.min(margin, first);
  }
  return sheet.map((row) => row.slice(margin));
}

/** A column that is empty or text at the top of the sheet may show its type further down. */
function lookFurther(formats: readonly ColumnFormat[], rows: Grid, options: ReadOptions): ColumnFormat[] {
  return formats.map((format, field) => {
    if (format.type !== "empty" && format.type !== "text") return format;
    const sample = sampleOf(rows.length, (row) => rows[row][field]);
    return { ...format, ...inferFormats([format.name], [sample], options)[0] };
  });
}
