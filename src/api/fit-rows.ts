import { checkOptions, pickOptions, type Rules } from "../core/options.ts";
import { isIterableTable } from "../data/memory.ts";
import { CELL_RULES, type CellOptions } from "../data/read-options.ts";
import type { Store } from "../data/source.ts";
import type { Model } from "../model/model.ts";
import { openRows, type RowStream } from "../read/row-source.ts";
import { checkAborted } from "../run/threads.ts";
import { fit } from "./memory.ts";
import { FIT_RULES, type FitOptions } from "./options.ts";
import { fitSource } from "./source.ts";

export type { RowStream };

export interface FitRowsOptions extends FitOptions, CellOptions {
  /** Cancels the work, which then fails with the code ABORTED. */
  readonly signal?: AbortSignal;
}

/** Rows with a formula, which may be left out. */
export type RowArguments =
  [rows: RowStream, formula?: string, options?: FitRowsOptions] | [rows: RowStream, options: FitRowsOptions];

/** A point that is no part of a name or a number stands for every other column. */
const EVERY_COLUMN = /(?<![\p{L}\d_.])\.(?![\p{L}\d_.])/u;

/**
 * Fits a linear model to rows that come one by one, in memory that does not grow with them: a generator, a database
 * cursor or a stream of objects. A fit that reads the rows twice needs a function that starts them afresh.
 *
 * @example
 * await fitRows(cursor, "price ~ area");
 * await fitRows(() => statement.iterate(), "price ~ area", { se: "hc3" });
 */
export function fitRows(...given: RowArguments): Promise<Model> {
  return fitRowsWith(given);
}

/** `fitRows` on a platform that may have a disk, where rows that come once are kept for a second pass. */
export async function fitRowsWith(
  [rows, second, third]: RowArguments,
  createStore?: () => Store,
): Promise<Model> {
  const optionsSecond = typeof second === "object" && second !== null && third === undefined;
  const formula = optionsSecond ? undefined : (second as string | undefined);
  const given = (optionsSecond ? second : third) ?? {};
  const signalRule = ["an AbortSignal", (value: unknown) => value instanceof AbortSignal] as const;
  checkOptions(given, { ...FIT_RULES, ...CELL_RULES, signal: signalRule } as Rules<FitRowsOptions>);
  const { signal, ...options } = given;
  checkAborted(signal);
  if (isIterableTable(rows)) return fit(rows, formula, options);

  const needsEveryKey = formula === undefined || EVERY_COLUMN.test(formula);
  const cells = pickOptions<CellOptions>(options, CELL_RULES);
  const source = await openRows(rows, { ...cells, signal, createStore, needsEveryKey });
  try {
    return await fitSource(source, formula, pickOptions<FitOptions>(options, FIT_RULES));
  } finally {
    await source.close();
  }
}
