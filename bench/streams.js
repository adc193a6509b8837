// Windows, streams and trends, with their JavaScript peers: streams.js WHO JOB_JSON. Laying out the data is not timed.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { linearRegression } from "simple-statistics";
import { fit, online, rolling, trend } from "../dist/index.js";
import { predictorNames } from "./data.js";
import { printBestTime } from "./measure.js";

const require = createRequire(import.meta.url);
const [who, text] = process.argv.slice(2);
const job = JSON.parse(text);
const values = new Float64Array(readFileSync(job.path).buffer);
const names = [...predictorNames(job.predictors), "y"];
const columns = Object.fromEntries(
  names.map((name, index) => [name, values.subarray(index * job.rows, (index + 1) * job.rows)]),
);
const formula = `y ~ ${names.slice(0, -1).join(" + ")}`;
const objects = () =>
  JSON.parse(
    JSON.stringify(
      Array.from(columns.y, (_, row) => Object.fromEntries(names.map((name) => [name, columns[name][row]]))),
    ),
  );

/** Finds the slope of each run of `job.pairs` points, and gives the first. */
function onPairs(slopeOf) {
  const pairs = Array.from(columns.y, (y, row) => [columns.x1[row], y]);
  const pieces = Array.from({ length: job.rows / job.pairs }, (_, piece) =>
    pairs.slice(piece * job.pairs, (piece + 1) * job.pairs),
  );
  return () => pieces.map(slopeOf)[0];
}

const makers = {
  rolling: () => () => rolling(columns, formula, { window: job.window }).estimates[1].at(-1),
  online() {
    const rows = objects();
    return () => {
      const live = online(formula);
      for (const row of rows) live.add(row);
      return live.model().coefficients[1].estimate;
    };
  },
  fit() {
    const rows = objects();
    return () => fit(rows, formula).coefficients[1].estimate;
  },
  trend: () => onPairs((pairs) => trend(pairs).slope),
  "simple-statistics": () => onPairs((pairs) => linearRegression(pairs).m),
  "regression-js": () =>
    onPairs((pairs) => require("regression").linear(pairs, { precision: 12 }).equation[0]),
  "d3-regression": () => onPairs((pairs) => require("d3-regression").regressionLinear()(pairs).a),
};

await printBestTime(makers[who](), job);
