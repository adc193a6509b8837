// Fits random formulas to a small table. Anything but a sound model or a LeastsqError is a failure.
// Usage, after a build: node scripts/fuzz/formula.js [seconds] [seed]
import assert from "node:assert/strict";
import { Script } from "node:vm";
import { fit, LeastsqError, loadModel } from "../../dist/index.js";
import { seeded } from "../../test/support/random.js";

const [seconds = 10, seed = 1] = process.argv.slice(2).map(Number);
const { uniform, normal, pick } = seeded(seed);

const column = (make) => Array.from({ length: 24 }, make);
const table = {
  a: column(normal),
  b: column(uniform),
  k: column(() => pick([1, 2, 3])),
  g: column(() => pick(["p", "q", "r", null])),
  "floor area": column(() => 80 + normal()),
  面积: column(() => uniform() < 0.5),
  day: column(() => pick(["2020-01-03", "2020-02-07", "2021-11-30"])),
  u: column(() => (uniform() < 0.2 ? null : normal())),
  y: column(() => 10 + normal()),
};

const NAMES = ["a", "b", "k", "g", "`floor area`", "面积", "A", "day", "u"];
const NUMBERS = ["0", "1", "2", "3", ".5", "1e308", "1e-320"];
const LITERALS = ['"q"', '"2020-01-05"', "NA", "TRUE", "Inf", "pi", "c(1, 2)", "1:3"];
const FUNCTIONS = [
  "!",
  "is.na",
  "scale",
  "mean",
  "sd",
  "median",
  "lag",
  "lead",
  "diff",
  "floor",
  "sin",
  "month",
  "as.Date",
];
const OPERATORS = ["==", "!=", "<", ">=", "&", "|", "%in%", "%%"];
const SCRAPS = [
  ..."~+-*/:^().,=|`'\"\\% \n\0\x1b\ud800$#[;",
  ...[
    "**",
    "%in%",
    "y",
    "1e999",
    "21",
    "2L",
    "__proto__",
    "constructor(",
    "offset(",
    "ref=",
    "raw=T",
    "floor area",
  ],
];

function arithmetic(depth) {
  if (depth === 0) return pick(uniform() < 0.8 ? NAMES : pick([NUMBERS, LITERALS]));
  const inner = () => arithmetic(Math.floor(uniform() * depth));
  const wrapper = pick(["", "-", "log", "log1p", "log2", "log10", "exp", "sqrt", "abs", ...FUNCTIONS]);
  if (uniform() < 0.1) return `ifelse(${inner()}, ${inner()}, ${inner()})`;
  if (uniform() < 0.1) return `${pick(["pmin", "round", "cut", "lag", "quantile"])}(${inner()}, ${inner()})`;
  return uniform() < 0.5 ? `${wrapper}(${inner()})` : inner() + pick([..."+-*/^", ...OPERATORS]) + inner();
}

function terms(depth) {
  const inner = () => terms(Math.floor(uniform() * depth));
  if (depth > 0)
    return uniform() < 0.1 ? `(${inner()}+${inner()})^2` : inner() + pick([..."+++-*:"]) + inner();
  if (uniform() < 0.6) return pick([...NAMES, ...NAMES, ".", "0", "1"]);
  return pick([
    `I(${arithmetic(3)})`,
    `poly(${arithmetic(pick([0, 1]))}, ${pick([1, 2, 3, 20])})`,
    `factor(${arithmetic(pick([0, 0, 1]))})`,
    `ns(${arithmetic(pick([0, 1]))}, ${pick([1, 2, 4])})`,
    `i(${pick(NAMES)}${pick(["", ", a", ", ref = 2", ", b, ref = 1"])})`,
    `relevel(factor(${pick(NAMES)}), ref = ${pick(['"q"', "2", "TRUE"])})`,
  ]);
}

function mutate(text) {
  const at = Math.floor(uniform() * text.length);
  const piece = text.slice(at, at + pick([1, 2, 5]));
  const insert = pick(["", pick(SCRAPS), pick(SCRAPS) + piece, piece.repeat(pick([2, 3, 150, 20_000]))]);
  return text.slice(0, at) + insert + text.slice(at + piece.length);
}

let fitted = 0;

function check(formula, options) {
  let model;
  let predictions;
  try {
    model = fit(table, formula, options);
    predictions = model.predict(table);
  } catch (error) {
    if (!(error instanceof LeastsqError)) throw error;
    assert.doesNotMatch(error.message, /\p{Cc}|\[object /u);
    return;
  }
  fitted++;
  assert.deepEqual(loadModel(JSON.parse(JSON.stringify(model))).predict(table), predictions);
}

// A script's timeout can stop a loop that never returns, which a timer cannot.
const guarded = new Script("run()");
let count = 0;
for (const end = Date.now() + seconds * 1000; Date.now() < end; count++) {
  let formula = `${uniform() < 0.8 ? "y" : arithmetic(2)} ~ ${terms(4)}`;
  if (uniform() < 0.1)
    formula += pick([" | k", " | k^g", ` | b ~ ${terms(1)}`, ` | k | ${terms(0)} ~ ${terms(1)}`]);
  const options =
    uniform() < 0.2 ? { [pick(["subset", "subset", "weights", "frequency"])]: arithmetic(2) } : {};
  while (uniform() < 0.4) formula = mutate(formula);
  globalThis.run = () => check(formula, options);
  try {
    guarded.runInThisContext({ timeout: 10_000 });
  } catch (error) {
    console.error(`Seed ${seed}, case ${count}: ${JSON.stringify([formula.slice(0, 500), options])}`);
    throw error;
  }
}
console.log(`${count} formulas, ${fitted} fitted, no failure (seed ${seed}).`);
