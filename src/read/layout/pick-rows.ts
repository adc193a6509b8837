import type { Batch, CellFault, Column, Echo, ReadRequest } from "../../data/source.ts";

/** In a list of rows, one whose cells are all empty. */
export const EMPTY_ROW = -1;

/** A batch without its totals. Where every row must keep its place, they stay, as missing values. */
export function withoutTotals(batch: Batch, totals: readonly number[], { everyRow }: ReadRequest): Batch {
  if (totals.length === 0) return batch;
  const rows = Int32Array.from({ length: batch.length }, (_, row) => row);
  for (const row of totals) rows[row] = EMPTY_ROW;
  if (everyRow) return { ...pickRows(batch, rows, 0), locate: batch.locate, echo: batch.echo };
  return pickRows(
    batch,
    rows.filter((row) => row !== EMPTY_ROW),
    0,
  );
}

/** The listed rows of a batch. An `EMPTY_ROW` echoes as `width` empty cells. */
export function pickRows(batch: Batch, rows: Int32Array, width: number): Batch {
  return {
    ...batch,
    length: rows.length,
    columns: batch.columns.map((column) => pickValues(column, rows)),
    locate: (row) => (rows[row] === EMPTY_ROW ? {} : batch.locate(rows[row])),
    padding:
      rows.includes(EMPTY_ROW) || batch.padding
        ? Uint8Array.from(rows, (row) => (row === EMPTY_ROW ? 1 : (batch.padding?.[row] ?? 0)))
        : undefined,
    echo: batch.echo && pickEcho(batch.echo, rows, width),
    faults: batch.faults && pickFaults(batch.faults, rows),
  };
}

function pickFaults(faults: readonly CellFault[], rows: Int32Array): CellFault[] | undefined {
  const places = new Map(Array.from(rows, (row, place) => [row, place]));
  const kept = faults.flatMap((fault) => {
    const row = places.get(fault.row);
    return row === undefined ? [] : { ...fault, row };
  });
  return kept.length > 0 ? kept : undefined;
}

function pickValues(column: Column, rows: Int32Array): Column {
  if ("codes" in column) return { ...column, codes: pickIndices(column.codes, rows) };
  return Float64Array.from(rows, (row) => (row === EMPTY_ROW ? NaN : column[row]));
}

function pickIndices(indices: Int32Array, rows: Int32Array): Int32Array {
  return rows.map((row) => (row === EMPTY_ROW ? -1 : indices[row]));
}

function pickEcho({ cells, lines }: Echo, rows: Int32Array, width: number): Echo {
  return {
    cells: (row) => (rows[row] === EMPTY_ROW ? new Array(width).fill("") : cells(rows[row])),
    lines: lines && {
      ...lines,
      starts: pickIndices(lines.starts, rows),
      ends: pickIndices(lines.ends, rows),
    },
  };
}
