// Installs the package outside the checkout, as its users do. It needs the npm registry.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// Under `npm run`, the first would point the inner npm back at the checkout. Deno would look for a newer version.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|config_local)/.test(name)),
  ),
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
};

/** Gives what the program prints. If it fails, the error has both of its streams. */
export function run(cwd, program, ...words) {
  try {
    return execFileSync(program, words, { cwd, env, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

export function npm(cwd, ...words) {
  return run(cwd, "npm", ...words, "--no-audit", "--no-fund", "--prefer-offline");
}

export function installInto(project, specifier) {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true }');
  npm(project, "install", specifier);
}
