import type { Column, LabelColumn } from "../data/source.ts";
import { dateOf } from "./calendar.ts";
import {
  type Expression,
  isText,
  type NumberExpression,
  operandsOf,
  type Read,
  type TextExpression,
} from "./expression.ts";
import { chooseLabels, compareLabels, mapLabels, spellLevels } from "./labels.ts";
import { applyFunction, applyOperator, applyPieces, cutCodes, type Located, locate } from "./loops.ts";

/**
 * Computes expressions on some rows. A value that is missing or undefined is NaN, or has no label; `missing` tells
 * the two apart.
 *
 * @example
 * new Evaluator(2, () => Float64Array.of(1, 4)).numbers(squareRootOfX); // [1, 2]
 */
export class Evaluator {
  #located?: Map<readonly number[], Located>;

  constructor(
    readonly rows: number,
    readonly read: (column: Read) => Column,
  ) {}

  /** The result is `into` if that is given. Otherwise it may be one of the columns itself. */
  numbers(expression: Expression, into?: Float64Array): Float64Array {
    if (expression.kind === "column") {
      const column = this.read({ name: expression.name, as: "number" }) as Float64Array;
      into?.set(column);
      return into ?? column;
    }
    const out = into ?? new Float64Array(this.rows);
    this.#compute(expression as Exclude<NumberExpression, { kind: "column" }>, out);
    return out;
  }

  labels(text: Expression): LabelColumn {
    const expression = text as TextExpression;
    switch (expression.kind) {
      case "labels":
        return this.read({ name: expression.name, as: "label" }) as LabelColumn;
      case "text":
        return { codes: new Int32Array(this.rows), labels: [expression.value] };
      case "chooseText":
        return chooseLabels(
          this.numbers(expression.test),
          this.labels(expression.left),
          this.labels(expression.right),
        );
      case "spell":
        return spellLevels(this.numbers(expression.argument), expression.type);
      case "cut":
        return { codes: cutCodes(expression, this.numbers(expression.argument)), labels: expression.labels };
    }
  }

  /** 1 on the rows where the value is missing because a cell is, and not undefined as the log of −1 is. */
  missing(expression: Expression): Uint8Array {
    const marks = this.#lacking(expression);
    if (expression.kind === "absent" || expression.kind === "column" || expression.kind === "labels")
      return marks;
    if (!marks.includes(1)) return marks;
    const causes = operandsOf(expression).map((operand) => this.missing(operand));
    if ("test" in expression) {
      const test = this.numbers(expression.test);
      return marks.map((_, row) => causes[test[row] === 1 ? 1 : test[row] === 0 ? 2 : 0][row]);
    }
    if (expression.kind === "cut") {
      const undefinedOrMissing = this.#lacking(expression.argument);
      return marks.map((mark, row) => (undefinedOrMissing[row] ? causes[0][row] : mark));
    }
    const [first = new Uint8Array(this.rows), second = first] = causes;
    for (let row = 0; row < marks.length; row++) marks[row] &= first[row] | second[row];
    return marks;
  }

  #lacking(expression: Expression): Uint8Array {
    const marks = new Uint8Array(this.rows);
    if (isText(expression)) {
      const { codes } = this.labels(expression);
      for (let row = 0; row < marks.length; row++) marks[row] = +(codes[row] < 0);
    } else {
      const values = this.numbers(expression);
      for (let row = 0; row < marks.length; row++) marks[row] = +Number.isNaN(values[row]);
    }
    return marks;
  }

  #compute(expression: Exclude<NumberExpression, { kind: "column" }>, out: Float64Array): void {
    switch (expression.kind) {
      case "number":
      case "absent":
        out.fill(expression.kind === "number" ? expression.value : Number.NaN);
        break;
      case "negate":
        applyOperator("-", Float64Array.of(0), this.#operand(expression.argument, out), out);
        break;
      case "call":
        applyFunction(expression.name, this.#column(expression.argument, out), out);
        break;
      case "binary": {
        const left = this.#operand(expression.left, out);
        applyOperator(
          expression.operator,
          left,
          this.#operand(expression.right, left === out ? undefined : out),
          out,
        );
        break;
      }
      case "compareText":
        compareLabels(expression.operator, this.labels(expression.left), this.labels(expression.right), out);
        break;
      case "choose":
        choose(
          this.#column(expression.test, out),
          this.numbers(expression.left),
          this.numbers(expression.right),
          out,
        );
        break;
      case "isMissing":
        out.set(this.#lacking(expression.argument));
        break;
      case "among":
        this.#among(expression.argument, new Set(expression.values), out);
        break;
      case "readDate":
        mapLabels(this.labels(expression.argument), dateOf, Number.NaN, out);
        break;
      case "piecewise": {
        this.#located ??= new Map();
        const located =
          this.#located.get(expression.knots) ?? locate(expression, this.#column(expression.argument, out));
        this.#located.set(expression.knots, located);
        applyPieces(expression, located, out);
      }
    }
  }

  /** A column of the data is used where it lies. Anything else is computed into `spare`. */
  #column(expression: Expression, spare?: Float64Array): Float64Array {
    return this.numbers(expression, expression.kind === "column" ? undefined : spare);
  }

  #operand(expression: Expression, spare?: Float64Array): Float64Array {
    return expression.kind === "number" ? Float64Array.of(expression.value) : this.#column(expression, spare);
  }

  #among(argument: Expression, wanted: ReadonlySet<number | string>, out: Float64Array): void {
    if (isText(argument)) mapLabels(this.labels(argument), (label) => +wanted.has(label), 0, out);
    else {
      const values = this.#column(argument, out);
      for (let row = 0; row < out.length; row++) out[row] = +wanted.has(values[row]);
    }
  }
}

function choose(test: Float64Array, yes: Float64Array, no: Float64Array, out: Float64Array): void {
  for (let row = 0; row < out.length; row++)
    out[row] = test[row] === 1 ? yes[row] : test[row] === 0 ? no[row] : Number.NaN;
}

/** The value of an expression that reads no column. */
export function evaluateConstant(expression: Expression): number {
  return new Evaluator(1, () => new Float64Array(1)).numbers(expression)[0];
}
