// Times leastsq beside its peers and checks that the answers agree: run.js [--ours] [CASE...]
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { ASIDE, CASES } from "./cases.js";
import { folder } from "./data.js";

const HOW_TO_GET_PEERS = `The Python and R peers come from conda-forge:
  micromamba create -p ./peers -c conda-forge python numpy polars pandas pyarrow scikit-learn statsmodels \\
    r-base r-jsonlite r-sandwich r-data.table r-fixest r-glmnet
  LEASTSQ_PEERS=./peers npm run bench`;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { ours: { type: "boolean" } } });
const ids = CASES.map(({ id }) => id);
const unknown = positionals.find((id) => !ids.includes(id));
if (unknown) {
  console.error(`There is no case "${unknown}". Choose from ${ids.join(", ")}.`);
  process.exit(2);
}

const digits = (value) => Number(value.toPrecision(3)).toLocaleString("en-US");
const time = (seconds) => (seconds < 1 ? `${digits(seconds * 1000)} ms` : `${digits(seconds)} s`);
const absent = new Map();
const missed = [];

function attempt(name, run) {
  try {
    return run();
  } catch (error) {
    if (name === "leastsq") process.exitCode = 1;
    absent.set(name, error.message);
  }
}

function report({ work, target, tolerance = 1e-6 }, ours, peers) {
  for (const { name, answer } of peers) {
    if (answer === undefined || Math.abs(answer / ours.answer - 1) <= tolerance) continue;
    console.error(`${work}: ${name} answers ${answer}, and leastsq ${ours.answer}.`);
    process.exitCode = 1;
  }
  const [fastest] = peers.filter(({ name }) => !ASIDE.includes(name)).sort((a, b) => a.seconds - b.seconds);
  const ratio = fastest && fastest.seconds / ours.seconds;
  const extra = ours.megabytes
    ? `, ${Math.round(ours.megabytes)} MB`
    : ours.first
      ? ` (${time(ours.first)})`
      : "";
  const others = peers
    .filter((peer) => peer !== fastest)
    .map(({ name, seconds }) => `${name} ${digits(seconds / ours.seconds)}×`);
  const cells = [
    work,
    time(ours.seconds) + extra,
    fastest
      ? `**${digits(ratio)}×** ${fastest.name}${fastest.megabytes ? `, ${Math.round(fastest.megabytes)} MB` : ""}`
      : "",
    others.join(", "),
  ];
  if (ratio < target) missed.push(`${work}: ${digits(ratio)}×, for a target of ${digits(target)}×`);
  console.log(`| ${cells.join(" | ")} |`);
}

console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}. Inputs are kept in ${folder}.\n`,
);
console.log("| Work | leastsq | Against the fastest peer | Against the others |\n| --- | --- | --- | --- |");
for (const entry of CASES.filter(({ id }) => positionals.length === 0 || positionals.includes(id))) {
  const { leastsq, ...others } = attempt(`the input of ${entry.id}`, entry.contenders) ?? {};
  const ours = leastsq && attempt("leastsq", leastsq);
  if (!ours) continue;
  const peers = Object.entries(values.ours ? {} : others).flatMap(([name, run]) => {
    const result = attempt(name, run);
    return result ? [{ name, ...result }] : [];
  });
  report(entry, ours, peers);
}
for (const line of missed) console.log(`\nMissed: ${line}`);
for (const [name, reason] of absent) console.log(`\nAbsent: ${name} (${reason})`);
if (absent.size > 0) console.log(`\n${HOW_TO_GET_PEERS}`);
