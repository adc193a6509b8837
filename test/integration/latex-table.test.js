import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { fit, modelTable } from "../../src/index.ts";
import { escapeLatex } from "../../src/output/table/latex.ts";
import { workspace } from "../cli/run.js";
import { HOSTILE, hostileModel } from "../support/hostile-names.js";

/** The text of the PDF that pdflatex makes of `body`. */
function typeset(body) {
  const preamble = "\\documentclass{article}\\usepackage{booktabs,lmodern}\\usepackage[T1]{fontenc}";
  const { cwd } = workspace({ "table.tex": `${preamble}\n\\begin{document}\n${body}\n\\end{document}\n` });
  const run = (program, ...words) => spawnSync(program, words, { cwd, encoding: "utf8" });
  const compiled = run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "table.tex");
  expect(compiled.status, compiled.stdout ?? String(compiled.error)).toBe(0);
  return run("pdftotext", "-layout", "table.pdf", "-").stdout.normalize("NFC").replace(/ +/g, " ");
}

test("a table with hostile names compiles, and prints them as they are", () => {
  const { model, data, rename } = hostileModel();
  const models = [model, fit(data, "y ~ x0 + I(2 * x0)")];
  const text = typeset(
    modelTable(models, { format: "latex", rename, stars: true, headings: ["[A]", "B_1"] }),
  );
  for (const name of HOSTILE.slice(1, -2)) expect(text).toContain(name);
  for (const part of ["[U+9762][U+79EF]", "[A] B_1", "aliased", "1,500", "p < 0.001", "Not identified"])
    expect(text).toContain(part);
});

test("every character of the common alphabets and punctuation compiles", () => {
  const codes = [...Array(0x500).keys(), ...Array.from({ length: 0x300 }, (_, at) => 0x2000 + at)];
  expect(typeset(codes.map((code) => escapeLatex(String.fromCodePoint(code))).join("\n"))).toContain(
    "[U+0416]",
  );
});
