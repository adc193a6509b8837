import { LeastsqError } from "../core/error.ts";
import { range } from "../core/numbers.ts";
import { inline, named, type Sql, sql, writeSelect } from "./statement.ts";
import { allRows, type OpenTable } from "./table.ts";

/** Groups by `count` outputs, from the one at `first`, which counts from 0. */
export function groupBy(first: number, count: number): string {
  return count === 0 ? "" : `GROUP BY ${range(count).map((index) => first + index + 1)}`;
}

/** Rows that the engine has not yet been asked for: a query, to build others on. */
export class Relation {
  constructor(
    readonly table: OpenTable,
    readonly text: string,
    /** Outputs are named by it, since ORDER BY would mistake one for an input of the same name. */
    readonly depth = 0,
  ) {}

  /** Some values of each of a table's rows, and the names that they then go by. */
  static of(table: OpenTable, values: readonly string[]): { rows: Relation; columns: Sql[] } {
    const { relation, conditions, dialect } = table;
    const list = values.map((value, index) => `${value} AS c${index}`).join(", ");
    const where = conditions.length > 0 ? ` WHERE ${conditions.join(" AND ")}` : "";
    return {
      rows: new Relation(table, `SELECT ${list} FROM ${relation}${where}${dialect.fence}`),
      columns: values.map((_, index) => named(`c${index}`)),
    };
  }

  /** The condition must be cheap to write out: shared values are not computed once in it. */
  where(condition: Sql): Relation {
    return this.#then(`WHERE ${inline(condition)}`);
  }

  /** `where` for a condition that holds a window function. Only these named columns remain. */
  keeping(columns: readonly Sql[], condition: Sql): Relation {
    const found = this.derive([...columns, condition]);
    const list = columns.map((column, at) => `${inline(found.columns[at])} AS ${inline(column)}`).join(", ");
    return new Relation(
      this.table,
      `SELECT ${list} FROM (${found.rows.text}) t WHERE ${inline(found.columns[columns.length])}`,
      found.rows.depth,
    );
  }

  first(count?: number): Relation {
    return count === undefined ? this : this.#then(`LIMIT ${count}`);
  }

  /** Adds the columns of a query. Its row is NULL where none meets the condition. */
  leftJoin(query: string, condition: Sql): Relation {
    return this.#then(`LEFT JOIN (${query}) j ON ${inline(condition)}`);
  }

  /** The rows of `SELECT outputs … tail`, and the names that the outputs then go by. */
  derive(outputs: readonly Sql[], tail: Sql | string = ""): { rows: Relation; columns: Sql[] } {
    const prefix = `r${this.depth}_`;
    const text = writeSelect(outputs, this.text, sql`${tail}`, this.table.dialect.fence, prefix);
    return {
      rows: new Relation(this.table, text, this.depth + 1),
      columns: outputs.map((_, index) => named(prefix + index)),
    };
  }

  /** `derive` for values of each row, which are then computed once however often they are used. */
  compute(outputs: readonly Sql[]): { rows: Relation; columns: Sql[] } {
    return this.derive(outputs, this.table.dialect.fence);
  }

  pages(outputs: readonly Sql[], tail?: Sql | string): AsyncIterable<unknown[][]> {
    return this.table.pages(this.derive(outputs, tail).rows.text);
  }

  select(outputs: readonly Sql[], tail?: Sql | string): Promise<unknown[][]> {
    return allRows(this.pages(outputs, tail));
  }

  /** Some aggregates over all the rows. */
  async total(outputs: readonly Sql[]): Promise<unknown[]> {
    const [row] = await this.select(outputs);
    if (row?.length === outputs.length) return row;
    throw new LeastsqError("BAD_USAGE", "The query function did not return the row that was asked for.", {
      remedy: "Return every page of the result, and throw if a page reports an error.",
    });
  }

  #then(clause: string): Relation {
    return new Relation(this.table, `SELECT * FROM (${this.text}) t ${clause}`, this.depth);
  }
}
