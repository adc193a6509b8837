// What absorbing needs beside the moments: each level's sums of the features, and the weight of each combination of
// levels that occurs.

import type { LevelSums } from "../accumulate/levels/level-sums.ts";
import type { Moments } from "../accumulate/moments.ts";
import { LeastsqError } from "../core/error.ts";
import type { Extended } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import type { Design } from "../design/design.ts";
import { absorb } from "../estimate/absorb/absorb.ts";
import { entry } from "../wasm/matrix.ts";
import { CombinationProducts, effectsOfClusters } from "./combination-products.ts";
import { isWellConditioned } from "./conditioning.ts";
import { checkedPages, fingerprintOutputs } from "./fingerprint.ts";
import { queryGram } from "./gram.ts";
import type { Member } from "./groupings.ts";
import { readKeys } from "./keys.ts";
import { LevelTotals } from "./level-totals.ts";
import { factorColumns, stratumReader } from "./levels.ts";
import type { Layout } from "./products.ts";
import { joinSql, sql } from "./statement.ts";
import type { Column } from "./sums.ts";
import { divide, isSmall, readSum, type Slices, slicesFor, sumWriter, toleratedInflation } from "./sums.ts";

/** Up to this many monomials, sending their sums with each combination costs less than a scan for each effect. */
const NARROW = 4;

/** One GROUP BY: of some effects, and of the factors of one set. */
interface Ask {
  readonly effects: readonly number[];
  readonly set: number;
  /** The features whose sums go to the levels of these effects. */
  readonly members: readonly Member[];
  /** Whether its rows are the combinations. */
  readonly lists: boolean;
}

/**
 * The moments and the level sums. Absorbing subtracts one from the other, so plain sums are kept only if what is left
 * is well conditioned, and not too small a share. Otherwise both are taken again, exactly.
 */
export async function queryAbsorbed(
  layout: Layout,
  basis: Omit<Moments, "gram">,
  columns: readonly Column[],
  unit: number,
): Promise<{ moments: Moments; levels: LevelSums; products?: CombinationProducts }> {
  const { design, weight } = layout.scan;
  const { n } = layout.fingerprint;
  const query = async (exact: boolean) => {
    const ways = effectsOfClusters(design);
    const isNarrow = columns.length <= NARROW && design.features.families.length === 0;
    const products =
      !exact && isNarrow && ways.length > 0 && !ways.includes(-1)
        ? new CombinationProducts(columns.length)
        : undefined;
    const { levels, slices, largest } = await queryLevelSums(layout, basis, {
      columns,
      unit,
      exact,
      products,
    });
    const moments = { ...basis, gram: products?.gram() ?? (await queryGram(layout, columns, unit, exact)) };
    const tolerated = Math.min(
      toleratedInflation(largest, slices),
      products ? Infinity : toleratedInflation(n, slicesFor(n)),
    );
    return { moments, levels, products, tolerated };
  };
  // The effects may span an indicator, or a number within one level. Only counts are exact without being asked.
  const hasRoundedIndicators = design.features.families.some(({ monomial }) => monomial > 0 || weight);
  const exact = hasRoundedIndicators || isSmall(n, columns.length);
  let found = await query(exact);
  if (!exact && !survivesAbsorbing(design, found.moments, found.levels, found.tolerated))
    found = await query(true);
  return { moments: found.moments, levels: found.levels, products: found.products };
}

function survivesAbsorbing(design: Design, moments: Moments, levels: LevelSums, tolerated: number): boolean {
  try {
    const { within } = absorb(design, moments, levels);
    const shareLeft = (feature: number) =>
      entry(within, feature, feature) / entry(moments.gram, feature, feature);
    return isWellConditioned(
      within,
      range(design.features.monomials.length).slice(1),
      (feature) => tolerated * shareLeft(feature),
    );
  } catch (error) {
    // A solver that fails on rounded sums may not on exact ones. If it does, the fit reports it.
    if (error instanceof LeastsqError) return false;
    throw error;
  }
}

function planAsks({ scan: { design }, strata }: Layout): Ask[] {
  const { monomials, families, sets } = design.features;
  const offsets = design.features.offsets(strata);
  const all = range(design.absorbed.length);
  const members = [
    ...monomials.map((_, monomial) => ({ set: -1, monomial, start: monomial })),
    ...families.map((family, at) => ({ ...family, start: offsets[at] })),
  ];
  const ask = (effects: number[], set: number, lists: boolean): Ask => ({
    effects,
    set,
    lists,
    members: members.filter((member) => member.set === set),
  });
  const dense =
    all.length === 1 || monomials.length <= NARROW
      ? [ask(all, -1, true)]
      : [{ ...ask(all, -1, true), members: [] }, ...all.map((effect) => ask([effect], -1, false))];
  return [...dense, ...all.flatMap((effect) => sets.map((_, set) => ask([effect], set, false)))];
}

interface Summing {
  readonly columns: readonly Column[];
  readonly unit: number;
  readonly exact: boolean;
  /** To be filled too. It is given only where one query does all. */
  readonly products?: CombinationProducts;
}

async function queryLevelSums(
  layout: Layout,
  basis: Omit<Moments, "gram">,
  { columns, unit, exact, products }: Summing,
) {
  const { scan, strata, fingerprint } = layout;
  const { design, dialect, weight, frequency } = scan;
  const asks = planAsks(layout);
  // The solver needs every effect's sums to add up to the same totals, which plain sums from several queries do not.
  const slices: Slices = exact ? 3 : asks.some(({ set, lists }) => set < 0 && !lists) ? 2 : 1;
  const write = sumWriter(dialect, fingerprint.n);
  const totals = new LevelTotals(design, design.features.offsets(strata)[design.features.families.length]);
  let largest = 0;

  for (const { effects, set, members, lists } of asks) {
    const keys = effects.map((effect) => design.absorbed[effect]);
    const keyColumns = keys.flatMap((key) => scan.keyColumns(key));
    const readings = keys.map((key) => scan.keyReadings(key));
    const factors = design.features.sets[set]?.factors ?? [];
    const strataOf = stratumReader(design, dialect, strata, factors);
    const wanted = members.length > 0 ? members : [undefined];
    const requests = wanted.map((member) => ({
      member,
      sums: write(columns[0], columns[member?.monomial ?? 0], slices),
    }));
    for (const [a, b] of products?.pairs.slice(columns.length) ?? [])
      requests.push({ member: undefined, sums: write(columns[a], columns[b], slices) });
    for (const [part, some] of divide(requests, dialect.aggregates).entries()) {
      const labels = [
        ...readings.flat().map(({ send }, at) => send(keyColumns[at])),
        ...factorColumns(scan, factors),
      ];
      const counts = frequency ? [dialect.send(sql`sum(${frequency})`)] : [];
      const outputs = [
        ...fingerprintOutputs(scan.hash()),
        ...labels,
        ...counts,
        ...some.flatMap(({ sums }) => sums.map(dialect.send)),
      ];
      const grouped = () => joinSql([...keyColumns, ...factorColumns(scan, factors)], ", ");
      // The order of the combinations decides which level of an effect is its reference.
      const tail = sql`GROUP BY ${grouped()}${lists ? sql` ORDER BY ${grouped()}` : ""}`;
      for await (const page of checkedPages(scan.usableRows().pages(outputs, tail), fingerprint)) {
        let place = 2;
        const codes = effects.map((effect, at) =>
          totals.codesOf(
            effect,
            readKeys(
              page,
              readings[at],
              readings[at].map(() => place++),
            ),
          ),
        );
        for (const [index, row] of page.entries()) {
          largest = Math.max(largest, Number(row[0]));
          const stratum = set < 0 ? 0 : strataOf(row.slice(place))(set);
          let at = place + factors.length + counts.length;
          for (const [request, { member, sums }] of some.entries()) {
            const [high, low] = readSum(dialect, row, at, sums.length);
            const total: Extended = [high * unit * unit, low * unit * unit];
            at += sums.length;
            products?.values.push(total[0]);
            if (member)
              for (const [own, effect] of effects.entries())
                totals.add(effect, codes[own][index], member.start + stratum, total);
            // The first sum of the first query is the constant's, which is the weight.
            if (lists && part === 0 && request === 0) {
              const rows = frequency ? dialect.receive(row[place]) : Number(row[0]);
              totals.list(
                codes.map((levels) => levels[index]),
                rows,
                weight && total,
              );
            }
          }
        }
      }
    }
  }
  return { levels: totals.finish(basis), slices, largest };
}
