import { checkOptions, pickOptions } from "../core/options.ts";
import { type ColumnData, isColumn } from "../data/column-source.ts";
import { type Matrix, matrixSource, type TableData, tableSource, withColumn } from "../data/memory.ts";
import { CELL_RULES, type CellOptions } from "../data/read-options.ts";
import type { SyncSource } from "../data/source.ts";
import { withoutTotalsIfAny } from "../read/layout/held-totals.ts";
import type { FitOptions } from "./options.ts";

/**
 * A table with a formula, which may be left out, or a matrix X with a response y. It is one signature and not several,
 * so that TypeScript reports a wrong option in one line.
 */
export type DataArguments<Options> = [
  data: TableData | Matrix,
  formula?: string | ColumnData | (Options & CellOptions),
  options?: Options & CellOptions,
];

/** Whether a list is like ["firm", "year"], and not one label a row. */
function namesColumns(list: unknown, { fields }: SyncSource): boolean {
  if (!Array.isArray(list) || list.length === 0 || list.length > fields.length) return false;
  return new Set(list).size === list.length && list.every((item) => fields.some(({ name }) => name === item));
}

/** Data in memory as a source, with any weights and clusters given as lists turned into columns of it. */
export function readArguments<Options extends Pick<FitOptions, "weights" | "frequency" | "cluster">>([
  data,
  second,
  third,
]: DataArguments<Options>): { source: SyncSource; formula?: string; options: Options } {
  const optionsSecond =
    typeof second === "object" && second !== null && !isColumn(second) && third === undefined;
  let options = ((optionsSecond ? second : third) ?? {}) as Options;
  const cells = pickOptions(options as CellOptions, CELL_RULES);
  if (Object.keys(cells).length > 0) {
    checkOptions(cells, CELL_RULES);
    options = Object.fromEntries(Object.entries(options).filter(([name]) => !(name in cells))) as Options;
  }
  let table = isColumn(second)
    ? matrixSource(data as Matrix, second as ArrayLike<unknown>, cells)
    : tableSource(data as TableData, cells);
  for (const option of ["weights", "frequency", "cluster"] as const) {
    const values = options[option];
    if (!isColumn(values) || (option === "cluster" && namesColumns(values, table))) continue;
    const name = `(${option})`;
    table = withColumn(table, name, values, cells);
    options = { ...options, [option]: name };
  }
  return {
    source: isColumn(second) ? table : withoutTotalsIfAny(table, data, cells.keep),
    formula: optionsSecond || isColumn(second) ? undefined : (second as string | undefined),
    options,
  };
}
