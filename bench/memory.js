// leastsq and its JavaScript peers on data in memory: memory.js WHO JOB_JSON. Laying out the data is not timed.
import { readFileSync } from "node:fs";
import MultivariateRegression from "ml-regression-multivariate-linear";
import { linearRegression } from "simple-statistics";
import { fit } from "../dist/index.js";
import { fitParallel } from "../dist/node.js";
import { predictorNames } from "./data.js";
import { printBestTime } from "./measure.js";

const [who, text] = process.argv.slice(2);
const job = JSON.parse(text);
const values = new Float64Array(readFileSync(job.path).buffer);
const column = (index) => values.subarray(index * job.rows, (index + 1) * job.rows);
const names = [...predictorNames(job.predictors), "y"];
const columns = Object.fromEntries(names.map((name, index) => [name, column(index)]));
const y = Array.from(columns.y);
const matrix = () => y.map((_, row) => names.slice(0, -1).map((name) => columns[name][row]));
/** Consecutive pieces of 100 rows, or the whole. */
const pieces = (rows) =>
  job.small
    ? Array.from({ length: rows.length / 100 }, (_, piece) => rows.slice(piece * 100, piece * 100 + 100))
    : [rows];

function answerOf(model) {
  if (job.options?.alpha) return model.descent.theta[1];
  return job.se || job.cluster ? model.coefficients[1].stdError : model.coefficients[1].estimate;
}

const makers = {
  columns() {
    const codes = job.levels
      ? column(names.length + 1).map((code) => code % job.levels)
      : column(names.length);
    if (job.factor) columns.level = Array.from(codes, (code) => `level ${code}`);
    if (job.cluster) columns.cluster = Int32Array.from(column(names.length + 1));
    const options = { ...job.options, se: job.se, cluster: job.cluster && "cluster" };
    return () => answerOf(fit(columns, job.formula ?? "y ~ .", options));
  },
  parallel: () => async () => answerOf(await fitParallel(columns, "y ~ .")),
  objects() {
    const lines = y.map((_, row) => `{${names.map((name) => `"${name}":${columns[name][row]}`)}}`);
    const rows = JSON.parse(`[${lines}]`);
    return () => answerOf(fit(rows, "y ~ ."));
  },
  matrix() {
    const [Xs, ys] = [pieces(matrix()), pieces(y)];
    return () => Xs.map((X, piece) => answerOf(fit(X, ys[piece])))[0];
  },
  multivariate() {
    const [Xs, ys] = [pieces(matrix()), pieces(y.map((value) => [value]))];
    return () => Xs.map((X, piece) => new MultivariateRegression(X, ys[piece]).weights[0][0])[0];
  },
  simple() {
    const pairs = y.map((value, row) => [columns.x1[row], value]);
    return () => linearRegression(pairs).m;
  },
};

await printBestTime(makers[who](), job);
