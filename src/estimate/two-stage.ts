// Two-stage least squares: θ = (X̂ᵀX̂)⁻¹ X̂ᵀy, where X̂ is X with each endogenous column replaced by its fit on the
// instruments. A fit is a combination of features like any column, so both stages are solved on the one summary.
import { LeastsqError } from "../core/error.ts";
import { addMultiple, negate, type Sparse } from "../core/extended.ts";
import { countOf, quoteList } from "../core/text.ts";
import type { DesignColumn } from "../design/contrasts.ts";
import { orthogonalColumn, type Solution, solveNormalEquation, sumsOfSquares } from "./normal-equation.ts";
import { gramOf, type Problem } from "./problem.ts";

export interface TwoStage extends Solution {
  /** The least-squares fit of the same columns, which ignores the instruments. */
  readonly ordinary: Solution;
  /** The endogenous predictors that are not aliased. */
  readonly endogenous: readonly number[];
  /** The fit of each on the exogenous predictors and then the excluded instruments. */
  readonly firstStages: readonly Solution[];
  /** How many of the excluded instruments are not aliased. */
  readonly instruments: number;
}

export function solveTwoStage(problem: Problem, ordinary: Solution): TwoStage {
  const { columns, kept } = ordinary;
  const { predictors } = columns;
  const isEndogenous = (column: number) => problem.design.endogenous.includes(predictors[column].term);
  const endogenous = kept.filter(isEndogenous);
  const exogenous = kept.filter((column) => !isEndogenous(column)).map((column) => predictors[column]);
  const firstStages = endogenous.map((column) =>
    solveNormalEquation(problem, {
      ...columns,
      predictors: [...exogenous, ...columns.instruments],
      response: predictors[column],
    }),
  );
  const names = endogenous.map((column) => predictors[column].name);
  if (names.length === 0) {
    throw unidentified(
      "Every endogenous term is constant, or is spanned by the effects.",
      "Check the formula.",
    );
  }
  const instruments = firstStages[0].kept.length - exogenous.length;
  if (instruments < endogenous.length) {
    throw unidentified(
      `The model has ${countOf(names.length, "endogenous column")} (${quoteList(names)}) and only ${countOf(instruments, "usable instrument")}.`,
      "Add instruments. One that is constant, or that other terms or the effects span, does not count.",
    );
  }

  const fits = predictors.map((predictor, column): DesignColumn => {
    const stage = firstStages[endogenous.indexOf(column)];
    if (!stage) return predictor;
    const vector = new Map(predictor.vector);
    addMultiple(vector, stage.residual, [-1, 0]);
    return { ...predictor, vector };
  });
  const aliased = new Set([...predictors.keys()].filter((column) => !kept.includes(column)));
  const second = solveNormalEquation(problem, { ...columns, predictors: fits }, aliased);
  if (second.kept.length < kept.length) {
    throw unidentified(
      `The instruments cannot tell ${quoteList(names)} ${names.length > 1 ? "apart, or " : ""}from the other terms.`,
      "Each endogenous term needs an instrument that moves it in a way of its own.",
    );
  }

  // Residuals and predictions use the predictors themselves, not their fits.
  const predictorBasis: Sparse[] = [];
  for (const [index, { vector }] of [...predictors, columns.response].entries()) {
    const reduced = new Map(vector);
    for (const [earlier, multiple] of second.basis.multiples[index]) {
      addMultiple(reduced, predictorBasis[earlier], negate(multiple));
    }
    predictorBasis.push(reduced);
  }
  const residual = orthogonalColumn(second.decomposition, predictorBasis, predictors.length);
  const rss = ordinary.rss === 0 ? 0 : sumsOfSquares(gramOf(problem), [residual])[0];
  return {
    ...second,
    columns,
    predictorBasis,
    residual,
    rss,
    ordinary,
    endogenous,
    firstStages,
    instruments,
  };
}

function unidentified(problem: string, remedy: string): LeastsqError {
  return new LeastsqError("UNSUPPORTED", problem, { remedy });
}
