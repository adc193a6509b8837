import { type Expression, operandsOf } from "./expression.ts";
import { quoteName, type Syntax } from "./syntax.ts";

/** As R prints a number: 15 digits, and with an exponent where that is shorter. */
export function spellNumber(value: number): string {
  if (value < 0) return `-${spellNumber(-value)}`;
  if (!Number.isFinite(value)) return "Inf";
  const [digits, exponent] = Number(value.toPrecision(15)).toExponential().split("e");
  const scientific = `${digits}e${exponent.replace(/^(.)(.)$/, "$10$2")}`;
  const decimals = digits.replace(".", "").length - 1 - Number(exponent);
  if (Math.abs(Number(exponent)) > 20) return scientific;
  const fixed = value.toFixed(Math.max(0, decimals));
  return fixed.length > scientific.length ? scientific : fixed;
}

/** The operators that R prints without spaces. */
const TIGHT = ["/", "^", ":", "%%", "%/%"];

/** A piece of a formula as R prints it, but without backticks. `names` has the table's spelling of each column. */
export function spellSyntax(node: Syntax, names: ReadonlyMap<Syntax, string>): string {
  const { kind, text } = node;
  if (kind === "name") return names.get(node) ?? text;
  if (kind === "number") return spellNumber(Number(text));
  if (kind === "string") return JSON.stringify(text);
  const operands = node.operands.map((operand) => spellSyntax(operand, names));
  if (kind === "call") return `${text}(${operands.join(", ")})`;
  if (text === "(") return `(${operands[0]})`;
  return operands.length < 2
    ? text + operands.join("")
    : operands.join(TIGHT.includes(text) ? text : ` ${text} `);
}

/** A text that tells an expression from every other, however it was written. Saved files name values by it. */
export function spellExpression(expression: Expression): string {
  const operands = operandsOf(expression);
  const call = (name: string, ...settings: string[]) =>
    `${name}(${[...operands.map(spellExpression), ...settings].join(", ")})`;
  const list = (values: readonly (number | string)[]) =>
    `c(${values.map((value) => (typeof value === "string" ? JSON.stringify(value) : value)).join(", ")})`;
  switch (expression.kind) {
    case "number":
      return String(expression.value);
    case "text":
      return JSON.stringify(expression.value);
    case "absent":
      return "NA";
    case "column":
    case "labels":
      return quoteName(expression.name);
    case "negate":
      return `-(${spellExpression(expression.argument)})`;
    case "call":
      return call(expression.name);
    case "binary":
    case "compareText":
      return /^\w/.test(expression.operator)
        ? call(expression.operator)
        : operands.map(bracketed).join(` ${expression.operator} `);
    case "choose":
    case "chooseText":
      return call("ifelse");
    case "isMissing":
      return call("is.na");
    case "among":
      return `${bracketed(expression.argument)} %in% ${list(expression.values)}`;
    case "readDate":
      return call("as.Date");
    case "spell":
      return call("as.character");
    case "piecewise":
      return expression.name;
    case "cut":
      return call(
        "cut",
        list(expression.breaks),
        list(expression.labels),
        expression.closed,
        String(expression.bothEnds),
      );
  }
}

function bracketed(operand: Expression): string {
  const text = spellExpression(operand);
  return "operator" in operand || operand.kind === "among" ? `(${text})` : text;
}
