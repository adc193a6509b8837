// Combinations of a fit's features on each row, less their absorbed effects.
import { range } from "../core/numbers.ts";
import type { Fitted } from "../inference/fitted.ts";
import { flush } from "./columns.ts";
import { fitInQuery, joinLists, type LevelList } from "./level-lists.ts";
import type { Relation } from "./relation.ts";
import type { RowFeatures, Vector } from "./row-features.ts";
import type { Scan } from "./scan.ts";
import { allOf, joinSql, only, over, type Sql, sql } from "./statement.ts";

export interface WithinRows {
  /** All the usable rows. The values are NULL on the singletons, which the fit dropped. */
  readonly rows: Relation;
  readonly values: readonly Sql[];
  /** Set where there are singletons: false on them. */
  readonly kept?: Sql;
  /** Where it was asked for: 1 / the weight of the row's level of the only effect. */
  readonly levelLeverage?: Sql;
}

/**
 * The effects are sent with the query. If they are too many, the engine finds those of the largest effect itself:
 * once the others are taken out, they are the means within its levels.
 */
export function withinRows(
  scan: Scan,
  features: RowFeatures,
  { absorption, moments }: Fitted,
  vectors: readonly Vector[],
  wantsLeverage = false,
): WithinRows {
  const { dialect, design, weight, frequency } = scan;
  const plain = vectors.map((vector) => features.combine(vector));
  if (!absorption?.solved) return { rows: scan.usableRows(), values: plain };
  const width = moments.gram.width - 1;
  let lists = absorption.solved.flatMap(({ keys, weights, lost, values }, effect): LevelList[] => {
    if (!values && lost === 0) return [];
    const effectOn = (vector: Vector) => (level: number) => {
      let total = 0;
      if (values)
        for (let feature = 0; feature < width; feature++)
          total += vector[feature + 1] * values[level * width + feature];
      return total;
    };
    const leverage = (level: number) => (values ? 1 / weights[level] : 0);
    const levels = range(weights.length).filter((level) => weights[level] > 0);
    // With nothing else to list, a value is still needed to tell the levels that were kept.
    return [
      {
        effect,
        keys,
        levels,
        values: [...vectors.map(effectOn), ...(wantsLeverage || vectors.length === 0 ? [leverage] : [])],
      },
    ];
  });
  const [lead] = fitInQuery(scan, lists)
    ? []
    : lists
        .filter(({ effect }) => absorption.solved?.[effect].values)
        .toSorted((a, b) => b.levels.length - a.levels.length);
  lists = lists.filter((list) => list !== lead);

  const { rows, values: effects } = joinLists(scan, scan.usableRows(), lists);
  const listed = allOf(effects.map(([first]) => sql`${first} IS NOT NULL`));
  let values = plain.map((value, at) => sql`(${joinSql([value, ...effects.map((own) => own[at])], " - ")})`);
  const leverages = wantsLeverage ? effects.map((own) => own[vectors.length]) : [];
  let kept = listed;
  if (lead) {
    const inLevel = (value: Sql | string) =>
      over(sql`sum(${only(listed, value)})`, scan.keyColumns(design.absorbed[lead.effect]));
    const total = inLevel(weight ?? dialect.number(1));
    // Without the rows of the others' dropped levels, a dropped level of this effect has one row at most.
    const isKept = sql`(${listed} AND ${inLevel(frequency ?? "1")} > 1)`;
    values = values.map((value) =>
      only(isKept, sql`${value} - ${inLevel(weight ? sql`${weight} * ${value}` : value)} / ${total}`),
    );
    leverages.push(sql`1 / ${total}`);
    kept = isKept;
  }
  return {
    rows,
    values: values.map((value) => flush(dialect, value)),
    kept: absorption.singletons > 0 ? kept : undefined,
    levelLeverage: wantsLeverage ? joinSql(leverages, " + ") : undefined,
  };
}
