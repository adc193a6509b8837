import { type MomentsInput, momentsTask } from "../accumulate/first-pass.ts";
import { type DescribeInput, describeTask } from "../api/describe-task.ts";
import type { Task } from "../data/source.ts";
import { type RowInput, rowTask } from "../inference/row-task.ts";
import { rebuildPredictionTask } from "../output/prediction-lines.ts";

/** A task from its portable description, for another thread. */
export function rebuildTask({ name, input }: NonNullable<Task<unknown>["portable"]>): Task<unknown> {
  if (name === "moments") return momentsTask(input as MomentsInput);
  if (name === "rows") return rowTask(input as RowInput);
  if (name === "describe") return describeTask(input as DescribeInput);
  if (name === "prediction-lines") return rebuildPredictionTask(input);
  throw new TypeError(`No task is called ${name}.`);
}
