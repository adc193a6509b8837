import type { Framing } from "../accumulate/levels/layout.ts";
import { indexStrata } from "../design/features.ts";
import { flush, monomialColumns } from "./columns.ts";
import type { Spellings } from "./levels.ts";
import type { Scan } from "./scan.ts";
import { allOf, joinSql, type Sql, sql } from "./statement.ts";

/** A coefficient for each feature. */
export type Vector = ArrayLike<number>;

/** A fit's features on each row of a scan. */
export class RowFeatures {
  /** The constant has no value. */
  readonly monomials: readonly (Sql | undefined)[];
  /** For each set, the row's stratum, from 1. It is NULL where the fit had no such stratum. */
  readonly strata: readonly (Sql | undefined)[];
  readonly #scan: Scan;
  readonly #offsets: readonly number[];

  constructor(scan: Scan, { extents, frame, strata }: Framing, spellings: Spellings) {
    const { design, dialect } = scan;
    this.#scan = scan;
    this.#offsets = design.features.offsets(strata);
    this.monomials = monomialColumns(scan, extents, frame, { length: 1 }).map(({ value }) => value);
    this.strata = design.features.sets.map(({ factors }, set) => {
      if (spellings[set].length === 0) return undefined;
      const find = indexStrata(strata[set]);
      const cases = spellings[set].map(({ texts, labels }) => {
        const matches = factors.map(
          (factor, at) => sql`${scan.factors[factor]} = ${dialect.text(texts[at])}`,
        );
        const stratum = find(labels);
        return sql`WHEN ${allOf(matches)} THEN ${stratum === undefined ? "CAST(NULL AS integer)" : String(stratum + 1)}`;
      });
      return sql`CASE ${joinSql(cases, " ")} END`;
    });
  }

  /** Σ coefficient × feature. A family is one look-up by the row's stratum, however many levels it has. */
  combine(vector: Vector): Sql {
    const { design, dialect } = this.#scan;
    const times = (coefficient: Sql | string, monomial: number) => {
      const value = this.monomials[monomial];
      return value ? sql`${coefficient} * ${value}` : coefficient;
    };
    const dense = this.monomials.flatMap((_, monomial) =>
      vector[monomial] === 0 ? [] : [times(dialect.number(vector[monomial]), monomial)],
    );
    const indicated = design.features.families.flatMap(({ set, monomial }, family) => {
      const own = Array.prototype.slice.call(
        vector,
        this.#offsets[family],
        this.#offsets[family + 1],
      ) as number[];
      const stratum = this.strata[set];
      if (!stratum || own.every((coefficient) => coefficient === 0)) return [];
      return [times(sql`(${dialect.list(own.map(String), "double")})[${stratum}]`, monomial)];
    });
    const terms = [...dense, ...indicated];
    return terms.length > 0 ? flush(dialect, joinSql(terms, " + ")) : sql`${dialect.number(0)}`;
  }
}
