import { LeastsqError, type Warning } from "../core/error.ts";
import { checkOptions } from "../core/options.ts";
import { quote } from "../core/text.ts";
import { checkAgreement, checkSharedLevels, joinFields } from "../data/fields.ts";
import { KeyIndex } from "../data/keys.ts";
import { type TableData, tableSource } from "../data/memory.ts";
import { CELL_RULES, type CellOptions } from "../data/read-options.ts";
import type { Wanted } from "../design/choose.ts";
import { designFor } from "../design/choose.ts";
import type { Design } from "../design/design.ts";
import { planLagged, prepareDesign } from "../design/prepare.ts";
import { withoutTotalsIfAny } from "../read/layout/held-totals.ts";
import { type AnySource, carryOutSync, type Plan } from "../run/pass.ts";
import { fingerprint } from "./fingerprint.ts";
import { firstPass } from "./first-pass.ts";
import { type LevelSums, mergeLevelSums } from "./levels/level-sums.ts";
import { mergeMoments } from "./merge.ts";
import type { Moments } from "./moments.ts";
import { addOmitted, type Omitted } from "./omitted.ts";
import { type SavedSummary, saveSummary } from "./save-summary.ts";

export interface SummaryContents {
  readonly design: Design;
  readonly moments: Moments;
  readonly omitted: Omitted;
  /** Where effects are absorbed. */
  readonly levels?: LevelSums;
  /** What the readers noticed. */
  readonly notes: readonly Warning[];
  /** A fingerprint of each part merged in. Left out for a single part, whose fingerprint is that of `moments`. */
  readonly parts?: readonly string[];
}

/**
 * Rows added up into all that a fit needs of them. Its size depends on the columns and levels, not on the rows.
 *
 * @example
 * fit(summarize(january, "y ~ x").merge(summarize(february, "y ~ x")));
 */
export class Summary {
  readonly formula: string;
  /** The weights, if any. */
  readonly weights?: string;
  /** Rows used. */
  readonly n: number;
  /** Rows left out for a missing value. */
  readonly dropped: number;
  readonly #contents: SummaryContents;

  /** @internal */
  constructor(contents: SummaryContents) {
    this.#contents = contents;
    this.formula = contents.design.spec.formula;
    this.weights = contents.design.spec.weights;
    this.n = contents.moments.n;
    this.dropped = contents.omitted.incomplete;
    Object.freeze(this);
  }

  /** @internal */
  static contents(summary: Summary): SummaryContents {
    return summary.#contents;
  }

  /** The summary of these rows and the others' together. They must share the formula and no part. */
  merge(...others: Summary[]): Summary {
    let contents = this.#contents;
    for (const other of others) {
      if (!(other instanceof Summary)) {
        throw new LeastsqError("BAD_USAGE", `Only a summary can be merged, and this is ${quote(other)}.`, {
          remedy: "Read a saved one with loadSummary, or add rows with add.",
        });
      }
      const parts = [...partsOf(contents), ...partsOf(other.#contents)];
      contents = { ...mergeContents(contents, other.#contents), parts };
      if (new Set(parts).size === parts.length) continue;
      throw new LeastsqError("INCOMPATIBLE", "The same part is in the summaries twice.", {
        remedy: "Give each part once, or its rows would count double.",
      });
    }
    return new Summary(contents);
  }

  /** The summary of these rows and some new ones, which may repeat earlier ones, as the rows of a stream do. */
  add(data: TableData, options: CellOptions = {}): Summary {
    checkOptions(options, CELL_RULES);
    if (Array.isArray(data) && data.length === 0) return this;
    const own = this.#contents;
    const table = tableSource(data, own.design.cellOptions(own.moments.strata, options));
    const source = withoutTotalsIfAny(table, data, options.keep);
    const added = carryOutSync(summarizeLike(own, source));
    return new Summary({ ...mergeContents(own, added), parts: partsOf(own.moments.n > 0 ? own : added) });
  }

  /** The saved form, which `loadSummary` reads. */
  toJSON(): SavedSummary {
    return saveSummary(this.#contents, partsOf(this.#contents));
  }
}

function* summarizeDesign(design: Design, source: AnySource): Plan<SummaryContents> {
  const accumulated = yield* firstPass(design, source);
  return { design, ...accumulated, notes: source.warnings() };
}

export function* summarizeRows(given: AnySource, wanted: Omit<Wanted, "fields">): Plan<SummaryContents> {
  const { design, source } = yield* prepareDesign(given, wanted);
  return yield* summarizeDesign(design.forSummary(), source);
}

/** Summarizes further rows as the earlier ones were: with their formula, types, units and constants. */
export function* summarizeLike(
  { design, moments }: SummaryContents,
  given: AnySource,
): Plan<SummaryContents> {
  // With no usable rows, there may have been nothing to tell the columns' types by.
  if (moments.n === 0) return yield* summarizeRows(given, { ...design.spec, constants: undefined });
  return yield* summarizeDesign(design, (yield* planLagged(design, given)).source);
}

/** A fit's contents without the columns that only its errors needed, such as its clusters. */
export function withoutFitRoles(contents: SummaryContents): SummaryContents {
  const { moments, omitted, levels, notes, parts } = contents;
  const design = contents.design.forSummary();
  const own = (values: readonly number[]) => values.slice(0, design.atoms.length);
  const { min, max, mean } = moments.extents;
  const extents = { min: own(min), max: own(max), mean: own(mean) };
  const frame = { shift: own(moments.frame.shift), scale: own(moments.frame.scale) };
  const missing = omitted.missing.slice(0, design.inputs.length);
  return {
    design,
    moments: { ...moments, extents, frame },
    omitted: { ...omitted, missing },
    levels,
    notes,
    parts,
  };
}

function mergeContents(a: SummaryContents, b: SummaryContents): SummaryContents {
  refuseLags(a, b);
  // A part with no usable rows may have had nothing to tell its columns' types by.
  const [main, other] = a.moments.n === 0 ? [b, a] : [a, b];
  const design = a.design === b.design ? a.design : joinDesigns(main, other);
  const known = new Set(a.notes.map(({ message }) => message));
  const moments = mergeMoments(design, a.moments, b.moments);
  return {
    design,
    moments,
    levels: a.levels && b.levels && mergeLevelSums(design, [a.levels, b.levels], moments),
    omitted: addOmitted(main.omitted, alignOmitted(other, design)),
    notes: [...a.notes, ...b.notes.filter(({ message }) => !known.has(message))],
  };
}

/** A row whose lag is in the other part has been dropped, and a summary cannot tell whether there was one. */
function refuseLags(...parts: SummaryContents[]): void {
  const [lag] = parts[0].design.lags;
  if (!lag || parts.some(({ moments, omitted }) => moments.n + omitted.incomplete === 0)) return;
  const problem = `Summaries with ${quote(lag.name)} cannot be joined, since a row's lag may be in the other part.`;
  throw new LeastsqError("INCOMPATIBLE", problem, {
    remedy: "Fit or summarize the parts together, or store the lag as a column of its own.",
  });
}

/** The design of two parts together. It refuses parts whose numbers mean different things. */
function joinDesigns(first: SummaryContents, second: SummaryContents): Design {
  const [main, other] = [first.design, second.design];
  const isTyped = second.moments.n > 0;
  if (signature(main, isTyped) !== signature(other, isTyped)) {
    const problem = `The summaries are of different models: ${describe(main)}, and ${describe(other)}.`;
    throw new LeastsqError("INCOMPATIBLE", problem, {
      remedy:
        "Summarize every part with the same formula, weights and subset, naming the predictors in the same order.",
    });
  }
  if (!isTyped) return main;
  if (JSON.stringify(main.spec.constants) !== JSON.stringify(other.spec.constants)) {
    const problem =
      "The formula takes a mean, a deviation, knots or a step of time from the data, and the parts differ in it.";
    throw new LeastsqError("INCOMPATIBLE", problem, {
      remedy: "Write those numbers into the formula, or add the second part's rows to the first summary.",
    });
  }
  const sharedLevels = (column: string) => {
    const factor = main.factors.findIndex(({ name }) => name === column);
    if (factor < 0) return [];
    const [one, two] = [first, second].map(({ moments }) =>
      moments.strata[main.features.set([factor])].flat(),
    );
    return one.filter((level) => two.includes(level));
  };
  const fields = main.spec.fields.map((field) => {
    const twin = other.spec.fields.find(({ name }) => name === field.name);
    if (!twin || !main.inputs.some(({ name }) => name === field.name)) return field;
    checkAgreement(field, twin, ["the first summary", "the second summary"]);
    checkSharedLevels(field, twin, sharedLevels(field.name));
    if (field.places !== twin.places) {
      const keys = new Set(absorbedLabels(second, field.name));
      checkSharedLevels(
        field,
        twin,
        absorbedLabels(first, field.name).filter((label) => keys.has(label)),
      );
    }
    return joinFields(field, twin);
  });
  return designFor({ ...main.spec, fields });
}

/** The values of a column among the levels of the absorbed effects. */
function absorbedLabels({ design, levels }: SummaryContents, column: string): string[] {
  return design.absorbed.flatMap(({ inputs }, effect) => {
    const at = inputs.findIndex((input) => design.inputs[input].name === column);
    if (at < 0 || !levels) return [];
    const index = KeyIndex.from([levels.effects[effect].keys[at]]);
    return Array.from({ length: index.count }, (_, code) => index.labels(code)[0]);
  });
}

function alignOmitted({ design, omitted }: SummaryContents, target: Design): Omitted {
  const counts = new Map(design.inputs.map(({ name }, input) => [name, omitted.missing[input]]));
  return { ...omitted, missing: target.inputs.map(({ name }) => counts.get(name) ?? 0) };
}

/** Equal for designs with the same features and columns, however their formulas are spaced. */
function signature(design: Design, isTyped: boolean): string {
  const { response, intercept, endogenous, absorbed, spec } = design;
  const terms = [design.terms, design.instruments].map((list) =>
    list.map((term) => term.map(({ label }) => label)),
  );
  const roles = [
    spec.weights,
    spec.frequency,
    design.subset,
    spec.time,
    spec.panel,
    absorbed.map(({ label }) => label),
  ];
  const types = isTyped && [design.inputs, design.factors];
  return JSON.stringify([response.label, intercept, terms, endogenous, roles, types]);
}

function describe({ spec, inputs }: Design): string {
  const columns = inputs.slice(0, 12).map(({ name, type }) => `${quote(name)}: ${type}`);
  const weights = spec.weights === undefined ? "" : ` weighted by ${quote(spec.weights)}`;
  const subset = spec.subset === undefined ? "" : ` where ${quote(spec.subset)}`;
  const counts = spec.frequency === undefined ? "" : ` counted by ${quote(spec.frequency)}`;
  return `${quote(spec.formula)}${weights}${counts}${subset} (${columns.join(", ")})`;
}

function partsOf({ design, parts, moments }: SummaryContents): readonly string[] {
  return parts ?? (moments.n === 0 ? [] : [fingerprint(design, moments)]);
}
