import {
  analyzeSource,
  fitSourceBy,
  type GroupFit,
  type GroupOptions,
  groupCsv,
  LeastsqError,
  loadModel,
  type Model,
} from "leastsq";
import { openSource, type Source } from "leastsq/formats";
import type { PlotKind } from "leastsq/plot";
import { inPageWords } from "../form/wording.ts";
import type { Call, Failure, Jobs, Reply, SavedAnalysis } from "./protocol.ts";

const MOST_GROUPS_SHOWN = 100;

let source: Source | undefined;

const send = (reply: Reply) => postMessage(reply);
const revive = ({ model, sample }: SavedAnalysis) => ({ model: loadModel(model), sample });

const JOBS: Jobs = {
  async open({ files, reading }) {
    await source?.close();
    source = undefined;
    source = await openSource(files, { ...reading, onProgress: (progress) => send({ news: { progress } }) });
    return { fields: source.fields, preview: source.preview };
  },

  async fit({ formula, options }) {
    const onEstimate = (model: Model) => send({ news: { estimate: model.toJSON() } });
    const { model, sample } = await analyzeSource(source as Source, formula, { ...options, onEstimate });
    return { model: model.toJSON(), sample };
  },

  async fitGroups({ formula, options }) {
    const fits = await fitSourceBy(source as Source, formula, options as GroupOptions);
    const first: GroupFit[] = [];
    for (const group of fits) if (first.push(group) === MOST_GROUPS_SHOWN) break;
    const csv = new Blob([...groupCsv(fits)], { type: "text/csv" });
    return { by: fits.by, size: fits.size, first, warnings: fits.warnings, csv };
  },

  async kinds({ analysis }) {
    const { PLOT_KINDS } = await import("leastsq/plot");
    const model = loadModel(analysis.model);
    return (Object.keys(PLOT_KINDS) as PlotKind[]).filter((kind) => PLOT_KINDS[kind].applies(model));
  },

  async picture({ analysis, kind, options }) {
    const { PLOT_KINDS } = await import("leastsq/plot");
    return PLOT_KINDS[kind].plot(revive(analysis), options);
  },

  async report({ analysis, data }) {
    const { renderReport } = await import("leastsq/report");
    return renderReport(revive(analysis), { data, respell: inPageWords });
  },
};

function describe(error: unknown): Failure {
  if (!(error instanceof LeastsqError)) return { message: String(error) };
  return { message: error.message, code: error.code, options: error.options };
}

addEventListener("message", async ({ data: { id, job, request } }: MessageEvent<Call>) => {
  try {
    send({ id, value: await JOBS[job](request as never) });
  } catch (error) {
    send({ id, failure: describe(error) });
  }
});
