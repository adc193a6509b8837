import type { Warning } from "../../core/error.ts";
import type { Batch, Source } from "../../data/source.ts";
import { withoutTotals } from "./pick-rows.ts";
import { summedColumns, TotalsFinder } from "./totals.ts";

/** A larger file holds records, not a report, and its batches go to several threads at once. */
const MOST_CELLS = 2_000_000;

/** Leaves out the totals of a file that stores its columns by name, as a pivot table saved to Parquet or JSON does. */
export function withoutStoredTotals(source: Source, keep: readonly string[] = []): Source {
  const { fields, estimatedRows } = source;
  if (estimatedRows * fields.length > MOST_CELLS) return source;
  let found: () => Warning[] = () => [];
  return {
    ...source,
    warnings: () => [...source.warnings(), ...found()],
    close: () => source.close(),
    run(request, task) {
      const naming = [...request.columns.keys()].filter((at) => request.columns[at].as === "label");
      const finder = new TotalsFinder({
        width: fields.length,
        naming,
        startsWithText: false,
        levels: [],
        keep,
      });
      found = () => finder.warnings();
      let rows = 0;
      return source.run(request, {
        run(batch) {
          rows += batch.length;
          const cellsOf = (row: number) => usedCells(batch, row);
          const totals = finder.find(
            summedColumns(batch, request),
            cellsOf,
            batch.locate,
            rows === estimatedRows,
          );
          return task.run(withoutTotals(batch, totals, request));
        },
      });
    },
  };
}

function usedCells({ columns }: Batch, row: number): string[] {
  return columns.map((column) => {
    if ("codes" in column) return column.labels[column.codes[row]] ?? "";
    return Number.isNaN(column[row]) ? "" : String(column[row]);
  });
}
