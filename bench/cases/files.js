// Whole processes that read a file.
import { closeSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cached, csvFile, folder, gzipFile, jsonLinesFile, predictorNames, repeatedFile } from "../data.js";
import { leastsq, runOnce, script, wholeProcess } from "../measure.js";

const firstSlope = (output) => JSON.parse(output).coefficients.find(({ term }) => term === "x1").estimate;

export function fitCommand(
  path,
  { predictors, factor, input, words = [], runs, answerOf = firstSlope } = {},
) {
  const formula = predictors ? ["-f", `y ~ ${[...predictors, ...(factor ? [factor] : [])].join(" + ")}`] : [];
  return wholeProcess(leastsq("fit", path, "--json", ...formula, ...words), {
    input,
    answerOf,
    runs,
  });
}

const FILE_PEERS = {
  "polars + numpy": ["peers/files.py", "polars"],
  "pandas + scikit-learn": ["peers/files.py", "pandas"],
  "fread + feols": ["peers/files.R", "fread"],
};

export function fileCase(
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

const STREAMED = { peers: ["polars + numpy", "pandas + scikit-learn"] };
export const main = () => csvFile(3e6, 10);

export const FILE_CASES = [
  fileCase("csv", "CSV to table, 3M × 10", 3, main, { peers: Object.keys(FILE_PEERS) }),
  {
    id: "csv-large",
    work: "The same rows ten times over, 30M × 10",
    contenders: () => ({ leastsq: () => fitCommand(repeatedFile(3e6, 10, 10)) }),
  },
  fileCase("csv-digits", "17-digit floats, 1.5M × 10", 2, () => csvFile(1.5e6, 10, "long")),
  fileCase("csv-wide", "100 columns, 300k rows", 2, () => csvFile(3e5, 100)),
  fileCase("csv-tight", "R² above 0.99998, 3.5M × 8", 3, () => csvFile(3.5e6, 8, "tight")),
  fileCase("csv-tight-wide", "R² above 0.99998, 300k × 80", 2, () => csvFile(3e5, 80, "tight")),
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
    target: 1 / 3,
    contenders: () => ({
      leastsq: () => fitCommand(csvFile(97, 1), { runs: 30 }),
      "node -e 0": () => wholeProcess([process.execPath, "-e", "0"], { answerOf: () => undefined, runs: 30 }),
    }),
  },
];
