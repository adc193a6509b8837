import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { checkAborted, type Job, THIS_THREAD, type Threads } from "../run/threads.ts";
import { type Order, type Reply, unpackError } from "./messages.ts";
import { packageFile } from "./package-file.ts";

/** Each worker costs memory, and past this many the thread that merges their results is the limit. */
const MOST_BY_DEFAULT = 8;
/** Items with a worker at once, so that it has the next one while this thread is busy. */
const DEPTH = 2;
/** Items drawn but not yet given back, for each thread. */
const WINDOW = 3;

/** The place of one item in the order of results. */
interface Slot {
  outcome?: { result: unknown } | { error: unknown };
}

/** One call of `map`. */
interface Run {
  /** For each worker that is ready, the slots it owes, oldest first. */
  readonly owed: Map<Worker, Slot[]>;
  wake?: () => void;
}

/** Threads for Node. No worker starts until a job needs one, and none keeps the process alive while idle. */
export function createThreads(count = Math.min(availableParallelism(), MOST_BY_DEFAULT)): Threads {
  return count > 1 ? new Pool(count) : THIS_THREAD;
}

class Pool implements Threads {
  readonly count: number;
  #workers: Worker[] = [];
  readonly #runs = new Map<number, Run>();
  #nextRun = 0;
  #waiting = 0;
  /** Set once a worker is lost or the pool is closed. */
  #failure: LeastsqError | undefined;

  constructor(count: number) {
    this.count = count;
  }

  async *map<Item, Result>(job: Job<Item, Result>, items: Iterable<Item> | AsyncIterable<Item>) {
    const { portable, signal } = job;
    if (!portable) return yield* THIS_THREAD.map(job, items);
    const id = this.#nextRun++;
    const run: Run = { owed: new Map() };
    const start: Order = { kind: "start", id, ...portable };
    const wake = () => run.wake?.();
    const iterator = Symbol.asyncIterator in items ? items[Symbol.asyncIterator]() : items[Symbol.iterator]();
    const slots: Slot[] = [];
    let drawn = 0;
    let exhausted = false;
    this.#runs.set(id, run);
    signal?.addEventListener("abort", wake);
    try {
      if (portable.heavy) {
        await this.#start(start);
        for (const worker of this.#workers) run.owed.set(worker, []);
      }
      while (!exhausted || slots.length > 0) {
        checkAborted(signal);
        if (this.#failure) throw this.#failure;
        const mayDraw = !exhausted && slots.length < WINDOW * this.count;
        // With heavy items, this thread's turn comes after the last worker's.
        const next = portable.heavy ? this.#workers.at(drawn % this.count) : leastBusy(run);
        const free = mayDraw ? next : undefined;
        const outcome = slots[0]?.outcome;
        if (outcome && !free) {
          slots.shift();
          if ("error" in outcome) throw outcome.error;
          yield outcome.result as Result;
        } else if (mayDraw) {
          const slot: Slot = {};
          try {
            const item = await iterator.next();
            exhausted = item.done === true;
            if (item.done) continue;
            if (drawn++ === (portable.after ?? 0) && !portable.heavy) await this.#start(start);
            if (free) {
              send(free, { kind: "item", id, item: item.value }, job.transfer?.(item.value));
              run.owed.get(free)?.push(slot);
            } else {
              slot.outcome = { result: await job.work(item.value) };
              // Lets in the workers' replies, and signals.
              await new Promise(setImmediate);
            }
          } catch (error) {
            slot.outcome = { error };
            exhausted = true;
          }
          slots.push(slot);
        } else {
          await this.#wait(run);
        }
      }
    } finally {
      signal?.removeEventListener("abort", wake);
      this.#runs.delete(id);
      for (const worker of this.#workers) send(worker, { kind: "end", id });
      await iterator.return?.();
    }
  }

  prepare(name: string): Promise<void> {
    return this.#start({ kind: "load", name });
  }

  async close(): Promise<void> {
    this.#fail("The threads were closed before the work was done.");
    await Promise.all(this.#workers.splice(0).map((worker) => worker.terminate()));
  }

  async #start(order: Order): Promise<void> {
    const startWorker = await workerStarter();
    while (!this.#failure && this.#workers.length < this.count - 1) {
      const worker = startWorker();
      if (!worker) break;
      worker.on("message", (reply: Reply) => this.#receive(worker, reply));
      worker.on("error", (error) => this.#fail(`A worker thread failed (${error.message}).`, error));
      worker.on("messageerror", (error) => this.#fail("A worker thread's reply was unreadable.", error));
      worker.on("exit", (code) => this.#fail(`A worker thread stopped with status ${code}.`));
      worker.unref();
      this.#workers.push(worker);
    }
    for (const worker of this.#workers) send(worker, order);
  }

  #receive(worker: Worker, reply: Reply): void {
    const run = this.#runs.get(reply.id);
    if (!run) return;
    const owed = run.owed.get(worker) ?? [];
    if (reply.kind === "ready") run.owed.set(worker, owed);
    else
      (owed.shift() as Slot).outcome = reply.kind === "result" ? reply : { error: unpackError(reply.error) };
    run.wake?.();
  }

  #fail(problem: string, cause?: unknown): void {
    const remedy = advice`Pass ${option("threads", 1)} to work without them.`;
    this.#failure ??= new LeastsqError("WORKER", problem, { remedy, cause });
    for (const run of this.#runs.values()) run.wake?.();
  }

  async #wait(run: Run): Promise<void> {
    if (this.#waiting++ === 0) for (const worker of this.#workers) worker.ref();
    await new Promise<void>((resolve) => {
      run.wake = resolve;
    });
    if (--this.#waiting === 0) for (const worker of this.#workers) worker.unref();
  }
}

/** The function gives undefined where no worker can start. Every item is then done on this thread. */
async function workerStarter(): Promise<() => Worker | undefined> {
  const { Worker } = await import("node:worker_threads");
  // The ES modules use the CommonJS worker too, because it starts sooner.
  const file = packageFile("leastsq-worker.cjs");
  // In a sandbox such as Jest's, a worker's arrays would arrive as another realm's, and fail `instanceof`.
  const isSandbox = Object.getPrototypeOf(globalThis.structuredClone?.([]) ?? {}) !== Array.prototype;
  return () => {
    if (!file || isSandbox) return undefined;
    try {
      // The parent's flags, such as --input-type or a test runner's loaders, are not meant for this file.
      return new Worker(file, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 8 } });
    } catch {
      // Node's permission model forbids workers unless they are allowed.
      return undefined;
    }
  };
}

function leastBusy(run: Run): Worker | undefined {
  let chosen: Worker | undefined;
  let least = DEPTH;
  for (const [worker, slots] of run.owed) if (slots.length < least) [chosen, least] = [worker, slots.length];
  return chosen;
}

function send(worker: Worker, order: Order, transfer?: ArrayBuffer[]): void {
  worker.postMessage(order, transfer);
}
