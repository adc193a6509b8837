import { countOf, formatCount, formatNumber, printable } from "../core/text.ts";
import type { Coefficient, Figure, FitResult, Test } from "../inference/result.ts";

/**
 * A p-value to three digits. One that is too small for a double is still not shown as zero.
 *
 * @example
 * formatPValue(0); // "<1e-300"
 */
export function formatPValue(value: Figure): string {
  return value === 0 ? "<1e-300" : formatNumber(value, 3);
}

/** The regression table and the figures below it, without the warnings. */
export function formatTable(result: FitResult): string {
  const blocks = [
    [printable(result.formula)],
    result.coefficients.length > 0 ? alignColumns(coefficientRows(result)) : [],
    figureLines(result),
    alignColumns(effectRows(result)),
    alignColumns(testRows(result)),
    alignColumns(anovaRows(result)),
    diagnosticLines(result),
    alignColumns(inflationRows(result)),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

/** Columns of a terminal: East Asian characters and emoji take two, and combining marks none. */
function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  const double =
    /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}\uff01-\uff60]/gu;
  return [...text.replace(/\p{Mn}/gu, "").replace(double, "  ")].length;
}

/** The first column to the left, the others to the right. */
export function alignColumns(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, column) =>
    Math.max(...cells.map((row) => widthOf(row[column] ?? ""))),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => {
        const padding = " ".repeat(widths[column] - widthOf(cell));
        return column === 0 ? cell + padding : padding + cell;
      })
      .join("  ")
      .trimEnd(),
  );
}

function inferenceHeadings(level: number): string[] {
  const tail = 50 * (1 - level);
  return ["Std. error", "t", "p", `${formatNumber(tail)}%`, `${formatNumber(100 - tail)}%`];
}

function inferenceCells({ stdError, statistic, pValue, confLow, confHigh }: Coefficient): string[] {
  return [
    formatNumber(stdError),
    formatNumber(statistic, 4),
    formatPValue(pValue),
    formatNumber(confLow),
    formatNumber(confHigh),
  ];
}

export function coefficientRows({ coefficients, level, aliased, digits }: FitResult): string[][] {
  const isTested = coefficients.some(({ stdError }) => stdError !== null);
  const isMarked = coefficients.some(({ identified }) => identified === false);
  const dropped = new Set(aliased);
  const rows = coefficients.map((coefficient) => {
    const { term, estimate, identified } = coefficient;
    if (estimate === null && dropped.has(term)) return [term, "aliased"];
    const mark = isMarked ? [identified === false ? "not identified" : ""] : [];
    return [term, formatNumber(estimate, digits), ...(isTested ? inferenceCells(coefficient) : []), ...mark];
  });
  return [
    ["Term", "Estimate", ...(isTested ? inferenceHeadings(level) : []), ...(isMarked ? ["Note"] : [])],
    ...rows,
  ];
}

export function effectRows({ effects, level }: FitResult): string[][] {
  if (!effects?.length) return [];
  const rows = effects.map((effect) => {
    const where = Object.entries(effect.at).map(([name, label]) => `, where ${name} is ${label}`);
    const cells =
      effect.estimate === null
        ? ["not identified"]
        : [formatNumber(effect.estimate), ...inferenceCells(effect)];
    return [effect.term + where.join(""), ...cells];
  });
  return [["Average effect of", "Estimate", ...inferenceHeadings(level)], ...rows];
}

export function testRows({ tests }: FitResult): string[][] {
  if (!tests) return [];
  const rows = tests.map(({ hypothesis, df, fStatistic, pValue, estimate, stdError }) => [
    hypothesis,
    formatCount(df),
    formatNumber(fStatistic, 5),
    formatPValue(pValue),
    ...(estimate === undefined ? [] : [formatNumber(estimate), formatNumber(stdError)]),
  ]);
  const hasSingle = rows.some(({ length }) => length > 4);
  return [["Hypothesis", "df", "F", "p", ...(hasSingle ? ["Difference", "Std. error"] : [])], ...rows];
}

export function figureLines(result: FitResult): string[] {
  const {
    dfResidual,
    dfTest = dfResidual,
    coefficients,
    aliased,
    absorbed,
    descent,
    penalty,
    crossValidation,
  } = result;
  const uncentred = result.warnings.some(({ code }) => code === "UNCENTRED_R_SQUARED");
  const slopes = coefficients.length - aliased.length - (coefficients[0]?.term === "(Intercept)" ? 1 : 0);
  const number = (name: keyof FitResult, digits?: number) => formatNumber(result[name] as Figure, digits);
  const lines = [
    describeRows(result),
    absorbed &&
      `Absorbed ${absorbed.map(({ term, levels }) => `${printable(term)} (${countOf(levels, "level")})`).join(", ")}`,
    `R²${uncentred ? " (uncentred)" : ""} ${result.rSquared === null ? "undefined" : number("rSquared")}` +
      (result.adjRSquared === null ? "" : `, adjusted ${number("adjRSquared")}`) +
      (absorbed ? `, within ${number("withinRSquared")}` : ""),
    result.sigma !== null &&
      `Residual standard error ${number("sigma")} on ${countOf(dfResidual, "degree")} of freedom`,
    result.fStatistic !== null && `F ${describeF(result.fStatistic, slopes, dfTest, result.fPValue)}`,
    result.logLik !== null &&
      `Log-likelihood ${number("logLik")}, AIC ${number("aic")}, BIC ${number("bic")}`,
    `Cost J ${number("cost")}`,
    result.se !== "classical" && `Standard errors ${describeErrors(result)}`,
    ...instrumentLines(result),
    descent &&
      `Gradient descent: ${countOf(descent.iterations, "step")} at α = ${formatNumber(descent.alpha)}, scale ${descent.scale}, ` +
        `${descent.converged ? "converged" : "not converged"}; θ = (${descent.theta.map((value) => formatNumber(value)).join(", ")})`,
    penalty &&
      `${["Ridge", "Lasso"][penalty.l1Ratio] ?? `Elastic net (L1 ratio ${penalty.l1Ratio})`} at λ = ${formatNumber(penalty.lambda)}`,
    crossValidation &&
      `${crossValidation.folds}-fold cross-validation: RMSE ${formatNumber(crossValidation.rmse)}, R² ${formatNumber(crossValidation.rSquared)}`,
  ];
  return lines.filter((line) => typeof line === "string");
}

function describeRows({ n, dropped, excluded, singletons }: FitResult): string {
  const parts = [
    `${countOf(n, "row")} used`,
    dropped && `${formatCount(dropped)} dropped`,
    excluded && `${formatCount(excluded)} outside the subset`,
    singletons && `${countOf(singletons, "singleton")} left out`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** The kind of standard errors, as in "HC1, in 48 clusters of state". */
export function describeErrors({ se, lags, cluster, clusters = cluster && [cluster] }: FitResult): string {
  if (se === "classical") return se;
  if (se === "newey-west") return `Newey–West, with ${countOf(lags ?? 0, "lag")}`;
  const ways = clusters?.map(({ column, count }) => `${countOf(count, "cluster")} of ${printable(column)}`);
  return se.toUpperCase() + (ways ? `, in ${ways.join(" and ")}` : "");
}

function describeF(statistic: Figure, df: number, dfResidual: number, pValue: Figure): string {
  return `${formatNumber(statistic, 5)} on ${df} and ${formatCount(dfResidual)} degrees of freedom, p ${formatPValue(pValue)}`;
}

function describeChiSquare({ statistic, df, pValue }: Test): string {
  return `${formatNumber(statistic, 5)} on ${countOf(df, "degree")} of freedom, p ${formatPValue(pValue)}`;
}

function instrumentLines({ firstStage = [], sargan, wuHausman }: FitResult): (string | undefined)[] {
  const stages = firstStage.map(
    ({ term, fStatistic, df, dfResidual, pValue, conditionalF }) =>
      `First stage of ${printable(term)}: F ${describeF(fStatistic, df, dfResidual, pValue)}` +
      (conditionalF === undefined ? "" : `; conditional F ${formatNumber(conditionalF, 5)}`),
  );
  return [
    ...stages,
    sargan && `Sargan ${describeChiSquare(sargan)}`,
    wuHausman &&
      `Wu–Hausman F ${describeF(wuHausman.statistic, wuHausman.df, wuHausman.dfResidual, wuHausman.pValue)}`,
  ];
}

export function anovaRows({ anova }: FitResult): string[][] {
  if (!anova) return [];
  const rows = anova.map(({ term, df, sumSq, meanSq, statistic, pValue }, index) => [
    term,
    formatCount(df),
    formatNumber(sumSq),
    formatNumber(meanSq),
    ...(index < anova.length - 1 ? [formatNumber(statistic, 5), formatPValue(pValue)] : []),
  ]);
  return [["Sequential ANOVA", "df", "Sum sq.", "Mean sq.", "F", "p"], ...rows];
}

export function diagnosticLines({ diagnostics }: FitResult): string[] {
  if (!diagnostics) return [];
  const { durbinWatson, breuschPagan } = diagnostics;
  return [
    ...(durbinWatson === null ? [] : [`Durbin–Watson ${formatNumber(durbinWatson, 4)}`]),
    ...(breuschPagan.statistic === null ? [] : [`Breusch–Pagan ${describeChiSquare(breuschPagan)}`]),
  ];
}

export function inflationRows({ diagnostics }: FitResult): string[][] {
  const rows = diagnostics?.vif.map(({ term, vif }) => [term, formatNumber(vif, 4)]) ?? [];
  return rows.length > 1 ? [["Term", "VIF"], ...rows] : [];
}
