import { LeastsqError } from "../core/error.ts";
import { addMultiple } from "../core/extended.ts";
import { isNumber, isOneOf, type Rules } from "../core/options.ts";
import { quote } from "../core/text.ts";
import type { Batch, Column, ColumnRequest, Field } from "../data/source.ts";
import { describeBlock } from "../design/block.ts";
import { loadRows, spread } from "../design/load-batch.ts";
import { findStrata } from "../design/strata.ts";
import { columnsOf } from "../formula/expand.ts";
import { errorVector, requireInference, untestable } from "../inference/coefficients.ts";
import { tCritical } from "../inference/distributions.ts";
import { estimated, type Fitted } from "../inference/fitted.ts";
import type { ModelColumn } from "../inference/result.ts";
import {
  combineFeatures,
  denseVector,
  type Projection,
  projectFeatures,
  projection,
} from "../inference/row-math.ts";
import { withKernel } from "../wasm/algebra.ts";
import type { ExtendedMatrix } from "../wasm/matrix.ts";
import { type Constraint, constraintsOf } from "./estimable.ts";

export interface IntervalOptions {
  /** For the mean response, or for one new observation (of weight 1). The default is "confidence". */
  readonly interval?: "confidence" | "prediction";
  /** The default is the level of the fit. */
  readonly level?: number;
}

export const LEVEL_RULE = isNumber(
  "a number between 0 and 1, such as 0.95",
  (level) => level > 0 && level < 1,
);

export const INTERVAL_RULES: Rules<IntervalOptions> = {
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
  /** The inputs that a prediction depends on. Factors always count, so that a new level is never passed over. */
  readonly #inputs: number[];
  readonly #weights: ExtendedMatrix;
  readonly #constraints: Constraint[];
  #errors?: Projection;

  constructor(fitted: Fitted) {
    const { design, solution, estimate, moments } = fitted;
    const atoms = estimated(fitted).flatMap((column) => solution.columns.predictors[column].atoms);
    const names = [...new Set(atoms)].flatMap((atom) => columnsOf(design.atoms[atom].expression));
    const numeric = names.map((name) => design.atoms[design.atomOf(name)].input as number);
    const weights = new Map(solution.columns.response.vector);
    addMultiple(weights, estimate.residual, [-1, 0]);
    this.#fitted = fitted;
    this.#constraints = constraintsOf(fitted, new Set(atoms));
    this.#inputs = [...new Set([...numeric, ...design.factors.map(({ input }) => input)])].sort(
      (a, b) => a - b,
    );
    this.#weights = denseVector(weights, moments.gram.width);
  }

  /** One input for each column. A column that is both a number and a factor can only be one of its levels. */
  shownInputs(): number[] {
    const { inputs } = this.#fitted.design;
    const byName = new Map<string, number>();
    for (const input of this.#inputs) {
      const { name, as } = inputs[input];
      if (as === "label" || !byName.has(name)) byName.set(name, input);
    }
    return [...byName.values()];
  }

  columns(): ModelColumn[] {
    const { design, moments, solution } = this.#fitted;
    return this.shownInputs().map((input) => {
      const { name, type, as } = design.inputs[input];
      const factor = design.factors.findIndex((candidate) => candidate.input === input);
      if (as === "label" || type === "text")
        return { name, type: "levels", levels: [...solution.columns.levels[factor]] };
      const atom = design.atomOf(name);
      return { name, type, min: moments.extents.min[atom], max: moments.extents.max[atom] };
    });
  }

  request(fields: readonly Field[]): ColumnRequest[] {
    const { design } = this.#fitted;
    return design.request(
      fields,
      this.#inputs.map((input) => design.inputs[input]),
    );
  }

  /** The batch's first columns are those requested; more may follow. Rows with a missing predictor get NaN. */
  predict(batch: Batch, { interval, level = this.#fitted.state.level }: IntervalOptions = {}): Predictions {
    const fitted = this.#fitted;
    const { design, moments, sigma, dfTest } = fitted;
    const { unit } = fitted.solution.columns.response;
    const errors = interval && this.errors();
    const columns: (Column | undefined)[] = design.inputs.map(() => undefined);
    for (const [position, input] of this.#inputs.entries()) columns[input] = batch.columns[position];

    return withKernel((arena) => {
      const rows = loadRows(arena, design, batch, columns);
      const block = describeBlock(
        arena,
        design,
        rows,
        moments.frame,
        findStrata(design, rows, moments.strata),
      );
      for (const { term, vector } of this.#constraints) {
        const row = projectFeatures(arena, block, vector).findIndex((breach) => breach > 1);
        if (row < 0) continue;
        throw new LeastsqError(
          "BAD_VALUE",
          `The fitted data cannot tell this row's prediction: it depends on ${quote(term)}, which is aliased.`,
          {
            place: rows.locate(row),
            remedy: "Refit without that term, or on data that has rows like this one.",
          },
        );
      }
      const fit = combineFeatures(arena, block, this.#weights);
      for (let row = 0; row < fit.length; row++) {
        fit[row] *= unit;
        if (Number.isFinite(fit[row])) continue;
        throw new LeastsqError("BAD_VALUE", "The prediction is too large for a double.", {
          place: rows.locate(row),
          remedy: "Check this row's values: they are far outside the fitted data.",
        });
      }
      const place = (values: Float64Array) => spread(values, rows, batch.length);
      if (!errors) return { fit: place(fit) };
      const lower = projectFeatures(arena, block, errors);
      const upper = new Float64Array(fit.length);
      const scatter = interval === "prediction" ? sigma * sigma : 0;
      const critical = tCritical(level, dfTest) * unit;
      for (let row = 0; row < fit.length; row++) {
        const reach = critical * Math.sqrt(lower[row] + scatter);
        lower[row] = fit[row] - reach;
        upper[row] = fit[row] + reach;
      }
      return { fit: place(fit), lower: place(lower), upper: place(upper) };
    });
  }

  /** Throws if the model has no intervals. */
  errors(): Projection {
    const fitted = this.#fitted;
    requireInference(fitted, "intervals");
    if (fitted.dfResidual === 0) {
      throw new LeastsqError(
        "TOO_FEW_ROWS",
        "The model has as many coefficients as rows, so it has no intervals.",
        {
          remedy: "Fit it to more rows.",
        },
      );
    }
    if (!this.#errors && untestable(fitted).length > 0) {
      throw new LeastsqError(
        "UNSUPPORTED",
        "Some of the model's robust errors are unknown, so it has no intervals.",
        {
          remedy: "Use classical errors, or cluster by a column that is not in the model.",
        },
      );
    }
    this.#errors ??= projection(fitted, (shares, feature) => errorVector(fitted, shares, feature));
    return this.#errors;
  }
}
