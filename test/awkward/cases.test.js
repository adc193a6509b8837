// Exports as people really have them: each gives its right answer, or an error where the case allows one.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { LeastsqError } from "../../dist/index.js";
import { fitFile } from "../../dist/node.js";
import { CLI, expectNear, workspace } from "../cli/run.js";

const folder = fileURLToPath(new URL("files", import.meta.url));
const cases = JSON.parse(readFileSync(join(folder, "cases.json"), "utf8"));

function command(words, env) {
  const settings = { cwd: folder, encoding: "utf8", env: { ...process.env, ...env } };
  return spawnSync(process.execPath, [CLI, ...words, "--json"], settings);
}

function expectFigures({ coefficients }, { term, estimate, stdError }) {
  const found = coefficients.find((coefficient) => coefficient.term === term);
  expectNear(found?.estimate, estimate, 1e-7);
  if (stdError) expectNear(found.stdError, stdError, 1e-7);
}

/** The arguments of `fitFile` that stand for a command line. */
function libraryArguments(words) {
  const first = words.findIndex((word) => word.startsWith("-"));
  const files = words.slice(0, first < 0 ? undefined : first).map((name) => join(folder, name));
  const options = {};
  for (let at = files.length; at < words.length; at += 2)
    options[words[at].replace(/^-+/, "")] = words[at + 1];
  const { f: formula, na, lasso, ...rest } = options;
  return [files, formula, { ...rest, na: na && [na], lasso: lasso && Number(lasso) }];
}

describe.each(cases)("$why", (given) => {
  test("through the command", () => {
    const model = join(workspace().cwd, "model.json");
    let result = command(["fit", ...given.fit, "--save", model], given.env);
    if (given.predict) {
      expect(result.status, result.stderr).toBe(0);
      result = command(["predict", model, ...given.predict]);
    }
    if (given.refuse === "must" || (given.refuse && result.status !== 0)) {
      expect(result).toMatchObject({ stdout: "", stderr: expect.stringMatching(/^error: .+\. .+/) });
      return expect([1, 2]).toContain(result.status);
    }
    expect(result.status, result.stderr).toBe(0);
    const output = JSON.parse(result.stdout);
    if (!given.predict) return expectFigures(output, given);
    expect(output.map(({ fit }) => fit)).toEqual(given.fits.map((fit) => fit && expect.closeTo(fit, 5)));
  });

  if (given.predict) return;
  test("through fitFile", async () => {
    for (const [name, value] of Object.entries(given.env ?? {})) vi.stubEnv(name, value);
    const outcome = await fitFile(...libraryArguments(given.fit)).catch((error) => error);
    vi.unstubAllEnvs();
    if (given.refuse === "must" || (given.refuse && outcome instanceof Error)) {
      return expect(outcome).toBeInstanceOf(LeastsqError);
    }
    if (outcome instanceof Error) throw outcome;
    expectFigures(outcome, given);
  });
});

test.each(["list-column.parquet", "flagged.tsv", "volumes.csv"])("describe reads %s", (name) => {
  const { status, stdout, stderr } = command(["describe", name]);
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout).rows).toBeGreaterThan(0);
});
