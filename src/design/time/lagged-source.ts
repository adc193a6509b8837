import { LeastsqError, type Warning } from "../../core/error.ts";
import { formatDate } from "../../data/cells/dates.ts";
import type { Batch, Column, ColumnRequest, Field, ReadRequest, Task } from "../../data/source.ts";
import type { AnySource } from "../../run/pass.ts";
import type { SortedSpool } from "../../run/spool.ts";
import { LAGGED } from "./match.ts";

/** The lags of every row, in the rows' order. A row with no time or no unit has no record. */
export interface LagTable {
  readonly fields: readonly Field[];
  readonly records: SortedSpool;
  /** Of all the source's rows. */
  readonly rows: number;
  /** A lag of text holds the number of its label. */
  labelOf(code: number): string;
  readonly warnings: readonly Warning[];
}

/**
 * The same rows with the lags as further fields. A batch does not know its first row's number, so a pass that
 * asks for a lag takes its batches in turn, on this thread.
 */
export function laggedSource<Kind extends AnySource>(source: Kind, table: LagTable): Kind {
  const own = source.fields.length;
  const run = <Result>(request: ReadRequest, task: Task<Result>) => {
    const columns = request.columns.filter(({ field }) => field < own);
    if (columns.length === request.columns.length) return source.run(request, task);
    const places = columns.map((column) => request.columns.indexOf(column));
    const read = lagReader(table);
    return source.run(
      { ...request, columns },
      {
        run(batch) {
          const lags = read(batch);
          let next = 0;
          return task.run({
            ...batch,
            columns: request.columns.map((wanted) =>
              wanted.field < own
                ? batch.columns[next++]
                : toColumn(lags[wanted.field - own], wanted, table.fields[wanted.field - own], table),
            ),
            faults: batch.faults?.map((fault) => ({ ...fault, column: places[fault.column] })),
          });
        },
      },
    );
  };
  return {
    fields: [...source.fields, ...table.fields],
    estimatedRows: table.rows,
    createStore: source.createStore,
    warnings: () => [...source.warnings(), ...table.warnings],
    run,
    ...("close" in source && {
      preview: source.preview,
      dialect: source.dialect,
      close: () => source.close(),
    }),
  } as unknown as Kind;
}

/** Gives each batch its lags. A reader may try a batch again, and it then gets the same ones. */
function lagReader({ fields, records, rows }: LagTable): (batch: Batch) => Float64Array[] {
  const blocks = records.blocks()[Symbol.iterator]();
  let block: Float64Array | undefined = new Float64Array();
  let at = 0;
  let end = 0;
  let last: { index: number; lags: Float64Array[] } | undefined;
  return ({ index, length, padding }) => {
    if (last?.index === index) return last.lags;
    const start = end;
    // Rows that only keep a place were not there when the lags were taken.
    const places = padding && [...padding.keys()].filter((row) => !padding[row]);
    end += places?.length ?? length;
    if (end > rows) {
      throw new LeastsqError("SOURCE_CHANGED", "The data has more rows than when its lags were taken.", {
        remedy: "Leave it unchanged until the fit has finished.",
      });
    }
    const lags = fields.map(() => new Float64Array(length).fill(Number.NaN));
    while (block) {
      for (; at < block.length && block[at] < end; at += records.width) {
        const row = places ? places[block[at] - start] : block[at] - start;
        for (let lag = 0; lag < lags.length; lag++) lags[lag][row] = block[at + LAGGED + lag];
      }
      if (at < block.length) break;
      [block, at] = [blocks.next().value, 0];
    }
    last = { index, lags };
    return lags;
  };
}

function toColumn(values: Float64Array, { as }: ColumnRequest, { type }: Field, table: LagTable): Column {
  if (as === "number" || (as === "key" && type === "number")) return values;
  const spell = (value: number) => {
    if (type === "text") return table.labelOf(value);
    if (type === "boolean") return value ? "TRUE" : "FALSE";
    return type === "date" ? formatDate(value) : String(value);
  };
  const codeOf = new Map<number, number>();
  const codes = new Int32Array(values.length).fill(-1);
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    codes[row] = codeOf.get(values[row]) ?? codeOf.size;
    if (codes[row] === codeOf.size) codeOf.set(values[row], codes[row]);
  }
  return { codes, labels: [...codeOf.keys()].map(spell) };
}
