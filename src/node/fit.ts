import type { Summary } from "../accumulate/summary.ts";
import { type DataArguments, readArguments } from "../api/arguments.ts";
import { GROUP_RULES, type GroupOptions, planFitBy } from "../api/groups.ts";
import { fitSourceMany, type ManyOptions, manyRules } from "../api/many.ts";
import {
  type Asking,
  FIT_RULES,
  type FitOptions,
  type ModelWith,
  SUMMARY_RULES,
  type SummaryOptions,
} from "../api/options.ts";
import type { Analysis } from "../api/plan.ts";
import { analyzeSource, fitSource, summarizeSource } from "../api/source.ts";
import { checkOptions, pickOptions, type Rules } from "../core/options.ts";
import type { Source } from "../data/source.ts";
import type { GroupFits } from "../model/group-fits.ts";
import type { Model } from "../model/model.ts";
import { carryOut } from "../run/pass.ts";
import { FILE_RULES, type FileOptions, openFiles } from "./files.ts";
import type { FileInput } from "./origins.ts";
import { parallelSource } from "./parallel.ts";

type Files = FileInput | readonly FileInput[];

/** Files with a formula, which may be left out. It is one signature, so that TypeScript reports a wrong option in one line. */
type FileArguments<Options> = [
  files: Files,
  formula?: string | (Options & FileOptions),
  options?: Options & FileOptions,
];

export type ParallelOptions = FitOptions & Pick<FileOptions, "threads" | "signal">;

/**
 * Fits a linear model to a file, to several files matched by column name, or to a stream. Large files are read
 * on several threads, in memory that does not grow with the rows. With no formula, the last column is fitted on
 * all the others.
 *
 * @example
 * await fitFile("houses.csv", "price ~ area + district");
 * await fitFile(["2023.parquet", "2024.csv.gz"], "sales ~ .", { se: "hc3", signal });
 */
export function fitFile<Anova extends boolean, Diagnostics extends boolean, Effects extends boolean>(
  files: Files,
  formula?: string | (FileOptions & Asking<Anova, Diagnostics, Effects>),
): Promise<ModelWith<Anova, Diagnostics, Effects>>;
export function fitFile<Anova extends boolean, Diagnostics extends boolean, Effects extends boolean>(
  files: Files,
  formula: string | undefined,
  options: (FileOptions & Asking<Anova, Diagnostics, Effects>) | undefined,
): Promise<ModelWith<Anova, Diagnostics, Effects>>;
export function fitFile(...given: FileArguments<FitOptions>): Promise<Model> {
  return withFiles(given, FIT_RULES, fitSource);
}

/**
 * `fitMany` on files: several formulas in one reading.
 *
 * @example
 * const [small, large] = await fitFileMany("houses.csv", ["price ~ area", "price ~ area + district"]);
 */
export function fitFileMany(
  files: Files,
  formulas: readonly string[],
  options: ManyOptions & FileOptions = {},
): Promise<Model[]> {
  return withFiles([files, undefined, options], manyRules(), (source, _, own) =>
    fitSourceMany(source, formulas, own),
  );
}

/**
 * `fitFile`, with diagnostics and with the sample of rows that pictures and reports draw. It reads the rows twice.
 *
 * @example
 * const { model, sample } = await analyzeFile("houses.csv", "price ~ area");
 */
export function analyzeFile(...given: FileArguments<FitOptions>): Promise<Analysis> {
  return withFiles(given, FIT_RULES, analyzeSource);
}

/**
 * Adds up the rows of files into a summary, which can be saved, merged with others and fitted.
 *
 * @example
 * fit((await summarizeFile("january.csv", "y ~ x")).merge(await summarizeFile("february.csv", "y ~ x")));
 */
export function summarizeFile(...given: FileArguments<SummaryOptions>): Promise<Summary> {
  return withFiles(given, SUMMARY_RULES, summarizeSource);
}

/**
 * `fitBy` on files: a fit for each group, in one pass over rows in any order.
 *
 * @example
 * const fits = await fitFileBy("sales.csv", "units ~ price", { by: "store" });
 */
export function fitFileBy(...given: FileArguments<GroupOptions>): Promise<GroupFits> {
  return withFiles(given, GROUP_RULES, (source, formula, options) =>
    carryOut(planFitBy(source, formula, options)),
  );
}

/**
 * `fit` on several threads, with the same result to the last bit. It pays for wide tables; small or narrow ones
 * start no thread. Leave the data unchanged until the promise settles.
 *
 * @example
 * const model = await fitParallel(columns, "y ~ .");
 */
export async function fitParallel(...given: DataArguments<ParallelOptions>): Promise<Model> {
  const { source, formula, options } = readArguments(given);
  checkOptions(options, { ...FIT_RULES, threads: FILE_RULES.threads, signal: FILE_RULES.signal });
  const { threads, signal, ...fitOptions } = options;
  const shared = parallelSource(source, threads, signal);
  try {
    return await fitSource(shared, formula, fitOptions);
  } finally {
    await shared.close();
  }
}

async function withFiles<Options extends object, Result>(
  [files, second, third]: FileArguments<Options>,
  rules: Rules<Options>,
  use: (source: Source, formula: string | undefined, options: Options) => Promise<Result>,
): Promise<Result> {
  const optionsSecond = typeof second === "object" && second !== null && third === undefined;
  const options = ((optionsSecond ? second : third) ?? {}) as Options & FileOptions;
  checkOptions(options, { ...rules, ...FILE_RULES } as Rules<Options & FileOptions>);
  const source = await openFiles(files, { ...pickOptions<FileOptions>(options, FILE_RULES), preview: false });
  try {
    return await use(
      source,
      optionsSecond ? undefined : (second as string),
      pickOptions<Options>(options, rules),
    );
  } finally {
    await source.close();
  }
}
