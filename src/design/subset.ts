import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { quote } from "../core/text.ts";
import type { Batch, Column, ColumnRequest, Field } from "../data/source.ts";
import { type Expression, readsOf } from "../formula/expression.ts";
import { blameMissing, undefinedAt } from "./faults.ts";
import { evaluatorOf, type Input, Inputs } from "./inputs.ts";
import { conditionOf } from "./roles.ts";

export interface Selection {
  /** The rows that meet the condition, in order. */
  readonly picks: Int32Array;
  /** The condition on each row: 1, 0, or NaN where a value is missing. */
  readonly truths: Float64Array;
  /** How many rows fail it. Any others lack a value that it needs. */
  readonly excluded: number;
  /** Those others, by the input that they lack. */
  readonly missing: number[];
}

/**
 * The rows of a batch that meet a condition on some `columns` of it. Where the batch was read tolerantly, a cell that
 * could not be read is an error unless its row is left out whatever it holds.
 */
export function selectRows(
  condition: Expression,
  inputs: readonly Input[],
  batch: Batch,
  columns: readonly Column[] = batch.columns,
): Selection {
  const evaluator = evaluatorOf(inputs, batch.length, (input) => columns[input]);
  const truths = evaluator.numbers(condition);
  const picks = new Int32Array(batch.length);
  let count = 0;
  let excluded = 0;
  for (let row = 0; row < truths.length; row++) {
    picks[count] = row;
    count += +(truths[row] === 1);
    excluded += +(truths[row] === 0);
  }
  if (batch.faults) {
    const own = new Set(readsOf(condition).map((read) => evaluator.read(read)));
    const fault = batch.faults.find(({ row, column }) =>
      own.has(batch.columns[column]) ? truths[row] !== 0 : truths[row] === 1,
    );
    if (fault) throw fault.error();
  }
  const missing = inputs.map(() => 0);
  if (count + excluded < batch.length) {
    const marks = evaluator.missing(condition);
    const row = truths.findIndex((truth, at) => Number.isNaN(truth) && !marks[at]);
    if (row >= 0) throw undefinedAt("The subset's condition", condition, evaluator, row, batch.locate(row));
    blameMissing(condition, inputs, evaluator, marks, missing);
  }
  return { picks: picks.subarray(0, count), truths, excluded, missing };
}

/**
 * A subset of rows where there is no formula.
 *
 * @example
 * const subset = new Subset("year < 2009", source.fields);
 * // Request the columns [...own, ...subset.request(source.fields)], tolerantly. Then, for each batch:
 * subset.select(batch, batch.columns.slice(own.length)).picks;
 */
export class Subset {
  readonly #inputs: Inputs;
  readonly #condition: Expression;

  constructor(text: string, fields: readonly Field[]) {
    this.#inputs = new Inputs(fields);
    this.#condition = conditionOf(this.#inputs, text);
    const [needed] = [...this.#inputs.lags, ...this.#inputs.wanted.values()];
    if (needed) {
      throw new LeastsqError(
        "UNSUPPORTED",
        `Only the subset of a fit can use ${quote(needed.name)}, which depends on other rows.`,
        {
          remedy: advice`Give ${option("subset")} a condition on each row's own values.`,
        },
      );
    }
    this.#inputs.addAll(this.#condition);
  }

  request(fields: readonly Field[]): ColumnRequest[] {
    return this.#inputs.request(fields);
  }

  /** `columns` are those of the batch that `request` asked for. */
  select(batch: Batch, columns: readonly Column[]): Selection {
    return selectRows(this.#condition, this.#inputs.list, batch, columns);
  }
}
