import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { LeastsqError } from "../core/error.ts";
import { countOf } from "../core/text.ts";
import { partOne, partTwo } from "../course/exercise.ts";
import type { Batch } from "../data/source.ts";
import { alignColumns } from "../model/print.ts";
import { ioError } from "../node/io-error.ts";
import { writeTogether } from "../node/output.ts";
import { lessonOne, lessonTwo, type Part, renderWalkthrough } from "../output/report/lesson.ts";
import { addExamples } from "./flags.ts";
import { withSource } from "./inputs.ts";
import { print, printableLines, printJson, printMessage, printWarnings } from "./terminal.ts";

export function define(command: Command): void {
  command
    .description(
      "Work through both parts of the machine-learning course's first exercise: print each step, and write " +
        "each picture and a walk-through page.",
    )
    .argument("[folder]", "holds ex1data1.txt and ex1data2.txt; without it, synthetic examples are used")
    .requiredOption("-o, --output <folder>", "where to write the pictures and index.html")
    .option("--json", "print every figure as JSON instead of the steps")
    .action(course);
  addExamples(command, ["course -o out", "course machine-learning-ex1/ex1 -o out"]);
}

async function course(
  given: string | undefined,
  { output, json }: { output: string; json?: boolean },
): Promise<void> {
  const examples = fileURLToPath(new URL("../examples/course", import.meta.url));
  const folder = given ?? examples;
  const cities = await readColumns(join(folder, "ex1data1.txt"), ["population", "profit"]);
  const houses = await readColumns(join(folder, "ex1data2.txt"), ["area", "bedrooms", "price"]);
  const bytesIn = (place: string) => readFileSync(join(place, "ex1data1.txt"));
  const figures = {
    synthetic: bytesIn(folder).equals(bytesIn(examples)),
    part1: partOne(cities),
    part2: partTwo(houses),
  };
  const parts = [lessonOne(cities, figures.part1), lessonTwo(houses, figures.part2)];
  const origin = figures.synthetic
    ? "These numbers come from synthetic examples, so they differ from the course's."
    : "These numbers come from your ex1data1.txt and ex1data2.txt.";

  const pictures = parts.flatMap(({ steps }) => steps.flatMap((step) => Object.entries(step.pictures ?? {})));
  try {
    mkdirSync(output, { recursive: true });
  } catch (error) {
    throw ioError(error, "written", output);
  }
  await writeTogether(async (open) => {
    for (const [name, draw] of pictures) open(join(output, `${name}.svg`))(draw({ width: 480 }));
    open(join(output, "index.html"))(renderWalkthrough(parts, origin));
  });
  if (json) printJson(figures);
  else
    print(printableLines(`${[origin, ...parts.flatMap((part) => paragraphs(part, output))].join("\n\n")}\n`));
  printMessage(
    `Wrote ${countOf(pictures.length, "picture")} and the walk-through, ${join(output, "index.html")}.`,
  );
}

function paragraphs({ title, steps }: Part, output: string): string[] {
  const described = steps.map(({ title, text, formula, table = [], result, pictures = {} }, index) => {
    const files = Object.keys(pictures).map((name) => `Picture: ${join(output, `${name}.svg`)}`);
    const lines = [text, formula, ...alignColumns(table), result, ...files].filter(Boolean);
    return [`${index + 1}. ${title}`, ...lines].join("\n   ");
  });
  return [title.toUpperCase(), ...described];
}

/** A file's columns, by position, under the names that the exercise gives them. */
function readColumns<Name extends string>(
  path: string,
  names: readonly Name[],
): Promise<Record<Name, number[]>> {
  return withSource([path], {}, async (source) => {
    if (source.fields.length !== names.length) {
      throw new LeastsqError(
        "BAD_SHAPE",
        `There ${source.fields.length === 1 ? "is" : "are"} ${countOf(source.fields.length, "column")}.`,
        {
          place: { file: path },
          remedy: `The exercise needs ${names.length}: ${names.join(", ")}. For other data, use leastsq fit.`,
        },
      );
    }
    const columns = names.map((_, field) => ({ field, type: "number", as: "number" }) as const);
    const run = (batch: Batch) => names.map((name, field) => completeColumn(batch, field, name));
    const batches: number[][][] = [];
    for await (const batch of source.run({ columns, batchRows: 4096 }, { run })) batches.push(batch);
    printWarnings(source.warnings());
    const entries = names.map((name, field) => [name, batches.flatMap((batch) => batch[field])]);
    return Object.fromEntries(entries);
  });
}

function completeColumn(batch: Batch, field: number, column: string): number[] {
  const values = Array.from(batch.columns[field] as Float64Array);
  const row = values.findIndex((value) => !Number.isFinite(value));
  if (row < 0) return values;
  throw new LeastsqError("BAD_VALUE", "The exercise needs a number here.", {
    place: { ...batch.locate(row), column },
    remedy: "Fill it in, or remove the row.",
  });
}
