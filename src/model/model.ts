import { batchRowsFor } from "../accumulate/first-pass.ts";
import type { SavedSummary } from "../accumulate/save-summary.ts";
import { Summary, withoutClusters } from "../accumulate/summary.ts";
import { sealed } from "../core/checksum.ts";
import { LeastsqError } from "../core/error.ts";
import { checkOptions, isOneOf } from "../core/options.ts";
import { printable, quote } from "../core/text.ts";
import type { Matrix, TableData } from "../data/memory.ts";
import { CELL_RULES, type CellOptions } from "../data/read-options.ts";
import { CostFunction } from "../estimate/cost.ts";
import { type Scale, Scaling } from "../estimate/scaling.ts";
import { anovaTable, type Comparison, compareFits } from "../inference/anova.ts";
import { covarianceMatrix, inflationFactors } from "../inference/coefficients.ts";
import type { Fitted, ModelState } from "../inference/fitted.ts";
import type {
  AnovaRow,
  Diagnostics,
  FitResult,
  Interval,
  ModelColumn,
  PathPoint,
} from "../inference/result.ts";
import { newRowSource } from "./new-rows.ts";
import { PATH_RULES, type PathOptions, penaltyPath } from "./path.ts";
import { INTERVAL_RULES, type IntervalOptions, type Predictions, Predictor } from "./predictor.ts";
import { formatTable } from "./print.ts";
import { writeResult } from "./write-result.ts";

/** A model as JSON: its results, for readers, and what it is rebuilt from. docs/saved-files.md describes it. */
export interface SavedModel extends FitResult {
  readonly format: "leastsq-model";
  readonly version: 1;
  readonly summary: SavedSummary;
  readonly state: ModelState;
  readonly checksum: string;
}

export const SCALE_RULE = isOneOf("std", "range", "none");

const WithResult = class {} as new () => FitResult;

/**
 * A fitted regression. It is immutable, holds no rows, and has every field of `FitResult`.
 *
 * @example
 * const model = fit(houses, "price ~ area + bedrooms");
 * model.coefficients[1].estimate;
 * model.predict([{ area: 1650, bedrooms: 3 }]);
 */
export class Model extends WithResult {
  readonly #fitted: Fitted;
  #result?: FitResult;
  #predictor?: Predictor;

  /** @internal */
  constructor(fitted: Fitted) {
    super();
    this.#fitted = fitted;
    writeResult(this, fitted);
    Object.freeze(this);
  }

  /** @internal */
  static fitted(model: Model): Fitted {
    if (model instanceof Model) return model.#fitted;
    throw new LeastsqError("BAD_USAGE", `A model is needed, and this is ${quote(model)}.`, {
      remedy: "Pass what fit or loadModel returned.",
    });
  }

  /** @internal */
  static predictor(model: Model): Predictor {
    model.#predictor ??= new Predictor(model.#fitted);
    return model.#predictor;
  }

  /** The result fields alone, as `leastsq fit --json` prints them. */
  get result(): FitResult {
    this.#result ??= Object.freeze({ ...this });
    return this.#result;
  }

  /** The left side of the formula. */
  get response(): string {
    return this.#fitted.design.response.label;
  }

  get intercept(): boolean {
    return this.#fitted.design.intercept;
  }

  /** The column of weights, if any. */
  get weights(): string | undefined {
    return this.#fitted.design.spec.weights;
  }

  /** The columns that `predict` needs. */
  get columns(): ModelColumn[] {
    return Model.predictor(this).columns();
  }

  /** False for a penalised fit and for a descent that stopped early: they have no errors, tests or intervals. */
  get hasInference(): boolean {
    return this.#fitted.hasInference;
  }

  /** The rows' summary, to merge with more rows or to fit in another way. */
  get summary(): Summary {
    return new Summary(withoutClusters(this.#fitted));
  }

  /** One number a row, on the scale of the formula's left side; NaN where a predictor is missing. */
  predict(data: TableData | Matrix, options: CellOptions = {}): number[] {
    checkOptions(options, CELL_RULES);
    const values: number[] = [];
    for (const { fit } of this.#predictions(data, options)) for (const value of fit) values.push(value);
    return values;
  }

  predictInterval(data: TableData | Matrix, options: IntervalOptions & CellOptions = {}): Interval[] {
    checkOptions(options, { ...INTERVAL_RULES, ...CELL_RULES });
    const intervals: Interval[] = [];
    const batches = this.#predictions(data, { ...options, interval: options.interval ?? "confidence" });
    for (const { fit, lower = fit, upper = fit } of batches) {
      for (let row = 0; row < fit.length; row++)
        intervals.push({ fit: fit[row], lower: lower[row], upper: upper[row] });
    }
    return intervals;
  }

  /** Of the coefficients that are not aliased, with the fit's kind of standard errors. */
  covariance(): { terms: string[]; matrix: number[][] } {
    return covarianceMatrix(this.#fitted);
  }

  /** The sequential analysis of variance. */
  anovaTable(): AnovaRow[] {
    return anovaTable(this.#fitted);
  }

  /** The variance inflation factor of each column. */
  vif(): Diagnostics["vif"] {
    return inflationFactors(this.#fitted);
  }

  /** Penalised fits of the same data along a path of λ. */
  penaltyPath(options: PathOptions = {}): PathPoint[] {
    checkOptions(options, PATH_RULES);
    return penaltyPath(this.#fitted, options);
  }

  /** The cost of any θ on the fitted data. The default scale is the descent's, or "none". */
  costFunction(options: { readonly scale?: Scale } = {}): CostFunction {
    checkOptions(options, { scale: SCALE_RULE });
    const { design, moments, solution, state } = this.#fitted;
    const scale = options.scale ?? state.descent?.scale ?? "none";
    return new CostFunction(new Scaling(design, moments, solution.columns, solution.kept, scale), scale);
  }

  /** The regression table, then any warnings. */
  override toString(): string {
    const warnings = this.warnings.map(({ message }) => `\nWarning: ${printable(message)}`).join("");
    return formatTable(this) + (warnings && `\n${warnings}`);
  }

  /** The saved form, which `loadModel` reads. */
  toJSON(): SavedModel {
    // The result has the descent, whose history can be long.
    const { descent: _, ...state } = this.#fitted.state;
    return sealed({
      format: "leastsq-model",
      version: 1,
      ...this.result,
      summary: new Summary(this.#fitted).toJSON(),
      state,
    });
  }

  #predictions(data: TableData | Matrix, options: IntervalOptions & CellOptions): Iterable<Predictions> {
    if (Array.isArray(data) && data.length === 0) return [];
    const predictor = Model.predictor(this);
    const source = newRowSource(this.#fitted, data, options);
    const request = {
      columns: predictor.request(source.fields),
      batchRows: batchRowsFor(this.#fitted.design),
    };
    return source.run(request, { run: (batch) => predictor.predict(batch, options) });
  }
}

/**
 * The F test of whether the larger of two nested models fits better, as R's `anova(smaller, larger)`.
 *
 * @example
 * compareModels(fit(houses, "price ~ area"), fit(houses, "price ~ area + district")).pValue;
 */
export function compareModels(smaller: Model, larger: Model): Comparison {
  return compareFits(Model.fitted(smaller), Model.fitted(larger));
}
