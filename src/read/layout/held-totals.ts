import type { Place, Warning } from "../../core/error.ts";
import { range } from "../../core/numbers.ts";
import type { HeldSource } from "../../data/held-source.ts";
import type { SyncSource } from "../../data/source.ts";
import { cellText } from "../values.ts";
import { LEAP } from "./outline.ts";
import { StoredTotals, storedLayout, WORDED_ROWS } from "./stored-totals.ts";
import { markOfCell } from "./wording.ts";

/** Leaves out the totals of a table in memory. */
export function withoutHeldTotals(table: HeldSource, keep?: readonly string[], file?: string): SyncSource {
  const { fields, estimatedRows: all } = table;
  if (all === 0) return table;
  const textsOf = (from: number, length: number) => {
    const columns = table.cells(range(fields.length), from, length);
    return (row: number) => columns.map((cells) => cellText(cells[row]));
  };
  const worded = Math.min(all, WORDED_ROWS);
  const ends = { top: range(worded).map(textsOf(0, worded)), last: textsOf(all - 1, 1)(0), rows: all };
  const layout = storedLayout(fields, ends, (row): Place => ({ file, row: row + 1 }), keep);
  const body = layout.footer ? table.head(all - 1) : table;
  let found: () => Warning[] = () => [];
  return {
    fields,
    estimatedRows: body.estimatedRows,
    warnings: () => [...found(), ...body.warnings()],
    run(request, task) {
      const totals = new StoredTotals(layout, request);
      found = () => totals.warnings();
      return body.run(request, {
        run(plain) {
          const first = plain.index * request.batchRows;
          const isLast = first + plain.length === body.estimatedRows;
          const batch = request.echo ? { ...plain, echo: { cells: textsOf(first, plain.length) } } : plain;
          if (totals.clears(batch, isLast)) return task.run(batch);
          return task.run(totals.sift(batch, textsOf(first, batch.length), isLast));
        },
      });
    },
  };
}

/** The same for a program's own `data`, which is searched only if it seems to end in a total. */
export function withoutTotalsIfAny(table: HeldSource, data: unknown, keep?: readonly string[]): SyncSource {
  return mayEndInTotal(table, Array.isArray(data)) ? withoutHeldTotals(table, keep) : table;
}

/** The rows at the end that are looked at. A note or two may follow a total. */
const LAST_ROWS = 4;

/**
 * Whether a program's table may be a parsed report, which ends in a total. It must show a sign of one: a label such as
 * Total or All, a last row without its name or, in rows that are objects, one that leaps above those before it.
 */
function mayEndInTotal(table: HeldSource, isObjects: boolean): boolean {
  const { fields, estimatedRows: rows } = table;
  const looked = range(fields.length).filter(
    (field) => isObjects || field === 0 || fields[field].type === "text",
  );
  if (rows < 3) return false;
  const length = Math.min(rows, LAST_ROWS);
  return table.cells(looked, rows - length, length).some((cells, at) => {
    const isName = fields[looked[at]].type === "text";
    const last = cells[length - 1];
    let leaps = isObjects && !isName;
    for (let row = 0; row < length; row++) {
      const cell = cells[row];
      if (typeof cell === "string" && cell !== "" && markOfCell(cell) !== "none") return true;
      if (leaps && row < length - 1) leaps = sizeOf(last) > LEAP * (sizeOf(cell) || 0);
    }
    return leaps || (isName && (last ?? "") === "");
  });
}

function sizeOf(cell: unknown): number {
  if (typeof cell === "string") return Number(cell.replace(/[^\d.]/g, ""));
  return typeof cell === "number" ? Math.abs(cell) : NaN;
}
