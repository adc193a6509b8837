export type FunctionName = "log" | "log1p" | "log2" | "log10" | "exp" | "sqrt" | "abs";
export type Operator = "+" | "-" | "*" | "/" | "^";

/** Arithmetic on the columns of one row. */
export type Expression =
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "column"; readonly name: string }
  | { readonly kind: "negate"; readonly argument: Expression }
  | { readonly kind: "call"; readonly name: FunctionName; readonly argument: Expression }
  | {
      readonly kind: "binary";
      readonly operator: Operator;
      readonly left: Expression;
      readonly right: Expression;
    };

/** One ingredient of a term. `label` is R's spelling of it without backticks, such as "log(x + 1)". */
export type Variable = { readonly label: string } & (
  | /** A column or arithmetic. A bare column of text or booleans becomes categorical in the design. */
  { readonly kind: "value"; readonly expression: Expression }
  | { readonly kind: "factor"; readonly column: string; readonly reference?: string }
  | { readonly kind: "poly"; readonly expression: Expression; readonly degree: number }
);

/** A formula with its operators and `.` expanded. */
export interface Terms {
  readonly response: { readonly label: string; readonly expression: Expression };
  readonly intercept: boolean;
  /** The formula has a `.`, even if no term is left of it. */
  readonly usesDot: boolean;
  /** Those that some term uses, in order of first mention. */
  readonly variables: readonly Variable[];
  /** Ascending indices into `variables`. In R's order: main effects, then pairs, and so on. */
  readonly terms: readonly (readonly number[])[];
  /** The terms before and after the second "~", in the same form. */
  readonly endogenous: readonly (readonly number[])[];
  readonly instruments: readonly (readonly number[])[];
  /** The columns of each absorbed effect. */
  readonly absorbed: readonly (readonly string[])[];
}

/** What a formula needs to know of a table. */
export interface Columns {
  /** What `.` stands for, before the response's columns are taken out. */
  readonly dot: readonly string[];
  /** The table's own spelling of a name; throws where there is no such column. */
  resolve(name: string): string;
}
