import { Summary, type SummaryContents } from "../accumulate/summary.ts";
import { fitContents } from "../api/estimate.ts";
import { type FitOptions, SUMMARY_RULES, type SummaryOptions } from "../api/options.ts";
import { wantedDesign } from "../api/plan.ts";
import { settleWithoutRows } from "../api/settings.ts";
import { LeastsqError } from "../core/error.ts";
import { checkOptions } from "../core/options.ts";
import { designFor } from "../design/choose.ts";
import { chooseFrame } from "../design/frame.ts";
import type { Model } from "../model/model.ts";
import { buildMatrix } from "../wasm/matrix.ts";
import { monomialColumns } from "./columns.ts";
import { queryGram } from "./gram.ts";
import { checkSets, planGroupings } from "./groupings.ts";
import { queryStrata } from "./levels.ts";
import { Scan } from "./scan.ts";
import { surveyRows } from "./survey.ts";
import { openTable, type SqlTable } from "./table.ts";

export type { SqlRows, SqlTable } from "./table.ts";

/**
 * Fits a table inside PostgreSQL or Trino. The engine computes sums, and the rows stay where they are.
 *
 * @example
 * const query = (sql) => pool.query(sql);
 * const model = await fitSql({ query, dialect: "postgres", table: "houses" }, "price ~ area + district");
 */
export async function fitSql(table: SqlTable, formula?: string, options: FitOptions = {}): Promise<Model> {
  const settings = settleWithoutRows(options, "a fit in a database");
  if (settings.effects) refuse("The option effects");
  return fitContents(await summarizeTable(table, formula, options), settings);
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
  return new Summary(await summarizeTable(table, formula, options));
}

async function summarizeTable(
  given: SqlTable,
  formula: string | undefined,
  options: SummaryOptions,
): Promise<SummaryContents> {
  const lacking = (["subset", "frequency", "time", "panel"] as const).find(
    (name) => options[name] !== undefined,
  );
  if (lacking) refuse(`The option ${lacking}`);
  const table = await openTable(given);
  const fields = table.fields.map(({ name, type }) => ({ name, type }));
  const design = designFor({ ...wantedDesign(formula, options), fields });
  const { features } = design;
  checkSets(features);
  if (design.lags.length > 0) refuse("A lag");
  if (design.absorbed.length > 0) refuse("An absorbed effect");
  if (design.weights !== undefined && design.atoms[design.weights].expression.kind !== "column")
    refuse("An expression for the weights");
  const scan = new Scan(table, design);
  const { strata, warnings } = await queryStrata(scan);
  const survey = await surveyRows(scan);
  const { fingerprint, extents, omitted, logWeights } = survey;
  const frame = chooseFrame(extents, design.weights !== undefined);

  const size = features.offsets(strata)[features.families.length];
  let gram = buildMatrix(size, size, () => [0, 0]);
  if (fingerprint.n > 0) {
    const { columns, unit } = monomialColumns(scan, survey, frame);
    gram = await queryGram(
      { scan, fingerprint, strata, groupings: planGroupings(features, strata) },
      columns,
      unit,
    );
  }
  return {
    design,
    moments: { n: fingerprint.n, logWeights, extents, frame, strata, gram },
    omitted: { ...omitted, excluded: 0 },
    notes: warnings,
  };
}

function refuse(subject: string): never {
  throw new LeastsqError("UNSUPPORTED", `${subject} does not work in a database.`, {
    remedy: "Export the rows and fit the file.",
  });
}
