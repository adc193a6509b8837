// Stands in for the worker's entry point in pool.test.js. A job's setup says how to treat each item.
import { parentPort, threadId } from "node:worker_threads";

const setups = new Map();

parentPort.on("message", ({ kind, id, setup, item }) => {
  if (kind === "start") {
    setups.set(id, setup);
    parentPort.postMessage({ kind: "ready", id });
  }
  if (kind !== "item") return;
  const action = setups.get(id);
  if (action === "exit") process.exit(3);
  if (action === "throw") throw new Error("crashed");
  while (action === "spin");
  const error = { code: "BAD_VALUE", problem: "Bad.", remedy: "Mend it.", place: { row: 1 }, value: item };
  const reply =
    action === "refuse" ? { kind: "error", error } : { kind: "result", result: { item, thread: threadId } };
  parentPort.postMessage({ id, ...reply });
});
