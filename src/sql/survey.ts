import { momentsTask } from "../accumulate/first-pass.ts";
import type { Omitted } from "../accumulate/omitted.ts";
import { LeastsqError } from "../core/error.ts";
import type { Extents } from "../design/frame.ts";
import { isText } from "../formula/expression.ts";
import { flush } from "./columns.ts";
import { checkFingerprint, type Fingerprint, fingerprintOutputs, readFingerprint } from "./fingerprint.ts";
import type { Scan } from "./scan.ts";
import { allOf, anyOf, joinSql, only, type Sql, sql } from "./statement.ts";

/** What must be known of the rows before their products are taken. */
export interface Survey {
  readonly fingerprint: Fingerprint;
  /** The rows that the usable ones stand for. */
  readonly n: number;
  readonly extents: Extents;
  readonly omitted: Omitted;
  readonly logWeights: number;
}

/** The counts that say why rows are not used, and how to read them. `usable` counts the others. */
export function omittedCounts(scan: Scan): {
  outputs: Sql[];
  read(cells: readonly unknown[], usable: number): Omitted;
} {
  const { subset, computed, translator } = scan;
  const count = (condition: Sql) => sql`count(${only(condition, "1")})`;
  const required = scan.required();
  const present = required.map((input) => scan.present(input));
  // A row whose subset or computed value is missing is put down to one input, as in a file.
  const causes = [
    ...(subset ? [sql`WHEN ${subset.column} IS NULL THEN ${translator.blame(subset.expression)}`] : []),
    sql`WHEN (${allOf([...scan.picked(), ...present])}) IS NOT DISTINCT FROM true THEN ${firstMissing(scan)}`,
  ];
  const blamed = sql`CASE ${joinSql(causes, " ")} END`;
  const isBlamed = subset !== undefined || computed.length > 0;
  const outputs = [
    sql`count(*)`,
    subset ? count(allOf(scan.picked())) : sql`count(*)`,
    subset ? count(sql`${subset.column} = 0`) : sql`0`,
    count(scan.complete()),
    ...present.map((condition) => count(allOf([...scan.picked(), condition]))),
    ...(isBlamed ? scan.inputs.map((_, input) => count(sql`${blamed} = ${String(input)}`)) : []),
  ];
  return {
    outputs,
    read(cells, usable) {
      const [all, picked, excluded, complete, ...counts] = cells.map(Number);
      const missing = scan.inputs.map((_, input) => (isBlamed ? counts[required.length + input] : 0));
      for (const [at, input] of required.entries()) missing[input] += picked - counts[at];
      return { incomplete: all - excluded - complete, zeroWeight: complete - usable, excluded, missing };
    },
  };
}

function firstMissing({ computed, translator }: Scan): Sql {
  const cases = computed.map(
    ({ expression, column }) => sql`WHEN ${column} IS NULL THEN ${translator.blame(expression)}`,
  );
  return cases.length > 0 ? sql`CASE ${joinSql(cases, " ")} END` : sql`-1`;
}

/** Σ f log(w / f), for a row that stands for f rows whose weights add up to w. */
export function logWeightsOf(weight: Sql, frequency?: Sql): Sql {
  return frequency ? sql`sum(${frequency} * ln(abs(${weight} / ${frequency})))` : sql`sum(ln(${weight}))`;
}

/** Σ w·x. PostgreSQL raises an error on a product that underflows, so tiny values are made 0. */
export function weightedSum({ dialect }: Scan, value: Sql, weight?: Sql): Sql {
  return weight
    ? sql`sum(${flush(dialect, value, 1e-130)} * ${flush(dialect, weight, 1e-130)})`
    : sql`sum(${value})`;
}

/** Counts the rows, measures the atoms over the usable ones, and refuses values that cannot be fitted. */
export async function surveyRows(scan: Scan): Promise<Survey> {
  const { design, dialect } = scan;
  const usable = scan.usable();
  const atoms = scan.atoms(usable);
  const [weight, frequency] = [design.weights, design.frequency].map((atom) =>
    atom === undefined ? undefined : atoms[atom],
  );

  const counts = omittedCounts(scan);
  const outputs = [...counts.outputs];
  const cells: unknown[] = [];
  const measure = (aggregate: Sql) => {
    const index = outputs.push(dialect.send(aggregate)) - 1;
    return () => dialect.receive(cells[index]);
  };
  // Means are weighted, except that of the weights, which sets their unit.
  const isWeighted = (index: number) => weight !== undefined && index !== design.weights;
  const ranges = atoms.map((atom, index) =>
    [
      sql`min(${atom})`,
      sql`max(${atom})`,
      weightedSum(scan, atom, isWeighted(index) ? weight : undefined),
    ].map(measure),
  );
  const faults = faultsOf(scan);
  const faulty = faults.length > 0 ? measure(sql`max(${only(anyOf(faults), dialect.number(1))})`) : () => 0;
  const logWeights = weight ? measure(logWeightsOf(weight, frequency)) : () => 0;
  const counted = frequency && measure(sql`sum(${frequency})`);

  let fingerprint: Fingerprint | undefined;
  do {
    const some = outputs.slice(cells.length, cells.length + dialect.aggregates);
    const row = await scan.rows.total([...fingerprintOutputs(only(usable, scan.hash())), ...some]);
    fingerprint ??= readFingerprint([row]);
    checkFingerprint(readFingerprint([row]), fingerprint);
    cells.push(...row.slice(2));
  } while (cells.length < outputs.length);

  const { n } = fingerprint;
  const measured = ranges.map((range) => range.map((read) => (n === 0 ? 0 : read())));
  const totalOf = (atom?: number) => (atom === undefined ? n : measured[atom][2]);
  if (faulty() === 1 || !measured.flat().every(Number.isFinite)) await refuseBadRow(scan);
  return {
    fingerprint,
    n: n === 0 || !counted ? n : counted(),
    extents: {
      min: measured.map(([min]) => min),
      max: measured.map(([, max]) => max),
      // A sum can overflow, or be rounded past the values.
      mean: measured.map(([min, max, sum], index) =>
        Math.max(min, Math.min(max, sum / ((isWeighted(index) ? totalOf(design.weights) : n) || 1))),
      ),
    },
    omitted: counts.read(cells, n),
    logWeights: n === 0 ? 0 : logWeights(),
  };
}

/** The conditions on which a row is an error, beside an atom that is not finite. */
export function faultsOf(scan: Scan): Sql[] {
  const { dialect, subset, computed, weight, frequency } = scan;
  const faults = computed
    .filter(({ expression }) => isText(expression))
    .map(({ column }) => sql`${scan.usable()} AND ${column} = ''`);
  if (subset) faults.push(scan.translator.isUndefined(subset.expression, subset.column));
  if (weight) faults.push(sql`${scan.complete()} AND (${weight} < 0 OR ${dialect.isNaN(weight)})`);
  if (frequency) {
    const isCount = sql`${frequency} = floor(${frequency}) AND ${frequency} BETWEEN 0 AND ${dialect.number(Number.MAX_SAFE_INTEGER)}`;
    faults.push(sql`${scan.complete()} AND NOT (${isCount})`);
  }
  return faults;
}

/** Whether a row is an error, for any reason. */
export function isFaulty(scan: Scan): Sql {
  const finite = scan
    .atoms(scan.usable())
    .filter((_, atom) => scan.needs(scan.design.atoms[atom].inputs))
    .map((atom) => sql`abs(${atom}) < ${scan.dialect.number(Infinity)}`);
  return anyOf([...faultsOf(scan), sql`NOT (${allOf(finite)})`]);
}

/** Fetches one row that cannot be fitted, if there is one, for the same error as a file would give. */
async function refuseBadRow(scan: Scan): Promise<void> {
  const { design } = scan;
  const columns = await scan.fetchRow(scan.rows, isFaulty(scan));
  if (!columns) return;
  momentsTask({ spec: design.spec, precise: false }, design).run({
    index: 0,
    length: 1,
    columns,
    locate: () => ({}),
  });
  throw undefinedThere(scan);
}

/** The error for a value that only the engine finds undefined. */
export function undefinedThere({ dialect }: Pick<Scan, "dialect">): LeastsqError {
  return new LeastsqError(
    "BAD_VALUE",
    `${dialect.name} finds one of the formula's values infinite or undefined.`,
    {
      remedy:
        "Leave out the rows where a transform is at the edge of its range. In a database, as.Date reads only dates such as 2020-01-31.",
    },
  );
}
