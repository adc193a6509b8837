import type { Command } from "commander";
import { countOf, formatCount } from "../core/text.ts";
import { checkOutputs, writeAtomic } from "../node/output.ts";
import { addExamples, addFormulaFlags, addOutputFlag, addReadFlags, type ModelFlags } from "./flags.ts";
import { inputPaths } from "./inputs.ts";
import { summarizeInputs } from "./summaries.ts";
import { print, printableLines, printMessage, printWarnings, STANDARD_OUTPUT } from "./terminal.ts";

export function define(command: Command): void {
  command
    .description(
      "Add rows up into a small summary. Summaries made apart, on any machines, give fit exactly the result " +
        "of all their rows. Summaries among the files are merged in.",
    )
    .argument("[files...]", "data files or summaries; - or none for standard input")
    .action(summarize);
  addExamples(addReadFlags(addFormulaFlags(addOutputFlag(command))), [
    'summarize january.csv -f "price ~ area + district" -o january.summary.json',
    "summarize january.summary.json february.csv -o both.summary.json",
    "fit both.summary.json march.summary.json",
  ]);
}

async function summarize(files: readonly string[], flags: ModelFlags & { output?: string }): Promise<void> {
  const paths = inputPaths(files);
  const { output = STANDARD_OUTPUT } = flags;
  checkOutputs([output], paths);
  const summary = await summarizeInputs(paths, flags);
  const saved = summary.toJSON();
  const text = `${JSON.stringify(saved)}\n`;
  if (output === STANDARD_OUTPUT) print(printableLines(text));
  else await writeAtomic(output, text);
  printWarnings(saved.notes);
  const dropped = summary.dropped > 0 ? `; ${formatCount(summary.dropped)} dropped for a missing value` : "";
  printMessage(`Summarized ${countOf(summary.n, "row")}${dropped}.`);
}
