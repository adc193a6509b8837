// Robust, clustered and Newey–West errors. The engine sums each meat, and the rules that files follow finish it.
import { checkClusterCounts } from "../accumulate/cluster-totals.ts";
import { gapWarnings, lagsFor } from "../accumulate/serial.ts";
import { range } from "../core/numbers.ts";
import type { Key } from "../design/design.ts";
import type { Covariance, CovarianceRequest, Heteroskedastic } from "../inference/covariance.ts";
import type { Equation } from "../inference/equation.ts";
import { FULL_LEVERAGE } from "../inference/row-figures.ts";
import { orthogonalMeat } from "../inference/sandwich.ts";
import { clusteredCovariance, negated } from "../inference/second-pass/clustered.ts";
import { neweyWestCovariance } from "../inference/second-pass/newey-west.ts";
import { fullLeverage, robustCovariance } from "../inference/second-pass/robust.ts";
import { addMatrices, type ExtendedMatrix } from "../wasm/matrix.ts";
import { flush, monomialColumns } from "./columns.ts";
import { fingerprintOutputs } from "./fingerprint.ts";
import { queryGram } from "./gram.ts";
import { queryMeat } from "./meat.ts";
import { groupBy } from "./relation.ts";
import { type FittedTable, keptRows, type RowScores, rowScores, unscaled } from "./row-scores.ts";
import { joinSql, only, over, type Sql, sql } from "./statement.ts";
import { queryTicks, tickOf, timeOf } from "./ticks.ts";

export function queryCovariance(
  table: FittedTable,
  equation: Equation,
  request: Exclude<CovarianceRequest, { kind: "classical" }>,
): Promise<Covariance> {
  switch (request.kind) {
    case "robust":
      return robust(table, equation, request.se);
    case "clustered":
      return clustered(table, equation, request.se);
    case "newey-west":
      return neweyWest(table, equation, request.lags);
  }
}

/** By the Cauchy–Schwarz inequality the sizes of a scaled column's scores add up to at most 1. That bounds any sum. */
function scoreColumns({ layout: { scan } }: FittedTable, multiplier: Sql, { orthogonal }: RowScores): Sql[] {
  return orthogonal.map((column) => flush(scan.dialect, sql`${multiplier} * ${column}`));
}

async function robust(table: FittedTable, equation: Equation, se: Heteroskedastic): Promise<Covariance> {
  const { fitted, layout } = table;
  const { scan, fingerprint } = layout;
  const { design, dialect, frequency } = scan;
  const { solution } = equation;
  const isAbsorbed = design.absorbed.length > 0;
  const scores = rowScores(table, solution, { columns: isAbsorbed, leverage: se === "hc2" || se === "hc3" });
  let multiplier = frequency ? sql`(${scores.multiplier} / sqrt(${frequency}))` : scores.multiplier;
  let stretch = 1;
  if (scores.leverage) {
    const most = dialect.receive((await scores.rows.total([dialect.send(sql`max(${scores.leverage})`)]))[0]);
    if (most >= FULL_LEVERAGE) throw fullLeverage(se);
    multiplier = sql`(${multiplier} / ${se === "hc2" ? "sqrt" : ""}(1 - ${scores.leverage}))`;
    stretch = 1 / (1 - most);
  }
  if (isAbsorbed) {
    const columns = scoreColumns(table, multiplier, scores).map((value) => ({ value, length: stretch }));
    const { meat } = await queryMeat(
      { rows: scores.rows, columns, checks: fingerprintOutputs(scan.hash()) },
      fingerprint,
    );
    return robustCovariance(fitted, equation, se, unscaled(solution, meat));
  }
  // Without effects an indicator stays sparse, and the meat is the features' products with other weights.
  const { extents, frame } = fitted.moments;
  const unit = 2 ** Math.round(Math.log2(design.weights === undefined ? 1 : extents.max[design.weights]) / 2);
  const root = { value: sql`(${multiplier} * ${dialect.number(1 / unit)})`, length: 2 * stretch };
  const gram = await queryGram(layout, monomialColumns(scan, extents, frame, root), unit);
  const meat = orthogonalMeat(fitted, solution, gram);
  return robustCovariance(
    fitted,
    equation,
    se,
    unscaled({ ...solution, keptLengths: solution.kept.map(() => 1) }, meat),
  );
}

async function clustered(table: FittedTable, { solution }: Equation, se: "hc0" | "hc1"): Promise<Covariance> {
  const { fitted, layout } = table;
  const { scan, fingerprint } = layout;
  const { clusters } = scan.design;
  const scores = rowScores(table, solution, { columns: true });
  const sums = scoreColumns(table, scores.multiplier, scores).map((score) => sql`sum(${score})`);
  const hash = scan.hash();
  const counts: number[] = [];
  const meats: ExtendedMatrix[] = [];
  // By inclusion and exclusion: for two ways, M = M₁ + M₂ − M₁₂.
  for (const subset of range(2 ** clusters.length).slice(1)) {
    const ways = clusters.filter((_, way) => subset & (1 << way));
    const keys = scan.keyColumns({ inputs: [...new Set(ways.flatMap(({ inputs }) => inputs))] });
    const kept = sql`max(${scores.kept ? only(scores.kept, "1") : "1"})`;
    const grouped = scores.rows.derive(
      [sql`count(*)`, sql`sum(${hash})`, kept, ...sums],
      sql`GROUP BY ${joinSql(keys, ", ")}`,
    );
    const [rows, hashes, isKept, ...totals] = grouped.columns;
    const { meat, cells } = await queryMeat(
      {
        rows: grouped.rows,
        columns: totals.map((value) => ({ value: flush(scan.dialect, value), length: 1 })),
        checks: [sql`sum(${rows})`, sql`CAST(sum(${hashes}) AS varchar)`, sql`count(${isKept})`],
      },
      fingerprint,
    );
    if (ways.length === 1) counts.push(Number(cells[0]));
    meats.push(ways.length % 2 === 1 ? meat : negated(meat));
  }
  checkClusterCounts(scan.design, counts);
  const nested: boolean[] = [];
  for (const effect of scan.design.absorbed.keys()) nested.push(await isNested(table, effect, counts));
  return clusteredCovariance(fitted, solution, se, unscaled(solution, meats.reduce(addMatrices)), {
    counts,
    nested,
  });
}

/** Whether each of an effect's levels lies within one cluster, in some way of clustering. */
async function isNested(table: FittedTable, effect: number, counts: readonly number[]): Promise<boolean> {
  const { absorbed, clusters } = table.fitted.design;
  const { inputs } = absorbed[effect];
  if (clusters.some((way) => way.inputs.every((input) => inputs.includes(input)))) return true;
  const levels = table.fitted.within?.levels[effect] ?? 0;
  for (const [at, way] of clusters.entries()) {
    // Then the levels are at least as many as the clusters, and just as many as their pairs with the clusters.
    if (
      levels >= counts[at] &&
      (await countDistinct(table, { inputs: [...inputs, ...way.inputs] })) === levels
    )
      return true;
  }
  return false;
}

/** How many combinations of some inputs the fitted rows have. */
async function countDistinct(table: FittedTable, key: Pick<Key, "inputs">): Promise<number> {
  const keys = table.layout.scan.keyColumns(key);
  const distinct = keptRows(table).derive(keys, groupBy(0, keys.length));
  return Number((await distinct.rows.total([sql`count(*)`]))[0]);
}

/** With b the Bartlett-weighted sum of the earlier scores, the meat is Σ s (s/2 + b)ᵀ + (s/2 + b) sᵀ. */
async function neweyWest(table: FittedTable, equation: Equation, given?: number): Promise<Covariance> {
  const { fitted, layout } = table;
  const { scan, fingerprint } = layout;
  const { design, dialect } = scan;
  const timeInput = design.atoms[timeOf(design, "Newey–West errors")].inputs;
  const panel = design.panel ?? { inputs: [] };
  const series = {
    rows: keptRows(table),
    time: scan.inputs[timeInput[0]],
    units: scan.keyColumns(panel),
    readings: scan.keyReadings(panel),
  };
  const periods = design.panel ? await countDistinct(table, { inputs: timeInput }) : fitted.moments.n;
  const lags = lagsFor(periods, design.panel !== undefined, given);
  const { step, timeline, gaps, nearest } = await queryTicks(design, series);
  if (lags > 0 && nearest > lags) throw timeline.scattered(step, lags);

  const scores = rowScores(table, equation.solution, { columns: true });
  const time = scores.kept ? only(scores.kept, series.time) : series.time;
  const { tick } = tickOf(dialect, { time, units: series.units }, step);
  const earlier = (value: Sql) =>
    sql`coalesce(${over(sql`sum(${value})`, series.units, sql`ORDER BY ${tick} RANGE BETWEEN ${String(lags)} PRECEDING AND 1 PRECEDING`)}, 0)`;
  const columns = scoreColumns(table, scores.multiplier, scores);
  const reach = dialect.number(lags + 1);
  // The weight of the score at tick s is (L + 1 − t + s) / (L + 1), so two running sums give b.
  const partners = columns.map((score) => {
    const weighted =
      lags > 0
        ? sql`((${reach} - ${tick}) * ${earlier(score)} + ${earlier(sql`${score} * ${tick}`)}) / ${reach}`
        : "0";
    return { value: flush(dialect, sql`${score} / 2 + ${weighted}`), length: Math.sqrt(lags + 1) + 1 };
  });
  const { meat } = await queryMeat(
    {
      rows: scores.rows,
      columns: columns.map((value) => ({ value, length: 1 })),
      partners,
      checks: fingerprintOutputs(scan.hash()),
    },
    fingerprint,
  );
  const warnings = gapWarnings(timeline, step, gaps, lags);
  return neweyWestCovariance(fitted, equation, {
    meat: unscaled(equation.solution, meat),
    lags,
    periods,
    warnings,
  });
}
