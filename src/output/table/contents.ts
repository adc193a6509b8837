// What a side-by-side table says, before it is set in any format.
import { countOf, formatNumber } from "../../core/text.ts";
import type { Coefficient, Figure } from "../../inference/result.ts";
import { Model } from "../../model/model.ts";
import { checkRenamed, chooseRows, labelOf, termRows } from "./terms.ts";

export interface NumberCell {
  readonly value: number;
  /** A count is never rounded. */
  readonly kind?: "count" | "error";
  /** Stars, or the dagger of a coefficient that is not identified. */
  readonly mark?: string;
}

/** Text, which every format must escape, or a number. */
export type Cell = string | NumberCell;

export interface Line {
  readonly label: string;
  /** One for each model. */
  readonly cells: readonly Cell[];
}

export interface Contents {
  readonly headings?: readonly string[];
  readonly responses: readonly string[];
  readonly terms: readonly (Line & { readonly errors: readonly Cell[] })[];
  /** How each model was fitted, and how well. */
  readonly facts: readonly Line[];
  /** What the marks mean. */
  readonly notes: readonly string[];
  readonly digits?: number;
}

export interface Choices extends Pick<Contents, "headings" | "digits"> {
  readonly keep?: readonly string[];
  readonly drop?: readonly string[];
  readonly rename: ReadonlyMap<string, string>;
  /** The p-values that earn one star, two and so on, descending. */
  readonly levels: readonly number[];
}

const DAGGER = "†";

export function tableContents(models: readonly Model[], choices: Choices): Contents {
  const { keep, drop, rename, levels, headings, digits } = choices;
  const all = termRows(models);
  const others = models.flatMap((model) => [model.response, ...absorbedBy(model), ...clustersOf(model)]);
  checkRenamed(rename.keys(), all, others);
  const named = (name: string) => rename.get(name) ?? name;
  const rows = chooseRows(all, keep, drop);
  const terms = rows.map((row) => ({
    label: labelOf(row, rename),
    cells: row.coefficients.map((found, at) => (found ? estimateCell(found, models[at], levels) : "")),
    errors: row.coefficients.map((found, at) => (found ? errorCell(found, models[at]) : "")),
  }));
  const hasDagger = rows.some((row) => row.coefficients.some((found) => found?.identified === false));
  const notes = [
    levels.map((level, at) => `${"*".repeat(at + 1)} p < ${level}`).join(", "),
    hasDagger ? `${DAGGER} Not identified: it holds only if the aliased terms are 0.` : "",
  ].filter(Boolean);
  const responses = models.map(({ response }) => named(response));
  return { headings, responses, terms, facts: factLines(models, named), notes, digits };
}

function estimateCell(coefficient: Coefficient, { aliased }: Model, levels: readonly number[]): Cell {
  const { term, estimate, pValue, identified } = coefficient;
  if (estimate === null) return aliased.includes(term) ? "aliased" : "NA";
  const stars = levels.filter((level) => pValue !== null && pValue < level).length;
  return { value: estimate, mark: identified === false ? DAGGER : "*".repeat(stars) };
}

function errorCell({ estimate, stdError }: Coefficient, { hasInference }: Model): Cell {
  if (estimate === null || !hasInference) return "";
  return stdError === null ? "(NA)" : { value: stdError, kind: "error" };
}

/** A line that applies to no model is left out. */
function factLines(models: readonly Model[], named: (name: string) => string): Line[] {
  const line = (label: string, cell: (model: Model) => Cell | undefined) => ({
    label,
    cells: models.map((model) => cell(model) ?? ""),
  });
  const each = (names: (model: Model) => string[]) => [...new Set(models.flatMap(names))];
  const number = (value: Figure | undefined) =>
    value === undefined ? "" : value === null ? "NA" : { value };
  const isUncentred = ({ warnings }: Model) => warnings.some(({ code }) => code === "UNCENTRED_R_SQUARED");
  const spec = (model: Model) => Model.fitted(model).design.spec;
  const lines = [
    ...each(absorbedBy).map((effect) =>
      line(`${named(effect)} effects`, (model) => describeEffect(model, effect)),
    ),
    line("Estimator", (model) => (models.some(isUnusual) ? describeEstimator(model) : "")),
    line("Weights", (model) => spec(model).weights),
    line("Frequencies", (model) => spec(model).frequency),
    line("Subset", (model) => spec(model).subset),
    line("Standard errors", (model) => describeKindOfErrors(model, named)),
    line("n", ({ n }) => ({ value: n, kind: "count" })),
    line("R²", (model) => (isUncentred(model) ? "" : number(model.rSquared))),
    line("Uncentred R²", (model) => (isUncentred(model) ? number(model.rSquared) : "")),
    line("Within R²", (model) => (model.absorbed ? number(model.withinRSquared) : "")),
    line("Cross-validated RMSE", ({ crossValidation }) => number(crossValidation?.rmse)),
    ...each(({ firstStage = [] }) => firstStage.map(({ term }) => term)).map((name) =>
      line(`First-stage F, ${named(name)}`, ({ firstStage }) =>
        number(firstStage?.find(({ term }) => term === name)?.fStatistic),
      ),
    ),
  ];
  return lines.filter(({ cells }) => cells.some((cell) => cell !== ""));
}

function absorbedBy({ absorbed = [] }: Model): string[] {
  return absorbed.map(({ term }) => term);
}

/** A model that has the column as a factor allows for it just as well, so it must not be said to lack it. */
function describeEffect(model: Model, effect: string): string {
  if (absorbedBy(model).includes(effect)) return "yes";
  const { terms, factors } = Model.fitted(model).design;
  const isFactor = terms.some(
    ([part, other]) => !other && "factor" in part && !part.slope && factors[part.factor].name === effect,
  );
  return isFactor ? "as terms" : "no";
}

function clustersOf({ cluster, clusters = cluster ? [cluster] : [] }: Model): string[] {
  return clusters.map(({ column }) => column);
}

function isUnusual(model: Model): boolean {
  return describeEstimator(model) !== "OLS";
}

function describeEstimator({ penalty, firstStage, descent }: Model): string {
  if (penalty)
    return `${["ridge", "lasso"][penalty.l1Ratio] ?? "elastic net"}, λ = ${formatNumber(penalty.lambda, 3)}`;
  if (descent && !descent.converged) return "descent, not converged";
  return firstStage ? "2SLS" : "OLS";
}

/** Short enough for a narrow column. */
function describeKindOfErrors(model: Model, named: (name: string) => string): string {
  const { se, lags = 0, hasInference } = model;
  if (!hasInference) return "none";
  if (se === "newey-west") return `Newey–West, ${countOf(lags, "lag")}`;
  const ways = clustersOf(model).map(named).join(" and ");
  if (ways) return `clustered by ${ways}${se === "hc0" ? ", HC0" : ""}`;
  return se === "classical" ? se : se.toUpperCase();
}
