import { Command } from "commander";
import { description, version } from "../../package.json" with { type: "json" };
import { reportFailure } from "./failure.ts";
import { addExamples, refuseRepeats } from "./flags.ts";
import { print, printMessage } from "./terminal.ts";

type Loader = () => Promise<{ define(command: Command): void }>;

/** Only the command that is named is loaded, so a plain fit never pays for pictures or databases. */
const COMMANDS: readonly (readonly [name: string, summary: string, load: Loader])[] = [
  ["fit", "fit a model and print its table", () => import("./fit.ts")],
  ["predict", "predict from a saved model", () => import("./predict.ts")],
  ["score", "judge a saved model on rows that it has not seen", () => import("./score.ts")],
  ["plot", "draw the data, the fit, its diagnostics or the descent", () => import("./plot.ts")],
  ["describe", "show a file's first rows, and figures for each column", () => import("./describe.ts")],
  ["summarize", "add rows up into a small summary that fit can merge", () => import("./summarize.ts")],
  ["table", "set saved models side by side", () => import("./table.ts")],
  ["compare", "test a saved model against a larger one", () => import("./compare.ts")],
  ["course", "work through exercise 1 of the Machine Learning course", () => import("./course.ts")],
  ["web", "serve the browser page", () => import("./web.ts")],
];

async function run(words: readonly string[]): Promise<void> {
  const program = new Command("leastsq")
    .description(`${description}.`)
    .version(version)
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: print,
      writeErr: (text) =>
        printMessage(text.trimEnd().replace(/missing required argument .*/, "$&. Add --help for examples.")),
    });
  addExamples(program, [
    "describe houses.csv",
    'fit houses.csv -f "price ~ area + district" --save model.json',
    "predict model.json --at area=1650,district=north --interval prediction",
    "fit --help",
  ]);
  const named = words.find((word) => word !== "help" && !word.startsWith("-"));
  for (const [name, summary, load] of COMMANDS) {
    const command = program.command(name).summary(summary);
    if (name !== named) continue;
    (await load()).define(command);
    refuseRepeats(command);
  }
  await program.parseAsync(words, { from: "user" });
}

export function main(): void {
  run(process.argv.slice(2)).catch((error: unknown) => {
    // An input that is still open, such as a pipe whose writer is idle, must not keep a failed command alive.
    process.exit(reportFailure(error));
  });
}
