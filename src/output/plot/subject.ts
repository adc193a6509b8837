import type { Analysis } from "../../api/plan.ts";
import { LeastsqError } from "../../core/error.ts";
import { quote } from "../../core/text.ts";
import type { CostFunction } from "../../estimate/cost.ts";
import type { RowSample } from "../../inference/row-figures.ts";
import type { Model } from "../../model/model.ts";

/** Anything that a picture can be drawn from. */
export type Subject = Analysis | Model | CostFunction;

function has(subject: unknown, name: string): boolean {
  return typeof subject === "object" && subject !== null && name in subject;
}

export function isCostFunction(subject: Subject): subject is CostFunction {
  return has(subject, "descend");
}

export function isModel(value: unknown): value is Model {
  return has(value, "costFunction");
}

export function modelOf(subject: Subject): Model {
  const model = has(subject, "model") ? (subject as Analysis).model : subject;
  if (isModel(model)) return model;
  throw new LeastsqError("BAD_USAGE", `This picture needs a model, and this is ${quote(subject)}.`, {
    remedy: "Pass what fit, analyze or loadModel returns.",
  });
}

export function analysisOf(subject: Subject): Analysis {
  const model = modelOf(subject);
  if (has(subject, "sample")) return { model, sample: (subject as Analysis).sample };
  throw new LeastsqError("NEEDS_ROWS", "This picture draws rows, and a model holds none.", {
    remedy: "Pass what analyze or analyzeFile returns.",
  });
}

/** Whether every coefficient that was estimated has a standard error, as bands need. */
export function hasErrors({ coefficients }: Model): boolean {
  return coefficients.every(({ estimate, stdError }) => estimate === null || stdError !== null);
}

export function sampleOf(subject: Subject): RowSample | undefined {
  return has(subject, "sample") ? (subject as Analysis).sample : undefined;
}
