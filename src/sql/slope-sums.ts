// The sums that average effects need, where the summary lacks them: Σ slope × feature, overall or by level.
import { LeastsqError } from "../core/error.ts";
import { range } from "../core/numbers.ts";
import { quote } from "../core/text.ts";
import { spellExpression } from "../formula/spelling.ts";
import type { FeatureSums, WantedSums } from "../inference/effects.ts";
import { groupBy } from "./relation.ts";
import { type FittedTable, keptRows } from "./row-scores.ts";
import { type Sql, sql } from "./statement.ts";
import { divide } from "./sums.ts";

export async function querySlopeSums(
  table: FittedTable,
  wanted: readonly WantedSums[],
): Promise<FeatureSums[]> {
  const { scan } = table.layout;
  const { design, dialect, frequency, translator } = scan;
  const { features } = design;
  const { strata } = table.fitted.moments;
  const offsets = features.offsets(strata);
  const setOf = (by?: number) => (by === undefined ? -1 : features.set([by]));
  const totals = wanted.map(({ by }) =>
    range(strata[setOf(by)]?.length ?? 1).map(() => new Float64Array(offsets[offsets.length - 1])),
  );
  const members = [
    ...features.monomials.map((_, monomial) => ({ set: -1, monomial, start: monomial })),
    ...features.families.map((family, at) => ({ ...family, start: offsets[at] })),
  ];
  const slopes = wanted.map(({ slope }) =>
    frequency ? sql`(${translator.number(slope)} * ${frequency})` : translator.number(slope),
  );
  const stratumOf = (set: number): Sql => sql`CAST(${table.features.strata[set] ?? "1"} AS integer)`;
  const rows = keptRows(table);

  for (const by of new Set(wanted.map((each) => each.by))) {
    for (let set = -1; set < features.sets.length; set++) {
      const requests = range(wanted.length)
        .filter((at) => wanted[at].by === by)
        .flatMap((at) =>
          members
            .filter((member) => member.set === set)
            .map(({ monomial, start }) => ({
              at,
              start,
              sums: [sql`sum(${slopes[at]} * ${table.features.monomials[monomial] ?? "1"})`],
            })),
        );
      for (const some of divide(requests, dialect.aggregates)) {
        const outputs = [
          stratumOf(setOf(by)),
          stratumOf(set),
          ...some.map(({ sums }) => dialect.send(sums[0])),
        ];
        for (const [bin, stratum, ...cells] of await rows.select(outputs, groupBy(0, 2))) {
          for (const [index, { at, start }] of some.entries()) {
            const total = dialect.receive(cells[index]);
            if (!Number.isFinite(total)) throw notFinite(wanted[at]);
            totals[at][Number(bin) - 1][start + Number(stratum) - 1] = total;
          }
        }
      }
    }
  }
  return totals;
}

function notFinite({ slope }: WantedSums): LeastsqError {
  return new LeastsqError(
    "BAD_VALUE",
    `The slope ${quote(spellExpression(slope))} is not finite on some row, so it has no average.`,
    {
      remedy: "Leave out the effects, or use a transform that has a slope on every row, such as log1p.",
    },
  );
}
