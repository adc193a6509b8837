import { groupInputs } from "../accumulate/groups/dropped.ts";
import { GroupTotals, tooManyGroups } from "../accumulate/groups.ts";
import type { Omitted } from "../accumulate/omitted.ts";
import {
  type Found,
  type GroupOptions,
  gatherOutcomes,
  groupFitsOf,
  needsOnlyProducts,
  settleGroups,
  solveTotals,
} from "../api/groups.ts";
import type { FitOptions } from "../api/options.ts";
import { wantedDesign } from "../api/plan.ts";
import type { Settings } from "../api/settings.ts";
import { type ErrorCode, LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { range, sum } from "../core/numbers.ts";
import { KeyIndex } from "../data/keys.ts";
import type { Design } from "../design/design.ts";
import { Inputs } from "../design/inputs.ts";
import { readsOf } from "../formula/expression.ts";
import { holdsPlaceholder } from "../formula/scope.ts";
import type { GroupFits } from "../model/group-fits.ts";
import type { Model } from "../model/model.ts";
import { checkDraft, fitTable, settleInDatabase } from "./fit-table.ts";
import { queryGroupSums } from "./group-sums.ts";
import { readInputs } from "./inputs.ts";
import { hasKey, keyReading, readKeys } from "./keys.ts";
import { groupBy } from "./relation.ts";
import { Scan } from "./scan.ts";
import { allOf, inline, joinSql, only, sql } from "./statement.ts";
import { draftOn } from "./summarize.ts";
import { omittedCounts, surveyRows } from "./survey.ts";
import { designFields, fieldOf, type OpenTable, openTable, type SqlTable } from "./table.ts";

/** The most groups that are fitted one at a time. */
const MOST_IN_TURN = 100;
/** The faults that stop all the fits, since they are no one group's. */
const FATAL: readonly ErrorCode[] = ["DATABASE", "ABORTED", "SOURCE_CHANGED", "BAD_USAGE"];

export async function fitGroups(
  given: SqlTable,
  formula: string | undefined,
  groupOptions: GroupOptions,
): Promise<GroupFits> {
  const { keys, options } = settleGroups(groupOptions);
  const settings = settleInDatabase(options);
  const table = await openTable(given);
  const design = draftOn(table, { ...wantedDesign(formula, options), by: keys });
  checkDraft(design, settings);
  const found = await (needsOnlyProducts(design, settings)
    ? fitTogether(new Scan(table, design, { cleansLevels: true }), settings)
    : fitInTurn(table, design, options));
  return groupFitsOf(design, found, []);
}

async function fitTogether(scan: Scan, settings: Settings): Promise<Found> {
  const survey = await surveyRows(scan);
  const totals = new GroupTotals(scan.design, 0, LIMITS);
  if (survey.n > 0) await queryGroupSums(scan, survey, totals);
  const { incomplete, zeroWeight, excluded, missing } = survey.omitted;
  const none: Omitted = { incomplete: 0, zeroWeight: 0, excluded: 0, missing: missing.map(() => 0) };
  const byGroup =
    incomplete + zeroWeight + excluded > 0 ? await queryOmitted(scan, totals) : new Map<number, Omitted>();
  const grouped = sum(Array.from(byGroup.values(), (omitted) => omitted.incomplete));
  return solveTotals(totals, settings, {
    of: (group) => byGroup.get(group) ?? none,
    incomplete: grouped,
    ungrouped: incomplete - grouped,
  });
}

/** The unused rows of each group that has some. A group whose rows are all incomplete is added; one outside the subset is not. */
async function queryOmitted(scan: Scan, totals: GroupTotals): Promise<Map<number, Omitted>> {
  const key = { inputs: groupInputs(scan.design) };
  const [keys, readings] = [scan.keyColumns(key), scan.keyReadings(key)];
  const counts = omittedCounts(scan);
  const usable = sql`count(${only(scan.usable(), "1")})`;
  const grouped = scan.rows
    .where(allOf(keys.map((column) => sql`${column} IS NOT NULL`)))
    .derive(
      [...keys.map((column, at) => readings[at].send(column)), usable, ...counts.outputs],
      sql`GROUP BY ${joinSql(keys, ", ")}`,
    );
  const [used, all, , excluded] = grouped.columns.slice(keys.length);
  const byGroup = new Map<number, Omitted>();
  for await (const page of grouped.rows.pages(
    grouped.columns,
    sql`WHERE ${all} > ${used} AND ${all} > ${excluded}`,
  )) {
    const groups = totals.groups.add(readKeys(page, readings, range(keys.length)));
    for (const [index, row] of page.entries())
      byGroup.set(groups[index], counts.read(row.slice(keys.length + 1), Number(row[keys.length])));
  }
  totals.place({ groups: readKeys([], readings, []), strata: scan.factors.map(() => new Float64Array()) });
  return byGroup;
}

/** A fit that needs more than each group's products is made for each group's rows alone. */
async function fitInTurn(table: OpenTable, design: Design, options: FitOptions): Promise<Found> {
  const { dialect } = table;
  const names = groupInputs(design).map((input) => design.inputs[input].name);
  const readings = names.map((name) => keyReading(dialect, fieldOf(table, name)));
  const inputs = new Inputs(designFields(table));
  for (const name of names) inputs.add(name, "key");
  // A subset that depends on other rows is left to each group's fit.
  const isOwn = (name: string) => table.fields.some((field) => field.name === name);
  const subset =
    design.subset &&
    !holdsPlaceholder(design.subset) &&
    readsOf(design.subset).every(({ name }) => isOwn(name))
      ? design.subset
      : undefined;
  if (subset) inputs.addAll(subset);
  const { rows, translator } = readInputs(table, inputs.list);
  const keys = translator.columns.slice(0, names.length);
  const where = subset ? sql`WHERE coalesce(${translator.number(subset)}, 1) <> 0 ` : "";
  const isGrouped = allOf(keys.map((column) => sql`${column} IS NOT NULL`));
  const sent = keys.map((column, at) => only(isGrouped, readings[at].send(column)));
  const listed = await rows.select(
    [...sent, sql`count(*)`],
    sql`${where}${groupBy(0, keys.length)} LIMIT ${String(MOST_IN_TURN + 2)}`,
  );
  const named = listed.filter(([first]) => first !== null);
  if (named.length > MOST_IN_TURN) {
    throw tooManyGroups(
      design,
      `In a database this model needs queries of its own for each group, and there are more than ${MOST_IN_TURN} groups.`,
      "Any number can be fitted by least squares with classical errors, without effects, instruments, lags or figures such as mean(x).",
    );
  }
  const groups = KeyIndex.from(readKeys(named, readings, range(names.length)));
  const fields = table.fields.map((field) =>
    names.includes(field.name) ? { ...field, incidental: true } : field,
  );
  const outcomes: (Model | LeastsqError)[] = [];
  for (const group of range(groups.count)) {
    const own = inline(
      hasKey(
        dialect,
        readings,
        readings.map(({ value }) => value),
        groups.labels(group),
      ),
    );
    const outcome = await fitTable(
      { ...table, fields, conditions: [...table.conditions, own] },
      design.spec.formula,
      options,
    ).catch((error) => {
      if (error instanceof LeastsqError && !FATAL.includes(error.code)) return error;
      throw error;
    });
    outcomes.push(outcome);
  }
  return gatherOutcomes(
    groups,
    outcomes,
    Number(listed.find(([first]) => first === null)?.[names.length] ?? 0),
  );
}
