import type { Column } from "../data/source.ts";
import type { Design, Key } from "../design/design.ts";
import { type Expression, readsOf } from "../formula/expression.ts";
import type { Dialect } from "./dialects.ts";
import { inputValue, levelOf } from "./inputs.ts";
import { type KeyReading, keyReading } from "./keys.ts";
import { Relation } from "./relation.ts";
import { allOf, only, type Sql, sql } from "./statement.ts";
import { fieldOf, type OpenTable } from "./table.ts";
import { Translator } from "./translate.ts";

/** A value that is computed before rows are dropped, since it has its own say in which are missing. */
export interface Computed {
  readonly expression: Expression;
  readonly column: Sql;
}

export interface ScanOptions {
  /** The inputs of a prediction. Whatever needs any other is passed over, and so are the weights. */
  readonly wanted?: readonly number[];
  /** Further inputs to read then, which a row may lack. */
  readonly optional?: readonly number[];
  /** The engine cleans the levels, and so finds the blank ones. Otherwise `queryStrata` must be run first. */
  readonly cleansLevels?: boolean;
}

/** The columns that a design reads, and the rows that it can use. All of a fit's queries are built on one of these. */
export class Scan {
  readonly dialect: Dialect;
  /** All the table's rows, and all their columns. */
  readonly rows: Relation;
  readonly columns: readonly Sql[];
  /** By input: a double, the text of a level, or a key. */
  readonly inputs: readonly Sql[];
  /** By factor, the text of its level. */
  readonly factors: readonly Sql[];
  /** 1 on the rows that the subset picks, and 0 on those that it leaves out. */
  readonly subset?: Computed;
  /** The early atoms, then the computed factors. */
  readonly computed: readonly Computed[];
  /** Each row's weight times its frequency, and its frequency. */
  readonly weight?: Sql;
  readonly frequency?: Sql;
  /** By input, the texts besides NULL that are missing values. */
  readonly blanks: readonly Set<string>[];
  readonly translator: Translator;
  readonly #early: readonly (Sql | undefined)[];
  readonly #wanted?: readonly number[];
  readonly #optional: readonly number[];

  constructor(
    readonly table: OpenTable,
    readonly design: Design,
    { wanted, optional = [], cleansLevels = false }: ScanOptions = {},
  ) {
    const { dialect } = table;
    this.dialect = dialect;
    this.#wanted = wanted;
    this.#optional = optional;
    const weighs = (atom: number) => atom === design.weights || atom === design.frequency;
    const early = design.atoms.filter(
      (own, atom) =>
        own.input === undefined &&
        (own.early || weighs(atom)) &&
        this.needs(own.inputs) &&
        (!wanted || atom !== design.weights || atom === design.frequency),
    );
    const factors = design.factors.filter(({ expression, inputs }) => expression && this.needs(inputs));
    const numbers = [...(design.subset ? [design.subset] : []), ...early.map(({ expression }) => expression)];
    const levels = factors.map(({ expression }) => expression as Expression);
    const cleaned = new Set([...numbers, ...levels].flatMap(readsOf).map(({ name }) => name));
    let { rows, columns } = Relation.of(
      table,
      design.inputs.map((input, at) =>
        this.reads([at])
          ? inputValue(table, input, cleansLevels || cleaned.has(input.name))
          : dialect.number(0),
      ),
    );
    if (numbers.length + levels.length > 0) {
      const translator = new Translator(dialect, design.inputs, columns);
      const values = [
        ...numbers.map((each) => translator.number(each)),
        ...levels.map((each) => translator.level(each)),
      ];
      ({ rows, columns } = rows.compute([...columns, ...values]));
    }
    this.rows = rows;
    this.columns = columns;
    this.inputs = columns.slice(0, design.inputs.length);
    this.translator = new Translator(dialect, design.inputs, this.inputs);
    const computed = [...numbers, ...levels].map((expression, at) => ({
      expression,
      column: columns[design.inputs.length + at],
    }));
    this.subset = design.subset && computed.shift();
    this.computed = computed;
    this.#early = design.atoms.map((atom) => computed[early.indexOf(atom)]?.column);
    this.factors = design.factors.map((factor) =>
      factors.includes(factor)
        ? computed[early.length + factors.indexOf(factor)].column
        : this.inputs[factor.input],
    );
    this.blanks = design.inputs.map(({ as }) => new Set(as === "label" ? [""] : []));
    const atoms = this.atoms();
    const roleOf = (atom?: number) =>
      atom !== undefined && this.needs(design.atoms[atom].inputs) ? atoms[atom] : undefined;
    this.frequency = roleOf(design.frequency);
    this.weight = wanted ? this.frequency : roleOf(design.weights);
  }

  needs(inputs: readonly number[]): boolean {
    return inputs.every((input) => this.#wanted?.includes(input) ?? true);
  }

  reads(inputs: readonly number[]): boolean {
    return inputs.every((input) => this.needs([input]) || this.#optional.includes(input));
  }

  /** Each atom. With a `condition`, it is NULL on the other rows, and no arithmetic is tried there. */
  atoms(condition?: Sql): Sql[] {
    const guard = (value: Sql) => (condition ? only(condition, value) : value);
    const translator = new Translator(this.dialect, this.design.inputs, this.inputs.map(guard));
    return this.design.atoms.map(({ expression, inputs }, atom) => {
      const early = this.#early[atom];
      return early
        ? guard(early)
        : this.reads(inputs)
          ? translator.number(expression)
          : sql`${this.dialect.number(0)}`;
    });
  }

  keyColumns({ inputs }: Pick<Key, "inputs">): Sql[] {
    return inputs.map((input) => this.inputs[input]);
  }

  keyReadings({ inputs }: Pick<Key, "inputs">): KeyReading[] {
    return inputs.map((input) =>
      keyReading(this.dialect, fieldOf(this.table, this.design.inputs[input].name)),
    );
  }

  present(input: number): Sql {
    const blanks = Array.from(this.blanks[input], this.dialect.text).join(", ");
    return sql`${this.inputs[input]} ${blanks ? `NOT IN (${blanks})` : "IS NOT NULL"}`;
  }

  /** The inputs without which a row cannot be used. */
  required(): number[] {
    return [...this.inputs.keys()].filter((input) => this.design.requires(input) && this.needs([input]));
  }

  picked(): Sql[] {
    return this.subset ? [sql`${this.subset.column} = 1`] : [];
  }

  complete(): Sql {
    const present = this.required().map((input) => this.present(input));
    return allOf([
      ...this.picked(),
      ...present,
      ...this.computed.map(({ column }) => sql`${column} IS NOT NULL`),
    ]);
  }

  usable(): Sql {
    return this.weight ? sql`${this.complete()} AND ${this.weight} > 0` : this.complete();
  }

  usableRows(): Relation {
    return this.rows.where(this.usable());
  }

  /** Summed over the usable rows, it changes if any of their values does, and not with their order. */
  hash(): Sql {
    const isText = this.design.inputs.map(
      ({ as }, input) =>
        this.reads([input]) &&
        (as === "label" || (as === "key" && this.keyReadings({ inputs: [input] })[0].form === "text")),
    );
    return this.dialect.hash(
      this.inputs.filter((_, input) => !isText[input]),
      this.inputs.filter((_, input) => isText[input]),
    );
  }

  /** One of the `rows` that meets a condition, as the columns of a batch, for the same error as a file would give. */
  async fetchRow(rows: Relation, condition: Sql): Promise<Column[] | undefined> {
    const { dialect, design } = this;
    const keys = design.inputs.map(({ as }, input) =>
      as === "key" && this.reads([input]) ? this.keyReadings({ inputs: [input] })[0] : undefined,
    );
    const outputs = this.inputs.map((column, input) =>
      design.inputs[input].as === "number" ? dialect.send(column) : (keys[input]?.send(column) ?? column),
    );
    const [row] = await rows.select(outputs, sql`WHERE ${condition} LIMIT 1`);
    return row?.map((cell, input) => {
      if (design.inputs[input].as === "number") return Float64Array.of(dialect.receive(cell));
      if (cell === null) return { codes: Int32Array.of(-1), labels: [] };
      return {
        codes: Int32Array.of(0),
        labels: [keys[input]?.label(cell) ?? levelOf(design.inputs[input], cell) ?? ""],
      };
    });
  }
}
