import { isatty } from "node:tty";
import type { Command } from "commander";
import { checkOptions } from "../core/options.ts";
import type { Source, SyncSource } from "../data/source.ts";
import { spellExpression } from "../formula/spelling.ts";
import { extrapolationWarnings } from "../model/extrapolation.ts";
import { Model } from "../model/model.ts";
import { predictionCellOptions } from "../model/prediction-columns.ts";
import { INTERVAL_RULES } from "../model/predictor.ts";
import { responseScale } from "../model/response-scale.ts";
import { readModel } from "../node/model-file.ts";
import { checkOutputs, writeAtomic } from "../node/output.ts";
import { type LineOptions, predictionText } from "../output/prediction-lines.ts";
import { usage } from "./failure.ts";
import { addExamples, addOutputFlag, addReadFlags, collect, parseNumber, type ReadFlags } from "./flags.ts";
import { inputPaths, withSource } from "./inputs.ts";
import { printData, printMessage, printWarnings, STANDARD_OUTPUT } from "./terminal.ts";
import { typedRows } from "./typed-rows.ts";

interface Flags extends ReadFlags, LineOptions {
  readonly at?: readonly string[];
  readonly output?: string;
}

/** The fit's other warnings are about its own rows, and would mislead beside these. */
const BEARS_ON_PREDICTIONS = ["NOT_CONVERGED", "ALIASED", "NEARLY_ALIASED"];

export function define(command: Command): void {
  command
    .description(
      "Predict from a model that fit --save wrote. Each input row gives one line: its cells as written, " +
        "then the prediction, which is empty where a predictor is missing.",
    )
    .argument("<model>", "the saved model")
    .argument("[files...]", "the rows to predict; - or none for standard input")
    .option("--at <name=value,...>", "predict one row instead of a file; may be repeated", collect)
    .option("--interval <kind>", "add lower and upper bounds: confidence or prediction")
    .option("--level <level>", "the level of the interval (default: that of the fit)", parseNumber)
    .option("--scale <scale>", "response undoes a transform such as log (default: formula, its left side)")
    .option("--json", "print an array of { fit, lower, upper }")
    .action(predict);
  addExamples(addReadFlags(addOutputFlag(command)), [
    "predict model.json --at area=1650,bedrooms=3 --interval prediction",
    "predict model.json new-houses.csv -o priced.csv",
    "predict model.json unlabelled.txt --names area,bedrooms --json",
  ]);
}

async function predict(modelPath: string, files: readonly string[], flags: Flags): Promise<void> {
  const { at, interval, level, scale, json, output = STANDARD_OUTPUT } = flags;
  checkOptions({ interval, level, scale }, INTERVAL_RULES);
  if (at && files.length > 0) throw usage("Both a file and --at were given.", "Give one of them.");
  if (level !== undefined && !interval) {
    throw usage(
      "--level has no interval to apply to.",
      "Add --interval confidence or --interval prediction.",
    );
  }
  const paths = at ? [] : inputPaths(files);
  checkOutputs([output], [modelPath, ...paths]);
  const model = await readModel(modelPath);
  const reading = { ...flags, ...predictionCellOptions(model, flags) };
  const toTerminal = output === STANDARD_OUTPUT && isatty(1);

  const write = async (source: Source | SyncSource) => {
    const pieces = predictionText(model, source, { interval, level, scale, json });
    if (output !== STANDARD_OUTPUT) await writeAtomic(output, pieces);
    else for await (const piece of pieces) printData(piece);
    return source.warnings();
  };
  const typed = at && typedRows(at, reading);
  const notes = await (typed ? write(typed) : withSource(paths, reading, write, { quiet: toTerminal }));
  printWarnings([
    ...model.warnings.filter(({ code }) => BEARS_ON_PREDICTIONS.includes(code)),
    ...notes,
    ...(typed ? extrapolationWarnings(Model.fitted(model), model.columns, typed) : []),
  ]);
  if (scale === "response") explainScale(model);
}

function explainScale(model: Model): void {
  const { atoms, response } = Model.fitted(model).design;
  const { subject, isMedian } = responseScale(atoms[response.atom].expression);
  const estimated = isMedian ? "the median" : "the mean";
  const caution = isMedian ? ", where the errors are symmetric, and not its mean" : "";
  printMessage(`note: These estimate ${estimated} of ${spellExpression(subject)}${caution}.`);
}
