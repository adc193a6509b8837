import { LeastsqError } from "../core/error.ts";
import { findField } from "../data/fields.ts";
import type { Design } from "../design/design.ts";
import type { Dialect } from "./dialects.ts";
import { inline, joinSql, type Sql, sql, writeSelect } from "./statement.ts";
import type { OpenTable } from "./table.ts";

/** Queries on the columns that a design reads. They all take the same rows to be usable. */
export class Scan {
  readonly design: Design;
  readonly dialect: Dialect;
  /** By input: a double, or the text of a level. */
  readonly inputs: readonly Sql[];
  /** By input, the texts besides NULL that are missing values. */
  readonly blanks: readonly Set<string>[];
  readonly #table: OpenTable;
  readonly #source: string;

  constructor(table: OpenTable, design: Design) {
    const { dialect, fields } = table;
    this.design = design;
    this.dialect = dialect;
    this.inputs = design.inputs.map((_, input) => ({ parts: [], name: `c${input}` }));
    this.blanks = design.inputs.map(({ as }) => new Set(as === "label" ? [""] : []));
    this.#table = table;
    const columns = design.inputs.map(({ name, as }, input) => {
      const { type, column, number } = fields[findField(fields, name)];
      return `${as === "number" ? number : dialect.label(type === "date" ? number : column)} AS c${input}`;
    });
    this.#source = `SELECT ${columns.join(", ")} FROM ${table.from}${dialect.fence}`;
  }

  present(input: number): Sql {
    const blanks = Array.from(this.blanks[input], this.dialect.text).join(", ");
    return sql`${this.inputs[input]} ${blanks ? `NOT IN (${blanks})` : "IS NOT NULL"}`;
  }

  complete(): Sql {
    return joinSql(
      this.inputs.map((_, input) => this.present(input)),
      " AND ",
    );
  }

  /** The column of weights, if there is one. */
  get weight(): Sql | undefined {
    const { spec, inputs } = this.design;
    return this.inputs[inputs.findIndex(({ name, as }) => name === spec.weights && as === "number")];
  }

  usable(): Sql {
    return this.weight ? sql`${this.complete()} AND ${this.weight} > 0` : this.complete();
  }

  /** Summed over the usable rows, it changes if any of their values does, and not with their order. */
  hash(): Sql {
    const read = (as: string) => this.inputs.filter((_, input) => this.design.inputs[input].as === as);
    return this.dialect.hash(read("number"), read("label"));
  }

  /** Runs a query on the usable rows, or on those that another `filter` passes, or on the `first` few. */
  select(
    outputs: readonly Sql[],
    { tail = sql``, filter = this.usable(), first }: { tail?: Sql; filter?: Sql; first?: number } = {},
  ): Promise<unknown[][]> {
    const source = `SELECT * FROM (${this.#source}) t WHERE ${inline(filter)}${first ? ` LIMIT ${first}` : ""}`;
    return this.#table.run(writeSelect(outputs, source, tail, this.dialect.fence));
  }

  /** A double that was selected through `dialect.send`; NaN for NULL. */
  receive(cell: unknown): number {
    return cell === null ? Number.NaN : this.dialect.receive(cell);
  }
}

/** What some rows were when a query read them. */
export interface Fingerprint {
  readonly n: number;
  readonly hash: bigint;
}

/** The first two outputs of every query whose results are combined. The sum is text, as it may pass 2⁵³. */
export function fingerprintOutputs(hash: Sql): Sql[] {
  return [sql`count(${hash})`, sql`CAST(sum(${hash}) AS varchar)`];
}

export function readFingerprint(rows: readonly unknown[][], expected?: Fingerprint): Fingerprint {
  const n = rows.reduce((total, row) => total + Number(row[0]), 0);
  const hash = rows.reduce((total, row) => total + BigInt(String(row[1] ?? 0)), 0n);
  if (expected && (n !== expected.n || hash !== expected.hash)) throw tableChanged();
  return { n, hash };
}

export function tableChanged(): LeastsqError {
  return new LeastsqError("SOURCE_CHANGED", "The table's rows changed between two of the fit's queries.", {
    remedy:
      "Fit rows that stay as they are: a copy, a condition that leaves out new rows, or one repeatable-read transaction.",
  });
}
