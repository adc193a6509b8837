import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { isNumber, isOneOf, type Rules } from "../core/options.ts";
import { quote } from "../core/text.ts";
import { looseText } from "../data/fields.ts";
import type { Batch, Column, ColumnRequest, Field } from "../data/source.ts";
import { type Block, describeBlock } from "../design/block.ts";
import { ascending, type Design } from "../design/design.ts";
import { checkFrequencies } from "../design/faults.ts";
import { evaluatorOf, type Lag } from "../design/inputs.ts";
import { loadRows, type Rows, spread, type UsableRows } from "../design/load-batch.ts";
import { isColumn } from "../design/roles.ts";
import { findStrata } from "../design/strata.ts";
import { effectSums, type FixedEffects } from "../estimate/absorb/fixed-effects.ts";
import { hypothesis } from "../estimate/hypothesis.ts";
import { onRows } from "../estimate/problem.ts";
import type { Dependency } from "../inference/aliasing.ts";
import { testDf } from "../inference/covariance.ts";
import { tCritical } from "../inference/distributions.ts";
import { errorVector, standardErrors } from "../inference/errors.ts";
import { estimated, type Fitted, requireInference } from "../inference/fitted.ts";
import type { ModelColumn } from "../inference/result.ts";
import {
  combineFeatures,
  denseVector,
  featureLoadings,
  type Projection,
  projectFeatures,
} from "../inference/row-math.ts";
import { type Arena, withKernel } from "../wasm/algebra.ts";
import { buildMatrix, type ExtendedMatrix } from "../wasm/matrix.ts";
import { describeInput } from "./model-columns.ts";
import { responseScale } from "./response-scale.ts";

export interface ScaleOptions {
  /**
   * The default, "formula", is the scale of the formula's left side. "response" undoes a transform such as log or
   * sqrt, which estimates the median response and not its mean.
   */
  readonly scale?: "formula" | "response";
}

export interface IntervalOptions extends ScaleOptions {
  /** For the mean response, or for one new observation (of weight 1). The default is "confidence". */
  readonly interval?: "confidence" | "prediction";
  /** The default is the level of the fit. */
  readonly level?: number;
}

export const LEVEL_RULE = isNumber(
  "a number between 0 and 1, such as 0.95",
  (level) => level > 0 && level < 1,
);

export const PREDICTION_RULES: Rules<ScaleOptions> = { scale: isOneOf("formula", "response") };

export const INTERVAL_RULES: Rules<IntervalOptions> = {
  ...PREDICTION_RULES,
  interval: isOneOf("confidence", "prediction"),
  level: LEVEL_RULE,
};

export interface Predictions {
  readonly fit: Float64Array;
  readonly lower?: Float64Array;
  readonly upper?: Float64Array;
}

/** Predicts from the shifted features, never from the printed coefficients, whose terms can cancel. */
export class Predictor {
  readonly #fitted: Fitted;
  readonly #design: Design;
  /** The inputs that a prediction depends on. Factors always count, so that a new level is never passed over. */
  readonly #needed: readonly number[];
  readonly #hypothesis: ExtendedMatrix;
  /** Each dependency, with the inputs beyond the needed ones that a row must have for it to be checked. */
  readonly #checks: readonly (Dependency & { readonly extra: readonly number[] })[];
  readonly #effectSums = new Map<FixedEffects, (rows: Rows) => Float64Array>();
  #errors?: Projection;

  constructor(fitted: Fitted) {
    const { design, columns, estimate, moments } = fitted;
    const inputsOf = (column: number) =>
      columns.predictors[column].atoms.flatMap((atom) => design.inputsOf(design.atoms[atom].expression));
    const factors = columns.predictors.flatMap(({ term }) =>
      (design.terms[term] ?? []).flatMap((part) =>
        "factor" in part ? design.factors[part.factor].inputs : [],
      ),
    );
    const needed = new Set([
      ...estimated(fitted).flatMap(inputsOf),
      ...factors,
      ...design.absorbed.flatMap(({ inputs }) => inputs),
    ]);
    this.#fitted = fitted;
    this.#design = design.forPrediction();
    this.#needed = [...needed].sort(ascending);
    this.#hypothesis = denseVector(
      hypothesis(columns.response, onRows(fitted, estimate.residual)),
      moments.gram.width,
    );
    this.#checks = fitted.dependencies.map((dependency) => ({
      ...dependency,
      extra: inputsOf(dependency.column).filter((input) => !needed.has(input)),
    }));
  }

  /** One input for each column. A column that is both a number and a factor can only be one of its levels. */
  shownInputs(): number[] {
    const { inputs } = this.#fitted.design;
    const byName = new Map<string, number>();
    for (const input of this.#needed) {
      const { name, as } = inputs[input];
      if (as === "label" || !byName.has(name)) byName.set(name, input);
    }
    return [...byName.values()];
  }

  columns(): ModelColumn[] {
    return this.shownInputs().map((input) => describeInput(this.#fitted, input));
  }

  /**
   * The lags to take of new rows: those of the predictors and of the `further` inputs, unless the rows have them as
   * columns. The lag of an aliased term is only checked, so the rows may lack its column.
   */
  lagsFor(fields: readonly Field[], further: readonly number[] = []): Lag[] {
    const { inputs, lags } = this.#fitted.design;
    const has = (column: string) => isColumn(fields, column);
    const isAmong = (list: readonly number[], lag: Lag) =>
      list.some((input) => inputs[input].name === lag.name);
    const checked = this.#checks.flatMap(({ extra }) => extra);
    return lags.filter(
      (lag) =>
        !has(lag.name) &&
        (isAmong([...this.#needed, ...further], lag) || (isAmong(checked, lag) && has(lag.column))),
    );
  }

  /** The inputs to read from a table: those needed, then those of aliased columns that it happens to have. */
  inputsIn(fields: readonly Field[]): number[] {
    const names = new Set(fields.map(({ name }) => looseText(name)));
    const isGiven = (input: number) => names.has(looseText(this.#fitted.design.inputs[input].name));
    return [...this.#needed, ...new Set(this.#checks.flatMap(({ extra }) => extra).filter(isGiven))];
  }

  request(fields: readonly Field[], inputs: readonly number[]): ColumnRequest[] {
    const { design } = this.#fitted;
    return design.request(
      fields,
      inputs.map((input) => design.inputs[input]),
    );
  }

  /** The batch's first columns are `inputs`; more may follow. Rows with a missing predictor get NaN. */
  predict(batch: Batch, inputs: readonly number[], options: IntervalOptions = {}): Predictions {
    const found = this.#predict(batch, inputs, options);
    if (options.scale !== "response") return found;
    const { design } = this.#fitted;
    const { undo } = responseScale(design.atoms[design.response.atom].expression);
    const [fit, lower, upper] = [found.fit, found.lower, found.upper].map((values) => values?.map(undo));
    for (const values of [fit, lower, upper]) if (values) refuseOverflow(values, batch);
    const isFalling = undo(2) < undo(1);
    return { fit: fit as Float64Array, lower: isFalling ? upper : lower, upper: isFalling ? lower : upper };
  }

  /** The responses of a batch whose columns are `inputs` and then `known`, and its frequencies if those are among them. */
  observe(batch: Batch, inputs: readonly number[], known: readonly number[]) {
    const given = [...inputs, ...known];
    const observed = withKernel((arena) => {
      const rows = this.#loadRows(arena, batch, given, known);
      return spread(arena.take(rows.atoms[this.#design.response.atom], rows.count), rows, batch.length);
    });
    return { observed, frequencies: this.#frequencies(batch, given, known) };
  }

  #frequencies(batch: Batch, given: readonly number[], known: readonly number[]): Float64Array | undefined {
    const { inputs, atoms, frequency } = this.#fitted.design;
    if (frequency === undefined || !atoms[frequency].inputs.every((input) => known.includes(input)))
      return undefined;
    const { expression, label } = atoms[frequency];
    const counts = new Float64Array(batch.length);
    evaluatorOf(inputs, batch.length, (input) => batch.columns[given.indexOf(input)]).numbers(
      expression,
      counts,
    );
    const missing = Uint8Array.from(counts, (count) => Number(Number.isNaN(count)));
    checkFrequencies(counts, missing, (row) => ({ ...batch.locate(row), column: label }));
    return counts;
  }

  #predict(
    batch: Batch,
    inputs: readonly number[],
    { interval, level = this.#fitted.level }: IntervalOptions,
  ): Predictions {
    const fitted = this.#fitted;
    const { unit } = fitted.columns.response;
    const errors = interval && this.errors();
    return withKernel((arena) => {
      for (const check of this.#checks) {
        if (check.extra.length > 0 && check.extra.every((input) => inputs.includes(input))) {
          withKernel(() =>
            this.#refuseBreaches(arena, this.#load(arena, batch, inputs, check.extra), [check]),
          );
        }
      }
      const loaded = this.#load(arena, batch, inputs, []);
      const { rows, block } = loaded;
      const effects = this.#sumEffects(fitted.absorption?.effects, rows);
      this.#refuseBreaches(
        arena,
        loaded,
        this.#checks.filter(({ extra }) => extra.length === 0),
      );
      const fit = combineFeatures(arena, block, this.#hypothesis);
      for (let row = 0; row < fit.length; row++) {
        const value = fit[row] * unit + (effects ? effects[row] : 0);
        // These rows are complete, so a NaN is the difference of two overflows.
        fit[row] = Number.isNaN(value) ? Infinity : value;
      }
      refuseOverflow(fit, rows);
      const place = (values: Float64Array) => spread(values, rows, batch.length);
      if (!errors) return { fit: place(fit) };
      const lower = projectFeatures(arena, block, errors);
      const upper = new Float64Array(fit.length);
      const scatter = interval === "prediction" ? fitted.sigma ** 2 : 0;
      const critical = tCritical(level, testDf(fitted)) * unit;
      for (let row = 0; row < fit.length; row++) {
        const reach = critical * Math.sqrt(lower[row] + scatter);
        lower[row] = fit[row] - reach;
        upper[row] = fit[row] + reach;
      }
      return { fit: place(fit), lower: place(lower), upper: place(upper) };
    });
  }

  /** The rows that have the needed inputs and the `extra` ones. */
  #loadRows(arena: Arena, batch: Batch, inputs: readonly number[], extra: readonly number[]): UsableRows {
    const design = this.#design;
    const columns: (Column | undefined)[] = design.inputs.map(() => undefined);
    inputs.forEach((input, position) => {
      if (position < this.#needed.length || extra.includes(input)) columns[input] = batch.columns[position];
    });
    return loadRows(arena, design, batch, columns);
  }

  #load(arena: Arena, batch: Batch, inputs: readonly number[], extra: readonly number[]) {
    const [design, { moments }] = [this.#design, this.#fitted];
    const rows = this.#loadRows(arena, batch, inputs, extra);
    return {
      rows,
      block: describeBlock(arena, design, rows, moments.frame, findStrata(design, rows, moments.strata)),
    };
  }

  #sumEffects(effects: FixedEffects | undefined, rows: Rows): Float64Array | undefined {
    if (!effects) return undefined;
    const sum = this.#effectSums.get(effects) ?? effectSums(this.#fitted.design, effects);
    this.#effectSums.set(effects, sum);
    return sum(rows);
  }

  /** On a row that breaks a dependency, the prediction would depend on which term happened to be left out. */
  #refuseBreaches(
    arena: Arena,
    { rows, block }: { rows: UsableRows; block: Block },
    checks: readonly Dependency[],
  ): void {
    for (const { column, vector, effects } of checks) {
      const spanned = this.#sumEffects(effects, rows);
      const breaches = combineFeatures(
        arena,
        block,
        buildMatrix(1, vector.length, (_, feature) => [vector[feature], 0]),
      );
      const row = breaches.findIndex((breach, at) => Math.abs(breach - (spanned?.[at] ?? 0)) > 1);
      if (row < 0) continue;
      const term = quote(this.#fitted.columns.predictors[column].name);
      const problem = `The fitted data cannot tell this row's prediction: it depends on ${term}, which is aliased, and here does not follow from the other terms as it did there.`;
      throw new LeastsqError("BAD_VALUE", problem, {
        place: rows.locate(row),
        remedy: "Refit without that term, or on data that has rows like this one.",
      });
    }
  }

  /** What turns a row's features into its error vector. Throws if the model has no intervals. */
  errors(): Projection {
    if (this.#errors) return this.#errors;
    const fitted = this.#fitted;
    requireInference(fitted, "intervals");
    if (fitted.absorption) {
      throw new LeastsqError(
        "UNSUPPORTED",
        "Absorbed effects have no errors, so predictions with them have no intervals.",
        {
          remedy: "Predict without an interval, or write the effects as terms, such as + factor(year).",
        },
      );
    }
    if (fitted.dfResidual === 0) {
      const problem = "The model has as many coefficients as rows, so it has no intervals.";
      throw new LeastsqError("TOO_FEW_ROWS", problem, { remedy: "Fit it to more rows." });
    }
    const known = standardErrors(fitted);
    if (fitted.solution.kept.some((column) => Number.isNaN(known[column]))) {
      throw new LeastsqError(
        "UNSUPPORTED",
        "Some of the model's robust errors are unknown, so it has no intervals.",
        {
          remedy: advice`Use ${option("se", "classical")}, or cluster by a column that is not in the model.`,
        },
      );
    }
    this.#errors = featureLoadings(fitted, fitted.solution, (loadings) => errorVector(fitted, loadings));
    return this.#errors;
  }
}

function refuseOverflow(values: Float64Array, rows: Pick<Rows, "locate">): void {
  const row = Math.max(values.indexOf(Infinity), values.indexOf(-Infinity));
  if (row < 0) return;
  throw new LeastsqError("BAD_VALUE", "The prediction is too large for a double.", {
    place: rows.locate(row),
    remedy: "Check this row's values: they are far outside the fitted data.",
  });
}
