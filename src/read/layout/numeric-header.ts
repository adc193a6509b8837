import { isIndexed, type Line, type Shape } from "./shape.ts";

/** A "likely" verdict comes with a warning; "unclear" is an error. */
type Verdict = "data" | "likely data" | "likely names" | "unclear";

const PERIOD = /^(?:19|20)\d\d(?:-\d\d-\d\d)?$/;
const WHOLE = /^-?\d+$/;

/** Whether a first row that holds values is nevertheless the header, as a row of years is. */
export function judgeFirstRow(line: Line, below: readonly Line[], shape: Shape): Verdict {
  const columns = shape.where(line, "value");
  const values = columns.map((column) => line.cells[column]);
  const words = shape.where(line, "word").map((column) => line.cells[column]);
  const standsOut = (pattern: RegExp) =>
    values.every((text) => pattern.test(text)) &&
    columns.every(
      (column) => below.filter(({ cells }) => pattern.test(cells[column])).length * 2 < below.length,
    );
  const steps = new Set(values.slice(1).map((text, at) => Number(text) - Number(values[at])));
  const isSeries = steps.size === 1 && !steps.has(0);
  const isLabelled = line.kinds.includes("word") || isIndexed(line);

  if (standsOut(PERIOD)) {
    if (words.length > 0 || (isLabelled && (isSeries || values.length > 2))) return "likely names";
    return isSeries ? "unclear" : "likely data";
  }
  // pandas numbers the columns of an unnamed frame from 0.
  if (isIndexed(line) && shape.filled[0] === 0 && values.every((text, at) => text === String(at)))
    return "likely names";
  if (isSeries && standsOut(WHOLE)) {
    if (words.length > 0) return "likely names";
    return values.length > 2 ? "unclear" : "likely data";
  }
  // Wavelengths or doses rise from column to column, and are on another scale than the readings below them.
  const sizeOf = (text = "") => Math.abs(Number(text.replace(",", ".")));
  const rises =
    values.length > 2 && values.every((text, at) => at === 0 || sizeOf(text) > sizeOf(values[at - 1]));
  const dwarfs = (column: number) =>
    !below.some(({ cells }) => 10 * sizeOf(cells[column]) >= sizeOf(line.cells[column]));
  if (words.length > values.length) return "likely names";
  if (rises && below.length > 2 && columns.every(dwarfs)) return "unclear";
  // A word with digits in it is a slip such as 12o3, which is reported if its column is used.
  return words.some((text) => !/\d/.test(text)) ? "unclear" : "data";
}
