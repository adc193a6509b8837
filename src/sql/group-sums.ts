// Each group's products, from one GROUP BY. Plain sums about one shift do for most groups. The others are taken again,
// exactly and in their own frame.

import { groupInputs } from "../accumulate/groups/dropped.ts";
import { talliesOf } from "../accumulate/groups/group-rows.ts";
import type { GroupTotals } from "../accumulate/groups.ts";
import { identity } from "../accumulate/levels/records.ts";
import { range } from "../core/numbers.ts";
import { keyPart } from "../data/keys.ts";
import { chooseFrame } from "../design/frame.ts";
import { flush, multiplyOut, weightedColumns } from "./columns.ts";
import {
  checkedPages,
  type Fingerprint,
  fingerprintOutputs,
  NO_ROWS,
  readFingerprint,
} from "./fingerprint.ts";
import { hasKey, readKeys } from "./keys.ts";
import { labelOf } from "./levels.ts";
import type { Relation } from "./relation.ts";
import type { Scan } from "./scan.ts";
import { anyOf, joinSql, over, type Sql, sql } from "./statement.ts";
import type { Column } from "./sums.ts";
import { divide, isSmall, readSum, type Slices, sumWriter, toleratedInflation } from "./sums.ts";
import { logWeightsOf, type Survey, weightedSum } from "./survey.ts";

/** Up to this many doubtful groups are named in the second query. With more, it takes all the groups again. */
const MOST_NAMED = 200;

/** How one round of queries takes the sums. */
interface Round {
  readonly rows: Relation;
  readonly fingerprint: Fingerprint;
  readonly slices: Slices;
  readonly columns: readonly Column[];
  /** The frame: for each atom its shift and then its gain, and last the unit of the roots of the weights. */
  readonly frame: readonly (number | Sql)[];
}

export async function queryGroupSums(scan: Scan, survey: Survey, totals: GroupTotals): Promise<void> {
  const { design, dialect } = scan;
  const { fingerprint, extents } = survey;
  const all = { rows: scan.usableRows(), fingerprint };
  if (isSmall(fingerprint.n, design.features.monomials.length))
    return queryRound(scan, ownFrames(scan, all, fingerprint.n), totals);

  const { shift, scale } = chooseFrame(extents, design.weights !== undefined);
  const { columns, unit } = weightedColumns(scan, fingerprint.n, extents, { shift, scale });
  const frame = [...shift.flatMap((value, atom) => [value, 1 / scale[atom]]), unit];
  const fingerprints: Fingerprint[] = [];
  const rowsOf = new Map<number, number>();
  await queryRound(scan, { ...all, slices: 1, columns, frame }, totals, (group, triangle, row) => {
    fingerprints[group] = readFingerprint([row], fingerprints[group]);
    rowsOf.set(triangle, (rowsOf.get(triangle) ?? 0) + Number(row[0]));
  });
  const size = columns.length;
  const doubtful = range(totals.groups.count).filter((group) =>
    totals.trianglesOf(group).triangles.some((triangle) => {
      const gram = range(size).map((a) => range(size).map((b) => totals.records.product(triangle, a, b)[0]));
      return !(largestInflation(gram) <= toleratedInflation(rowsOf.get(triangle) ?? 0, 1));
    }),
  );
  if (doubtful.length === 0) return;

  const retaken = doubtful.length <= MOST_NAMED ? doubtful : range(totals.groups.count);
  const key = { inputs: groupInputs(design) };
  const isNamed = (group: number) =>
    hasKey(dialect, scan.keyReadings(key), scan.keyColumns(key), totals.groups.labels(group));
  const some =
    retaken === doubtful
      ? {
          rows: all.rows.where(anyOf(doubtful.map(isNamed))),
          fingerprint: doubtful
            .map((group) => fingerprints[group])
            .reduce((a, b) => ({ n: a.n + b.n, hash: a.hash + b.hash }), NO_ROWS),
        }
      : all;
  for (const group of retaken) totals.records.clear(group, totals.trianglesOf(group).triangles);
  const largest = retaken.reduce((most, group) => Math.max(most, fingerprints[group].n), 0);
  await queryRound(scan, ownFrames(scan, some, largest), totals);
}

/** The largest Gⱼⱼ (G⁻¹)ⱼⱼ, by sweeping G in place. It is infinite if G is singular. */
function largestInflation(gram: number[][]): number {
  const squares = gram.map((row, at) => row[at]);
  for (const [at, swept] of gram.entries()) {
    const pivot = swept[at];
    if (!(pivot > 0)) return Infinity;
    swept[at] = 1;
    for (let column = 0; column < swept.length; column++) swept[column] /= pivot;
    for (const row of gram) {
      if (row === swept) continue;
      const multiple = row[at];
      row[at] = 0;
      for (let column = 0; column < row.length; column++) row[column] -= multiple * swept[column];
    }
  }
  return Math.max(...squares.map((square, at) => square * gram[at][at]));
}

/**
 * Each atom is shifted by its value nearest 0 in the group, which rounds away nothing that the data holds, and scaled
 * to at most 1 by a power of two. No group has more than `largest` rows.
 */
function ownFrames(scan: Scan, rows: Pick<Round, "rows" | "fingerprint">, largest: number): Round {
  const { design, dialect, weight } = scan;
  const { number } = dialect;
  const keys = scan.keyColumns({ inputs: groupInputs(design) });
  const powerAbove = (value: Sql, root = 1) =>
    sql`power(${number(2)}, least(990, greatest(-990, ceiling(ln(${value}) / ${number(root * Math.LN2)}))))`;
  const atoms = scan.atoms().map((atom) => {
    const [min, max] = ["min", "max"].map((name) => over(sql`${name}(${atom})`, keys));
    const shift = sql`CASE WHEN ${min} > 0 THEN ${min} WHEN ${max} < 0 THEN ${max} ELSE ${number(0)} END`;
    const gain = sql`CASE WHEN ${max} > ${min} THEN 1 / ${powerAbove(sql`greatest(${max} - ${shift}, ${shift} - ${min})`)} ELSE ${number(0)} END`;
    return { min, max, shift, gain, value: flush(dialect, sql`(${atom} - ${shift}) * ${gain}`), reach: 1 };
  });
  const unit = design.weights === undefined ? 1 : powerAbove(atoms[design.weights].max, 2);
  const root = {
    value: weight && flush(dialect, sql`sqrt(${weight}) / ${unit as Sql}`),
    length: Math.sqrt(largest),
  };
  return {
    ...rows,
    slices: 3,
    columns: multiplyOut(design, dialect, root, atoms),
    frame: [...atoms.flatMap(({ shift, gain }) => [shift, gain]), unit],
  };
}

/** `visit` sees each row of the first reply. */
async function queryRound(
  scan: Scan,
  { rows, fingerprint, slices, columns, frame }: Round,
  totals: GroupTotals,
  visit?: (group: number, triangle: number, row: unknown[]) => void,
): Promise<void> {
  const { design, dialect, weight, frequency } = scan;
  const key = { inputs: groupInputs(design) };
  const [keys, readings] = [scan.keyColumns(key), scan.keyReadings(key)];
  const atoms = scan.atoms();
  const tallies = talliesOf(design).map((tally) =>
    tally === "frequency"
      ? sql`sum(${frequency as Sql})`
      : tally === "logWeights"
        ? logWeightsOf(weight as Sql, frequency)
        : weightedSum(scan, atoms[tally], weight),
  );
  const asked = frame.filter((value) => typeof value !== "number").map((value) => sql`min(${value})`);
  const extremes = range(2 * atoms.length).map(
    (at) => sql`${at % 2 === 0 ? "min" : "max"}(${atoms[at >> 1]})`,
  );
  const write = sumWriter(dialect, fingerprint.n);
  const requests = columns.flatMap((column, a) =>
    range(a + 1).map((b) => ({ a, b, sums: write(column, columns[b], slices) })),
  );
  const labels = [...keys.map((column, at) => readings[at].send(column)), ...scan.factors];
  const seen = new Set<number>();

  for (const [part, some] of divide(requests, dialect.aggregates).entries()) {
    const figures = [...asked, ...(part === 0 ? [...extremes, ...tallies] : [])];
    const outputs = [
      ...fingerprintOutputs(scan.hash()),
      ...labels,
      ...[...figures, ...some.flatMap(({ sums }) => sums)].map(dialect.send),
    ];
    const pages = rows.pages(outputs, sql`GROUP BY ${joinSql([...keys, ...new Set(scan.factors)], ", ")}`);
    for await (const page of checkedPages(pages, fingerprint)) {
      const levels = design.factors.map((_, factor) => ({
        codes: identity(page.length),
        labels: page.map((row) => labelOf(design, dialect, factor, row[2 + keys.length + factor]) ?? ""),
      }));
      const { groups, triangles } = totals.place({
        groups: readKeys(
          page,
          readings,
          keys.map((_, at) => 2 + at),
        ),
        strata: keyPart(levels),
      });
      for (const [index, row] of page.entries()) {
        let at = 2 + labels.length;
        const next = () => dialect.receive(row[at++]);
        const own = frame.map((value) => (typeof value === "number" ? value : next()));
        if (part === 0) {
          const group = groups[index];
          const records = atoms.map((_, atom) => {
            const found = { shift: own[2 * atom], gain: own[2 * atom + 1], min: next(), max: next() };
            if (!seen.has(group)) return found;
            const { min, max } = totals.records.atom(group, atom);
            return { ...found, min: Math.min(min, found.min), max: Math.max(max, found.max) };
          });
          seen.add(group);
          totals.records.addHeader(group, records, [Number(row[0]), ...tallies.map(next)]);
          visit?.(group, triangles[index], row);
        }
        const square = own[own.length - 1] ** 2;
        for (const { a, b, sums } of some) {
          const [high, low] = readSum(dialect, row, at, sums.length);
          at += sums.length;
          totals.records.addProduct(triangles[index], a, b, [high * square, low * square]);
        }
      }
    }
  }
}
