// Groups, several models, subsets and splines, as whole processes.
import { join } from "node:path";
import { csvFile, folder, predictorNames } from "../data.js";
import { leastsq, script, wholeProcess } from "../measure.js";
import { fileCase, fitCommand, main } from "./files.js";

const formulaOf = (count) => `y ~ ${predictorNames(count).join(" + ")}`;

function groupContenders() {
  const job = { path: csvFile(4e6, 3, "grouped"), output: join(folder, "groups.csv") };
  const command = leastsq("fit", job.path, "-f", formulaOf(3), "--by", "store", "--format", "csv");
  const toFile = ["sh", "-c", '"$@" > "$0" && head -n 3 "$0"', job.output, ...command];
  return {
    leastsq: () => wholeProcess(toFile, { answerOf: (lines) => Number(lines.split("\n")[2].split(",")[2]) }),
    "polars + numpy": () => wholeProcess(script("peers/files.py", "groups", job)),
    "data.table": () => wholeProcess(script("peers/groups.R", "data.table", job)),
  };
}

function nestedContenders() {
  const words = predictorNames(10).flatMap((_, index) => ["-f", formulaOf(index + 1)]);
  const answerOf = (output) => JSON.parse(output).at(-1).coefficients[1].estimate;
  return {
    leastsq: () => fitCommand(main(), { words, answerOf }),
    "the largest alone": () => fitCommand(main()),
  };
}

export const ANALYSIS_CASES = [
  {
    id: "groups",
    work: "60,000 shuffled groups in 4M × 3, CSV to CSV",
    target: 2,
    contenders: groupContenders,
  },
  { id: "nested", work: "Ten nested models, 3M × 10", target: 1 / 1.3, contenders: nestedContenders },
  fileCase("subset", "A subset of half the rows, 3M × 10", 3, main, {
    subset: true,
    words: ["--subset", "x2 > 3"],
  }),
  fileCase("spline", "A spline of 5 degrees of freedom, 3M × 10", 2, main, {
    spline: true,
    words: ["-f", formulaOf(10).replace("x2", "ns(x2, df = 5)")],
  }),
];
