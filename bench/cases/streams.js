// Rolling and online fits, and trend lines.
import { matrixFile } from "../data.js";
import { inProcess, script } from "../measure.js";

function streamCase(id, work, target, job, peers) {
  const contenders = () => {
    const time = (file, who) => () =>
      inProcess(script(file, who, { ...job, path: matrixFile(job.rows, job.predictors) }));
    const others = Object.entries(peers).map(([name, [file, who]]) => [name, time(file, who)]);
    return { leastsq: time("streams.js", id.split("-")[0]), ...Object.fromEntries(others) };
  };
  return { id, work, target, contenders };
}

const LINE_PEERS = Object.fromEntries(
  ["simple-statistics", "regression-js", "d3-regression"].map((name) => [name, ["streams.js", name]]),
);

export const STREAM_CASES = [
  streamCase(
    "rolling",
    "`rolling`, 500k × 3, a window of 250",
    2,
    { rows: 5e5, predictors: 3, window: 250 },
    {
      "numpy's cumulative sums": ["peers/memory.py", "rolling"],
    },
  ),
  streamCase(
    "online",
    "`online`, 500k × 3, a row at a time",
    0.1,
    { rows: 5e5, predictors: 3 },
    {
      "`fit` on the same objects": ["streams.js", "fit"],
    },
  ),
  streamCase("trend", "`trend` on 1M pairs", 1 / 1.5, { rows: 1e6, predictors: 1, pairs: 1e6 }, LINE_PEERS),
  streamCase(
    "trend-small",
    "10,000 trends of 100 pairs",
    undefined,
    { rows: 1e6, predictors: 1, pairs: 100 },
    LINE_PEERS,
  ),
];
