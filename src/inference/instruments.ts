// What tells whether instruments can be trusted: their strength, their agreement, and whether they were needed.
import { dot } from "../core/numbers.ts";
import type { DesignColumn } from "../design/contrasts.ts";
import { type Solution, solveNormalEquation } from "../estimate/normal-equation.ts";
import type { Problem } from "../estimate/problem.ts";
import { solveTwoStage, type TwoStage } from "../estimate/two-stage.ts";
import { testDf } from "./covariance.ts";
import { chiSquareTail } from "./distributions.ts";
import { type Equation, equationOf } from "./equation.ts";
import { type FitResult, figure } from "./result.ts";
import { fTest, testProjections } from "./wald.ts";

/** The regressions on the instruments whose F statistics are reported. */
export interface StrengthEquations {
  /** Of each endogenous predictor. */
  readonly plain: readonly Equation[];
  /** Of what the other endogenous predictors leave of each. There are none for a single one. */
  readonly conditional: readonly Equation[];
}

export function strengthEquations(problem: Problem, solution: TwoStage): StrengthEquations {
  const { endogenous, firstStages, columns, kept } = solution;
  const leftOf = (column: number): DesignColumn => {
    const response = columns.predictors[column];
    const predictors = kept.filter((other) => other !== column).map((other) => columns.predictors[other]);
    const ordinary = solveNormalEquation(problem, { ...columns, predictors, response });
    return { ...response, vector: solveTwoStage(problem, ordinary).residual };
  };
  const conditional =
    endogenous.length > 1 ? endogenous.map((column) => onInstruments(problem, solution, leftOf(column))) : [];
  return {
    plain: firstStages.map((stage) => equationOf(problem, stage)),
    conditional: conditional.map((stage) => equationOf(problem, stage)),
  };
}

function onInstruments(problem: Problem, { firstStages }: TwoStage, response: DesignColumn): Solution {
  return solveNormalEquation(problem, { ...firstStages[0].columns, response });
}

/** `equations` are those of `strengthEquations`, with the fit's kind of errors. */
export function instrumentTests(
  problem: Problem,
  solution: TwoStage,
  { plain, conditional }: StrengthEquations,
): Pick<FitResult, "firstStage" | "sargan" | "wuHausman"> {
  const { endogenous, instruments, columns } = solution;
  const testExcluded = (equation: Equation) =>
    testProjections(equation, equation.solution.kept.slice(-instruments));
  const spare = instruments - endogenous.length;
  const firstStage = endogenous.map((column, index) => {
    const { statistic, df, pValue } = testExcluded(plain[index]);
    const row = {
      term: columns.predictors[column].name,
      fStatistic: statistic,
      df,
      dfResidual: testDf(plain[index]),
      pValue,
    };
    if (conditional.length === 0) return row;
    // Sanderson and Windmeijer (2016): each other endogenous predictor uses up one instrument.
    const whole = testExcluded(conditional[index]).statistic ?? Number.NaN;
    return { ...row, conditionalF: figure((whole * instruments) / (spare + 1)) };
  });
  return {
    firstStage,
    ...(spare > 0 && { sargan: sargan(problem, solution, spare) }),
    wuHausman: wuHausman(problem, solution),
  };
}

/** n R² of the residuals on all the instruments. It is large when some of them disagree with the others. */
function sargan(problem: Problem, solution: TwoStage, df: number): FitResult["sargan"] {
  const { projections } = onInstruments(problem, solution, {
    ...solution.columns.response,
    vector: solution.residual,
  });
  const statistic = (problem.moments.n * dot(projections, projections)) / solution.rss;
  return { statistic: figure(statistic), df, pValue: figure(chiSquareTail(statistic, df)) };
}

/** The classical F test of the first stages' residuals, added to the least-squares fit. */
function wuHausman(problem: Problem, { columns, kept, firstStages }: TwoStage): FitResult["wuHausman"] {
  const residuals = firstStages.map((stage) => ({ ...stage.columns.response, vector: stage.residual }));
  const predictors = [...kept.map((column) => columns.predictors[column]), ...residuals];
  const exact = firstStages.flatMap(({ rss }, index) => (rss === 0 ? [kept.length + index] : []));
  const equation = equationOf(
    problem,
    solveNormalEquation(problem, { ...columns, predictors }, new Set(exact)),
  );
  const added = equation.solution.kept.filter((column) => column >= kept.length);
  const test = added.length > 0 ? testProjections(equation, added) : fTest(Number.NaN, 0, 0);
  return { ...test, dfResidual: equation.dfResidual };
}
