import { batchRowsFor } from "../accumulate/first-pass.ts";
import { Summary, withoutFitRoles } from "../accumulate/summary.ts";
import { LeastsqError, type Warning } from "../core/error.ts";
import { checkOptions, isOneOf } from "../core/options.ts";
import { printable, quote } from "../core/text.ts";
import type { Matrix, TableData } from "../data/memory.ts";
import { CELL_RULES, type CellOptions } from "../data/read-options.ts";
import { planLagged } from "../design/prepare.ts";
import { CostFunction } from "../estimate/cost.ts";
import { type Scale, Scaling } from "../estimate/scaling.ts";
import { anovaTable } from "../inference/anova.ts";
import { covarianceMatrix, inflationFactors } from "../inference/coefficients.ts";
import { type Comparison, compareFits } from "../inference/compare.ts";
import { type Fitted, hasInference, requirePlain } from "../inference/fitted.ts";
import { testHypothesis } from "../inference/hypothesis-test.ts";
import type {
  AnovaRow,
  Diagnostics,
  FitResult,
  HypothesisTest,
  Interval,
  ModelColumn,
  PathPoint,
} from "../inference/result.ts";
import { type AnySource, carryOutSync, type Plan } from "../run/pass.ts";
import { type FixedEffect, listFixedEffects } from "./absorbed-effects.ts";
import { extrapolationWarnings } from "./extrapolation.ts";
import { newRowSource } from "./new-rows.ts";
import { PATH_RULES, type PathOptions, penaltyPath } from "./path.ts";
import {
  INTERVAL_RULES,
  type IntervalOptions,
  PREDICTION_RULES,
  type Predictions,
  Predictor,
  type ScaleOptions,
} from "./predictor.ts";
import { formatTable } from "./print.ts";
import { type SavedModel, saveModel } from "./saved/save-model.ts";
import { planScore, SCORE_RULES, type Score, type ScoreOptions } from "./score.ts";
import { type Findings, writeResult } from "./write-result.ts";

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
  readonly #result: FitResult;
  #predictor?: Predictor;

  /** @internal */
  constructor(fitted: Fitted, result: FitResult) {
    super();
    this.#fitted = fitted;
    this.#result = deepFreeze(result);
    Object.freeze(Object.assign(this, result));
  }

  /** @internal */
  static of(fitted: Fitted, findings: Findings = {}): Model {
    return new Model(fitted, writeResult(fitted, findings));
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
    return this.#result;
  }

  /** The left side of the formula. */
  get response(): string {
    return this.#fitted.design.response.label;
  }

  /** The estimate of the intercept. It is 0 where the formula has none, and NaN where absorbed effects stand in for it. */
  get intercept(): number {
    const { design, estimate } = this.#fitted;
    if (design.absorbed.length > 0) return Number.NaN;
    return design.intercept ? estimate.coefficients[0] + 0 : 0;
  }

  /** Whether the first of `coefficients` is an intercept. */
  get hasIntercept(): boolean {
    return this.#fitted.design.intercept;
  }

  /** The column of weights, if any. */
  get weights(): string | undefined {
    return this.#fitted.design.spec.weights;
  }

  /** The columns that `predict` needs. A lag may be left to be taken from the rows. */
  get columns(): ModelColumn[] {
    return Model.predictor(this).columns();
  }

  /** False for a penalised fit and for a descent that stopped early: they have no errors, tests or intervals. */
  get hasInference(): boolean {
    return hasInference(this.#fitted);
  }

  /** The rows' summary, to merge with more rows or to fit in another way. */
  get summary(): Summary {
    const { absorption } = this.#fitted;
    if (!absorption || absorption.summary)
      return new Summary(withoutFitRoles(absorption?.summary ?? this.#fitted));
    throw new LeastsqError(
      "NEEDS_ROWS",
      "A saved model keeps its absorbed effects, but not the sums behind them.",
      {
        remedy: "Save the summary as well, before the model is saved and loaded.",
      },
    );
  }

  /** The estimated effect of each level of the absorbed effects. */
  fixedEffects(): FixedEffect[] {
    return [...listFixedEffects(this.#fitted)];
  }

  /** One number a row, by default on the scale of the formula's left side; NaN where a predictor is missing. */
  predict(data: TableData | Matrix, options: ScaleOptions & CellOptions = {}): number[] {
    checkOptions(options, { ...PREDICTION_RULES, ...CELL_RULES });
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

  /** A warning for each predictor in which some of these rows lie outside the fitted range. */
  checkRange(data: TableData | Matrix, options: CellOptions = {}): Warning[] {
    checkOptions(options, CELL_RULES);
    return extrapolationWarnings(this.#fitted, this.columns, newRowSource(this.#fitted, data, options));
  }

  /** How well the model predicts rows whose responses are known. */
  score(data: TableData, options: ScoreOptions & CellOptions = {}): Score {
    checkOptions(options, { ...SCORE_RULES, ...CELL_RULES });
    if (Array.isArray(data) && data.length === 0)
      throw new LeastsqError("TOO_FEW_ROWS", "There are no rows to score.", { remedy: "Pass at least one." });
    return carryOutSync(Model.planScore(this, newRowSource(this.#fitted, data, options), options));
  }

  /** @internal */
  static planScore(model: Model, source: AnySource, options: ScoreOptions): Plan<Score> {
    return planScore(Model.fitted(model), Model.predictor(model), () => model.toJSON(), source, options);
  }

  /**
   * The Wald test of a linear hypothesis, with the fit's kind of errors.
   *
   * @example
   * model.test("a = b");
   * model.test("a = 0, b = 1");
   * model.test("factor(year)");
   */
  test(hypothesis: string): HypothesisTest {
    return testHypothesis(this.#fitted, hypothesis);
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
    requirePlain(this.#fitted, "cost function");
    const { design, moments, solution } = this.#fitted;
    const scale = options.scale ?? this.descent?.scale ?? "none";
    return new CostFunction(new Scaling(design, moments, solution.columns, solution.kept, scale), scale);
  }

  /** The regression table, then any warnings. */
  override toString(): string {
    const warnings = this.warnings.map(({ message }) => `\nWarning: ${printable(message)}`).join("");
    return formatTable(this) + (warnings && `\n${warnings}`);
  }

  /** The saved form, which `loadModel` reads. */
  toJSON(): SavedModel {
    return saveModel(this.#fitted, this.#result);
  }

  #predictions(data: TableData | Matrix, options: IntervalOptions & CellOptions): Iterable<Predictions> {
    if (Array.isArray(data) && data.length === 0) return [];
    const predictor = Model.predictor(this);
    const given = newRowSource(this.#fitted, data, options);
    const { source } = carryOutSync(planLagged(this.#fitted.design, given, predictor.lagsFor(given.fields)));
    const inputs = predictor.inputsIn(source.fields);
    const request = {
      columns: predictor.request(source.fields, inputs),
      batchRows: batchRowsFor(this.#fitted.design),
      everyRow: true,
    };
    return source.run(request, { run: (batch) => predictor.predict(batch, inputs, options) });
  }
}

function deepFreeze<Value extends object>(value: Value): Value {
  for (const key in value) {
    const item = value[key];
    if (typeof item === "object" && item !== null) deepFreeze(item);
  }
  return Object.freeze(value);
}

/**
 * The F test of whether the larger of two nested models fits better, as R's `anova(smaller, larger)`. It uses
 * the larger model's kind of errors.
 *
 * @example
 * compareModels(fit(houses, "price ~ area"), fit(houses, "price ~ area + district")).pValue;
 */
export function compareModels(smaller: Model, larger: Model): Comparison {
  return compareFits(Model.fitted(smaller), Model.fitted(larger));
}
