// Runs the examples of the manual. A page's examples run in order in one folder, so one may use another's files.
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CLI, ROOT } from "./cli/run.js";

/** Lines that install something or never end. */
const SKIPPED = /^\s*(npm|git|cd leastsq)\b|\bleastsq web\b/;

function examplesOf(page) {
  const text = readFileSync(join(ROOT, page), "utf8");
  return [...text.matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm)]
    .map(({ 1: language, 2: code, index }) => ({
      language,
      line: text.slice(0, index).split("\n").length,
      code: language === "sh" ? runnableLines(code) : code,
    }))
    .filter(({ language, code }) => (language === "js" || language === "sh") && code.trim() !== "");
}

function runnableLines(code) {
  const lines = code.replaceAll("\\\n", "").replaceAll("npx leastsq", "leastsq").split("\n");
  return lines.filter((line) => !SKIPPED.test(line)).join("\n");
}

/** A line that prints something, with a comment that says what. */
const STATEMENT = /^console\.log\((.*)\); \/\/ (.*)$/gm;

function markStatements(code) {
  return code.replace(STATEMENT, 'console.log("stated:", JSON.stringify([$1]));');
}

/** The comment's words and numbers must come in the values, in order. A number is right to as many digits as it shows. */
function expectStated(values, comment) {
  const tokensOf = (text) => text.match(/-?\d+\.?\d*(?:e[-+]?\d+)?|[A-Za-z_]\w*/g) ?? [];
  const found = tokensOf(JSON.stringify(values));
  const isShortened = /[{…]/.test(comment.replace(/(?<=\d)…/g, ""));
  if (!isShortened) expect(found, comment).toHaveLength(tokensOf(comment).length);
  for (const token of tokensOf(comment)) {
    const tolerance = token.includes(".") ? 10 ** -token.split(".")[1].length : 1e-9;
    const place = found.findIndex((own) => own === token || Math.abs(own - token) < tolerance);
    expect(place, `${JSON.stringify(values)} is not ${comment}`).toBeGreaterThan(-1);
    found.splice(0, place + 1);
  }
}

/** As after `npm install leastsq`, with the examples at hand. */
function prepareFolder() {
  const folder = mkdtempSync(join(tmpdir(), "leastsq-docs-"));
  cpSync(join(ROOT, "examples"), join(folder, "examples"), { recursive: true });
  mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  symlinkSync(ROOT, join(folder, "node_modules/leastsq"));
  for (const name of ["@observablehq", "linkedom"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(folder, "node_modules", name));
  }
  const launcher = `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`;
  writeFileSync(join(folder, "node_modules/.bin/leastsq"), launcher, { mode: 0o755 });
  return folder;
}

const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith(".md") && existsSync(join(ROOT, page)))
  .map((page) => [page, examplesOf(page)])
  .filter(([, examples]) => examples.length > 0);

describe.each(pages)("%s", (_, examples) => {
  let cwd;
  beforeAll(() => {
    cwd = prepareFolder();
  });
  afterAll(() => rmSync(cwd, { recursive: true, force: true }));

  test.each(examples)(
    "the $language example at line $line runs, and gives what it says",
    ({ language, code }) => {
      writeFileSync(join(cwd, "example.mjs"), markStatements(code));
      const [program, ...words] =
        language === "js" ? [process.execPath, "example.mjs"] : ["bash", "-e", "-o", "pipefail", "-c", code];
      const PATH = join(cwd, "node_modules/.bin") + delimiter + process.env.PATH;
      const { status, stdout, stderr } = spawnSync(program, words, {
        cwd,
        env: { ...process.env, PATH },
        stdio: ["ignore", "pipe", "pipe"],
        encoding: "utf8",
        timeout: 55_000,
        maxBuffer: 2 ** 26,
      });
      expect(status, stderr).toBe(0);
      const printed = [...stdout.matchAll(/^stated: (.*)$/gm)].map(([, values]) => JSON.parse(values));
      const stated = language === "js" ? [...code.matchAll(STATEMENT)].map(([, , comment]) => comment) : [];
      expect(printed).toHaveLength(stated.length);
      for (const [index, comment] of stated.entries()) expectStated(printed[index], comment);
    },
  );
});
