import { LeastsqError, type Warning } from "../core/error.ts";
import { quote, quoteList } from "../core/text.ts";
import { sortedRows } from "../data/keys/order.ts";
import type { KeyIndex } from "../data/keys.ts";
import type { GroupFigures } from "../estimate/groups/figures.ts";
import { tTail } from "../inference/distributions.ts";
import { type Coefficient, type Figure, type FitResult, figure } from "../inference/result.ts";
import type { Model } from "./model.ts";

type Label = string | number | boolean;

/** A group's value in the `by` column, or its values in several. */
export type GroupLabel = Label | readonly Label[];

/** One group's table. A group that could not be fitted has a `problem` and no coefficients. */
export interface GroupFit {
  /** The group's label in each `by` column. */
  readonly group: Readonly<Record<string, string>>;
  /** Rows used, or `null` if the fit failed before they were counted. */
  readonly n: Figure;
  readonly rSquared: Figure;
  readonly coefficients: readonly Pick<
    Coefficient,
    "term" | "estimate" | "stdError" | "statistic" | "pValue"
  >[];
  readonly problem?: string;
}

/** One element of what `leastsq fit --by --json` prints. */
export type GroupResult = Pick<GroupFit, "group"> & (FitResult | { readonly problem: string });

/** @internal */
export interface GroupContents {
  readonly formula: string;
  readonly by: readonly string[];
  readonly index: KeyIndex;
  readonly figures: GroupFigures;
  readonly warnings: readonly Warning[];
  /** For a group that has no problem. */
  modelOf(group: number): Model;
}

/**
 * A fit for each group. Iterating gives each group's table, in the order of the labels; `get` gives a whole model.
 *
 * @example
 * const fits = fitBy(sales, "units ~ price", { by: "store" });
 * for (const { group, coefficients, problem } of fits) console.log(group.store, problem ?? coefficients[1].estimate);
 * fits.get("Leeds").predict([{ price: 2.5 }]);
 */
export class GroupFits implements Iterable<GroupFit> {
  readonly formula: string;
  /** The columns that make the groups. */
  readonly by: readonly string[];
  /** The number of groups, with those that could not be fitted. */
  readonly size: number;
  /** About the data as a whole, and one of each kind that the models have. */
  readonly warnings: readonly Warning[];
  readonly #contents: GroupContents;
  #order?: Int32Array;

  /** @internal */
  constructor(contents: GroupContents) {
    this.#contents = contents;
    this.formula = contents.formula;
    this.by = contents.by;
    this.size = contents.index.count;
    this.warnings = contents.warnings;
    Object.freeze(this);
  }

  /** @internal `order` has the groups' codes in the order of their labels. */
  static contents(fits: GroupFits): GroupContents & { readonly order: Int32Array } {
    fits.#order ??= sortedRows(fits.#contents.index.toPart());
    return { ...fits.#contents, order: fits.#order };
  }

  has(label: GroupLabel): boolean {
    return this.#codeOf(label) >= 0;
  }

  /** A group's model, or `undefined` if there is no such group. For a group with a problem, that is thrown. */
  get(label: GroupLabel): Model | undefined {
    const group = this.#codeOf(label);
    if (group < 0) return undefined;
    const problem = this.#contents.figures.get(group);
    if (typeof problem !== "string") return this.#contents.modelOf(group);
    throw new LeastsqError(
      "UNSUPPORTED",
      `There is no model for ${quoteList(this.#contents.index.labels(group))}. ${problem}`,
      {
        value: label,
        remedy: "Iterate over the fits to see which groups have a problem.",
      },
    );
  }

  /** Each group's label, as `get` takes it: a text for one `by` column, and a list of them for several. */
  *keys(): IterableIterator<string | string[]> {
    const { index, order } = GroupFits.contents(this);
    for (const group of order) yield this.by.length === 1 ? index.labels(group)[0] : index.labels(group);
  }

  *[Symbol.iterator](): IterableIterator<GroupFit> {
    const { figures, order } = GroupFits.contents(this);
    for (const code of order) {
      const [group, n, found] = [this.#named(code), figure(figures.n[code]), figures.get(code)];
      if (typeof found === "string") {
        yield { group, n, rSquared: null, coefficients: [], problem: found };
        continue;
      }
      const coefficients = found.terms.map((term, column) => {
        const [estimate, stdError] = [found.values[1 + 2 * column], found.values[2 + 2 * column]];
        return {
          term,
          estimate: figure(estimate),
          stdError: figure(stdError),
          statistic: figure(estimate / stdError),
          pValue: figure(pValueOf(estimate / stdError, found.df)),
        };
      });
      yield { group, n, rSquared: figure(found.values[0]), coefficients };
    }
  }

  /** Every field of each group's fit. This builds each model in turn, so it is far slower than iterating. */
  *results(): IterableIterator<GroupResult> {
    const { figures, order, modelOf } = GroupFits.contents(this);
    for (const code of order) {
      const problem = figures.get(code);
      yield {
        group: this.#named(code),
        ...(typeof problem === "string" ? { problem } : modelOf(code).result),
      };
    }
  }

  toJSON(): GroupResult[] {
    return [...this.results()];
  }

  #named(group: number): Record<string, string> {
    return Object.fromEntries(
      this.#contents.index.labels(group).map((label, column) => [this.by[column], label]),
    );
  }

  #codeOf(label: GroupLabel): number {
    const labels: readonly Label[] = Array.isArray(label) ? label : [label];
    if (
      labels.length !== this.by.length ||
      labels.some((each) => !["string", "number", "boolean"].includes(typeof each))
    ) {
      throw new LeastsqError(
        "BAD_USAGE",
        `A group is named by its value in ${quoteList(this.by)}, and this is ${quote(label)}.`,
        {
          remedy:
            "Pass one text, number or boolean for each column, in a list if there are several. A date is its ISO text.",
        },
      );
    }
    return this.#contents.index.codeOf(
      labels.map((each) =>
        typeof each === "boolean" ? String(each).toUpperCase() : String(each).trim().normalize(),
      ),
    );
  }
}

export function pValueOf(statistic: number, df: number): number {
  return Number.isNaN(statistic) ? Number.NaN : tTail(statistic, df);
}
