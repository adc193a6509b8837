// The means, deviations and quantiles that a formula takes from whole columns: of every row that has the value.
import type { Design } from "../design/design.ts";
import { Inputs } from "../design/inputs.ts";
import { interpolate, ranksAround } from "../design/quantiles.ts";
import { answerStatistic } from "../design/statistics.ts";
import type { Expression } from "../formula/expression.ts";
import { spellExpression } from "../formula/spelling.ts";
import { flush } from "./columns.ts";
import { readInputs } from "./inputs.ts";
import { groupBy, type Relation } from "./relation.ts";
import { only, over, type Sql, sql } from "./statement.ts";
import { designFields, type OpenTable } from "./table.ts";

/** The finite values of an expression, and how many rows each stands for. */
interface Values {
  readonly rows: Relation;
  readonly value: Sql;
  readonly times: Sql;
}

export async function queryStatistics(table: OpenTable, design: Design): Promise<Record<string, number[]>> {
  const answers: Record<string, number[]> = {};
  const names = design.wanted.map(({ argument }) => spellExpression(argument));
  for (const name of new Set(names)) {
    const wanted = design.wanted.filter((_, at) => names[at] === name);
    const values = valuesOf(table, design, wanted[0].argument);
    const spread = await querySpread(
      values,
      wanted.some(({ figure }) => figure === "mean" || figure === "sd"),
    );
    for (const statistic of wanted) {
      const { figure } = statistic;
      const quantiles =
        typeof figure !== "string" && spread.count > 0
          ? await queryQuantiles(values, figure, spread.count)
          : undefined;
      answers[statistic.name] = answerStatistic(statistic, spread, quantiles);
    }
  }
  return answers;
}

function valuesOf(table: OpenTable, design: Design, argument: Expression): Values {
  const { number } = table.dialect;
  const inputs = new Inputs(designFields(table));
  const frequency = design.frequency === undefined ? undefined : design.atoms[design.frequency].expression;
  for (const read of [argument, frequency]) if (read) inputs.addAll(read);
  const { rows: all, translator } = readInputs(table, inputs.list);
  const { rows, columns } = all.compute([
    translator.number(argument),
    frequency ? translator.number(frequency) : sql`${number(1)}`,
  ]);
  const [value, times] = columns;
  const isCounted = sql`${times} BETWEEN 1 AND ${number(Number.MAX_SAFE_INTEGER)} AND ${times} = floor(${times})`;
  return { rows: rows.where(sql`abs(${value}) < ${number(Infinity)} AND ${isCounted}`), value, times };
}

async function measure(rows: Relation, aggregates: readonly Sql[]): Promise<number[]> {
  const { send, receive } = rows.table.dialect;
  return (await rows.total(aggregates.map(send))).map(receive);
}

async function querySpread({ rows, value, times }: Values, centred: boolean) {
  const { dialect } = rows.table;
  const [counted, min, max, total] = await measure(rows, [
    sql`sum(${times})`,
    sql`min(${value})`,
    sql`max(${value})`,
    sql`sum(${times} * ${value})`,
  ]);
  const count = counted || 0;
  const spread = { count, min, max, origin: Math.max(min, Math.min(max, total / count)), offset: 0, root: 0 };
  if (!centred || !(max > min)) return spread;
  // The distances from a first estimate of the mean correct it, and give the scatter without cancellation.
  const unit = 2 ** Math.round(Math.log2(max / 2 - min / 2));
  const distance = flush(
    dialect,
    sql`(${value} - ${dialect.number(spread.origin)}) / ${dialect.number(unit)}`,
  );
  const [sum, squares] = await measure(rows, [
    sql`sum(${times} * ${distance})`,
    sql`sum(${times} * ${distance} * ${distance})`,
  ]);
  return { ...spread, offset: (unit * sum) / count, root: unit * Math.sqrt(squares - (sum * sum) / count) };
}

/** The value at a rank is the least one with more than that many rows at or below it. */
async function queryQuantiles(
  { rows, value, times }: Values,
  probabilities: readonly number[],
  count: number,
): Promise<number[]> {
  const distinct = rows.derive([value, sql`sum(${times})`], groupBy(0, 1));
  const [each, copies] = distinct.columns;
  const reached = over(sql`sum(${copies})`, [], sql`ORDER BY ${each}`);
  const ranked = ranksAround(probabilities, count).map(
    (rank) => sql`min(${only(sql`${reached} > ${String(rank)}`, each)})`,
  );
  return interpolate(probabilities, count, await measure(distinct.rows, ranked));
}
