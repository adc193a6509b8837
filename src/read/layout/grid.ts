import type { Place } from "../../core/error.ts";
import { type ColumnFormat, inferFormats, sampleOf } from "../../data/cells/column-format.ts";
import { HeldSource } from "../../data/held-source.ts";
import { gatherRows, type Row } from "../../data/object-rows.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { PREVIEW_ROWS, type SyncSource } from "../../data/source.ts";
import { footerLength } from "./body.ts";
import { type Grid, isBlank, textOfCell, textsOfRow, usedWidth } from "./cell-grid.ts";
import { findLayout } from "./layout.ts";
import { EMPTY_ROW, pickRows, withoutTotals } from "./pick-rows.ts";
import { summedColumns, TotalsFinder } from "./totals.ts";
import { leftOutWarning } from "./wording.ts";

const SAMPLE_ROWS = 2000;

/** The table in a whole sheet of cells, without its titles, empty rows, totals and footer. */
export function gridSource(
  sheet: Grid,
  options: ReadOptions,
  locate: (row: number) => Place,
): SyncSource & { readonly preview: string[][] } {
  const { skip = 0 } = options;
  const grid = withoutMargin(sheet.slice(skip));
  const placeOf = (index: number) => locate(skip + index);
  const skipped = sheet.slice(0, skip).map((row) => textsOfRow(row).join(" "));
  const layout = findLayout(grid.slice(0, SAMPLE_ROWS), options, placeOf, skipped.join("\n"));
  const { firstRow, wording, warnings } = layout;

  const filled = [...grid.keys()].filter((index) => index >= firstRow && usedWidth(grid[index]) > 0);
  const footer = filled.splice(
    filled.length -
      footerLength(
        filled.map((index) => grid[index]),
        wording,
      ),
  );
  const footerTexts = footer.map((index) => textsOfRow(grid[index]));
  const footerWarnings =
    footer.length > 0 ? [leftOutWarning(footerTexts, (row) => placeOf(footer[row]))] : [];
  const rows = filled.map((index) => grid[index]);
  const formats =
    grid.length > SAMPLE_ROWS
      ? lookFurther(layout.formats, rows, { ...options, na: layout.na })
      : layout.formats;
  const keys = [...formats.keys()];
  const cellsOf = (row: Grid[number]) => keys.map((key) => textOfCell(row[key]));

  let passWarnings: SyncSource["warnings"] = () => [];
  return {
    fields: formats,
    estimatedRows: rows.length,
    preview: rows.slice(0, PREVIEW_ROWS).map(cellsOf),
    warnings: () => [...warnings, ...passWarnings(), ...footerWarnings],
    run(request, task) {
      const source = new HeldSource(
        formats,
        rows.length,
        (requests) => gatherRows(rows as unknown as Row[], keys, requests),
        (row) => placeOf(filled[row]),
      );
      const finder = new TotalsFinder(wording);
      passWarnings = () => [...finder.warnings(layout.doubt), ...source.warnings()];
      return source.run(request, {
        run(batch) {
          const first = batch.index * request.batchRows;
          const cells = (row: number) => cellsOf(rows[first + row]);
          const isLast = first + batch.length === rows.length;
          const totals = finder.find(summedColumns(batch, request), cells, batch.locate, isLast);
          const data = withoutTotals(request.echo ? { ...batch, echo: { cells } } : batch, totals, request);
          if (!request.everyRow) return task.run(data);
          // A batch takes the empty rows above each of its own, and the last also those below.
          const from = first === 0 ? firstRow : filled[first - 1] + 1;
          const to = isLast ? (footer[0] ?? grid.length) : filled[first + batch.length - 1] + 1;
          const places = new Int32Array(to - from).fill(EMPTY_ROW);
          for (let row = 0; row < batch.length; row++) places[filled[first + row] - from] = row;
          return task.run(pickRows(data, places, keys.length));
        },
      });
    },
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
