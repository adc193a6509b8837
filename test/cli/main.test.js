import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { ROOT, workspace } from "./run.js";

test("--version is the package's", () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect(workspace().output("--version")).toBe(`${version}\n`);
});

test("with no command, the help goes to stderr", () => {
  expect(workspace().run([])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(/^Usage/),
  });
});

test("every command has examples, and every flag or its option is in the manual", () => {
  const { output } = workspace();
  const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  const manual = pages.map((name) => readFileSync(join(ROOT, "docs", name), "utf8")).join("");
  const commands = output("--help").match(/(?<=^ {2})(?!help|leastsq)[a-z]+/gm);
  const optionOf = (flag) => `\`${flag.slice(2).replace(/-(.)/g, (_, letter) => letter.toUpperCase())}\``;
  expect(commands).toContain("fit");
  for (const command of commands) {
    const help = output(`help ${command}`);
    expect(help).toMatch(new RegExp(`^Examples:[^]*leastsq ${command}`, "m"));
    const flags = help.match(/(?<=^ {2})--?[a-z][\w-]*/gm).filter((flag) => flag !== "-h");
    expect(flags.filter((flag) => !manual.includes(flag) && !manual.includes(optionOf(flag)))).toEqual([]);
  }
});

/** The files that a command compiles, as V8's coverage lists them. */
function loadedBy(line) {
  const { shell, cwd, read } = workspace();
  expect(shell(`NODE_V8_COVERAGE=coverage leastsq ${line}`).status).toBe(0);
  return readdirSync(join(cwd, "coverage"))
    .flatMap((name) => JSON.parse(read(`coverage/${name}`)).result)
    .filter(({ url }) => url.startsWith("file:"))
    .map(({ url }) => fileURLToPath(url));
}

test("a plain fit loads no plotting code and no dependency", () => {
  const draws = (file) => /@observablehq|linkedom|<svg/.test(readFileSync(file, "utf8"));
  const plain = loadedBy("fit houses.csv");
  expect(plain.length).toBeGreaterThan(1);
  expect(plain.filter((file) => draws(file) || file.includes("node_modules"))).toEqual([]);
  expect(loadedBy("fit houses.csv --report report.html").some(draws)).toBe(true);
});

test("a flag that holds one value cannot be given twice", () => {
  const { failure, output } = workspace();
  expect(failure(2, "fit houses.csv --se hc0 --se hc3")).toMatch(/--se was given twice/);
  expect(failure(2, "fit houses.csv --header --no-header")).toMatch(/Both --header and --no-header/);
  expect(output("fit houses.csv --na a --na b")).toBe(output("fit houses.csv"));
});
