import type { ReadRequest, Source, SyncSource, Task } from "../data/source.ts";

export type AnySource = Source | SyncSource;

/** One reading of a source: `take` gets the task's result for each batch, in order. */
export interface Pass<Result> {
  readonly source: AnySource;
  readonly request: ReadRequest;
  readonly task: Task<Result>;
  /** A returned promise is awaited before the next batch, except where the rows are in memory. */
  take(result: Result): unknown;
}

/** Yields the passes that a job needs, so one piece of code serves rows in memory and rows that arrive over time. */
export type Plan<Result> = Generator<Pass<unknown>, Result, void>;

/** Runs a plan whose rows are all in memory. */
export function carryOutSync<Result>(plan: Plan<Result>): Result {
  for (let step = plan.next(); ; step = plan.next()) {
    if (step.done) return step.value;
    const pass = step.value;
    for (const result of (pass.source as SyncSource).run(pass.request, pass.task)) pass.take(result);
  }
}

export async function carryOut<Result>(plan: Plan<Result>): Promise<Result> {
  for (let step = plan.next(); ; step = plan.next()) {
    if (step.done) return step.value;
    const pass = step.value;
    for await (const result of pass.source.run(pass.request, pass.task)) await pass.take(result);
  }
}
