import type { FieldType } from "../data/source.ts";
import type { Expression } from "./expression.ts";

export type { Expression };

/** One ingredient of a term. `label` is R's spelling of it without backticks, such as "log(x + 1)". */
export type Variable = { readonly label: string } & (
  | { readonly kind: "value"; readonly expression: Expression }
  | { readonly kind: "poly"; readonly expression: Expression; readonly degree: number }
  | /** Several columns, numbered from 1. */ {
      readonly kind: "basis";
      readonly columns: readonly Expression[];
    }
  | FactorVariable
);

export interface FactorVariable {
  readonly kind: "factor";
  /** It gives text. */
  readonly expression: Expression;
  readonly reference?: string;
  /** Set where a column is a factor only because it holds text. */
  readonly guessed?: boolean;
  /** Set for `i()`: what its columns' names begin with, the levels that get no column, and the value by level. */
  readonly indicators?: {
    readonly prefix: string;
    readonly omitted: readonly string[];
    readonly slope?: Labelled;
  };
}

export interface Labelled {
  readonly label: string;
  readonly expression: Expression;
}

/** A formula with its operators and `.` expanded. */
export interface Terms {
  readonly response: Labelled;
  readonly intercept: boolean;
  /** The formula has a `.`, even if no term is left of it. */
  readonly usesDot: boolean;
  /** Those that some term uses, in order of first mention. */
  readonly variables: readonly Variable[];
  /** Indices into `variables`. In R's order: main effects, then pairs, and so on. */
  readonly terms: readonly (readonly number[])[];
  /** The terms before and after the second "~", in the same form. */
  readonly endogenous: readonly (readonly number[])[];
  readonly instruments: readonly (readonly number[])[];
  /** The columns of each absorbed effect. */
  readonly absorbed: readonly (readonly string[])[];
}

/** Something that a formula takes from a whole column: its mean, deviation or range, or quantiles at these shares. */
export interface Statistic {
  /** Such as "mean(x)". Its values are kept under this name. */
  readonly name: string;
  readonly argument: Expression;
  readonly figure: "mean" | "sd" | "range" | readonly number[];
}

/** What a formula needs to know of a table. */
export interface Columns {
  /** What `.` stands for, before the columns of the formula's other parts are taken out. */
  readonly dot: readonly string[];
  /** The table's own spelling of a name; throws where there is no such column. */
  resolve(name: string): string;
  typeOf(column: string): FieldType;
  /** The name under which a column's value from `steps` earlier is read. */
  lagged(column: string, steps: number): string;
  /** The values of a statistic, if they are known yet. `ready` says that its argument awaits no other. */
  statistic(wanted: Statistic, ready: boolean): readonly number[] | undefined;
}
