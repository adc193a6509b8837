// Feeds damaged models to the loader: model.js [SECONDS] [SEED]. Most get a right checksum, to reach the code behind it.
import { build } from "tsdown";
import { fit, LeastsqError, loadModel, modelTable } from "../../dist/index.js";
import { SAVED_CASES } from "../../test/support/engine-cases.js";
import { seeded } from "../../test/support/random.js";

const [{ chunks }] = await build({
  config: false,
  entry: "src/core/checksum.ts",
  write: false,
  clean: false,
  dts: false,
  logLevel: "silent",
});
const { sealed } = await import(`data:text/javascript,${encodeURIComponent(chunks[0].code)}`);

const [seconds = 10, seed = 1] = process.argv.slice(2).map(Number);
const { uniform, normal, pick } = seeded(seed);
const rows = Array.from({ length: 40 }, (_, id) => ({
  a: normal(),
  b: normal(),
  g: pick(["p", "q", "r"]),
  w: uniform(),
  id: id % 7,
  y: normal(),
}));
const originals = [
  ...Object.values(SAVED_CASES),
  ["y ~ a + I(2 * a) + I(id^2) | id"],
  ["diff(y) ~ lag(a) + ns(b, 2) + I(a > 0 & b > 0)", { subset: "w > 0.1" }],
].map(([formula, options]) => JSON.stringify(fit(rows, formula, options)));
const ODD = [
  null,
  true,
  0,
  -1,
  0.5,
  1e308,
  -1e308,
  5e-324,
  2 ** 31,
  "",
  "p",
  "text",
  "y ~ a * b * g",
  "__proto__",
  [],
  [[]],
  {},
];

function damage(parent) {
  const key = pick(Object.keys(parent));
  const value = parent[key];
  if (typeof value === "object" && value !== null && uniform() < 0.9) return damage(value);
  const choice = uniform();
  if (choice < 0.5) parent[key] = structuredClone(pick(ODD));
  else if (choice < 0.7) parent[key] = typeof value === "number" ? value * normal() : value;
  else if (!Array.isArray(parent)) delete parent[key];
  else if (choice < 0.85) parent.splice(key, 1);
  else parent.push(structuredClone(value));
}

/** What predictions and tests are rebuilt from, beside the summary. */
const PARTS = ["estimator", "covariance", "residual", "dependencies", "fixedEffects", "within"];
const isObject = (value) => typeof value === "object" && value !== null;

function candidate() {
  const text = pick(originals);
  const at = Math.floor(uniform() * text.length);
  if (uniform() < 0.1)
    return text.slice(0, at) + pick(["", "7", '"', "]", "e9"]) + pick(["", text.slice(at + 1)]);
  const { checksum: _, ...model } = JSON.parse(text);
  const { summary } = model;
  for (let count = pick([1, 1, 2, 4]); count > 0; count--)
    damage(pick([model, summary, ...PARTS.map((name) => model[name])].filter(isObject)));
  if (model.summary === summary) model.summary = sealed({ ...summary, checksum: undefined });
  return JSON.stringify(sealed(model));
}

const USES = [
  (model) => String(model),
  (model) => model.predict(rows),
  (model) => model.predictInterval(rows),
  (model) => model.covariance(),
  (model) => model.test("a = 0"),
  (model) => model.score(rows),
  (model) => model.vif(),
  (model) => model.anovaTable(),
  (model) => model.fixedEffects(),
  (model) => JSON.stringify(model.columns),
  (model) => modelTable([model]),
  (model) => model.costFunction({ scale: "std" }).maxAlpha,
  (model) => JSON.stringify(model),
];

/** What `work` gives, or nothing if it is refused. Each use is tried by itself, since every model lacks some of them. */
function attempt(work, text) {
  try {
    return work();
  } catch (error) {
    // The loader reports any failure as damage, but a trap would mean that the kernel was given bad sizes.
    if (error instanceof LeastsqError && !(error.cause instanceof WebAssembly.RuntimeError)) return undefined;
    console.error(text);
    throw error;
  }
}

let [runs, loaded] = [0, 0];
for (const end = Date.now() + 1000 * seconds; Date.now() < end; runs++) {
  const text = candidate();
  const start = process.cpuUsage();
  const model = attempt(() => loadModel(text), text);
  if (model) loaded++;
  for (const use of model ? USES : []) attempt(() => use(model), text);
  if (process.cpuUsage(start).user > 2e6) throw new Error(`This took over 2 seconds: ${text}`);
}
console.log(`${runs} damaged models, of which ${loaded} loaded: no crash, hang or trap.`);
