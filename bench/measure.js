import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Every contender gets the best of this many runs, or of as many as start within the seconds. */
const REPEATS = { runs: 7, seconds: 3 };

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const peerProgram = (name) =>
  process.env.LEASTSQ_PEERS ? join(process.env.LEASTSQ_PEERS, "bin", name) : name;

export const leastsq = (...words) => [process.execPath, here("../dist/cli.cjs"), ...words];

const INTERPRETERS = { py: peerProgram("python"), R: peerProgram("Rscript"), js: process.execPath };

/** The command that runs one contender of a script on a job. */
export function script(file, who, job) {
  return [INTERPRETERS[file.split(".").pop()], here(file), who, JSON.stringify({ ...job, ...REPEATS })];
}

/** Runs a command once, with `input` piped in. Peak memory needs GNU time. */
export function runOnce(command, input) {
  const timed = process.platform === "linux" && existsSync("/usr/bin/time");
  let words = timed ? ["/usr/bin/time", "-f", "peak %M", ...command] : command;
  if (input) words = ["sh", "-c", 'cat "$0" | "$@"', input, ...words];
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(words[0], words.slice(1), {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) {
    const lines = (error?.message ?? stderr).split("\n");
    throw new Error(lines.findLast((line) => /error|no such file|ENOENT/i.test(line)) ?? lines[0]);
  }
  return { seconds, stdout, megabytes: (Number(/peak (\d+)\s*$/.exec(stderr)?.[1]) * 1024) / 1e6 };
}

/** A script that times itself. */
export function inProcess(command) {
  return JSON.parse(runOnce(command).stdout);
}

/** A whole process, from start to exit. */
export function wholeProcess(
  command,
  { input, answerOf = (output) => JSON.parse(output).answer, runs } = {},
) {
  const results = [];
  let spent = 0;
  while (results.length < (runs ?? REPEATS.runs) && spent < REPEATS.seconds) {
    results.push(runOnce(command, input));
    spent += results.at(-1).seconds;
  }
  return {
    seconds: Math.min(...results.map(({ seconds }) => seconds)),
    megabytes: Math.max(...results.map(({ megabytes }) => megabytes)),
    answer: answerOf(results[0].stdout),
  };
}

/** For such a script: runs its work several times, and prints what `inProcess` reads. */
export async function printBestTime(run, { runs, seconds }) {
  const times = [];
  let answer;
  while (times.length < runs && times.reduce((total, time) => total + time, 0) < seconds) {
    const start = performance.now();
    answer = await run();
    times.push((performance.now() - start) / 1000);
  }
  console.log(JSON.stringify({ seconds: Math.min(...times), first: times[0], answer }));
}
