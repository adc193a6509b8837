// Each case names its contenders, ours first. `target` is how many times as fast as the fastest peer we aim to be.
import { closeSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  cached,
  csvFile,
  folder,
  gzipFile,
  jsonLinesFile,
  matrixFile,
  predictorNames,
  repeatedFile,
} from "./data.js";
import { inProcess, leastsq, runOnce, script, wholeProcess } from "./measure.js";

const firstSlope = (output) => JSON.parse(output).coefficients.find(({ term }) => term === "x1").estimate;

function fitCommand(path, { predictors, factor, input, words = [], runs } = {}) {
  const formula = predictors ? ["-f", `y ~ ${[...predictors, ...(factor ? [factor] : [])].join(" + ")}`] : [];
  return wholeProcess(leastsq("fit", path, "--json", ...formula, ...words), {
    input,
    answerOf: firstSlope,
    runs,
  });
}

const FILE_PEERS = {
  "polars + numpy": ["peers/files.py", "polars"],
  "pandas + scikit-learn": ["peers/files.py", "pandas"],
  "fread + feols": ["peers/files.R", "fread"],
};

function fileCase(
  id,
  work,
  target,
  file,
  { peers = ["polars + numpy", "fread + feols"], piped, ...job } = {},
) {
  const contenders = () => {
    const input = piped ? file() : undefined;
    const path = piped ? "-" : file();
    const others = peers.map((name) => [
      name,
      () => wholeProcess(script(...FILE_PEERS[name], { ...job, path }), { input }),
    ]);
    return { leastsq: () => fitCommand(path, { ...job, input }), ...Object.fromEntries(others) };
  };
  return { id, work, target, contenders };
}

const MEMORY_PEERS = {
  "scikit-learn": ["peers/memory.py", "sklearn"],
  lstsq: ["peers/memory.py", "lstsq"],
  statsmodels: ["peers/memory.py", "statsmodels"],
  LassoCV: ["peers/memory.py", "lasso"],
  "numpy loop": ["peers/memory.py", "descent"],
  "numpy XᵀX": ["peers/memory.py", "gram"],
  lm: ["peers/memory.R", "lm"],
  feols: ["peers/memory.R", "feols"],
  "cv.glmnet": ["peers/memory.R", "glmnet"],
  "ml-regression-multivariate-linear": ["memory.js", "multivariate"],
  "simple-statistics": ["memory.js", "simple"],
};

/** Shown beside the others, but not among those that a target is measured against. */
export const ASIDE = ["numpy XᵀX", "simple-statistics"];

function memoryCase(
  id,
  work,
  target,
  [rows, predictors],
  peers,
  { ours = "columns", tolerance, ...rest } = {},
) {
  const contenders = () => {
    const job = { ...rest, rows, predictors, path: matrixFile(rows, predictors) };
    const others = peers.map((name) => [name, () => inProcess(script(...MEMORY_PEERS[name], job))]);
    return { leastsq: () => inProcess(script("memory.js", ours, job)), ...Object.fromEntries(others) };
  };
  return { id, work, target, tolerance, contenders };
}

function parquetFile(compression) {
  const path = csvFile(3e6, 10);
  return cached(`${compression}-3000000x10.parquet`, (_, output) =>
    runOnce(script("peers/files.py", "parquet", { path, output, compression })),
  );
}

function dictionaryFile() {
  const path = csvFile(3e6, 10, "missing");
  return cached("dictionaries-3000000x10.parquet", (_, output) =>
    runOnce(script("peers/files.py", "dictionaries", { path, output })),
  );
}

function predictContenders() {
  const path = csvFile(3e6, 10);
  const [model, output] = [join(folder, "model.json"), join(folder, "predictions.csv")];
  const { coefficients } = JSON.parse(runOnce(leastsq("fit", path, "--json", "--save", model)).stdout);
  const estimates = coefficients.map(({ estimate }) => estimate);
  const answerOf = () => {
    const [file, head] = [openSync(output), Buffer.alloc(1000)];
    readSync(file, head);
    closeSync(file);
    rmSync(output);
    return Number(head.toString().split("\n")[1].split(",").pop());
  };
  return {
    leastsq: () => wholeProcess(leastsq("predict", model, path, "-o", output), { answerOf }),
    "pandas + scikit-learn": () =>
      wholeProcess(script("peers/files.py", "predict", { path, output, estimates }), { answerOf }),
  };
}

const CLASSICAL = ["scikit-learn", "lstsq", "statsmodels", "lm", "feols", "numpy XᵀX"];
const ROBUST = ["feols", "lm", "statsmodels"];
const MULTIVARIATE = ["ml-regression-multivariate-linear"];
const STREAMED = { peers: ["polars + numpy", "pandas + scikit-learn"] };
const main = () => csvFile(3e6, 10);

export const CASES = [
  fileCase("csv", "CSV to table, 3M × 10", 3, main, { peers: Object.keys(FILE_PEERS) }),
  {
    id: "csv-large",
    work: "The same rows ten times over, 30M × 10",
    contenders: () => ({ leastsq: () => fitCommand(repeatedFile(3e6, 10, 10)) }),
  },
  fileCase("csv-digits", "17-digit floats, 1.5M × 10", 2, () => csvFile(1.5e6, 10, "long")),
  fileCase("csv-wide", "100 columns, 300k rows", 2, () => csvFile(3e5, 100)),
  fileCase("csv-few", "5 of 50 columns used, 600k rows", 2, () => csvFile(6e5, 49), {
    predictors: ["x1", "x12", "x23", "x34"],
  }),
  fileCase("csv-quoted", "Quoted text and a categorical, 2M × 10", 2, () => csvFile(2e6, 10, "quoted"), {
    predictors: predictorNames(10),
    factor: "group",
  }),
  fileCase("csv-missing", "1% missing cells, 3M × 10", 2, () => csvFile(3e6, 10, "missing"), {
    missing: true,
  }),
  fileCase("csv-european", "Semicolons and decimal commas, 3M × 10", 2, () => csvFile(3e6, 10, "european"), {
    european: true,
  }),
  fileCase("stdin", "Standard input, 3M × 10", 1, main, { ...STREAMED, piped: true }),
  fileCase("gzip", "gzip, 3M × 10", 1, () => gzipFile(3e6, 10), STREAMED),
  fileCase("snappy", "Parquet with Snappy, 3M × 10", 1, () => parquetFile("snappy"), STREAMED),
  fileCase("zstd", "Parquet with Zstandard, 3M × 10", 1, () => parquetFile("zstd"), STREAMED),
  fileCase("dictionaries", "Parquet with dictionaries and 1% nulls, 3M × 10", 1, dictionaryFile, {
    ...STREAMED,
    missing: true,
  }),
  fileCase("jsonl", "JSON Lines, 1M × 10", 1, () => jsonLinesFile(1e6, 10), STREAMED),
  { id: "predict", work: "`predict`, CSV to CSV, 3M rows", target: 3, contenders: predictContenders },
  {
    id: "report",
    work: "`fit --report`, 3M × 10",
    contenders: () => ({
      leastsq: () => fitCommand(main(), { words: ["--report", join(folder, "report.html")] }),
      "plain fit": () => fitCommand(main()),
    }),
  },
  {
    id: "start",
    work: "`leastsq fit` on 97 rows",
    target: 0.5,
    contenders: () => ({
      leastsq: () => fitCommand(csvFile(97, 1), { runs: 30 }),
      "node -e 0": () => wholeProcess([process.execPath, "-e", "0"], { answerOf: () => undefined, runs: 30 }),
    }),
  },
  memoryCase("columns-1", "`fit` on columns, 1M × 1", 2.5, [1e6, 1], [...CLASSICAL, "simple-statistics"]),
  memoryCase("columns-10", "`fit` on columns, 1M × 10", 5, [1e6, 10], CLASSICAL),
  memoryCase("columns-100", "`fit` on columns, 200k × 100", 2.5, [2e5, 100], CLASSICAL),
  memoryCase("columns-2000", "`fit` on columns, 5k × 1,999", undefined, [5e3, 1999], ["lstsq", "lm"]),
  memoryCase("parallel", "`fitParallel`, 20k × 500", 1.5, [2e4, 500], CLASSICAL, { ours: "parallel" }),
  memoryCase("objects", "`fit` on an array of objects, 1M × 10", 40, [1e6, 10], MULTIVARIATE, {
    ours: "objects",
  }),
  memoryCase("matrix", "`fit` on `number[][]`, 1M × 10", 40, [1e6, 10], MULTIVARIATE, { ours: "matrix" }),
  memoryCase("small", "10,000 fits of 100 × 3", 2, [1e6, 3], MULTIVARIATE, { ours: "matrix", small: true }),
  memoryCase("factor", "1M × 10 and a 50-level factor", 2, [1e6, 10], ROBUST, { factor: true }),
  memoryCase("levels", "1M × 10 and a 1,000-level factor", undefined, [1e6, 10], ["feols"], {
    factor: true,
    levels: 1000,
  }),
  memoryCase("hc3", "1M × 10, HC3 errors", 2, [1e6, 10], ROBUST, { se: "hc3" }),
  memoryCase("cluster", "1M × 10, 10,000 clusters", 2, [1e6, 10], ROBUST, { cluster: true }),
  memoryCase("factor-hc3", "1M × 10 and a 50-level factor, HC3 errors", 2, [1e6, 10], ROBUST, {
    factor: true,
    se: "hc3",
  }),
  memoryCase("factor-cluster", "1M × 10 and a 50-level factor, 10,000 clusters", 2, [1e6, 10], ROBUST, {
    factor: true,
    cluster: true,
  }),
  // Each tool draws its own folds and grid, so the chosen λ differs a little.
  memoryCase(
    "lasso",
    "10-fold cross-validated lasso path, 200k × 50",
    3,
    [2e5, 50],
    ["LassoCV", "cv.glmnet"],
    {
      options: { lasso: "cv" },
      tolerance: 0.02,
    },
  ),
  memoryCase("descent", "1,500 descent steps, 1M × 10", 500, [1e6, 10], ["numpy loop"], {
    options: { alpha: 0.01, iterations: 1500 },
  }),
];
