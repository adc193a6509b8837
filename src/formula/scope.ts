import { LeastsqError } from "../core/error.ts";
import { quote } from "../core/text.ts";
import type { FieldType } from "../data/source.ts";
import { binary, constant, type Expression } from "./expression.ts";
import { prefixRemedy } from "./habits.ts";
import { spellExpression, spellSyntax } from "./spelling.ts";
import { backtickRemedy, type Fail, failIn, type Subject, type Syntax } from "./syntax.ts";
import type { Columns, Statistic } from "./terms.ts";

/** An expression with what it holds. "empty" is NA, or a column that showed no value, and goes with any type. */
export interface Value {
  readonly expression: Expression;
  readonly type: FieldType;
}

/** Where a piece of syntax stands. */
export interface Context {
  readonly scope: Scope;
  /** How many steps of time earlier its columns are read. */
  readonly steps: number;
  /** Compiles a piece within this one. */
  value(node: Syntax, steps?: number): Value;
}

const MOST_PIECES = 50_000;

/** One text being read against the columns of a table. */
export class Scope {
  readonly fail: Fail;
  #pieces = 0;
  readonly #spellings = new Map<Syntax, string>();

  constructor(
    readonly text: string,
    readonly columns: Columns,
    readonly subject: Subject = "formula",
  ) {
    this.fail = failIn(text, columns.dot, subject);
  }

  /** The table's spelling of a name. */
  column(node: Syntax): string {
    try {
      const name = this.columns.resolve(node.text);
      this.#spellings.set(node, name);
      return name;
    } catch (error) {
      // "sepal-length" parses as a difference, and its first half is then an unknown column.
      const remedy =
        backtickRemedy(this.text, node.at, this.columns.dot) ??
        prefixRemedy(node.text, this.columns.dot) ??
        this.#quoteRemedy(node);
      if (!remedy || !isUnknownColumn(error)) throw error;
      throw new LeastsqError(error.code, error.problem, { remedy, place: error.place, value: error.value });
    }
  }

  /** In g == a, the name may be a level whose quotes were forgotten, or were taken by the shell. */
  #quoteRemedy({ at, text }: Syntax): string | undefined {
    const [, other] =
      /([\p{L}\p{N}._]+)`?\s*(?:[=!]=|%in%\s*c\([^)]*)\s*$/u.exec(this.text.slice(0, at)) ?? [];
    if (!other || !this.hasColumn(other) || this.columns.typeOf(other) !== "text") return undefined;
    return `If it is a level, put it in quotes: ${quote(text)}.`;
  }

  /** Counts a piece as compiled. `diff` compiles its argument twice, so nesting it could take without end. */
  count(node: Syntax): void {
    if (++this.#pieces <= MOST_PIECES) return;
    this.fail(
      node.at,
      "it expands to too many operations.",
      "Compute the value beforehand, as a column.",
      "LIMIT",
    );
  }

  hasColumn(name: string): boolean {
    try {
      this.columns.resolve(name);
      return true;
    } catch (error) {
      return !isUnknownColumn(error);
    }
  }

  /** R's name for a piece that has been compiled. */
  label(node: Syntax): string {
    return spellSyntax(node, this.#spellings);
  }

  /** A figure of a whole column, or NaN until it is known. */
  statistic(argument: Expression, figure: Statistic["figure"]): readonly number[] {
    const inner = spellExpression(argument);
    const name =
      typeof figure === "string" ? `${figure}(${inner})` : `quantile(${inner}, c(${figure.join(", ")}))`;
    const values = this.columns.statistic({ name, argument, figure }, !holdsPlaceholder([argument, figure]));
    return (
      values ??
      Array(typeof figure === "string" ? (figure === "range" ? 2 : 1) : figure.length).fill(Number.NaN)
    );
  }
}

function isUnknownColumn(error: unknown): error is LeastsqError {
  return error instanceof LeastsqError && error.code === "UNKNOWN_COLUMN";
}

/** A NaN among an expression's own numbers stands for a statistic that is not yet known. */
export function holdsPlaceholder(part: unknown): boolean {
  return typeof part === "object" && part !== null
    ? Object.values(part).some(holdsPlaceholder)
    : Number.isNaN(part);
}

export function asNumber({ expression, type }: Value, node: Syntax, { fail }: Scope): Expression {
  if (type !== "text") return expression;
  // A column of text is refused only if it comes to be read.
  if (expression.kind === "labels") return { kind: "column", name: expression.name };
  const remedy = "Put a column's name in backticks, as in `floor area`.";
  if (expression.kind === "text") fail(node.at, "text cannot stand here.", remedy);
  return fail(
    node.at,
    "this gives categories, and a number is needed.",
    'Write it as a term of its own, after "~".',
  );
}

/** A value as TRUE or FALSE. As in R, any number but 0 is TRUE. */
export function asCondition(value: Value, node: Syntax, scope: Scope): Expression {
  if (value.type === "boolean") return value.expression;
  if (value.type === "text" || value.type === "date") {
    scope.fail(
      node.at,
      "a condition is needed here.",
      'Compare it, as in g == "a" | g == "b", or g %in% c("a", "b").',
    );
  }
  return binary("!=", value.expression, constant(0));
}

/** A value as the labels of its levels. */
export function asText({ expression, type }: Value): Expression {
  if (expression.kind === "column") return { kind: "labels", name: expression.name };
  if (type === "text") return expression;
  return { kind: "spell", argument: expression, type: type === "empty" ? "number" : type };
}
