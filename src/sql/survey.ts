import { momentsTask } from "../accumulate/first-pass.ts";
import type { Omitted } from "../accumulate/omitted.ts";
import { LeastsqError } from "../core/error.ts";
import type { Extents } from "../design/frame.ts";
import { translateAtoms } from "./arithmetic.ts";
import { flush } from "./columns.ts";
import { type Fingerprint, fingerprintOutputs, readFingerprint, type Scan } from "./scan.ts";
import { joinSql, type Sql, sql } from "./statement.ts";

/** What must be known of the rows before their products are taken. */
export interface Survey {
  readonly fingerprint: Fingerprint;
  readonly extents: Extents;
  readonly omitted: Omitted;
  readonly logWeights: number;
}

/** Counts the rows, measures the atoms over the usable ones, and refuses values that cannot be fitted. */
export async function surveyRows(scan: Scan): Promise<Survey> {
  const { design, dialect, weight } = scan;
  const complete = scan.complete();
  const usable = weight ? scan.usable() : complete;
  const only = (condition: Sql, value: Sql) => sql`CASE WHEN ${condition} THEN ${value} END`;
  const inputs = scan.inputs.map((input) => only(usable, input));
  const atoms = translateAtoms(design, dialect, inputs);
  const hash = only(usable, scan.hash());

  const outputs: Sql[] = [];
  const cells: unknown[] = [];
  const ask = (output: Sql, read: (cell: unknown) => number) => {
    const index = outputs.push(output) - 1;
    return () => read(cells[index]);
  };
  const count = (value: Sql) => ask(sql`count(${value})`, Number);
  const measure = (aggregate: Sql) => ask(dialect.send(aggregate), (cell) => scan.receive(cell));
  const all = count(sql`*`);
  const completed = count(only(complete, sql`1`));
  const present = scan.inputs.map((_, input) => count(only(scan.present(input), sql`1`)));
  const [least, most, total] = ["min", "max", "sum"].map(
    (name) => (atom: Sql) => measure(sql`${name}(${atom})`),
  );
  // Means are weighted, except that of the weights, which sets their unit.
  const isWeighted = (index: number) => weight !== undefined && index !== design.weights;
  // PostgreSQL raises an error on a product that underflows.
  const coarse = (value: Sql) => flush(dialect, value, 1e-130);
  const ranges = atoms.map((atom, index) => [
    least(atom),
    most(atom),
    total(weight && isWeighted(index) ? sql`${coarse(atom)} * ${coarse(only(usable, weight))}` : atom),
  ]);
  const lightest = weight ? least(only(complete, weight)) : () => 1;
  const logWeights = weight ? total(sql`ln(${only(usable, weight)})`) : () => 0;

  let fingerprint: Fingerprint | undefined;
  do {
    const some = outputs.slice(cells.length, cells.length + dialect.aggregates);
    const rows = await scan.select([...fingerprintOutputs(hash), ...some], { filter: sql`true` });
    if (rows[0]?.length !== some.length + 2) throw cutShort();
    fingerprint = readFingerprint(rows, fingerprint);
    cells.push(...rows[0].slice(2));
  } while (cells.length < outputs.length);

  const { n } = fingerprint;
  const measured = ranges.map((range) => range.map((read) => (n === 0 ? 0 : read())));
  const totalWeight = design.weights === undefined ? n : measured[design.weights][2];
  if (lightest() < 0 || !measured.flat().every(Number.isFinite)) await refuseBadRow(scan);
  return {
    fingerprint,
    extents: {
      min: measured.map(([min]) => min),
      max: measured.map(([, max]) => max),
      // A sum can overflow, or be rounded past the values.
      mean: measured.map(([min, max, sum], index) =>
        Math.max(min, Math.min(max, sum / ((isWeighted(index) ? totalWeight : n) || 1))),
      ),
    },
    omitted: {
      incomplete: all() - completed(),
      zeroWeight: completed() - n,
      excluded: 0,
      missing: present.map((read) => all() - read()),
    },
    logWeights: n === 0 ? 0 : logWeights(),
  };
}

/** Fetches one row that cannot be fitted, if there is one, for the same error as a file would give. */
async function refuseBadRow(scan: Scan): Promise<void> {
  const { design, dialect } = scan;
  const atoms = translateAtoms(design, dialect, scan.inputs);
  const finite = joinSql(
    atoms.map((atom) => sql`abs(${atom}) < ${dialect.number(Infinity)}`),
    " AND ",
  );
  const weight = scan.weight ?? "1";
  const outputs = scan.inputs.map((input, index) =>
    design.inputs[index].as === "number" ? dialect.send(input) : input,
  );
  const [row] = await scan.select(outputs, {
    filter: scan.complete(),
    tail: sql`WHERE ${weight} < 0 OR (${weight} > 0 AND NOT (${finite})) LIMIT 1`,
  });
  if (!row) return;
  const columns = design.inputs.map(({ as }, input) =>
    as === "number"
      ? Float64Array.of(scan.receive(row[input]))
      : { codes: Int32Array.of(0), labels: [String(row[input])] },
  );
  momentsTask({ spec: design.spec, precise: false }, design).run({
    index: 0,
    length: 1,
    columns,
    locate: () => ({}),
  });
  throw new LeastsqError(
    "BAD_VALUE",
    `${dialect.name} finds one of the formula's values infinite or undefined.`,
    {
      remedy: "Leave out the rows where a transform is at the edge of its range.",
    },
  );
}

function cutShort(): LeastsqError {
  return new LeastsqError("BAD_USAGE", "The query function did not return the row that was asked for.", {
    remedy: "Return every page of the result, and throw if a page reports an error.",
  });
}
