import { extname } from "node:path";
import { Argument, type Command } from "commander";
import { LeastsqError } from "../core/error.ts";
import { checkOptions, type Rules } from "../core/options.ts";
import type { Model } from "../model/model.ts";
import { checkOutputs, writeAtomic } from "../node/output.ts";
import { PNG_RULES, toPng } from "../node/png.ts";
import { PLOT_KINDS, type PlotKind } from "../output/plot/kinds.ts";
import { usage } from "./failure.ts";
import { analyzeInputs, fitInputs } from "./fitting.ts";
import {
  addExamples,
  addFitFlags,
  addReadFlags,
  collect,
  type ModelFlags,
  parseNumber,
  parseNumbers,
} from "./flags.ts";
import { inputPaths } from "./inputs.ts";
import { print, printWarnings } from "./terminal.ts";

type Flags = ModelFlags & { readonly output?: string; readonly zoom?: number; readonly font?: string[] };

const PICTURE_GROUP = "Picture:";

export function define(command: Command): void {
  command
    .description("Draw the data, the fit, its diagnostics or the descent, as SVG or PNG.")
    .addArgument(new Argument("<kind>", "the picture").choices(Object.keys(PLOT_KINDS)))
    .argument("[files...]", "data files; - or none for standard input")
    .optionsGroup("Output:")
    .option("-o, --output <file>", "a .svg or .png file (default: SVG on standard output)")
    .option("--zoom <times>", "PNG: pixels for each pixel of the picture (default: 2)", parseNumber)
    .option("--font <file>", "PNG: a font for characters that the others lack; may be repeated", collect)
    .optionsGroup(PICTURE_GROUP)
    .option("--title <text>", 'the title; "" leaves out this or any other text')
    .option("--subtitle <text>", "the line under the title")
    .option("--x-label <text>", "the label of the horizontal axis")
    .option("--y-label <text>", "the label of the vertical axis")
    .option("--width <pixels>", "240 to 4000 (default: 640)", parseNumber)
    .option("--height <pixels>", "200 to 4000", parseNumber)
    .option("--theme <theme>", "light (default) or dark")
    .option("--transparent", "leave out the background")
    .option("--column <name>", "scatter, effect: the predictor (default: the first)")
    .option("--term <term>", "events: the i() term (default: the first)")
    .option("--no-bands", "fit: leave out the confidence and prediction bands")
    .option("--standardized", "coefficients: the effect of one standard deviation")
    .option("--alphas <a,b>", "rates: the learning rates (default: 0.001, 0.003, … 1)", parseNumbers)
    .option("--terms <a,b>", "surface, contour: the two coefficients", parseTerms)
    .option("--x-range <from,to>", "surface, contour: the range of the first", parseNumbers)
    .option("--y-range <from,to>", "surface, contour: the range of the second", parseNumbers)
    .option("--levels <n|a,b>", "contour: how many log-spaced levels, or their costs", parseLevels)
    .option("--level-range <from,to>", "contour: the lowest and highest level", parseNumbers)
    .option("--grid <n>", "surface: points along each side (default: 33)", parseNumber)
    .option("--azimuth <degrees>", "surface: the view's turn", parseNumber)
    .option("--elevation <degrees>", "surface: the view's height, 5 to 85", parseNumber)
    .option("--z-label <text>", "surface: the label of the cost axis");
  addReadFlags(addFitFlags(command)).action(run);
  addExamples(command, [
    'plot fit houses.csv -f "price ~ area" -o fit.png',
    'plot leverage houses.csv -f "price ~ ." -o leverage.svg',
    'plot events firms.csv -f "sales ~ i(year, treated, ref = 2019) | firm + year" -o events.png',
    "plot contour ex1data1.txt --alpha 0.01 --iterations 1500 --scale none -o contour.svg",
  ]);
}

function parseLevels(text: string): number | number[] {
  return text.includes(",") ? parseNumbers(text) : parseNumber(text);
}

/** A term such as poly(x, 2)1 holds a comma of its own. */
function parseTerms(text: string): string[] {
  return text.split(/,(?![^(]*\))/).map((term) => term.trim());
}

async function run(kind: PlotKind, files: string[], flags: Flags, command: Command): Promise<void> {
  const { output, zoom, font: fonts } = flags;
  const { plot, needsRows, rules } = PLOT_KINDS[kind];
  const { picture, model } = splitFlags(kind, flags, command);
  checkOptions(picture, rules as Rules<object>);
  checkOptions({ zoom, fonts }, PNG_RULES);
  const format = output === undefined ? ".svg" : extname(output).toLowerCase();
  if (format !== ".png" && (format !== ".svg" || zoom !== undefined || fonts)) {
    const problem = format === ".svg" ? "--zoom and --font are for PNG." : "The picture's format is unknown.";
    throw usage(problem, `Give -o a name that ends in ${format === ".svg" ? "" : ".svg or "}.png.`);
  }
  if (output !== undefined) checkOutputs([output], inputPaths(files));

  // An effect needs no rows, but with them each level's line keeps to the range that its rows have.
  const { model: fitted, sample } =
    needsRows || kind === "effect"
      ? await analyzeInputs(files, model)
      : { model: await fitInputs(files, model) };
  if (needsRows && !sample) {
    throw new LeastsqError("NEEDS_ROWS", `The ${kind} picture draws rows, and a summary holds none.`, {
      remedy: "Pass the data files.",
    });
  }
  printWarnings(fitted.warnings);
  const svg = sample
    ? plot({ model: fitted, sample }, picture)
    : (plot as (model: Model, options: object) => string)(fitted, picture);
  if (output === undefined) print(`${svg}\n`);
  else await writeAtomic(output, format === ".png" ? await toPng(svg, { zoom, fonts }) : `${svg}\n`);
}

/** The flags that shape the picture, and those that decide the fit. */
function splitFlags(kind: PlotKind, flags: Flags, command: Command): { picture: object; model: ModelFlags } {
  const picture: Record<string, unknown> = {};
  const refuse = (flag: string | undefined, remedy: string) =>
    new LeastsqError("BAD_OPTION", `The ${kind} picture does not take ${flag}.`, { remedy });
  for (const option of command.options.filter(({ helpGroupHeading }) => helpGroupHeading === PICTURE_GROUP)) {
    const name = option.attributeName();
    if (command.getOptionValueSource(name) !== "cli") continue;
    const takers = Object.entries(PLOT_KINDS)
      .filter(([, { rules }]) => name in rules)
      .map(([taker]) => taker);
    if (!takers.includes(kind)) throw refuse(option.long, `It is for ${takers.join(" and ")}.`);
    picture[name] = command.getOptionValue(name);
  }
  if (kind !== "rates") return { picture, model: flags };
  // The descents belong to this picture, so the fit runs none.
  const { method, alpha, iterations, theta: start, scale, ...exact } = flags;
  if (alpha !== undefined) throw refuse("--alpha", "Pass --alphas with a list of rates.");
  return { picture: { ...picture, iterations, start, scale }, model: exact };
}
