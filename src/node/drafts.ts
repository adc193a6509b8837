import { openSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

/** Those that ask a process to end, and that it can handle. */
export const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Half-written files, which must not outlive the process. */
const drafts = new Set<string>();

/** Creates an empty file beside `target`. It is removed if the process ends before `settleDraft`. */
export function createDraft(target: string, mode: number): { path: string; descriptor: number } {
  const path = join(dirname(target), `.leastsq-${crypto.randomUUID()}.tmp`);
  // Listening first and opening synchronously leaves no moment at which a signal misses the file.
  remember(path);
  try {
    return { path, descriptor: openSync(path, "wx", mode) };
  } catch (error) {
    forget(path);
    throw error;
  }
}

/** Moves a draft to `target`, or without one removes it. A draft that is already settled is left alone. */
export function settleDraft(path: string, target?: string): void {
  if (!drafts.has(path)) return;
  if (target === undefined) rmSync(path, { force: true });
  else renameSync(path, target);
  forget(path);
}

function remember(path: string): void {
  if (drafts.size === 0) {
    process.on("exit", removeDrafts);
    for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  }
  drafts.add(path);
}

function forget(path: string): void {
  drafts.delete(path);
  if (drafts.size > 0) return;
  process.off("exit", removeDrafts);
  for (const signal of SIGNALS) process.off(signal, onSignal);
}

function removeDrafts(): void {
  for (const path of drafts) settleDraft(path);
}

function onSignal(signal: NodeJS.Signals): void {
  // A program with its own handler decides whether it ends; if it does, "exit" cleans up.
  if (process.listenerCount(signal) > 1) return;
  removeDrafts();
  process.kill(process.pid, signal);
}
