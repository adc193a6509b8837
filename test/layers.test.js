import { readdirSync, readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";

/** A folder of src/ may import only itself and those before it. */
const LAYERS =
  "core wasm data run read formula design accumulate estimate inference model api course output sql node cli".split(
    " ",
  );

function importsIn(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => /(?<!\.config)\.ts$/.test(name));
  return files.flatMap((name) => {
    const file = join(folder, name);
    const found = readFileSync(file, "utf8").matchAll(/(?:from |import\(?\s*)"([^"]+)"/g);
    return [...found].map(([, target]) => ({ file, target }));
  });
}

const layerOf = (path) => relative("src", path).split(sep)[0];

test("imports point one way", () => {
  const inner = importsIn("src").filter(
    ({ file, target }) => target.endsWith(".ts") && file !== join("src", "index.ts"),
  );
  const upward = inner.filter(({ file, target }) => {
    const [from, to] = [file, join(dirname(file), target)].map((path) => LAYERS.indexOf(layerOf(path)));
    return to < 0 || to > from;
  });
  expect(inner.length).toBeGreaterThan(100);
  expect(upward).toEqual([]);
});

test("only node/ and cli/ import Node's modules", () => {
  const users = importsIn("src").filter(
    ({ target }) => target.startsWith("node:") || builtinModules.includes(target),
  );
  expect(new Set(users.map(({ file }) => layerOf(file)))).toEqual(new Set(["cli", "node"]));
});

test("the page uses only the public entry points", () => {
  expect(importsIn("web").filter(({ target }) => /\/(src|dist)\//.test(target))).toEqual([]);
});

test("no files import each other in a circle", () => {
  const targets = new Map();
  for (const { file, target } of importsIn("src").filter(({ target }) => target.endsWith(".ts"))) {
    targets.set(file, [...(targets.get(file) ?? []), join(dirname(file), target)]);
  }
  const cleared = new Set();
  const visit = (file, path) => {
    expect(path, `${file} is in a circle`).not.toContain(file);
    if (!cleared.has(file)) for (const target of targets.get(file) ?? []) visit(target, [...path, file]);
    cleared.add(file);
  };
  for (const file of targets.keys()) visit(file, []);
});
