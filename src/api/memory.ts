import { Summary } from "../accumulate/summary.ts";
import { LeastsqError } from "../core/error.ts";
import { checkOptions } from "../core/options.ts";
import type { ColumnData } from "../data/column-source.ts";
import type { Matrix, TableData } from "../data/memory.ts";
import type { CellOptions } from "../data/read-options.ts";
import type { RowFigures } from "../inference/row-figures.ts";
import type { Model } from "../model/model.ts";
import { carryOutSync } from "../run/pass.ts";
import { type DataArguments, readArguments } from "./arguments.ts";
import { fitContents } from "./estimate.ts";
import {
  type Asking,
  FIT_RULES,
  type FitOptions,
  type ModelWith,
  SUMMARY_RULES,
  type SummaryOptions,
} from "./options.ts";
import { type Analysis, planAnalysis, planFit, planSummary } from "./plan.ts";
import { settleWithoutRows } from "./settings.ts";

/**
 * Fits a linear model to an array of objects, an object of columns or an Arrow table; to X and y, with an
 * intercept; or to a summary. With no formula, the last column is fitted on all the others.
 *
 * @example
 * fit(houses, "price ~ area + bedrooms");
 * fit([[2104, 3], [1600, 3], [2400, 4], [1416, 2]], [400, 330, 369, 232]);
 * fit(houses, "price ~ .", { method: "descent", alpha: 0.01, iterations: 400 });
 */
export function fit<Anova extends boolean, Diagnostics extends boolean, Effects extends boolean>(
  data: TableData | Matrix | Summary,
  formula?: string | ColumnData | (CellOptions & Asking<Anova, Diagnostics, Effects>),
): ModelWith<Anova, Diagnostics, Effects>;
export function fit<Anova extends boolean, Diagnostics extends boolean, Effects extends boolean>(
  data: TableData | Matrix,
  formula: string | ColumnData | undefined,
  options: (CellOptions & Asking<Anova, Diagnostics, Effects>) | undefined,
): ModelWith<Anova, Diagnostics, Effects>;
export function fit(...given: unknown[]): Model {
  if (given[0] instanceof Summary) return fitSummary(given[0], (given[1] ?? given[2] ?? {}) as FitOptions);
  const { source, formula, options } = readArguments(given as DataArguments<FitOptions>);
  return carryOutSync(planFit(source, formula, options));
}

/**
 * `fit`, with diagnostics and with the sample of rows that pictures and reports draw.
 *
 * @example
 * residualsPlot(analyze(houses, "price ~ area"));
 */
export function analyze(...given: DataArguments<FitOptions>): Analysis {
  const { source, formula, options } = readArguments(given);
  return carryOutSync(planAnalysis(source, formula, options));
}

/**
 * Adds rows up into a summary, which can be saved, merged with others and fitted.
 *
 * @example
 * fit(summarize(january, "y ~ x").merge(summarize(february, "y ~ x")));
 */
export function summarize(...given: DataArguments<SummaryOptions>): Summary {
  const { source, formula, options } = readArguments(given);
  return carryOutSync(planSummary(source, formula, options));
}

/** One row's figures; `row` counts from 1. They are NaN for a row that the fit left out. */
export type RowDiagnosis = { readonly row: number } & { readonly [Name in keyof RowFigures]: number };

/**
 * Fits, and returns each row's residual, leverage and influence.
 *
 * @example
 * diagnose(houses, "price ~ area").filter((row) => row.cooksDistance > 0.5);
 */
export function diagnose(...given: DataArguments<Omit<FitOptions, "onRows">>): RowDiagnosis[] {
  const { source, formula, options } = readArguments(given);
  const { onRows: _, ...rules } = FIT_RULES;
  checkOptions(options, rules);
  const rows: RowDiagnosis[] = [];
  const onRows = (figures: RowFigures, firstRow: number) => {
    const { observed, fitted, residual, leverage, standardized, studentized, cooksDistance } = figures;
    for (let index = 0; index < observed.length; index++) {
      rows.push({
        row: firstRow + index,
        observed: observed[index],
        fitted: fitted[index],
        residual: residual[index],
        leverage: leverage[index],
        standardized: standardized[index],
        studentized: studentized[index],
        cooksDistance: cooksDistance[index],
      });
    }
  };
  carryOutSync(planFit(source, formula, { ...options, onRows }));
  return rows;
}

function fitSummary(summary: Summary, options: FitOptions): Model {
  const settings = settleWithoutRows(options, "a summary");
  const contents = Summary.contents(summary);
  for (const name of Object.keys(SUMMARY_RULES) as (keyof SummaryOptions)[]) {
    if (options[name] === undefined || options[name] === contents.design.spec[name]) continue;
    throw new LeastsqError("NEEDS_ROWS", `The option ${name} of a summary was fixed when it was made.`, {
      remedy: "Give it when summarizing.",
    });
  }
  return fitContents(contents, settings);
}
