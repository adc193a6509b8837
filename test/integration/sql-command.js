import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { CLI } from "../cli/run.js";

/** Starts `leastsq fit --db`, or another command, on a test server. */
export function runCommand({ url, environment }, words, command = "fit") {
  const child = spawn(process.execPath, [CLI, command, "--db", url, ...words], {
    env: { PATH: process.env.PATH, ...environment },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const finished = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({ status, stdout, stderr }),
  );
  return { child, finished };
}
