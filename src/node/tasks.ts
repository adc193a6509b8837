import { momentsTask } from "../accumulate/first-pass.ts";
import { countTask } from "../accumulate/folds.ts";
import { groupRowsTask } from "../accumulate/groups/group-rows.ts";
import { sharedTask } from "../accumulate/shared-pass.ts";
import { describeTask } from "../api/describe-task.ts";
import type { Task } from "../data/source.ts";
import { statisticsTask } from "../design/statistics.ts";
import { secondPassTask } from "../inference/second-pass/task.ts";
import { Model } from "../model/model.ts";
import { loadModel } from "../model/saved/load-model.ts";
import { type ScoreInput, scoreTask } from "../model/score.ts";
import { rebuildPredictionTask } from "../output/prediction-lines.ts";
import { rebuildTogether } from "../run/together.ts";

const TASKS: Record<string, (input: never) => Task<unknown>> = {
  statistics: statisticsTask,
  count: countTask,
  moments: momentsTask,
  "shared-moments": sharedTask,
  together: (members) => rebuildTogether(members, rebuildTask),
  "second-pass": secondPassTask,
  "group-rows": groupRowsTask,
  describe: describeTask,
  score(input: ScoreInput & { model: unknown }) {
    const model = loadModel(input.model);
    return { run: scoreTask(Model.fitted(model), Model.predictor(model), input) };
  },
  "prediction-lines": rebuildPredictionTask,
};

/** A task from its portable description, for another thread. */
export function rebuildTask({ name, input }: NonNullable<Task<unknown>["portable"]>): Task<unknown> {
  return TASKS[name](input as never);
}
