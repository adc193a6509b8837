import { Summary, withoutFitRoles } from "../accumulate/summary.ts";
import type { GroupOptions } from "../api/groups.ts";
import { checkFormulas, type ManyOptions, manyRules, titleOf } from "../api/many.ts";
import { type FitOptions, SUMMARY_RULES, type SummaryOptions } from "../api/options.ts";
import { wantedDesign } from "../api/plan.ts";
import { LeastsqError } from "../core/error.ts";
import { checkOptions } from "../core/options.ts";
import type { GroupFits } from "../model/group-fits.ts";
import { Model } from "../model/model.ts";
import { SCORE_RULES, type Score, type ScoreOptions } from "../model/score.ts";
import { blame, onBehalfOf } from "../run/together.ts";
import { fitGroups } from "./fit-groups.ts";
import { checkDraft, fitTable, settleInDatabase } from "./fit-table.ts";
import { scoreTable } from "./score-table.ts";
import { draftOn, summarizeTable } from "./summarize.ts";
import { openTable, type SqlTable } from "./table.ts";

export type { SqlRows, SqlTable } from "./table.ts";

/**
 * Fits a table inside PostgreSQL or Trino. The engine computes sums, and the rows stay where they are.
 *
 * @example
 * const query = (sql) => pool.query(sql);
 * const model = await fitSql({ query, dialect: "postgres", table: "houses" }, "price ~ area | district");
 */
export async function fitSql(table: SqlTable, formula?: string, options: FitOptions = {}): Promise<Model> {
  settleInDatabase(options);
  return fitTable(await openTable(table), formula, options);
}

/**
 * Fits several formulas to one table, each on its own complete rows. All are checked before any is fitted.
 *
 * @example
 * const [small, large] = await fitSqlMany(houses, ["price ~ area", "price ~ area | district"], { se: "hc1" });
 */
export async function fitSqlMany(
  table: SqlTable,
  formulas: readonly string[],
  options: ManyOptions = {},
): Promise<Model[]> {
  checkFormulas(formulas);
  checkOptions(options, manyRules());
  const settings = settleInDatabase(options);
  const opened = await openTable(table);
  const titles = formulas.map(titleOf);
  for (const [at, formula] of formulas.entries())
    onBehalfOf(titles[at], () => checkDraft(draftOn(opened, wantedDesign(formula, options)), settings));
  const models: Model[] = [];
  for (const [at, formula] of formulas.entries()) {
    models.push(
      await fitTable(opened, formula, options).catch((error) => Promise.reject(blame(error, titles[at]))),
    );
  }
  return models;
}

/**
 * Fits one formula to each group of a table's rows, as `fitBy` does.
 *
 * @example
 * const fits = await fitSqlBy(sales, "units ~ price", { by: "store" });
 * fits.get("Leeds").coefficients[1].estimate;
 */
export function fitSqlBy(
  table: SqlTable,
  formula: string | undefined,
  options: GroupOptions,
): Promise<GroupFits> {
  return fitGroups(table, formula, options);
}

/**
 * Judges a model's predictions against a table's rows, as `model.score` does.
 *
 * @example
 * const model = await fitSql(sales, "total ~ price", { subset: "year < 2024" });
 * const { rmse } = await scoreSql(model, sales, { subset: "year == 2024" });
 */
export async function scoreSql(model: Model, table: SqlTable, options: ScoreOptions = {}): Promise<Score> {
  if (!(model instanceof Model)) {
    throw new LeastsqError("BAD_USAGE", "The first argument is not a model.", {
      remedy: "Pass what a fit or loadModel returns, and then the table.",
    });
  }
  checkOptions(options, SCORE_RULES);
  return scoreTable(await openTable(table), model, options);
}

/**
 * Summarizes a table inside PostgreSQL or Trino, to fit it in several ways, save it, or merge it with others.
 *
 * @example
 * const stored = await summarizeSql({ query, dialect: "trino", table: "hive.shop.sales" }, "total ~ items");
 * fit(stored.add(todaysRows));
 */
export async function summarizeSql(
  table: SqlTable,
  formula?: string,
  options: SummaryOptions = {},
): Promise<Summary> {
  checkOptions(options, SUMMARY_RULES);
  const { contents } = await summarizeTable(await openTable(table), wantedDesign(formula, options));
  return new Summary(withoutFitRoles(contents));
}
