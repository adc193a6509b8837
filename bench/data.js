// Seeded synthetic inputs, written once into a cache folder.
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { seeded } from "../test/support/random.js";

export const folder = process.env.LEASTSQ_BENCH_DATA ?? join(tmpdir(), "leastsq-bench");

/** The path of a cached file; `make` gets a function that appends to it. */
export function cached(name, make) {
  const path = join(folder, name);
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  const file = openSync(`${path}.part`, "w");
  make((data) => writeSync(file, data), `${path}.part`);
  closeSync(file);
  renameSync(`${path}.part`, path);
  return path;
}

export const predictorNames = (count) => Array.from({ length: count }, (_, index) => `x${index + 1}`);

/** Rows of correlated predictors with different offsets and spreads, then a response with R² near 0.9, or 0.999999 if `tight`. */
function rowMaker(predictors, random, tight) {
  const row = new Float64Array(predictors + 1);
  return () => {
    const shared = random.normal();
    let signal = 0;
    for (let column = 0; column < predictors; column++) {
      const value = random.normal() + 0.4 * shared;
      row[column] = (column % 4) * 3 + value * (1 + (column % 3));
      signal += value * (column % 2 ? -1 : 1.5) * (column % 5 === 4 ? 0 : 1);
    }
    row[predictors] = 10 + signal + (tight ? 0.001 : 0.4) * Math.sqrt(predictors) * random.normal();
    return row;
  };
}

/** Column-major doubles: the predictors, the response, a 50-level code and a 10,000-level code. */
export function matrixFile(rows, predictors, tight = false) {
  return cached(`matrix-${tight ? "tight-" : ""}${rows}x${predictors}.f64`, (write) => {
    const random = seeded(rows + predictors);
    const next = rowMaker(predictors, random, tight);
    const values = new Float64Array(rows * (predictors + 3));
    for (let row = 0; row < rows; row++) {
      for (const [column, value] of next().entries()) values[column * rows + row] = value;
      values[(predictors + 1) * rows + row] = Math.floor(random.uniform() * 50);
      values[(predictors + 2) * rows + row] = Math.floor(random.uniform() * 10_000);
    }
    write(values);
  });
}

const fixed = (value) => value.toFixed(5);

const STYLES = {
  plain: { cells: (row) => Array.from(row, fixed) },
  tight: { cells: (row) => Array.from(row, fixed) },
  grouped: {
    extra: ["store"],
    cells: (row, random) => [Math.floor(random.uniform() * 60_000), ...Array.from(row, fixed)],
  },
  long: { cells: (row) => Array.from(row, (value) => value.toPrecision(17)) },
  missing: {
    cells: (row, random) => Array.from(row, (value) => (random.uniform() < 0.01 ? "" : fixed(value))),
  },
  european: { delimiter: ";", cells: (row) => Array.from(row, (value) => fixed(value).replace(".", ",")) },
  quoted: {
    extra: ["note", "group"],
    cells: (row, random) => [
      `"Order ${Math.floor(random.uniform() * 1e6)}, ${random.pick(['marked ""urgent""', "paid in full", "on hold"])}"`,
      `"region ${String(Math.floor(random.uniform() * 12)).padStart(2, "0")}"`,
      ...Array.from(row, fixed),
    ],
  },
};

function writeLines(write, rows, predictors, lineOf, tight) {
  const random = seeded(rows + predictors);
  const next = rowMaker(predictors, random, tight);
  for (let done = 0; done < rows; done += 10_000) {
    write(
      Array.from({ length: Math.min(10_000, rows - done) }, () => `${lineOf(next(), random)}\n`).join(""),
    );
  }
}

export function csvFile(rows, predictors, style = "plain") {
  const { cells, delimiter = ",", extra = [] } = STYLES[style];
  return cached(`${style}-${rows}x${predictors}.csv`, (write) => {
    write(`${[...extra, ...predictorNames(predictors), "y"].join(delimiter)}\n`);
    writeLines(
      write,
      rows,
      predictors,
      (row, random) => cells(row, random).join(delimiter),
      style === "tight",
    );
  });
}

export function jsonLinesFile(rows, predictors) {
  const names = [...predictorNames(predictors), "y"];
  const lineOf = (row) => `{${names.map((name, column) => `"${name}":${fixed(row[column])}`).join(",")}}`;
  return cached(`lines-${rows}x${predictors}.jsonl`, (write) => writeLines(write, rows, predictors, lineOf));
}

export function gzipFile(rows, predictors) {
  const source = csvFile(rows, predictors);
  return cached(`plain-${rows}x${predictors}.csv.gz`, (write) => write(gzipSync(readFileSync(source))));
}

/** A CSV file's rows, several times over. */
export function repeatedFile(rows, predictors, times) {
  const source = csvFile(rows, predictors);
  return cached(`plain-${times}-times-${rows}x${predictors}.csv`, (write) => {
    const bytes = readFileSync(source);
    write(bytes);
    for (let copy = 1; copy < times; copy++) write(bytes.subarray(bytes.indexOf(10) + 1));
  });
}
