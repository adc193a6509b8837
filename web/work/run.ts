// Brings the result up to date with the fields.
import { loadModel } from "leastsq";
import { isCurrent, isSameReading, isSameRequest, requestOf } from "../form/request.ts";
import { byId, messageOf } from "../shared/dom.ts";
import { follow, state, update } from "../state.ts";
import { JobError, WorkerClient } from "./client.ts";
import type { Failure, FitRequest } from "./protocol.ts";
import { checkUnchanged } from "./unchanged.ts";

const worker = new WorkerClient();
const bar = byId<HTMLProgressElement>("progress-bar");

/** What the worker has open. It is kept between fits, because a workbook is slow to unpack. */
let opened: FitRequest | undefined;
/** The run in hand. One that finds another here has been replaced, and says nothing. */
let running: { request: FitRequest } | undefined;

/** Fits what the fields say, unless that is done or in hand. */
export async function run({ reopen = false } = {}): Promise<void> {
  const mine = { request: requestOf(state) };
  const isDone = isCurrent(state) && Boolean(state.fit?.analysis ?? state.fit?.groups);
  if (!reopen && (running ? isSameRequest(running.request, mine.request) : isDone)) return;
  const { edited, failure: before } = state;
  if (worker.busy) stop();
  running = mine;
  try {
    update({ activity: "Opening", failure: undefined });
    await checkUnchanged(mine.request.files);
    if (running !== mine) return;
    if (reopen || !isSameReading(opened, mine.request)) {
      opened = undefined;
      const { files, reading } = mine.request;
      const outline = await worker.call("open", { files, reading });
      opened = mine.request;
      update({ outline });
      // The formula may depend on the columns, which are known only now.
      mine.request = { ...requestOf(state), reading };
    }
    update({ activity: "Fitting" });
    await fit(mine.request);
  } catch (error) {
    if (running !== mine) return;
    const failure: Failure = error instanceof JobError ? error.failure : { message: messageOf(error) };
    // A fault that was there before is not the fault of the latest change.
    const field = failure.message === before?.message ? before.field : edited;
    update({ fit: undefined, failure: { ...failure, field }, ...(!opened && { outline: undefined }) });
  }
  running = undefined;
  update({ activity: undefined });
}

async function fit(request: FitRequest): Promise<void> {
  const { formula, options } = request;
  worker.onNews = ({ progress, estimate }) => {
    if (progress?.totalBytes) bar.value = progress.bytes / progress.totalBytes;
    if (estimate) update({ activity: "Checking residuals", fit: { request, model: loadModel(estimate) } });
  };
  if (options.by !== undefined) {
    update({ fit: { request, groups: await worker.call("fitGroups", { formula, options }) } });
    return;
  }
  const analysis = await worker.call("fit", { formula, options });
  update({ fit: { request, model: loadModel(analysis.model), analysis } });
}

function stop(): void {
  opened = undefined;
  running = undefined;
  worker.stop();
}

byId("cancel").onclick = () => {
  stop();
  const failure = state.outline ? undefined : { message: "The reading was cancelled." };
  update({ activity: undefined, failure });
};

follow(
  ({ activity }) => [activity],
  (activity) => {
    byId("progress").hidden = !activity;
    byId("progress-text").textContent = activity ?? "";
    bar.removeAttribute("value");
  },
);
worker.start();
