// A formula's expressions as SQL. A missing value is NULL. An undefined one is NaN or, among labels, the empty text.
import { LeastsqError } from "../core/error.ts";
import { quote } from "../core/text.ts";
import type { LabelColumn } from "../data/source.ts";
import type { Input } from "../design/inputs.ts";
import { Evaluator, evaluateConstant } from "../formula/evaluate.ts";
import {
  type Cut,
  type Expression,
  isText,
  makesMissing,
  type NumberExpression,
  operandsOf,
  type Read,
  readsOf,
  type TextExpression,
} from "../formula/expression.ts";
import { spellExpression } from "../formula/spelling.ts";
import { call, combine, compare, piecewise, round } from "./arithmetic.ts";
import type { Dialect } from "./dialects.ts";
import { anyOf, joinSql, only, type Sql, sql } from "./statement.ts";

const ISO_DATE = "^[0-9]{4}-[0-9]{2}-[0-9]{2}$";
/** The operators that give NaN only where an operand is NaN. */
const NEVER_UNDEFINED = ["==", "!=", "<", "<=", ">", ">=", "&", "|", "pmin", "pmax", "round"];

export class Translator {
  /** `columns` has each input. A label that an expression reads is already cleaned. */
  constructor(
    readonly dialect: Dialect,
    readonly inputs: readonly Input[],
    readonly columns: readonly Sql[],
  ) {}

  inputOf({ name, as }: Read): number {
    return this.inputs.findIndex((input) => input.name === name && input.as === as);
  }

  number(given: Expression): Sql {
    const { dialect } = this;
    const { number } = dialect;
    const truth = (condition: Sql) => sql`CASE WHEN ${condition} THEN ${number(1)} ELSE ${number(0)} END`;
    const expression = given as NumberExpression;
    switch (expression.kind) {
      case "number":
        return sql`${number(expression.value)}`;
      case "absent":
        return sql`CAST(NULL AS double precision)`;
      case "column":
        return this.columns[this.inputOf({ name: expression.name, as: "number" })];
      case "negate":
        return sql`(0 - ${this.number(expression.argument)})`;
      case "call":
        return call(dialect, expression.name, this.number(expression.argument));
      case "binary": {
        const { operator, left, right } = expression;
        if (operator === "round") return round(dialect, this.number(left), evaluateConstant(right));
        const [a, b] = [this.number(left), this.number(right)];
        return combine(
          dialect,
          operator,
          a,
          b,
          [a, b].filter((_, side) => canBeUndefined(side ? right : left)),
        );
      }
      case "compareText": {
        const sides = [expression.left, expression.right];
        const [a, b] = sides.map((side) => this.text(side));
        const faults = [a, b]
          .filter((_, side) => canBeUndefined(sides[side]))
          .map((side) => sql`${side} = ''`);
        const result = compare(dialect, expression.operator, this.#bytes(a), this.#bytes(b));
        return faults.length > 0
          ? sql`CASE WHEN ${anyOf(faults)} THEN ${number(NaN)} ELSE ${result} END`
          : result;
      }
      case "choose": {
        const [test, yes, no] = operandsOf(expression).map((operand) => this.number(operand));
        return sql`CASE ${test} WHEN 1 THEN ${yes} WHEN 0 THEN ${no} ELSE ${test} END`;
      }
      case "isMissing": {
        const value = this.value(expression.argument);
        return truth(sql`${value} IS NULL OR ${this.isUndefined(expression.argument, value)}`);
      }
      case "among": {
        const items = expression.values.map((item) =>
          typeof item === "string" ? dialect.text(item) : number(item),
        );
        return truth(
          items.length > 0 ? sql`${this.value(expression.argument)} IN (${items.join(", ")})` : sql`false`,
        );
      }
      case "readDate": {
        const text = this.text(expression.argument);
        const days = sql`CAST(${dialect.daysOf(sql`CAST(${text} AS date)`)} AS double precision)`;
        return sql`CASE WHEN ${dialect.matches(text, ISO_DATE)} THEN ${days} WHEN ${text} IS NOT NULL THEN ${number(NaN)} END`;
      }
      case "piecewise":
        return piecewise(dialect, expression, this.number(expression.argument));
    }
  }

  text(given: Expression): Sql {
    const { dialect } = this;
    const expression = given as TextExpression;
    if (readsOf(expression).length === 0 && !makesMissing(expression)) {
      const { codes, labels } = new Evaluator(1, () => new Float64Array(1)).labels(expression) as LabelColumn;
      return sql`${dialect.text(labels[codes[0]] ?? "")}`;
    }
    const pick = (test: Sql, yes: Sql | string, no: Sql | string) =>
      sql`CASE WHEN ${test} = 1 THEN ${yes} WHEN ${test} = 0 THEN ${no} WHEN ${test} IS NOT NULL THEN '' END`;
    if (expression.kind === "chooseText")
      return pick(this.number(expression.test), this.text(expression.left), this.text(expression.right));
    if (expression.kind === "cut") return this.#cut(expression);
    if (expression.kind === "spell" && expression.type === "boolean")
      return pick(this.number(expression.argument), "'TRUE'", "'FALSE'");
    if (expression.kind === "spell" && expression.argument.kind === "absent")
      return sql`CAST(NULL AS varchar)`;
    if (expression.kind === "labels") {
      const input = this.inputOf({ name: expression.name, as: "label" });
      if (this.inputs[input].type === "text") return this.columns[input];
      if (this.inputs[input].type === "boolean") return sql`upper(${this.columns[input]})`;
    }
    throw new LeastsqError(
      "UNSUPPORTED",
      `${quote(spellExpression(expression))} is used as text here, and a database spells numbers and dates in its own way.`,
      { remedy: "Make the whole value a column of a view, or use it as a number." },
    );
  }

  value(expression: Expression): Sql {
    return isText(expression) ? this.text(expression) : this.number(expression);
  }

  /** A computed factor's text. A number is sent as a double, for the client to spell. */
  level(expression: Expression): Sql {
    if (expression.kind !== "spell" || expression.type === "boolean")
      return this.#bytes(this.text(expression));
    const { dialect } = this;
    const value = this.number(expression.argument);
    const sent = sql`CAST(${dialect.send(value)} AS varchar)`;
    return sql`CASE WHEN abs(${value}) < ${dialect.number(Infinity)} THEN ${sent} WHEN ${value} IS NOT NULL THEN '' END`;
  }

  /** `value` is the expression's. */
  isUndefined(expression: Expression, value: Sql): Sql {
    if (!canBeUndefined(expression)) return sql`false`;
    return isText(expression) ? sql`${value} = ''` : this.dialect.isNaN(value);
  }

  /** The input to blame where an expression is missing: the first that the row lacks, or else the first. */
  blame(expression: Expression): Sql {
    const inputs = [...new Set(readsOf(expression).map((read) => this.inputOf(read)))];
    const cases = inputs.map((input) => only(sql`${this.columns[input]} IS NULL`, String(input)));
    return sql`coalesce(${joinSql([...cases, "NULL", String(inputs[0] ?? -1)], ", ")})`;
  }

  #cut({ argument, breaks, labels, closed, bothEnds }: Cut): Sql {
    const { number, text } = this.dialect;
    const x = this.number(argument);
    const cases = labels.map((label, at) => {
      const above = closed === "left" || (bothEnds && at === 0) ? ">=" : ">";
      const below = closed === "right" || (bothEnds && at === labels.length - 1) ? "<=" : "<";
      return sql`WHEN ${x} ${above} ${number(breaks[at])} AND ${x} ${below} ${number(breaks[at + 1])} THEN ${text(label)}`;
    });
    return sql`CASE WHEN ${this.isUndefined(argument, x)} THEN '' ${joinSql(cases, " ")} END`;
  }

  /** Text that is compared by its bytes, even if it comes from literals alone. */
  #bytes(text: Sql): Sql {
    const [before, after] = this.dialect.label("\0").split("\0");
    return sql`${before}${text}${after}`;
  }
}

function canBeUndefined(expression: Expression): boolean {
  const { kind } = expression;
  if (kind === "isMissing" || kind === "among") return false;
  if (kind === "number") return Number.isNaN(expression.value);
  if (kind === "binary" && !NEVER_UNDEFINED.includes(expression.operator)) return true;
  return (
    ["call", "readDate", "piecewise", "spell"].includes(kind) || operandsOf(expression).some(canBeUndefined)
  );
}
