// Calls on data that is already in memory.
import { matrixFile } from "../data.js";
import { inProcess, script } from "../measure.js";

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
  "simple-statistics' line": ["memory.js", "simple"],
};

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

/** A harder shape of data beside our own plain fit, which it should take at most `most` times as long as. */
function shapeCase(id, work, most, [rows, predictors], shape, plain = {}) {
  const time = (job) =>
    inProcess(
      script("memory.js", "columns", {
        ...job,
        rows,
        predictors,
        path: matrixFile(rows, predictors, job.tight),
      }),
    );
  const contenders = () => ({
    leastsq: () => time(shape),
    "plain fit": () => ({ ...time(plain), answer: undefined }),
  });
  return { id, work, target: most && 1 / most, contenders };
}

const CLASSICAL = ["scikit-learn", "lstsq", "statsmodels", "lm", "feols", "numpy XᵀX"];
const ROBUST = ["feols", "lm", "statsmodels"];
const MULTIVARIATE = ["ml-regression-multivariate-linear"];

export const MEMORY_CASES = [
  memoryCase(
    "columns-1",
    "`fit` on columns, 1M × 1",
    2.5,
    [1e6, 1],
    [...CLASSICAL, "simple-statistics' line"],
  ),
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
  memoryCase("levels", "1M × 10 and a 1,000-level factor", 1, [1e6, 10], ["feols"], {
    factor: true,
    levels: 1000,
  }),
  shapeCase("tight", "R² above 0.99998, 300k × 60", 1.4, [3e5, 60], { tight: true }),
  shapeCase("slopes", "One number by a 4-level factor, 300k × 60", 1.4, [3e5, 60], {
    factor: true,
    levels: 4,
    formula: "y ~ . + x1:level",
  }),
  shapeCase(
    "many-levels",
    "900 levels against 4, 300k × 10",
    8,
    [3e5, 10],
    { factor: true, levels: 900 },
    { factor: true, levels: 4 },
  ),
  shapeCase(
    "lasso-levels",
    "A cross-validated lasso with 1,000 levels, 300k × 10",
    undefined,
    [3e5, 10],
    { factor: true, levels: 1000, options: { lasso: "cv" } },
    { factor: true, levels: 1000 },
  ),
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
