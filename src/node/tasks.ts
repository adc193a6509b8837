import { type MomentsInput, momentsTask } from "../accumulate/first-pass.ts";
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
import type { WorkerTools } from "../run/threads.ts";
import { rebuildTogether } from "../run/together.ts";

type Move = WorkerTools["move"];

const TASKS: Record<string, (input: never, move?: Move) => Task<unknown>> = {
  // These are called through arrows so that a worker loads their code only if it needs them.
  statistics: (input) => statisticsTask(input),
  "second-pass": (input) => secondPassTask(input),
  "shared-moments": (input) => sharedTask(input),
  together: (members, move) => rebuildTogether(members, (member) => rebuildTask(member, move)),
  count: (input) => countTask(input),
  moments(input: MomentsInput, move) {
    const task = momentsTask(input);
    return {
      run(batch) {
        const result = task.run(batch);
        if (result.levels) move?.(result.levels.room.buffer as ArrayBuffer);
        return result;
      },
    };
  },
  "group-rows": (input) => groupRowsTask(input),
  describe: describeTask,
  score(input: ScoreInput & { model: unknown }) {
    const model = loadModel(input.model);
    return { run: scoreTask(Model.fitted(model), Model.predictor(model), input) };
  },
  "prediction-lines": rebuildPredictionTask,
};

/** A task from its portable description, for another thread. Large buffers of its results are given to `move`. */
export function rebuildTask(
  { name, input }: NonNullable<Task<unknown>["portable"]>,
  move?: Move,
): Task<unknown> {
  return TASKS[name](input as never, move);
}
