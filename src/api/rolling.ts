import { requestFor } from "../accumulate/first-pass.ts";
import {
  type FreshFit,
  RollingWindows,
  type TakeFits,
  type WindowRows,
  windowRows,
} from "../accumulate/windows.ts";
import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { checkOptions, isText, isWhole, type Rules } from "../core/options.ts";
import { quote } from "../core/text.ts";
import type { TableData } from "../data/memory.ts";
import type { CellOptions } from "../data/read-options.ts";
import type { Design } from "../design/design.ts";
import { prepareDesign } from "../design/prepare.ts";
import { type AnySource, carryOutSync, type Plan } from "../run/pass.ts";
import { readArguments } from "./arguments.ts";
import { fitContents } from "./estimate.ts";
import { settle } from "./settings.ts";

export interface RollingOptions {
  /** Rows in a window, counting any that a missing value leaves out of the fit. */
  readonly window: number;
  /** As in `fit`. */
  readonly weights?: string | ArrayLike<number>;
  /** Rows that fail this condition are left out of the fits, and still take up their places in the windows. */
  readonly subset?: string;
}

export const ROLLING_RULES: Rules<RollingOptions> = {
  window: isWhole(1, 2 ** 31),
  weights: isText,
  subset: isText,
};

/** `estimates[term][row]` is from the window that ends at that row. It is NaN where that window has no such figure. */
export interface RollingFits {
  readonly terms: readonly string[];
  readonly estimates: readonly Float64Array[];
  readonly stdErrors: readonly Float64Array[];
  /** The rows that each window uses. */
  readonly n: Float64Array;
}

/**
 * Fits the model to every run of `window` consecutive rows. The figures are NaN until the first window is full.
 *
 * @example
 * const { terms, estimates } = rolling(returns, "stock ~ market", { window: 250 });
 * const beta = estimates[terms.indexOf("market")];
 */
export function rolling(
  data: TableData,
  formula: string,
  options: RollingOptions & CellOptions,
): RollingFits {
  const given = readArguments<RollingOptions>([data, formula, options]);
  const rows = given.source.estimatedRows;
  const columns: Float64Array[] = [];
  let filled = 0;
  const terms = carryOutSync(
    planRolling(given.source, given.formula, given.options, {
      start(names) {
        while (columns.length <= 2 * names.length) columns.push(new Float64Array(rows));
      },
      add(results, count) {
        for (const [at, column] of results.entries()) columns[at].set(column.subarray(0, count), filled);
        filled += count;
      },
    }),
  );
  const n = columns.pop() as Float64Array;
  return { terms, estimates: columns.slice(0, terms.length), stdErrors: columns.slice(terms.length), n };
}

export interface RollingSink {
  start(terms: readonly string[]): void;
  readonly add: TakeFits;
  /** Called after each batch. A promise that it returns is awaited. */
  flush?(): unknown;
}

/** Gives `sink` one row of figures for each row of the source, and returns the terms. */
export function* planRolling(
  given: AnySource,
  formula: string | undefined,
  options: RollingOptions,
  sink: RollingSink,
): Plan<readonly string[]> {
  checkOptions(options, ROLLING_RULES);
  if (options.window === undefined) {
    throw new LeastsqError("BAD_OPTION", "Rolling fits need the length of their window.", {
      remedy: advice`Give it in rows, as in ${option("window", 250)}.`,
    });
  }
  const { weights, subset } = options as { weights?: string; subset?: string };
  const { design, source } = yield* prepareDesign(given, { formula, weights, subset });
  requireOrdinary(design, "Rolling fits");
  if (design.factors.length > 0) {
    const problem = `${quote(design.factors[0].label)} is categorical, and its reference level could differ from window to window.`;
    throw new LeastsqError("UNSUPPORTED", problem, {
      remedy: 'Write each level as a number, as in ifelse(g == "a", 1, 0).',
    });
  }
  const windows = new RollingWindows(design, options.window, freshFit(design));
  sink.start(windows.terms);
  yield {
    source,
    request: requestFor(design, source.fields),
    task: { run: (batch) => windowRows(design, batch) },
    take(rows: WindowRows) {
      windows.add(rows, sink.add);
      return sink.flush?.();
    },
  };
  windows.finish(sink.add);
  return windows.terms;
}

/** Refuses the models that need more than the products of their own columns. */
export function requireOrdinary({ absorbed, endogenous }: Design, fits: string): void {
  if (absorbed.length + endogenous.length === 0) return;
  throw new LeastsqError("UNSUPPORTED", `${fits} cannot have absorbed effects or instruments.`, {
    remedy: "Leave out what follows | in the formula, or fit each set of rows separately.",
  });
}

function freshFit(design: Design): FreshFit {
  const settings = settle({});
  const omitted = { incomplete: 0, zeroWeight: 0, excluded: 0, missing: design.inputs.map(() => 0) };
  return (moments) => {
    const { coefficients } = fitContents({ design, moments, omitted, notes: [] }, settings);
    return (["estimate", "stdError"] as const).flatMap((figure) =>
      coefficients.map((row) => row[figure] ?? NaN),
    );
  };
}
