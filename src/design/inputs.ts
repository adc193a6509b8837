import { LeastsqError } from "../core/error.ts";
import { findField, plainField } from "../data/fields.ts";
import type { Column, ColumnRequest, Field, FieldType } from "../data/source.ts";
import { Evaluator } from "../formula/evaluate.ts";
import { type Expression, readsOf } from "../formula/expression.ts";
import type { Columns, Statistic } from "../formula/terms.ts";
import type { DesignSpec } from "./spec.ts";

/** A column to read. */
export interface Input extends Pick<ColumnRequest, "type" | "as"> {
  readonly name: string;
}

/** The input `name` holds a column's value some steps of time earlier, or later where `steps` is negative. */
export interface Lag {
  readonly name: string;
  readonly column: string;
  readonly steps: number;
}

/** Answers what formulas ask about a table, and keeps account of what they need from it. */
export class Inputs implements Columns {
  readonly list: Input[] = [];
  readonly lags: Lag[] = [];
  /** The statistics that are not among the constants, and can be found now. */
  readonly wanted = new Map<string, Statistic>();
  /** The fields that were named, by their own names. */
  readonly named = new Map<string, Field>();
  readonly #index = new Map<string, number>();

  constructor(
    readonly fields: readonly Field[],
    readonly dot: readonly string[] = fields.map(({ name }) => name),
    readonly constants: DesignSpec["constants"] = {},
  ) {}

  resolve(name: string): string {
    const field = this.named.get(name) ?? this.fields[findField(this.fields, name)];
    this.named.set(field.name, field);
    return field.name;
  }

  typeOf(name: string): FieldType {
    const column = this.resolve(this.lags.find((lag) => lag.name === name)?.column ?? name);
    return (this.named.get(column) as Field).type;
  }

  lagged(column: string, steps: number): string {
    const name = `${steps > 0 ? "lag" : "lead"}(${column}${Math.abs(steps) === 1 ? "" : `, ${Math.abs(steps)}`})`;
    if (!this.lags.some((lag) => lag.name === name)) this.lags.push({ name, column, steps });
    return name;
  }

  statistic(wanted: Statistic, ready: boolean): readonly number[] | undefined {
    const known = this.constants?.[wanted.name];
    if (!known && ready) this.wanted.set(wanted.name, wanted);
    return known;
  }

  /** The index of an input, which is added if it is new. */
  add(name: string, as: Input["as"]): number {
    const known = this.#index.get(`${as} ${name}`);
    if (known !== undefined) return known;
    const type = this.typeOf(name);
    if (as === "number" && type === "text") {
      throw new LeastsqError("BAD_VALUE", "This column holds text, but the model needs numbers from it.", {
        place: { column: name },
        remedy: 'Name a numeric column in its place, as in the formula "price ~ area + district".',
      });
    }
    const fallback = as === "number" ? "number" : "text";
    this.#index.set(`${as} ${name}`, this.list.length);
    return this.list.push({ name, as, type: type === "empty" ? fallback : type }) - 1;
  }

  /** The inputs of an expression, each once. */
  addAll(expression: Expression): number[] {
    return [...new Set(readsOf(expression).map(({ name, as }) => this.add(name, as)))];
  }

  /** Where a table has these inputs. They are read as they were in the table that was named. */
  request(fields: readonly Field[], inputs: readonly Input[] = this.list): ColumnRequest[] {
    return inputs.map(({ name, type, as }) => {
      const like = this.named.get(name);
      return { field: findField(fields, name), type, as, like: like && plainField(like) };
    });
  }
}

/** Computes expressions on `rows` rows of some inputs. */
export function evaluatorOf(
  inputs: readonly Input[],
  rows: number,
  column: (input: number) => Column,
): Evaluator {
  return new Evaluator(rows, ({ name, as }) =>
    column(inputs.findIndex((input) => input.name === name && input.as === as)),
  );
}
