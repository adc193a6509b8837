// Absorbed effects on 2M rows of 200k workers, 8,700 firms and 10 years, beside fixest on all cores.
import { predictorNames } from "../data.js";
import { inProcess, script, wholeProcess } from "../measure.js";
import { panelFile } from "../panel-data.js";
import { fitCommand } from "./files.js";

const formulaOf = (effects, predictors = 3) => `y ~ ${predictorNames(predictors).join(" + ")} | ${effects}`;
const [TWO, THREE] = ["worker + firm", "worker + firm + year"];

function fileCase(id, work, target, panel = {}) {
  const formula = formulaOf(THREE);
  const contenders = () => {
    const path = panelFile(panel);
    return {
      leastsq: () => fitCommand(path, { words: ["-f", formula] }),
      "fread + feols": () => wholeProcess(script("peers/panels.R", "file", { path, formula })),
    };
  };
  return { id, work, target, contenders };
}

/** `errors` is fixest's spelling of what `options` asks for. */
function memoryCase(id, work, target, formula, { panel = {}, tolerance, ...rest } = {}) {
  const contenders = () => {
    const job = { ...rest, formula, panel, path: panelFile(panel) };
    return {
      leastsq: () => inProcess(script("panels.js", "leastsq", job)),
      feols: () => inProcess(script("peers/panels.R", "memory", job)),
    };
  };
  return { id, work, target, tolerance, contenders };
}

/** fixest's defaults stop early on these. */
const poorlyConnected = (moves) => ({ panel: { moves }, tolerance: 1e-3 });

export const PANEL_CASES = [
  fileCase("panel-csv", "CSV to table, three effects", 3),
  fileCase("panel-csv-text", "The same with shuffled rows and text ids", undefined, {
    shuffled: true,
    textIds: true,
  }),
  fileCase("panel-csv-large", "The first file's rows ten times over, 20M", undefined, { times: 10 }),
  memoryCase("panel-1", "One effect", 2, formulaOf("worker")),
  memoryCase("panel-2", "Two effects", 2, formulaOf(TWO)),
  memoryCase("panel-3", "Three effects", 2, formulaOf(THREE)),
  memoryCase(
    "panel-near",
    "Two effects; 3% of workers move each year, to a near firm",
    10,
    formulaOf(TWO),
    poorlyConnected("near"),
  ),
  memoryCase("panel-ring", "Two effects; firms in a ring", 10, formulaOf(TWO), poorlyConnected("ring")),
  memoryCase("panel-clusters", "Three effects, clustered by worker and firm", 2, formulaOf(THREE), {
    options: { cluster: TWO },
    errors: `~ ${TWO}`,
  }),
  memoryCase("panel-instrument", "Two effects and an instrument", 2, `y ~ x2 + x3 | ${TWO} | x1 ~ z`, {
    panel: { instrument: true },
  }),
  memoryCase("panel-newey-west", "Two effects, Newey–West errors", 2, formulaOf(TWO), {
    options: { se: "newey-west", lags: 2, panel: "worker", time: "year" },
    errors: "NW(2) ~ worker + year",
  }),
  memoryCase("panel-shuffled", "Three effects, shuffled rows", undefined, formulaOf(THREE), {
    panel: { shuffled: true },
  }),
  memoryCase("panel-text", "Three effects, text ids", undefined, formulaOf(THREE), {
    panel: { textIds: true },
  }),
  memoryCase("panel-wide", "Three effects, 20 predictors", undefined, formulaOf(THREE, 20), {
    panel: { predictors: 20 },
  }),
];
