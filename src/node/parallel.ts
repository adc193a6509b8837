import type { ReadRequest, Source, SyncSource, Task } from "../data/source.ts";
import type { Job, Threads } from "../run/threads.ts";
import { type BatchItem, type BatchOutcome, detachItem, toBatch, toItem } from "./batch-job.ts";
import { createThreads } from "./pool.ts";

/** Rows times columns squared, below which starting a worker takes longer than it saves. */
const THREADED_WORK = 2e8;
/** The cost of sending a value to a worker, in the same units. A narrow table gains nothing at any length. */
const SENDING_WORK = 12;

/** Idle workers wait this long for another fit. They never keep the process alive. */
const IDLE_MILLISECONDS = 2000;

/** Threads, and the buffers that carry batches to them. */
interface Crew {
  readonly threads: Threads;
  readonly spares: ArrayBuffer[];
}

let idle: (Crew & { count?: number; timer: NodeJS.Timeout }) | undefined;

/** The same batches as `table` gives, shared among threads. */
export function parallelSource(table: SyncSource, count?: number, signal?: AbortSignal): Source {
  const { threads, spares } = takeCrew(count);
  let failed = false;
  return {
    fields: table.fields,
    estimatedRows: table.estimatedRows,
    preview: [],
    warnings: () => table.warnings(),

    async *run<Result>(request: ReadRequest, task: Task<Result>) {
      const worthwhile = task.portable && table.estimatedRows * savedOnRow(request) >= THREADED_WORK;
      const heavy = table.estimatedRows <= 8 * threads.count * request.batchRows;
      const job: Job<BatchItem, BatchOutcome<Result>> = {
        work: (item) => ({ result: task.run(toBatch(item)) }),
        portable: worthwhile ? { name: "batches", setup: task.portable, heavy } : undefined,
        transfer: (item) => detachItem(item, spares.pop()),
        signal,
      };
      try {
        // The pool does or sends each item before it draws the next, so borrowed columns are still valid.
        for await (const { result, buffer } of threads.map(job, table.run(request, { run: toItem }))) {
          if (buffer) spares.push(buffer);
          yield result;
        }
      } catch (error) {
        failed = true;
        throw error;
      }
    },

    async close() {
      if (failed || idle) return threads.close();
      const timer = setTimeout(() => {
        idle = undefined;
        void threads.close();
      }, IDLE_MILLISECONDS);
      idle = { threads, spares, count, timer: timer.unref() };
    },
  };
}

function savedOnRow({ columns, features = columns.length }: ReadRequest): number {
  // A categorical stands for several features; how many is not known here.
  const width = features + 8 * columns.filter(({ as }) => as === "label").length;
  return width ** 2 - SENDING_WORK * (columns.length + 1);
}

function takeCrew(count: number | undefined): Crew {
  if (!idle || idle.count !== count) return { threads: createThreads(count), spares: [] };
  const crew = idle;
  clearTimeout(crew.timer);
  idle = undefined;
  return crew;
}
