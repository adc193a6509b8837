import { momentsTask } from "../accumulate/first-pass.ts";
import { countTask } from "../accumulate/folds.ts";
import { describeTask } from "../api/describe-task.ts";
import type { Task } from "../data/source.ts";
import { statisticsTask } from "../design/statistics.ts";
import { secondPassTask } from "../inference/second-pass/task.ts";
import { rebuildPredictionTask } from "../output/prediction-lines.ts";

const TASKS: Record<string, (input: never) => Task<unknown>> = {
  statistics: statisticsTask,
  count: countTask,
  moments: momentsTask,
  "second-pass": secondPassTask,
  describe: describeTask,
  "prediction-lines": rebuildPredictionTask,
};

/** A task from its portable description, for another thread. */
export function rebuildTask({ name, input }: NonNullable<Task<unknown>["portable"]>): Task<unknown> {
  return TASKS[name](input as never);
}
