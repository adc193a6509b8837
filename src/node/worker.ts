// The entry point of a worker thread. It does the items that the pool sends, one at a time.
import { type MessagePort, parentPort } from "node:worker_threads";
import { delimitedJob } from "../read/csv/piece-reader.ts";
import { rebuildPartTask } from "../run/part-task.ts";
import type { JobFactory, Work, WorkerTools } from "../run/threads.ts";
import { type Order, packError, type Reply } from "./messages.ts";
import { rangeReader } from "./read-range.ts";
import { rebuildTask } from "./tasks.ts";

/** The code of any job but the commonest is loaded when it is first asked for. */
const JOBS: Record<string, () => Promise<JobFactory<never, never, unknown>>> = {
  delimited: async () => delimitedJob,
  batches: async () => (await import("./batch-job.ts")).batchJob,
  jsonLines: async () => (await import("../read/json/job.ts")).linesJob,
  jsonSurvey: async () => {
    const { searchBlock } = await import("../read/json/news.ts");
    return () => searchBlock;
  },
  parquet: async () => (await import("../read/parquet/job.ts")).parquetJob,
};

const port = parentPort as MessagePort;
const moved: ArrayBuffer[] = [];
const tools: WorkerTools = {
  rebuildTask: (portable) => rebuildPartTask(portable, (inner) => rebuildTask(inner, tools.move)),
  rangeReader,
  move: (buffer) => moved.push(buffer),
};
const works = new Map<number, Work<never, unknown>>();
const send = (reply: Reply) => port.postMessage(reply, moved.splice(0));

async function obey(order: Order): Promise<void> {
  if (order.kind === "load") return void (await JOBS[order.name]());
  const { id } = order;
  if (order.kind === "end") works.delete(id);
  else if (order.kind === "start") {
    const factory = await JOBS[order.name]();
    works.set(id, await factory(order.setup as never, tools));
    send({ kind: "ready", id });
  } else {
    try {
      send({ kind: "result", id, result: await works.get(id)?.(order.item as never) });
    } catch (error) {
      send({ kind: "error", id, error: packError(error) });
    }
  }
}

// A failure to start a job is left unhandled: it ends the thread, and the pool reports that.
let queue = Promise.resolve();
port.on("message", (order: Order) => {
  queue = queue.then(() => obey(order));
});
