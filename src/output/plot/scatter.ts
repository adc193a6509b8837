import type { Analysis } from "../../api/plan.ts";
import { LeastsqError } from "../../core/error.ts";
import { checkOptions, isText, type Rules } from "../../core/options.ts";
import { quote, suggest } from "../../core/text.ts";
import { byCodePoint } from "../../formula/labels.ts";
import type { ModelColumn } from "../../inference/result.ts";
import { type Axis, dateAxis, extent, linearAxis, namedAxis } from "./axis.ts";
import { type Chart, makeChart } from "./chart.ts";
import { PICTURE_RULES, type PictureOptions } from "./options.ts";
import { Panel } from "./panel.ts";
import { pair, rowDots, sampleNote } from "./points.ts";
import { makeSheet } from "./sheet.ts";
import { analysisOf } from "./subject.ts";

export interface ScatterOptions extends PictureOptions {
  /** The predictor to draw; the first unless given. */
  readonly column?: string;
}

export const SCATTER_RULES: Rules<ScatterOptions> = { ...PICTURE_RULES, column: isText };

/** The response against one predictor. */
export function scatterChart(analysis: Analysis, options: ScatterOptions = {}): Chart {
  checkOptions(options, SCATTER_RULES);
  const { model, sample } = analysisOf(analysis);
  const names = model.columns.map(({ name }) => name);
  if (names.length === 0) {
    throw new LeastsqError("UNSUPPORTED", "The model has no predictor to draw.", {
      remedy: "Add one to the formula.",
    });
  }
  const { column = names[0] } = options;
  const index = names.indexOf(column);
  if (index < 0) {
    throw new LeastsqError("UNKNOWN_COLUMN", `The model has no predictor ${quote(column)}.`, {
      remedy: suggest(column, names),
      value: column,
    });
  }
  const { axis, positions } = placeColumn(
    drawnColumn(model.columns[index], sample.columns[index].values),
    sample.columns[index].values,
  );
  const sheet = makeSheet(options, {
    title: `${model.response} against ${column}`,
    footnote: sampleNote(sample),
  });
  const panel = new Panel(sheet, axis, linearAxis(model.response, extent(sample.observed)), options);
  return makeChart(sheet, [
    panel.axes,
    panel.layer(rowDots(panel, pair(positions, sample.observed), sheet.palette)),
  ]);
}

/** Of text that only a condition reads, a model knows just the levels that the formula names. The rows tell the rest. */
export function drawnColumn(column: ModelColumn, values: Float64Array | readonly string[]): ModelColumn {
  if (column.type !== "levels" || !column.partial) return column;
  return { ...column, levels: [...new Set(values as readonly string[])].sort(byCodePoint) };
}

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** The axis for a predictor, and where each row lies along it. */
export function placeColumn(
  column: ModelColumn,
  values: Float64Array | readonly string[],
): { axis: Axis; positions: ArrayLike<number> } {
  const categorical = column.type === "levels" || column.type === "boolean";
  if (!categorical) {
    const axisOf = column.type === "date" ? dateAxis : linearAxis;
    // A single date is widened by a day; a tenth of its value would be years.
    const ends =
      column.min < column.max || column.type !== "date"
        ? [column.min, column.max]
        : [column.min - 1, column.max + 1];
    return { axis: axisOf(column.name, extent(ends)), positions: values as Float64Array };
  }
  const names = column.type === "levels" ? column.levels : ["FALSE", "TRUE"];
  const numbers = new Map(names.map((name, index) => [name, index]));
  // Multiples of the golden ratio spread the rows of a level evenly, and the same way every time.
  const positions = Array.from<string | number, number>(
    values,
    (value, row) => (numbers.get(String(value)) ?? Number(value)) + (((row * GOLDEN_RATIO) % 1) - 0.5) * 0.44,
  );
  return { axis: namedAxis(column.name, names), positions };
}
