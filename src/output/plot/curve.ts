import type { Analysis } from "../../api/plan.ts";
import { LeastsqError } from "../../core/error.ts";
import { DAY } from "../../data/cells/dates.ts";
import type { ModelColumn } from "../../inference/result.ts";
import type { Model } from "../../model/model.ts";
import { spaced } from "./axis.ts";
import { drawnColumn } from "./scatter.ts";

/** A model of one predictor, evaluated along that predictor's axis. */
export interface Curve {
  readonly x: readonly number[];
  readonly fit: readonly number[];
  /** The widest first. */
  readonly bands: readonly Band[];
}

export interface Band {
  readonly interval: "confidence" | "prediction";
  readonly lower: readonly number[];
  readonly upper: readonly number[];
}

/** Whether a prediction follows from the value of one column, with no effects to look up. */
export function hasCurve(model: Model): boolean {
  return model.columns.length === 1 && !model.absorbed;
}

/** `level` is that of the bands; without one there are none. */
export function traceCurve({ model, sample }: Analysis, level: number | undefined): Curve {
  const column = drawnColumn(model.columns[0], sample.columns[0].values);
  if (column.type === "levels") return evaluate(model, [...column.levels.keys()], column.levels, level);
  if (column.type === "boolean") return evaluate(model, [0, 1], [0, 1], level);

  const at = (places: readonly number[]) => {
    const x = [...new Set(places)].sort((one, other) => one - other);
    return evaluate(model, x, x, level);
  };
  // Even steps alone would miss the bend of log(x) where most of the rows are.
  const sorted = (sample.columns[0].values as Float64Array).filter(Number.isFinite).sort();
  const observed = (count: number) =>
    spaced([0, sorted.length - 1], count).map((rank) => sorted[Math.round(rank)]);
  try {
    return at([...spaced([column.min, column.max], 81), ...observed(21)]);
  } catch (error) {
    // A transform such as 1/x can be undefined between rows on which it is defined, and a computed level unknown.
    if (!(error instanceof LeastsqError) || !["BAD_VALUE", "UNKNOWN_LEVEL"].includes(error.code)) throw error;
    return at(observed(200));
  }
}

function evaluate(
  model: Model,
  x: number[],
  values: readonly (number | string)[],
  level: number | undefined,
): Curve {
  const rows = { [model.columns[0].name]: cellsOf(model.columns[0], values) };
  // With weights, how far a new row may stray depends on its weight, so there is no one prediction band.
  const intervals =
    model.weights === undefined ? (["prediction", "confidence"] as const) : (["confidence"] as const);
  const bands = (level === undefined ? [] : intervals).map((interval) => {
    const ends = model.predictInterval(rows, { interval, level });
    return { interval, lower: ends.map(({ lower }) => lower), upper: ends.map(({ upper }) => upper) };
  });
  return { x, fit: model.predict(rows), bands };
}

/** The values of a sample's column as `predict` takes them. */
export function cellsOf({ type }: ModelColumn, values: readonly (number | string)[]) {
  if (type === "date") return values.map((days) => new Date(Math.round(Number(days) * DAY)));
  return type === "boolean" ? values.map((value) => value === 1) : values;
}
