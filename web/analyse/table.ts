// The tables of a result, with the digits that the command prints.
import {
  coefficientRows,
  describeErrors,
  effectRows,
  type FitOptions,
  figureLines,
  formatNumber,
  formatPValue,
  type GroupFit,
  type Model,
  testRows,
  type Warning,
} from "leastsq";
import { inPageWords } from "../form/wording.ts";
import { byId, showFigures, showItems, showRows } from "../shared/dom.ts";
import { formatCount } from "../shared/numbers.ts";
import type { GroupTable } from "../work/protocol.ts";

const NO_ERRORS = "A penalised fit has no standard errors.";

export function showModel(model: Model): void {
  showRows(byId("coefficients"), coefficientRows(model));
  byId("table-note").textContent = model.hasInference
    ? `Standard errors: ${describeErrors(model)}.`
    : NO_ERRORS;
  const isUncentred = model.warnings.some(({ code }) => code === "UNCENTRED_R_SQUARED");
  const figures: [string, string][] = [
    ["Rows used", formatCount(model.n)],
    [isUncentred ? "R² (uncentred)" : "R²", formatNumber(model.rSquared)],
    ["Adjusted R²", formatNumber(model.adjRSquared)],
    ["Within R²", formatNumber(model.withinRSquared)],
    ["Residual std. error", formatNumber(model.sigma)],
    ["F", formatNumber(model.fStatistic, 5)],
    ["p of F", formatPValue(model.fPValue)],
    ["AIC", formatNumber(model.aic)],
  ];
  showFigures(
    byId("figures"),
    figures.filter(([, value]) => value !== "NA"),
  );
  showItems(byId("facts"), furtherFigures(model));
  showRows(byId("effects"), effectRows(model));
  showRows(byId("tests"), testRows(model));
  showWarnings(model.warnings);
}

/** The lines that the command prints only for a subset, absorbed effects, instruments, a penalty or validation. */
function furtherFigures({ result }: Model): string[] {
  const plain = figureLines({
    ...result,
    excluded: undefined,
    singletons: undefined,
    absorbed: undefined,
    firstStage: undefined,
    sargan: undefined,
    wuHausman: undefined,
    penalty: undefined,
    crossValidation: undefined,
  });
  return figureLines(result).filter((line) => !plain.includes(line) && !line.startsWith("R²"));
}

export function showGroups(
  { by, size, first, warnings }: GroupTable,
  { se, cluster, ridge, lasso }: FitOptions,
): void {
  const labelOf = (group: GroupFit["group"]) => by.map((column) => group[column]).join(", ");
  const rows = first.flatMap(({ group, n, rSquared, coefficients }) =>
    coefficients.map(({ term, estimate, stdError, statistic, pValue }, index) => [
      `${labelOf(group)}: ${term}`,
      formatNumber(estimate),
      formatNumber(stdError),
      formatNumber(statistic, 4),
      formatPValue(pValue),
      ...(index === 0 ? [formatCount(n ?? 0), formatNumber(rSquared, 4)] : []),
    ]),
  );
  const head = [`${by.join(", ")}: term`, "Estimate", "Std. error", "t", "p", "Rows", "R²"];
  showRows(byId("coefficients"), [head, ...rows]);
  const kind = se === "newey-west" ? "Newey–West" : se?.replace("hc", "HC");
  const errors = cluster ? `${kind ?? "HC1"}, in clusters of ${cluster}` : (kind ?? "classical");
  byId("table-note").textContent =
    ((ridge ?? lasso) === undefined ? `Standard errors: ${errors}.` : NO_ERRORS) +
    (size > first.length
      ? ` The first ${first.length} of ${formatCount(size)} groups. The CSV has them all.`
      : "");
  for (const id of ["effects", "tests"]) showRows(byId(id), []);
  const problems = first.flatMap(({ group, problem }) =>
    problem ? [{ message: `${labelOf(group)}: ${problem}` }] : [],
  );
  showWarnings([...warnings, ...problems]);
}

function showWarnings(warnings: readonly Omit<Warning, "code">[]): void {
  showItems(byId("warnings"), warnings.map(inPageWords));
}
