import type { Accumulated } from "../accumulate/first-pass.ts";
import { findNesting } from "../accumulate/shared-features.ts";
import { type Nested, sharedFirstPass } from "../accumulate/shared-pass.ts";
import { LeastsqError, type Warning } from "../core/error.ts";
import { checkOptions, type Rules } from "../core/options.ts";
import { quote } from "../core/text.ts";
import type { TableData } from "../data/memory.ts";
import type { CellOptions } from "../data/read-options.ts";
import type { Source } from "../data/source.ts";
import type { Design } from "../design/design.ts";
import type { Model } from "../model/model.ts";
import { type AnySource, carryOut, carryOutSync, type Plan } from "../run/pass.ts";
import { SharedReading } from "../run/together.ts";
import { readArguments } from "./arguments.ts";
import { FIT_RULES, type FitOptions } from "./options.ts";
import { beginFit, finishFit, planFirstPass, type Underway } from "./plan.ts";
import { settle } from "./settings.ts";

/** The options of `fit`, but for those that follow one model as it is fitted. */
export type ManyOptions = Omit<FitOptions, "onRows" | "onEstimate">;

export function manyRules(): Rules<ManyOptions> {
  const { onRows: _onRows, onEstimate: _onEstimate, ...rules } = FIT_RULES;
  return rules;
}

/**
 * Fits several formulas in one reading of the data. Each model is what `fit` gives, on its own complete rows.
 *
 * @example
 * const [small, large] = fitMany(houses, ["price ~ area", "price ~ area + district"], { se: "hc1" });
 */
export function fitMany(
  data: TableData,
  formulas: readonly string[],
  given: ManyOptions & CellOptions = {},
): Model[] {
  const { source, options } = readArguments<ManyOptions>([data, undefined, given]);
  const reading = new SharedReading(source);
  try {
    return carryOutSync(planMany(reading, formulas, options));
  } catch (error) {
    throw reading.explain(error);
  }
}

/** `fitMany` on an open source. */
export async function fitSourceMany(
  source: Source,
  formulas: readonly string[],
  options: ManyOptions = {},
): Promise<Model[]> {
  const reading = new SharedReading(source);
  try {
    return await carryOut(planMany(reading, formulas, options));
  } catch (error) {
    throw reading.explain(error);
  }
}

/** The models go through each stage side by side, so that all of their first passes fall in one reading. */
function* planMany(reading: SharedReading, formulas: readonly string[], options: ManyOptions): Plan<Model[]> {
  checkFormulas(formulas);
  checkOptions(options, manyRules());
  // A fault in the options is no one formula's.
  settle(options);
  const titles = formulas.map(titleOf);
  const titled = <Result>(plan: Plan<Result>, at: number) => ({ plan, title: titles[at] });

  const fits = yield* reading.together(
    formulas.map((formula, at) => titled(beginFit(reading.standIn, formula, options, false), at)),
  );
  const nests = findNests(fits, titles);
  const found = yield* reading.together(
    nests.map(({ largest, nested }) => titled(planNest(fits[largest], nested), largest)),
  );
  const order = nests.flatMap(({ largest, nested }) => [largest, ...nested.map(({ at }) => at)]);
  const totals = found.flat();
  const outcomes = yield* reading.together(
    fits.map((fit, at) => {
      const source = withOwnWarnings(fit.source, fit.design);
      return titled(finishFit({ ...fit, source }, totals[order.indexOf(at)]), at);
    }),
  );
  return outcomes.map(({ model }) => model);
}

/** What a message calls one of several formulas. */
export function titleOf(formula: string, at: number): string {
  return `formula ${at + 1}, ${quote(formula)}`;
}

export function checkFormulas(formulas: unknown): void {
  const isList = Array.isArray(formulas) && formulas.length > 0;
  if (isList && Array.from(formulas).every((formula) => typeof formula === "string")) return;
  throw new LeastsqError("BAD_FORMULA", "The formulas must be a list of one or more texts.", {
    remedy: 'Pass them as in ["y ~ a", "y ~ a + b"].',
    value: formulas,
  });
}

/** A model and those that are nested in it, by their places among the formulas. */
interface Nest {
  readonly largest: number;
  readonly nested: (Nested & { readonly at: number })[];
}

/** Every model is in one nest. Sums by level and folds follow a model's own rows, so a model with those is alone. */
function findNests(fits: readonly Underway[], titles: readonly string[]): Nest[] {
  const canShare = (at: number) => !fits[at].settings.split && fits[at].design.absorbed.length === 0;
  const size = (at: number) => {
    const { features, atoms, inputs } = fits[at].design;
    return features.monomials.length + features.families.length + atoms.length + inputs.length;
  };
  const nests: Nest[] = [];
  for (const at of [...fits.keys()].sort((a, b) => size(b) - size(a))) {
    const { design } = fits[at];
    const joined = nests.some(({ largest, nested }) => {
      const nesting = canShare(at) && canShare(largest) && findNesting(design, fits[largest].design);
      return nesting && nested.push({ at, design, nesting, title: titles[at] });
    });
    if (!joined) nests.push({ largest: at, nested: [] });
  }
  return nests.sort((a, b) => a.largest - b.largest);
}

function* planNest(largest: Underway, nested: readonly Nested[]): Plan<Accumulated[]> {
  if (nested.length === 0) return [yield* planFirstPass(largest)];
  return yield* sharedFirstPass(largest.design, nested, largest.source, largest.again);
}

/** The source, without its warnings about columns that only the other models read. */
function withOwnWarnings(source: AnySource, { inputs, factors }: Design): AnySource {
  const readAs = (...ways: string[]) => inputs.filter(({ as }) => ways.includes(as));
  const columnsFor = ({ code, message }: Warning) => {
    if (code === "NUMERIC_LEVELS" || code === "MONTH_LEVELS") return factors.filter(({ guessed }) => guessed);
    // Readers note a key's labels only where they are not ASCII.
    if (code === "SIMILAR_LEVELS" && /[^ -~]/.test(message)) return readAs("label", "key");
    return code === "SIMILAR_LEVELS" || code === "MISSING_SPELLINGS" ? readAs("label") : undefined;
  };
  const isOwn = (warning: Warning) => {
    const subject = warning.message.replace(/^.*?column (?=")/i, "");
    return columnsFor(warning)?.some(({ name }) => subject.startsWith(quote(name))) ?? true;
  };
  return { ...source, warnings: () => source.warnings().filter(isOwn) };
}
