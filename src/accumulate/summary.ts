import { checksum } from "../core/checksum.ts";
import { LeastsqError, type Warning } from "../core/error.ts";
import { checkOptions } from "../core/options.ts";
import { quote } from "../core/text.ts";
import { type TableData, tableSource } from "../data/memory.ts";
import { CELL_RULES, type CellOptions } from "../data/read-options.ts";
import { Design } from "../design/design.ts";
import { type Accumulated, firstPass } from "./first-pass.ts";
import { mergeMoments } from "./merge.ts";
import { addOmitted, type Moments, type Omitted } from "./moments.ts";
import { type SavedSummary, saveSummary } from "./save-summary.ts";

export interface SummaryContents {
  readonly design: Design;
  readonly moments: Moments;
  readonly omitted: Omitted;
  /** What the readers noticed. */
  readonly notes: readonly Warning[];
  /** A fingerprint of each part merged in. Left out for a single part, whose fingerprint is that of `moments`. */
  readonly parts?: readonly string[];
}

/**
 * Rows folded into all that a fit needs of them. Its size depends on the columns and levels, not on the rows.
 *
 * @example
 * fit(summarize(january, "y ~ x").merge(summarize(february, "y ~ x")));
 */
export class Summary {
  readonly formula: string;
  /** The column of weights, if any. */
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
      contents = mergeContents(contents, other.#contents);
    }
    return new Summary(contents);
  }

  /** The summary of these rows and some new ones. */
  add(data: TableData, options: CellOptions = {}): Summary {
    checkOptions(options, CELL_RULES);
    const { design, moments } = this.#contents;
    const source = tableSource(data, design.cellOptions(moments.strata, options));
    const pass = firstPass(design, source);
    for (const part of source.run(pass.request, pass.task)) pass.take(part);
    return this.merge(new Summary(contentsOf(design, pass.total(), source.warnings())));
  }

  /** The saved form, which `loadSummary` reads. */
  toJSON(): SavedSummary {
    return saveSummary(this.#contents, partsOf(this.#contents));
  }
}

export function contentsOf(
  design: Design,
  { folds, omitted }: Accumulated,
  notes: Warning[],
): SummaryContents {
  return { design, moments: folds.reduce((a, b) => mergeMoments(design, a, b)), omitted, notes };
}

/** A summary has no use for a fit's clusters. They are the design's last input, so the rest keep their places. */
export function withoutClusters(contents: SummaryContents): SummaryContents {
  const { cluster, ...spec } = contents.design.spec;
  if (cluster === undefined) return contents;
  const fields = spec.fields.map((field) =>
    field.name === cluster ? { ...field, incidental: true } : field,
  );
  const design = new Design({ ...spec, fields });
  const { moments, omitted } = contents;
  const own = (values: readonly number[]) => values.slice(0, design.atoms.length);
  const { min, max, mean } = moments.extents;
  const extents = { min: own(min), max: own(max), mean: own(mean) };
  const frame = { shift: own(moments.frame.shift), scale: own(moments.frame.scale) };
  const missing = omitted.missing.slice(0, design.inputs.length);
  return { ...contents, design, moments: { ...moments, extents, frame }, omitted: { ...omitted, missing } };
}

function mergeContents(a: SummaryContents, b: SummaryContents): SummaryContents {
  // A part with no usable rows may have had nothing to tell its columns' types by.
  const [main, other] = a.moments.n === 0 ? [b, a] : [a, b];
  const typed = other.moments.n > 0;
  if (signature(a.design, typed) !== signature(b.design, typed)) {
    const problem = `The summaries are of different models: ${describe(a.design)}, and ${describe(b.design)}.`;
    throw new LeastsqError("INCOMPATIBLE", problem, {
      remedy:
        "Summarize every part with the same formula and weights, naming the predictors in the same order.",
    });
  }
  const parts = [...partsOf(a), ...partsOf(b)];
  if (new Set(parts).size < parts.length) {
    throw new LeastsqError("INCOMPATIBLE", "The same part is in the summaries twice.", {
      remedy: "Give each part once, or its rows would count double.",
    });
  }
  const known = new Set(a.notes.map(({ message }) => message));
  return {
    design: main.design,
    moments: mergeMoments(main.design, a.moments, b.moments),
    omitted: addOmitted(main.omitted, alignOmitted(other, main.design)),
    notes: [...a.notes, ...b.notes.filter(({ message }) => !known.has(message))],
    parts,
  };
}

function alignOmitted({ design, omitted }: SummaryContents, target: Design): Omitted {
  const counts = new Map(design.inputs.map(({ name }, input) => [name, omitted.missing[input]]));
  return { ...omitted, missing: target.inputs.map(({ name }) => counts.get(name) ?? 0) };
}

/** Equal for designs with the same features and columns, however their formulas are spaced. */
function signature(design: Design, typed: boolean): string {
  const terms = design.terms.map((term) => term.map(({ label }) => label));
  const types = typed && [design.inputs, design.factors];
  return JSON.stringify([design.response.label, design.intercept, terms, design.spec.weights, types]);
}

function describe({ spec, inputs }: Design): string {
  const columns = inputs.slice(0, 12).map(({ name, type }) => `${quote(name)}: ${type}`);
  const weights = spec.weights === undefined ? "" : ` weighted by ${quote(spec.weights)}`;
  return `${quote(spec.formula)}${weights} (${columns.join(", ")})`;
}

function partsOf({ parts, moments }: SummaryContents): readonly string[] {
  return parts ?? (moments.n === 0 ? [] : [checksum(moments)]);
}
