import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { afterEach, expect, test, vi } from "vitest";
import { LeastsqError } from "../../src/core/error.ts";
import { createThreads } from "../../src/node/pool.ts";

// The pool runs real threads here, on an entry point that can be told to fail.
vi.mock("../../src/node/package-file.ts", () => ({
  packageFile: () => fileURLToPath(new URL("./obedient-worker.js", import.meta.url)),
}));
vi.mock("node:worker_threads", async (original) => {
  const threads = await original();
  class Worker extends threads.Worker {
    constructor(file, options) {
      super(file, options);
      Worker.started++;
    }
    static started = 0;
  }
  return { ...threads, Worker };
});
const { Worker } = await import("node:worker_threads");

let threads;
afterEach(() => threads.close());

function* counting(onDraw = () => {}, limit = Infinity) {
  for (let item = 0; item < limit; item++) {
    onDraw(item);
    yield item;
  }
}

/** This thread is slow, so the workers get items. It is thread 0. */
const jobThat = (setup, more) => ({
  work: (item) => sleep(5, { item, thread: 0 }),
  portable: { name: "any", setup },
  ...more,
});

async function collect(results, isEnough = () => false) {
  const all = [];
  for await (const result of results) if (all.push(result) && isEnough(all)) break;
  return all;
}

const usedAll = (all) => new Set(all.map(({ thread }) => thread)).size === threads.count && all.length > 200;

test("results come in order from every thread, with few items in flight", async () => {
  threads = createThreads(3);
  let drawn = 0;
  let mostAhead = 0;
  const all = await collect(
    threads.map(
      jobThat("work"),
      counting(() => drawn++),
    ),
    (sofar) => {
      mostAhead = Math.max(mostAhead, drawn - sofar.length);
      return usedAll(sofar);
    },
  );
  expect(all.map(({ item }) => item)).toEqual([...all.keys()]);
  expect(mostAhead).toBeLessThanOrEqual(9);
});

test("the same workers serve jobs in turn and at once", async () => {
  threads = createThreads(2);
  const before = Worker.started;
  const run = () => collect(threads.map(jobThat("work"), counting()), usedAll);
  for (const all of [await run(), ...(await Promise.all([run(), run()]))]) {
    expect(all.map(({ item }) => item)).toEqual([...all.keys()]);
  }
  expect(Worker.started - before).toBe(1);
});

test("heavy items are dealt in turn from the first", async () => {
  threads = createThreads(2);
  const portable = { name: "any", setup: "work", heavy: true };
  const all = await collect(threads.map(jobThat("work", { portable }), [0, 1, 2, 3]));
  expect(all.map(({ item, thread }) => [item, thread > 0])).toEqual([
    [0, true],
    [1, false],
    [2, true],
    [3, false],
  ]);
});

test("no worker starts for a job that is not portable, or that ends early", async () => {
  threads = createThreads(2);
  const before = Worker.started;
  for (const portable of [undefined, { name: "any", setup: "work", after: 5 }]) {
    expect(await collect(threads.map(jobThat("work", { portable }), counting(undefined, 5)))).toHaveLength(5);
  }
  expect(Worker.started).toBe(before);
});

test("a worker's LeastsqError arrives whole, after every earlier result", async () => {
  threads = createThreads(2);
  let count = 0;
  const error = await collect(threads.map(jobThat("refuse"), counting()), () => !++count).catch(
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(LeastsqError);
  expect(error).toMatchObject({ code: "BAD_VALUE", value: count, message: "row 1: Bad. Mend it." });
});

test("a failure to draw an item comes after every earlier result", async () => {
  threads = createThreads(2);
  let count = 0;
  const items = counting((item) => {
    if (item === 60) throw new Error("cut off");
  });
  await expect(collect(threads.map(jobThat("work"), items), () => !++count)).rejects.toThrow("cut off");
  expect(count).toBe(60);
});

test.each(["exit", "throw"])("a worker that does %s is an error, not a hang", async (setup) => {
  threads = createThreads(2);
  await expect(collect(threads.map(jobThat(setup), counting()))).rejects.toMatchObject({
    code: "WORKER",
    message: expect.stringContaining("threads: 1"),
  });
});

test("an abort ends the wait for a stuck worker, and closes the items", async () => {
  threads = createThreads(2);
  const controller = new AbortController();
  let given = 0;
  const items = counting((item) => {
    // The window is full only when the worker holds the oldest item.
    if (item - given === 5) setTimeout(() => controller.abort(), 50);
  });
  const results = threads.map(jobThat("spin", { signal: controller.signal }), items);
  await expect(collect(results, () => !++given)).rejects.toMatchObject({ code: "ABORTED" });
  expect(items.next().done).toBe(true);
});
